"""Each lesson's answer, and each preset's figures, are what the engine gives."""

import numpy as np
import pytest

from gdcore import descend
from gdcore.ui.lessons import PRESETS
from gdcore.ui.lessons.descent_1d import LESSONS

PARABOLA = "(x - 2)^2 + 5"


def runs_on(app):
    return list(app.session_state["visit"].remembered["runs"].values())


def rate_too_small(run):
    assert descend(PARABOLA, run.path[0], learning_rate=0.1, stop_on="loss").steps == 44
    assert run.steps == 3569
    assert (run.path[1] - 2) / (run.path[0] - 2) == pytest.approx(1 - 0.002)
    return int(np.digitize(run.steps, [200, 3000]))


def rate_too_large(run):
    away = np.abs(run.path[:, 0] - 2)
    assert away == pytest.approx(2 * 1.2 ** np.arange(9))
    assert round(away[-1], 1) == 8.6
    return int(np.digitize(away[-1], [1, 8]))


def fooled_stop_rule(by_loss, by_step):
    assert by_loss.path[:, 0].tolist() == [0, 4]
    assert (by_loss.ending, by_step.ending) == ("rule", "limit")
    for rule in ("loss", "step"):
        assert descend(PARABOLA, 0, learning_rate=1e-10, stop_on=rule).status == "stalled"
    return 0 if by_loss.status == "converged" else 1


def two_valleys(*runs):
    hump = np.sort(np.roots([4, 0, -6, 1]))[1]
    on_its_side = [run.path[0, 0] < hump for run in runs]
    assert (sum(on_its_side), len(runs)) == (4, 12)
    assert all(run.status == "converged" for run in runs)
    return [on_its_side, [True] * 12, [False] * 12].index([run.loss < -3 for run in runs])


def climb_the_hill(run):
    assert descend("5 - (x - 2)^2", 0, learning_rate=run.rates[0]).status == "diverged"
    assert (np.diff(run.path[:, 0], 2) < 0).all()
    return 1 if run.status == "converged" and run.path.max() <= 2 else 0


OUTCOMES = {
    "rate-too-small": rate_too_small,
    "rate-too-large": rate_too_large,
    "fooled-stop-rule": fooled_stop_rule,
    "two-valleys": two_valleys,
    "climb-the-hill": climb_the_hill,
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_the_stated_answer_is_the_engines(open_page, lesson):
    runs = runs_on(open_page("descent-1d", lesson=lesson.name))
    assert OUTCOMES[lesson.name](*runs) == lesson.answer


@pytest.mark.parametrize(
    ("title", "steps", "theta", "status"),
    [
        ("Step rule: 80 steps", 80, 1.9999999646630588, "converged"),
        ("Loss rule: 44 steps", 44, 1.999891109642585, "converged"),
        ("Rate 0.001: 3,569 steps", 3569, 2.0015773637295693, "converged"),
        ("Rate 1.1: eight steps outwards", 8, -6.599633920000013, "diverged"),
        ("Rate 1: a jump to the same height", 1, 4, "oscillating"),
        ("Rate 1e-10: stopped at the start", 1, 4e-10, "stalled"),
    ],
)
def test_presets_give_the_textbook_figures(open_page, title, steps, theta, status):
    app = open_page("descent-1d", function="kink")
    app.session_state["fold-lessons"] = True
    place = [preset.title for preset in PRESETS].index(title)
    run = runs_on(app.run().button(key=f"preset-{place}").click().run())[-1]
    assert (run.steps, run.status) == (steps, status)
    assert run.theta[0] == pytest.approx(theta, rel=1e-7)
