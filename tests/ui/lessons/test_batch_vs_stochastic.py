"""Each lesson's answer, and each preset's figures, are what the engine gives."""

from dataclasses import replace

import numpy as np
import pytest

from gdcore.experiments.gradient_noise import late_gap, noise_floor
from gdcore.experiments.race import arrival
from gdcore.experiments.three_rows import TARGET
from gdcore.regression import fit
from gdcore.ui.data.loaded import load_example
from gdcore.ui.lessons import COURSE, PRESETS
from gdcore.ui.lessons.batch_vs_stochastic import LESSONS

PAGE = "batch-vs-stochastic"


def fit_on(app, name):
    (result,) = app.session_state["visit"].remembered[f"stochastic {name}"].values()
    return result


def what_noise_buys(app):
    fits = [fit_on(app, racer) for racer in ("batch", "sgd", "minibatch")]
    batch, sgd, _ = (each.rows_read[arrival(each, 0.001)] / 100_000 for each in fits)
    assert (batch, round(sgd, 1)) == (172, 0.2)
    assert np.argmin([each.run.step_numbers[arrival(each, 0.001)] for each in fits]) == 0
    return int(np.digitize(batch / sgd, [1, 200]))


def why_shuffle(app):
    sgd = fit_on(app, "sgd")
    assert (round(sgd.intercept, 1), round(sgd.exact_intercept, 1)) == (8.3, 3.0)
    problem = load_example("sorted_line").problem
    assert fit(problem, replace(sgd.settings, sampling="shuffle")).run.status == "converged"
    return int(np.digitize(np.mean(problem.y - sgd.predict(problem.X)), [-1, 1]))


def target_out_of_reach(app):
    return 1 if fit_on(app, "three rows").surface.min_loss > TARGET else None


def the_noise_floor(app):
    constant, falling = fit_on(app, "rival"), fit_on(app, "sgd")
    assert constant.run.steps == 100_000
    assert constant.run.rates[-1] == 0.1 < constant.run.facts.stable_rate
    assert round(noise_floor(constant), 1) == 3.5
    return int(np.digitize(late_gap(constant) / late_gap(falling), [0.5, 1_000]))


def decay_too_soon(app):
    run = fit_on(app, "sgd").run
    assert run.rates[14] == pytest.approx(0.005, rel=0.01)
    assert round(run.rates[:300].sum(), 1) == 0.2
    frozen = np.array_equal(run.path[-1], run.path[-50])
    return 1 if frozen and run.facts.distance > 2 else None


OUTCOMES = {
    "what-noise-buys": what_noise_buys,
    "why-shuffle": why_shuffle,
    "target-out-of-reach": target_out_of_reach,
    "noise-floor": the_noise_floor,
    "decay-too-soon": decay_too_soon,
}


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_stated_answer_is_the_engines(open_page, name):
    assert OUTCOMES[name](open_page(PAGE, lesson=name)) == COURSE[name].answer


@pytest.mark.parametrize(
    ("title", "name", "steps", "theta", "error"),
    [
        ("Long line: 459 passes against one", "batch", 459, [3.00545329, 4.00684163], 1e-7),
        ("Long line: 459 passes against one", "sgd", 100_000, [3.01080423, 4.02101668], 1e-7),
        ("Long line: a third of an epoch", "sgd", 33_333, [3, 4], 0.03),
        ("Three rows: 74 epochs", "three rows", 222, [2.99809592, 4.00152280], 1e-7),
        ("Three rows: a target out of reach", "three rows", 2997, [3.00959507, 3.94471852], 1e-7),
    ],
)
def test_presets_give_the_textbook_figures(open_page, title, name, steps, theta, error):
    app = open_page(PAGE)
    app.session_state["fold-lessons"] = True
    place = [(preset.page, preset.title) for preset in PRESETS].index((PAGE, title))
    run = fit_on(app.run().button(key=f"preset-{place}").click().run(), name).run
    assert run.steps == steps
    assert run.theta == pytest.approx(theta, rel=error)
