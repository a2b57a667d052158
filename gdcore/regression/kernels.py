"""The two inner loops. They are plain Python, written one number at a time for Numba's sake.

Each is built around an optimiser's `rule`. It carries `state` (θ and the rule's memories m and v)
forward from update `t`, and writes θ into `path[k]` once `marks[k]` updates are done. `pace` is
the rate, the schedule and its decay steps.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.descent.optimizers import Knobs, Update
from gdcore.descent.schedules import scheduled_rate
from gdcore.descent.stopping import rule_fires

Rule = Callable[..., Update]
Kernel = Callable[..., Any]
Pace = tuple[float, int, float]

NO_STOP_RULE = -1
LOOK_AHEAD = 12  # rows


def prefetch(values: Floats, index: int) -> None:
    """Ask the processor to start loading values[index]. Only the compiled loop does so."""


def gram_kernel(rule: Rule) -> Kernel:
    """Batch descent by the XᵀX shortcut: ∇J = Hθ + ∇J(0), however many rows there are."""

    def gram_steps(
        state: Floats,
        t: int,
        marks: Ints,
        path: Floats,
        pace: Pace,
        knobs: Knobs,
        bowl: tuple[Floats, Floats],
        stop: tuple[int, float],
        loss: float,
    ) -> int:
        """Returns the step at which the stop rule fired, or 0."""
        theta, m, v = state[0], state[1], state[2]
        first_rate, schedule, decay_steps = pace
        hessian, gradient_at_zero = bowl
        stop_rule, tolerance = stop
        size = len(theta)
        gradient, moves = np.zeros(size), np.zeros(size)
        began, k = t, 0
        while True:
            change = step_squared = gradient_squared = 0.0
            for i in range(size):
                g = gradient_at_zero[i]
                for j in range(size):
                    g += hessian[i, j] * theta[j]
                # Exact on a quadratic, where subtracting two large losses would lose ΔJ.
                change += 0.5 * (g + gradient[i]) * moves[i]
                step_squared += moves[i] * moves[i]
                gradient_squared += g * g
                gradient[i] = g
            loss += change

            fired = False
            if stop_rule != NO_STOP_RULE and t > began:
                step, slope = np.sqrt(step_squared), np.sqrt(gradient_squared)
                fired = rule_fires(stop_rule, tolerance, loss, change, step, slope)
            if fired or t == marks[k]:
                for j in range(size):
                    path[k, j] = theta[j]
                k += 1
                if fired or k == len(marks):
                    return t if fired else 0

            rate = scheduled_rate(schedule, first_rate, t, decay_steps)
            for j in range(size):
                move, m[j], v[j] = rule(gradient[j], m[j], v[j], t, rate, knobs)
                moves[j] = move
                theta[j] += move
            t += 1

    return gram_steps


def row_kernel(rule: Rule) -> Kernel:
    """Descent that reads the rows: ∇J = 2·weight · the mean of (x·θ − y)·x over a batch."""

    def row_steps(
        state: Floats,
        t: int,
        marks: Ints,
        path: Floats,
        pace: Pace,
        knobs: Knobs,
        table: tuple[Floats, Floats, Floats, Floats, float],
        order: Ints,
        batch_size: int,
    ) -> int:
        """Returns how many entries of `order` it used."""
        first_rate, schedule, decay_steps = pace
        X, y, shift, factor, weight = table  # rows are scaled as they are read: no copy of X
        n_rows, n_features = X.shape
        theta, m, v = state[0], state[1], state[2]
        first = len(theta) - n_features  # 1 if θ starts with an intercept
        slopes = theta[first:]
        total = np.zeros(len(theta))
        slope_total = total[first:]
        per_epoch = (n_rows + batch_size - 1) // batch_size
        left = n_rows - t % per_epoch * batch_size  # rows until the epoch ends
        used = 0
        for k in range(len(marks)):
            while t < marks[k]:
                size = min(batch_size, left)
                for place in range(used, used + size):
                    # Shuffled rows are far apart, and waiting for memory is most of the cost.
                    coming = order[min(place + LOOK_AHEAD, len(order) - 1)]
                    prefetch(X, coming)
                    prefetch(y, coming)

                    i = order[place]
                    residual = first * theta[0] - y[i]
                    for j in range(n_features):
                        residual += (X[i, j] - shift[j]) * factor[j] * slopes[j]
                    total[0] += first * residual
                    for j in range(n_features):
                        slope_total[j] += (X[i, j] - shift[j]) * factor[j] * residual

                rate = scheduled_rate(schedule, first_rate, t, decay_steps)
                share = 2 * weight / size
                for j in range(len(theta)):
                    move, m[j], v[j] = rule(share * total[j], m[j], v[j], t, rate, knobs)
                    theta[j] += move
                    total[j] = 0.0
                t += 1
                used += size
                left = left - size if left > size else n_rows
            for j in range(len(theta)):
                path[k, j] = theta[j]
        return used

    return row_steps
