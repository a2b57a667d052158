"""Each lesson's answer, and the preset's figures, are what the engine gives."""

import numpy as np
import pytest

from gdcore.gradcheck.differences import secants
from gdcore.landscapes.formula import parse_formula
from gdcore.ui.lessons import COURSE, PRESETS
from gdcore.ui.lessons.gradient_debugging import LESSONS

PAGE = "gradient-debugging"


def latest(visit, name):
    return list(visit.remembered[name].values())[-1]


def best_epsilon(visit):
    settings = visit.settings[PAGE]
    epsilons = [float(option) for option in COURSE["best-epsilon"].options]
    errors = secants(parse_formula(settings.curve), settings.theta, [*epsilons, 0.01]).central_error
    assert errors[0] / errors[3] == pytest.approx(100, rel=0.01)
    return errors[:3].argmin()


def right_at_one_point(visit):
    check = latest(visit, "check")
    assert [point.verdict for point in check.points] == ["correct", "wrong", "wrong"]
    assert [*check.points[0].theirs, *check.points[0].numerical] == pytest.approx([4] * 4)
    return [[], [1], [0]].index(check.wrong)


def missing_mean(visit):
    both = latest(visit, "descents")
    assert latest(visit, "check").factor == pytest.approx(100)
    assert both.numerical.run.status == "converged"
    return ["diverged", "unfinished", "converged"].index(both.theirs.run.status)


def wrong_but_converges(visit):
    both = latest(visit, "descents")
    assert latest(visit, "check").factor == pytest.approx(2)
    assert (np.diff(both.theirs.run.losses) < 1e-12).all()
    return ["climbs", "detour", "rests"].index(both.effect)


def cost_of_checking(visit):
    numerical = latest(visit, "descents").numerical
    assert numerical.run.theta.size == 11
    return [2, 11, 22].index(numerical.evaluations / numerical.run.steps)


OUTCOMES = {
    "best-epsilon": best_epsilon,
    "right-at-one-point": right_at_one_point,
    "missing-mean": missing_mean,
    "wrong-but-converges": wrong_but_converges,
    "cost-of-checking": cost_of_checking,
}


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_stated_answer_is_the_engines(open_page, name):
    app = open_page(PAGE, lesson=name)
    shown = " ".join(each.value for each in app.markdown)
    assert not any(word in shown for word in ("Wrong.", "Correct.", "The cost:", "Central:"))
    assert OUTCOMES[name](app.session_state["visit"]) == COURSE[name].answer


def test_the_preset_gives_the_textbook_figures_with_either_gradient(open_page):
    app = open_page(PAGE)
    app.session_state["fold-lessons"] = True
    place = next(i for i, preset in enumerate(PRESETS) if preset.page == PAGE)
    app.run().button(key=f"preset-{place}").click().run()
    both = latest(app.session_state["visit"], "descents")
    for run in (both.theirs.run, both.numerical.run):
        assert run.steps == 10_000
        assert run.theta[[0, 1, 10]] == pytest.approx(
            [1.1251597, 2.05312521, 10.90529198], rel=1e-7
        )
    assert any("220,000 evaluations" in each.value for each in app.markdown)
