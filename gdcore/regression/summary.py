"""A few passes over the rows, after which least squares never needs them again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Floats
from gdcore.errors import InputError

BLOCK_CELLS = 20_000  # a block stays in the processor's cache
FOLD = 64  # rows
# XᵀX is the quick way, but it loses as many digits as its condition number has.
GRAM_CONDITION = 1e5
QR_IS_CHEAP = 30_000  # cells
LARGEST_TARGET = 1e140  # its square must fit in a float, with room for the descent to overshoot
LARGEST_FEATURE = 1e290


@dataclass(frozen=True, eq=False)
class Summary:
    """The features and, as the last column, the target.

    `root` is a short matrix with rootᵀ·root equal to their correlation matrix, so a least-squares
    fit to its few rows is the fit to the whole standardised table.
    """

    n_rows: int
    low: Floats
    high: Floats
    mean: Floats
    deviation: Floats  # of the population; exactly 0 for a constant column
    rounding: Floats  # how far storing a value may have moved it
    root: Floats


def blocks(X: Floats, y: Floats, shift: Floats, factor: Floats) -> Iterator[Floats]:
    """([1, X, y] − shift)·factor, some rows at a time. Each block overwrites the last."""
    n_rows, n_features = X.shape
    size = min(n_rows, max(BLOCK_CELLS // (n_features + 2), 4 * n_features))
    buffer = np.empty((size, n_features + 2))
    # NumPy is slow to broadcast along short rows, so those are repeated in full.
    copies = size if n_features < FOLD else 1
    shift, factor = np.tile(shift, (copies, 1)), np.tile(factor, (copies, 1))
    for first in range(0, n_rows, size):
        block = buffer[: n_rows - first]
        block[:, 0] = 1
        block[:, 1:-1] = X[first : first + size]
        block[:, -1] = y[first : first + size]
        block -= shift[: len(block)]
        block *= factor[: len(block)]
        yield block


def summarise(X: Floats, y: Floats, names: Sequence[str], precision: float) -> Summary:
    """`precision` is the relative rounding error of the type that X came in."""
    n_rows, n_features = X.shape
    with np.errstate(all="ignore"):
        low, high, total = (_by_column(ufunc, X, y) for ufunc in (np.minimum, np.maximum, np.add))
    size = np.maximum(-low, high)
    _require_usable(size, names)

    rounding = size * np.append(np.full(n_features, precision), np.finfo(float).eps)
    varies = high - low > 4 * np.finfo(float).eps * size
    centre = np.where(varies, total / n_rows, low)
    # Dividing by a power of two rounds nothing, and keeps the squares within range.
    unit = np.ldexp(1.0, np.frexp(np.maximum(high - low, 1 / LARGEST_FEATURE))[1])

    centred = partial(blocks, X, y, np.append(0, centre), np.append(1, varies / unit))
    if n_rows <= n_features + 1:
        found = _root_of_few_rows(next(centred()))
    else:
        by_gram = _root_by_gram(centred(), varies) if X.size > QR_IS_CHEAP else None
        found = by_gram or _root_by_qr(centred())
    leftover, root = found
    lengths = np.linalg.norm(root, axis=0) * varies
    root *= varies / np.where(varies, lengths, 1)
    deviation = lengths * unit / np.sqrt(n_rows)
    return Summary(n_rows, low, high, centre + leftover * unit, deviation, rounding, root)


def _by_column(ufunc: np.ufunc, X: Floats, y: Floats) -> Floats:
    if X.flags.c_contiguous and len(X) > FOLD * FOLD:
        # Short rows are slow to reduce, so many are laid side by side and reduced first.
        folded, rest = np.split(X, [len(X) // FOLD * FOLD])
        partly = ufunc.reduce(folded.reshape(-1, FOLD * X.shape[1]))
        X = np.vstack([partly.reshape(FOLD, -1), rest])
    return np.append(ufunc.reduce(X), ufunc.reduce(y))


def _require_usable(size: Floats, names: Sequence[str]) -> None:
    """`size` is each column's largest magnitude, which any NaN or infinity takes over."""
    features, target = size[:-1], size[-1]
    if not np.isfinite(target):
        raise InputError("The target has missing (NaN) or infinite values.")
    if not np.isfinite(features).all():
        raise InputError(
            "These columns have missing (NaN) or infinite values: {names}.",
            names=list(compress(names, ~np.isfinite(features))),
        )
    if target and not 1 / LARGEST_TARGET < target < LARGEST_TARGET:
        raise InputError(
            "The target's values, around {size:.0e}, are too large or too small to square."
            " Change its units.",
            size=target,
        )
    extreme = (features > LARGEST_FEATURE) | ((features > 0) & (features < 1 / LARGEST_FEATURE))
    if extreme.any():
        raise InputError(
            "These columns have values too large or too small to compute with: {names}.",
            names=list(compress(names, extreme)),
        )


# Each of these returns the mean that round-off left in the centred columns, and their root.


def _root_of_few_rows(block: Floats) -> tuple[Floats, Floats]:
    rows = block[:, 1:]
    leftover = rows.mean(axis=0)
    rows -= leftover
    # Centred rows sum to 0, so one is redundant. This reflection shares it among the others.
    rows[1:] -= rows[0] / (1 + np.sqrt(len(rows)))
    return leftover, rows[1:]


def _root_by_gram(
    centred: Iterator[Floats], varies: NDArray[np.bool_]
) -> tuple[Floats, Floats] | None:
    gram = np.zeros((len(varies) + 1,) * 2)
    for block in centred:
        gram += block.T @ block
    leftover = gram[0, 1:] / gram[0, 0]
    scatter = gram[1:, 1:] - np.outer(leftover, gram[0, 1:])
    lengths = np.sqrt(np.where(varies, scatter.diagonal(), 1))
    correlation = scatter / np.outer(lengths, lengths)
    np.fill_diagonal(correlation, 1)  # so that a constant column does not look like trouble
    of_features = np.linalg.eigvalsh(correlation[:-1, :-1])
    if of_features[0] * GRAM_CONDITION < of_features[-1]:
        return None
    # Cholesky's factor. The target's corner is set apart, since a perfect fit makes it 0.
    root = np.zeros_like(correlation)
    root[:-1, :-1] = np.linalg.cholesky(correlation[:-1, :-1], upper=True)
    root[:-1, -1] = along = np.linalg.solve(root[:-1, :-1].T, correlation[:-1, -1])
    root[-1, -1] = np.sqrt(max(0.0, 1 - along @ along))
    return leftover, root * lengths


def _root_by_qr(centred: Iterator[Floats]) -> tuple[Floats, Floats]:
    triangle: Any = np.linalg.qr(next(centred), mode="r")
    for block in centred:
        triangle = np.linalg.qr(np.vstack([triangle, block]), mode="r")
    return triangle[0, 1:] / triangle[0, 0], triangle[1:, 1:]
