"""Each lesson's answer, and each preset's figures, are what the engine gives."""

import numpy as np
import pytest

from gdcore.ui.lessons import COURSE, PRESETS
from gdcore.ui.lessons.regression import LESSONS


def fit_on(app):
    (result,) = app.session_state["visit"].remembered["fit"].values()
    return result


def line_is_a_point(fit):
    assert np.round([fit.intercept, *fit.coef], 2).tolist() == [4.02, 3.01]
    gap = max(abs(fit.intercept - 4), abs(fit.coef[0] - 3))
    return int(np.digitize(gap, [1e-3, 0.5]))


def arrived_but_poor(fit):
    assert fit.r2 < 0.04
    return 1 if fit.run.status == "converged" else 2


OUTCOMES = {
    "line-is-a-point": line_is_a_point,
    "one-step": lambda fit: int(np.digitize(fit.run.steps, [2, 30])),
    "arrived-but-poor": arrived_but_poor,
    "raw-units": lambda fit: ["converged", "unfinished", "diverged"].index(fit.run.status),
}


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_stated_answer_is_the_engines(open_page, name):
    assert OUTCOMES[name](fit_on(open_page("regression", lesson=name))) == COURSE[name].answer


def apply(open_page, title, upload=None):
    app = open_page("regression", upload)
    app.session_state["fold-lessons"] = True
    place = next(i for i, preset in enumerate(PRESETS) if preset.title == title)
    app.run().button(key=f"preset-{place}").click().run()
    return app


@pytest.mark.parametrize(
    ("title", "steps", "theta"),
    [
        ("Short line: 1,751 raw steps", 1751, [4.02145786, 3.00706277]),
        ("Long line: batch", 459, [3.00545329, 4.00684163]),
        ("Long line: one epoch of SGD", 100_000, [3.01080423, 4.02101668]),
        ("Ten features: 10,000 raw steps", 10_000, [1.1251597, 2.05312521]),
        ("Three rows: 74 epochs", 222, [2.9980959216157945, 4.001522800837675]),
        ("Three rows: a target out of reach", 2997, [3.0095950685197725, 3.944718521027671]),
    ],
)
def test_presets_give_the_textbook_figures(open_page, title, steps, theta):
    run = fit_on(apply(open_page, title)).run
    assert run.steps == steps
    assert run.theta[:2] == pytest.approx(theta, rel=1e-7)


@pytest.mark.parametrize(
    ("title", "r2"),
    [
        ("exact", "0.813"),
        ("a million raw steps", "0.7543"),
        ("scaled", "0.813"),
        ("scaled, at the raw rate", "0.6656"),
        ("SGD", "0.8133"),
    ],
)
def test_boston_presets_give_the_textbook_scores(open_page, shared_data, title, r2):
    app = apply(open_page, f"Boston housing: {title}", (shared_data / "boston.csv").read_bytes())
    text = " ".join(" ".join(each.value for each in app.markdown).split())
    assert f"On the test rows, R² = {r2} " in text
