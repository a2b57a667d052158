"""The NumPy lines of a program compute what the program does."""

import numpy as np
import pytest

from gdcore.gradcheck.gallery import GALLERY
from gdcore.gradcheck.homework.operations import MEASURES, OPERATIONS
from gdcore.gradcheck.homework.problem import program_on

TEXTS = [
    *{text: 0 for puzzle in GALLERY for text in (puzzle.loss, puzzle.buggy, puzzle.right)},
    *(
        f"{name}(theta / 2)"
        for name, each in OPERATIONS.items()
        if each.size.__name__ == "_elementwise" and each.arrays == 1
    ),
    *(f"{name}(X) * theta[0]" for name in MEASURES if name not in ("shape", "size")),
    "X.size * theta",
    *(
        f"(X * theta).{name}(axis=0, keepdims=True)"
        for name in ("sum", "mean", "max", "min", "var", "std")
    ),
    "2θ + pi - e + 2^-m + np.array([1, 2, 4])**-1",
    "np.linalg.norm(X * theta, 1, axis=1) + np.linalg.norm(theta, axis=0)",
    "np.logaddexp(0, theta) + np.clip(theta, 0.2, 0.5) + np.maximum(theta, 0.4)",
    "np.outer(theta, y).T[::-1, -1] + y[:, None].squeeze()",
    "theta.reshape(-1, 1).ravel() + np.reshape(theta, (1, 3)).flatten()",
    "m, n = X.shape\nnp.ones(n) + np.zeros((1, n)) + np.eye(n) @ theta / m",
    "float(theta[:1]) + np.dot(2, theta) + m.T + theta[0] @ theta",
    "np.concatenate([X, X]) @ np.append(theta[1:], 1)",
    "lambda = 2; np_ = 3; α = theta; X = X_b[:, 0]; α *= lambda; α * np_ * len(X)",
    "-(theta - 1)**2 - (-theta)**2 / (2 / m)",
]


@pytest.mark.parametrize("text", TEXTS)
def test_the_lines_give_the_programs_values(text):
    rng = np.random.default_rng(0)
    X, y, theta = rng.normal(size=(6, 3)), rng.random(6), rng.random(3)
    program = program_on(text, X, y)
    names = {"np": np}
    exec("\n    ".join(["def f(theta, X, X_b, y, m):", *program.lines]), names)
    result = names["f"](theta, X, X, y, 6.0)
    assert np.shape(result) == program.shape
    assert result == pytest.approx(program(theta), rel=1e-13)


def test_comments_and_headers_do_not_reach_the_lines():
    text = 'def f(theta=print("hello")):\n  """docs"""\n  return theta  # import this'
    assert program_on(text, np.ones((2, 1)), np.ones(2)).lines == ["return theta"]
