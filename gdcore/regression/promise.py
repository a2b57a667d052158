"""What "converged" promises, and the tighter aim at which `stop_on="auto"` stops."""

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Floats
from gdcore.regression.settings import Settings
from gdcore.regression.surface import Surface

# Gaps to the exact fit: in R², and in the standardised coefficients.
BATCH_R2, STOCHASTIC_R2, STOCHASTIC_R2_AIM = 1e-3, 1e-2, 1e-4
COEFFICIENTS, COEFFICIENTS_AIM = 1e-6, 1e-7


def target_variance(surface: Surface) -> float:
    """What R² divides by. A constant target has none, so a sliver of its size stands in."""
    return surface.target_deviation**2 or (1e-3 * (surface.target_mean or 1.0)) ** 2


def allowed_excess(surface: Surface, start: Floats, r2_gap: float) -> float:
    """The excess MSE within `r2_gap`. Where there is little to gain, half must still be gained."""
    variance = target_variance(surface)
    to_gain = max(float(surface.excess(start)), surface.target_deviation**2 - surface.solution.mse)
    return min(r2_gap * variance, max(to_gain / 2, 1e-14 * variance))


def promised_excess(surface: Surface, settings: Settings, start: Floats) -> float:
    return allowed_excess(surface, start, STOCHASTIC_R2 if settings.is_stochastic else BATCH_R2)


def keeps_promise(surface: Surface, settings: Settings, start: Floats, theta: Floats) -> bool:
    if not surface.excess(theta) <= promised_excess(surface, settings, start):
        return False
    if settings.solver == "batch" and settings.stop_on == "auto":
        return bool(surface.coefficient_gap(theta) <= max(COEFFICIENTS, settings.tolerance or 0))
    return True


def has_arrived(
    surface: Surface, settings: Settings, start: Floats, thetas: Floats
) -> NDArray[np.bool_]:
    """The rule of `stop_on="auto"`, for each row of `thetas`."""
    if settings.is_stochastic:
        aim = min(settings.tolerance or STOCHASTIC_R2_AIM, STOCHASTIC_R2)
        return surface.excess(thetas) <= allowed_excess(surface, start, aim)
    near = surface.coefficient_gap(thetas) <= (settings.tolerance or COEFFICIENTS_AIM)
    return near & (surface.excess(thetas) <= allowed_excess(surface, start, BATCH_R2 / 100))
