import numpy as np
import pytest

from gdcore.gradcheck.homework import parse_homework, right_gradient

rng = np.random.default_rng(0)
X, y = rng.normal(size=(100, 2)), rng.random(100) > 0.5


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("np.mean((X @ theta - y)**2)", "2 / m * X.T @ (X @ theta - y)"),
        ("np.sum((X @ theta - y)**2) / 2", "X.T @ (X @ theta - y)"),
        (
            "z = X @ theta; np.mean(np.log(1 + np.exp(z)) - y*z) + 3/(2*m) * sum(theta[1:]**2)",
            "1 / m * X.T @ (sigmoid(X @ theta) - y) + 3 / m * np.r_[0, theta[1:]]",
        ),
        ("np.mean(abs(X @ theta - y))", "1 / m * X.T @ np.sign(X @ theta - y)"),
        ("np.mean((X @ theta - y)**4)", None),
        ("r = abs(X @ theta - y); c = np.minimum(r, 50); np.mean(c * (r - c/2))", None),
        ("np.log(-1 - theta @ theta)", None),
        ("r = abs(X @ theta - y); c = np.minimum(r, 1e-3); np.mean(c * (r - c/2))", None),
        ("m", None),
    ],
)
def test_right_gradient(loss, expected):
    assert right_gradient(parse_homework(loss, "theta", X, y)) == expected
