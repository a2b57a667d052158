"""Where a sampled surface crosses one height."""

import numpy as np

from gdcore.arrays import Floats
from gdcore.landscapes.sampling import Sample


def contour(surface: Sample, level: float) -> Floats:
    """The curve J = `level` as short pieces, of the shape (pieces, 2 ends, 2 coordinates).

    Each cell is cut into two triangles. A triangle that the level crosses has exactly two edges
    with an end on either side of it, and a piece joins the crossings on those.

    >>> from gdcore.landscapes.sampling import sample
    >>> pieces = contour(sample("x^2 + y^2", [(-2, 2), (-2, 2)]), 1.0)
    >>> bool(np.allclose(np.hypot(*pieces.T), 1, atol=1e-3))
    True
    """
    x, y = surface.axes
    heights, width = (surface.values - level).ravel(), len(x)
    cells = (np.arange(len(y) - 1)[:, None] * width + np.arange(width - 1)).ravel()
    corners = np.vstack([cells[:, None] + [0, side, width + 1] for side in (1, width)])
    above = (heights > 0)[corners]
    crossed = above != np.roll(above, -1, axis=1)
    kept = crossed.any(axis=1) & np.isfinite(heights)[corners].all(axis=1)
    corners, crossed = corners[kept], crossed[kept]
    tails, heads = corners[crossed], np.roll(corners, -1, axis=1)[crossed]
    share = heights[tails] / (heights[tails] - heights[heads])
    tail, head = (np.column_stack([x[ends % width], y[ends // width]]) for ends in (tails, heads))
    return (tail + share[:, None] * (head - tail)).reshape(-1, 2, 2)
