import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdcore.gradcheck.homework.problem import program_on

rng = np.random.default_rng(0)
X, y, theta, m = rng.normal(size=(7, 3)), rng.normal(size=7), rng.normal(size=3), 7
r = X @ theta - y


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("np.mean((X @ theta - y)**2)", r @ r / m),
        ("2/m * X.T.dot(X.dot(theta) - y)", 2 / m * X.T @ r),
        ("X_b.T.dot(X_b.dot(theta) - y) * 2. / len(X_b)", 2 / m * X.T @ r),
        ("J = 1/(2*m) * np.sum(np.square(np.dot(X, theta) - y))", r @ r / 2 / m),
        ("((X@θ - y)**2).sum() / X.shape[0]", r @ r / m),
        ("np.linalg.norm(X @ theta - y)**2 / y.size", r @ r / m),
        (
            "np.linalg.norm(theta, ord=1) + np.linalg.norm(theta, 2)",
            sum(abs(theta)) + np.hypot.reduce(theta),
        ),
        ("np.sum(X * (X @ theta - y)[:, None], axis=0)", X.T @ r),
        ("(X * (X @ theta - y)[:, np.newaxis]).mean(0)", X.T @ r / m),
        ("np.mean(np.multiply(X, (X @ theta - y).reshape(-1, 1)), axis=0)", X.T @ r / m),
        ("X.sum(keepdims=True, axis=1).reshape((1, m)).flatten()", X.sum(axis=1)),
        ("np.matmul(np.transpose(X), y) + X.transpose() @ y", 2 * X.T @ y),
        ("np.array([theta[0], -theta[-1]**2])", [theta[0], -(theta[2] ** 2)]),
        ("np.concatenate(([0], theta[1:]))", [0, *theta[1:]]),
        ("np.hstack([0, theta[::2]]) + np.append(0, theta[:2])", np.r_[0, theta[::2] + theta[:2]]),
        (
            "np.max(theta) + theta.min() + np.maximum(0, theta)",
            theta.max() + theta.min() + theta.clip(0),
        ),
        ("np.logaddexp(0, theta) - np.log(expit(theta))", 2 * np.log1p(np.exp(theta)) - theta),
        ("np.clip(theta, -0.1, 0.1) * np.ones(len(theta))", theta.clip(-0.1, 0.1)),
        ("(X.T @ X + np.eye(3)) @ theta + np.zeros_like(theta)", X.T @ X @ theta + theta),
        ("Xᵀ @ y", X.T @ y),
        (
            "def cost(theta, X, y):\n    m, n = X.shape  # sizes\n    error = (X @ theta\n - y)\n"
            "    J = error.T @ error\n    J /= 2 * m\n    return float(J) + n",
            r @ r / 2 / m + 3,
        ),
        ("e = X @ theta - y; lambda_ = 2; lambda_ * e", 2 * r),
        ("e = 3; theta * e * 1/(e - 2.718281828459045)", theta * 3 / (3 - np.e)),
    ],
)
def test_agrees_with_numpy(text, expected):
    assert program_on(text, X, y)(theta) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("X @ y", r"\(7, 3\) and \(7,\).*\.T missing"),
        ("X * theta - y", "element by element"),
        ("X @ theta - y.reshape(-1, 1)", "spread into a square"),
        ("theta[3]", r"does not work on the shapes \(3,\)"),
        ("X.sum(axis=2)", "does not work"),
        ("X.sum(dtype=2)", "no argument dtype"),
        ("X[theta[0]]", "does not depend on theta"),
        ("theta[0.5]", "whole number"),
        ("X[:, :, None]", "one or two axes"),
        ("np.dot(X)", "wrong number of arguments"),
        ("X @ w", "w is not known"),
        ("X.tofile(y)", "not supported"),
        ("X.__class__", "cannot contain"),
        ("open(y)", "not a known function"),
        ("for i in range(m):\n  y", "Loops"),
        ("grad[0] = 1", "assignments to elements"),
        ("# nothing", "empty"),
        ("y + " * 300 + "y", "at most 1000 characters"),
    ],
)
def test_mistakes_are_explained(text, words):
    with pytest.raises(InputError, match=words):
        program_on(text, X, y)


@pytest.mark.parametrize(
    "text",
    [
        "np.ones(1e9)",
        "np.zeros((1e5, 1e5))",
        "np.eye(1e5)",
        "a = np.ones(1e4); np.outer(a, a)",
        "a = np.ones(1e4); a[:, None] * a[None, :]",
        "a = np.ones(1e4); a[:, None] @ a[None, :]",
        "a = X;" + "a = np.r_[a, a, a, a];" * 30,
    ],
)
def test_large_arrays_are_refused_before_they_exist(text):
    tracemalloc.start()
    with pytest.raises(InputError, match="500,000"):
        program_on(text, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6


FORMS = [
    *("{} @ {}", "{} * {}", "({}) ** {}", "({})[{}]", "({})[{}:]", "({})[:, {}]", "[{}, {}]"),
    *("sum({}, {})", "mean({}, axis={})", "({}).reshape({})", "({}).T.shape[{}]", "norm({}, {})"),
    *("len({}) + {}", "ones({}) - {}", "r_[{}, {}]", "max({}, {})", "exp({}, {})"),
    *("float({}) / {}", "sigmoid({}={})", "eye({}).dot({})", "zeros(({}, {}))"),
]


@settings(max_examples=500)
@given(
    st.recursive(
        st.sampled_from(["X", "y", "theta", "m", "0", "1", "-1", "None", ":", "1e9"]),
        lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts),
        max_leaves=5,
    )
)
def test_any_text_is_refused_or_runs_with_the_shape_it_promised(text):
    with suppress(InputError):
        program = program_on(text, X, y)
        assert program(theta).shape == program.shape
