import numpy as np
import pytest

from gdcore.regression import Problem


@pytest.fixture(scope="session")
def problem():
    """50 rows of three features with unequal scales and offsets."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 3)) * [1, 3, 0.5] + [0, 2, -1]
    return Problem(X, 4 + X @ [2, -1, 3] + rng.normal(size=50))
