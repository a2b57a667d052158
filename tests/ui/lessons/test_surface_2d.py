"""Each lesson's answer, and each preset's figures, are what the engine gives."""

import numpy as np
import pytest

from gdcore.landscapes.basins import escapes
from gdcore.ui.lessons import PRESETS
from gdcore.ui.lessons.surface_2d import LESSONS


def remembered(app, name):
    return list(app.session_state["visit"].remembered[name].values())


def zig_zag(app):
    (run,) = remembered(app, "runs")
    x, y = run.path[:20].T
    assert run.facts.condition == pytest.approx(50)
    assert x[1:] / x[:-1] == pytest.approx(1 - 0.036)
    return 1 if (y[1:] * y[:-1] < 0).all() else 0


def line_search(app):
    (run,) = remembered(app, "runs")
    moves = np.diff(run.path[:12], axis=0)
    moves /= np.hypot(*moves.T)[:, None]
    (cosine,) = set((moves[1:] * moves[:-1]).sum(axis=1).round(4))
    return [0, 1, -1].index(cosine)


def momentum(app):
    plain, heavy = remembered(app, "runs")
    assert plain.status == heavy.status == "converged"
    assert plain.rates[0] == heavy.rates[0]
    assert (heavy.steps, plain.steps) == pytest.approx((100, 500), rel=0.1)
    return int(np.digitize(plain.steps / heavy.steps, [0.8, 3]))


def share_option(result):
    return 0 if result.share == 1 else 1 if result.share > 0.1 else 2


def off_the_saddle(app):
    (result,) = remembered(app, "escapes")
    assert remembered(app, "runs")[1].status == "saddle"
    assert result.trap == pytest.approx(0, abs=1e-6)
    assert np.abs(result.runs.ends[:, 1]) == pytest.approx(2, abs=0.1)
    return share_option(result)


def out_of_the_pit(app):
    ((descent, result),) = app.session_state["visit"].remembered["escapes"].items()
    assert result.escaped.sum() == 3
    louder = escapes(descent.formula, descent.start, count=100, **descent.keywords() | {"noise": 5})
    assert louder.escaped.sum() == 80
    assert np.median(np.abs(descent.formula.gradient(louder.runs.ends))) > 0.5
    return share_option(result)


OUTCOMES = {
    "zig-zag": zig_zag,
    "line-search": line_search,
    "momentum": momentum,
    "off-the-saddle": off_the_saddle,
    "out-of-the-pit": out_of_the_pit,
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_the_stated_answer_is_the_engines(open_page, lesson):
    assert OUTCOMES[lesson.name](open_page("surface-2d", lesson=lesson.name)) == lesson.answer


def test_the_preset_gives_the_textbook_figures(open_page):
    app = open_page("surface-2d")
    app.session_state["fold-lessons"] = True
    place = [preset.page for preset in PRESETS].index("surface-2d")
    run = remembered(app.run().button(key=f"preset-{place}").click().run(), "runs")[-1]
    assert run.theta == pytest.approx([-2 * 0.8**10, -3 * 0.9**10], rel=1e-7)
