"""Each lesson's answer is what the engine gives."""

import numpy as np
import pytest

from gdcore.experiments.singular import small_problem
from gdcore.experiments.solvers import by_inverse
from gdcore.ui.lessons import COURSE
from gdcore.ui.lessons.normal_equation import LESSONS
from gdcore.ui.normal_equation.measuring import Sweep
from gdcore.ui.normal_equation.settings import NormalEquationSettings


def last(app, name):
    (result,) = app.session_state["visit"].remembered[name].values()
    return result


def multiplications_to_invert(rows, columns):
    """Two lessons are about time. Here work stands for it, since a test may not use a clock."""
    return rows * columns**2 / 2 + columns**3


def formula_wins(open_page, name):
    found = last(open_page("normal-equation", lesson=name), "comparison")
    assert found["descent"].steps > 1_000 and found["inverse"].is_right
    descent = found["descent"].steps * 2 * 442 * 11
    return 0 if 100 * multiplications_to_invert(442, 11) < descent else 1


def cost_of_features(_open_page, name):
    sweep = Sweep.of(NormalEquationSettings(**COURSE[name].setup.settings))
    assert {200, 2_000} <= set(sweep.usual_sizes)
    trials = (sweep.trial("inverse", size) for size in (200, 2_000))
    few, many = (multiplications_to_invert(trial.rows, trial.features) for trial in trials)
    return int(np.digitize(many / few, [3, 20]))


def fit_of(open_page, name):
    fit = last(open_page("normal-equation", lesson=name), "fit")
    assert (fit.surface.n_rows, len(fit.coef), len(fit.surface.eigenvalues)) == (30, 60, 30)
    assert fit.run.loss < 1e-9
    return fit


def no_inverse(open_page, name):
    fit, problem = fit_of(open_page, name), small_problem(60, False)
    assert fit.coef == pytest.approx(np.linalg.pinv(problem.X) @ problem.y, abs=1e-5)
    loss = fit.surface.loss(by_inverse(problem.X, problem.y))
    return 0 if np.isnan(loss) else 1 if loss > 0.1 * fit.run.losses[0] else 2


def smallest_solution(open_page, name):
    fit = fit_of(open_page, name)
    return 2 if np.linalg.norm(fit.coef) > 1.1 * np.linalg.norm(fit.exact_coef) else 0


OUTCOMES = {
    "formula-wins": formula_wins,
    "cost-of-features": cost_of_features,
    "no-inverse": no_inverse,
    "smallest-solution": smallest_solution,
}


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_stated_answer_is_the_engines(open_page, name):
    assert OUTCOMES[name](open_page, name) == COURSE[name].answer
