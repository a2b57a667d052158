"""Second derivatives, from differences of the gradient."""

from collections.abc import Callable

import numpy as np

from gdcore.arrays import Floats

Gradient = Callable[[Floats], Floats]

MAX_DIRECTIONS = 30


def hessian(gradient: Gradient, point: Floats, basis: Floats, unit: float = 1.0) -> Floats:
    """The Hessian in the orthonormal rows of `basis`, or NaN where the function has none.

    The step shrinks until two steps agree. At a kink they never do: each gives ten times the last.
    """
    smallest = 1e4 * np.spacing(np.abs(point).max())
    before = None
    for step in max(1e-3 * unit, 10 * smallest) * 0.1 ** np.arange(7):
        # A power of two is added to θ without rounding.
        matrix = _bend(gradient, point, basis, 2 ** np.round(np.log2(step))) @ basis.T
        if before is not None and np.abs(matrix - before).max() <= 1e-3 * np.abs(matrix).max():
            return (matrix + matrix.T) / 2
        before = matrix
        if step < 10 * smallest:
            break
    return np.full((len(basis), len(basis)), np.nan)


def principal_curvatures(
    gradient: Gradient, point: Floats, unit: float = 1.0
) -> tuple[Floats, Floats]:
    """The Hessian's eigenvalues in rising order, or NaN, and a direction for each as rows.

    In many dimensions this looks only in a Krylov subspace, which holds the extreme ones.
    """
    basis = np.eye(len(point)) if len(point) <= MAX_DIRECTIONS else _krylov(gradient, point, unit)
    matrix = hessian(gradient, point, basis, unit)
    if not np.isfinite(matrix).all():
        return np.full(len(basis), np.nan), basis
    values, vectors = np.linalg.eigh(matrix)
    return values, vectors.T @ basis


def _bend(gradient: Gradient, point: Floats, directions: Floats, step: float) -> Floats:
    """H·d for each row d."""
    ahead, behind = gradient(point + step * np.array([directions, -directions]))
    return (ahead - behind) / (2 * step)


def _krylov(gradient: Gradient, point: Floats, unit: float) -> Floats:
    """An orthonormal basis of d, Hd, H²d, … for a random d."""
    step = max(1e-4 * unit, 1e-8 * np.abs(point).max())
    basis = np.empty((0, len(point)))
    direction = np.random.default_rng(0).standard_normal(len(point))
    for _ in range(MAX_DIRECTIONS):
        size = np.linalg.norm(direction)
        for _ in range(2):  # once leaves round-off along the old rows
            direction = direction - basis.T @ (basis @ direction)
        if not np.linalg.norm(direction) > 1e-9 * size:
            break
        basis = np.vstack([basis, direction / np.linalg.norm(direction)])
        direction = _bend(gradient, point, basis[-1:], step)[0]
    return basis
