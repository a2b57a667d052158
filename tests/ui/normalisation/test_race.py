"""The normalisation page, without a browser."""

import numpy as np
import pytest

from gdcore.tables import EXAMPLES
from gdcore.ui.data.loaded import load_example
from gdcore.ui.fitting.script import fit_script


def text_of(app):
    assert not app.error, app.error[0].value
    return " ".join(" ".join(each.value for each in app.markdown).split())


def side(app, name):
    (found,) = app.session_state["visit"].remembered[f"{name} side"].values()
    return found


def share(app, name):
    facts = side(app, name).fit.run.facts
    return facts.learning_rate / facts.stable_rate


@pytest.mark.parametrize("source", EXAMPLES)
def test_every_view_works_on_every_example(open_page, source):
    app = open_page("normalisation", source=source)
    assert "Steps to come within" in text_of(app)
    assert side(app, "scaled").fit.run.status == "converged"
    assert share(app, "raw") == pytest.approx(share(app, "scaled"))
    for view, words in {"ranges": "training rows only", "coefficients": "Converged"}.items():
        app.segmented_control(key="normalisation-view").set_value(view).run()
        assert not app.exception and words in text_of(app)


def test_the_opening_run_can_be_watched(open_page):
    path = side(open_page("normalisation"), "scaled").fit.run.path[:, 1:3]
    assert len(np.unique((100 * path / np.ptp(path)).round(), axis=0)) >= 20


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, "Scaled is about 5,700,000 times as fast"),
        ({}, "an estimated 3.9e8 raw, 68 scaled"),
        ({"source": "long_line"}, "Scaling makes little difference here"),
        ({"source": "long_line", "scaling": "minmax"}, "Here raw is about"),
        ({"one_rate": 1}, "Only the scaled side gets there"),
        ({"learning_rate": 5}, "Neither side gets there"),
        ({"learning_rate": 5, "raw_rate": 1e-7}, "Only the raw side gets there"),
        ({"view": "causes"}, "Dividing matters"),
        ({"view": "causes", "scale_ratio": 1, "offset": 3}, "Centring matters"),
        ({"view": "causes", "correlation": 0.9}, "standardised, it is still 19"),
        ({"view": "ranges", "source": "three_rows"}, "The widest range was 1 times"),
        ({"view": "coefficients"}, "In original units **bedrooms**"),
    ],
)
def test_conclusions_follow_the_runs(open_page, query, words):
    assert words in text_of(open_page("normalisation", **query))


@pytest.mark.parametrize(
    "query",
    [
        {"learning_rate": 1e300},
        {"learning_rate": 1e-150, "stop_on": "loss"},
        {"raw_rate": 1e300, "max_steps": 1, "pair": "0,99"},
        {"view": "coefficients", "learning_rate": 1e300},
        {"view": "causes", "scale_ratio": 1e4, "offset": -100, "correlation": 0.999},
        {"view": "causes", "scale_ratio": 1e-3, "stop_on": "none", "scaling": "minmax"},
    ],
)
def test_extreme_settings_end_in_a_verdict(open_page, query):
    assert "Scaled · **" in text_of(open_page("normalisation", **query))


@pytest.mark.parametrize(
    "table", ["a,b,y,z\n1,7,1,5\n1,7,2,3\n1,7,4,9", "a,b,y\n1,2,0\n2,4,0\n3,6,0"]
)
@pytest.mark.parametrize("view", ["race", "ranges", "coefficients"])
def test_constant_and_dependent_columns(open_page, table, view):
    columns = {"source": "upload", "target": 2, "features": "0,1"}
    assert text_of(open_page("normalisation", table.encode(), view=view, **columns))


def test_a_low_loss_is_not_taken_for_the_right_coefficients(open_page):
    rows = "".join(f"{1000 * k},{k % 2},{1000 * k + 200 * (k % 2)}\n" for k in range(1, 20))
    columns = {"source": "upload", "target": 2, "features": "0,1"}
    app = open_page("normalisation", f"a,b,y\n{rows}".encode(), **columns)
    assert side(app, "raw").fit.coefficient_gap > 0.01
    assert "The raw loss is low, yet its coefficients end" in text_of(app)


def test_one_rate_diverges_raw_and_a_button_undoes_it(open_page):
    app = open_page("normalisation", one_rate=1)
    assert side(app, "raw").fit.run.status == "diverged"
    app.button(key="own-rates").click().run()
    assert share(app, "raw") == pytest.approx(share(app, "scaled"))


def test_the_fix_for_too_large_a_rate_mends_both_sides(open_page):
    app = open_page("normalisation", view="causes", learning_rate=1.5)
    app.button(key="fix-scaled").click().run()
    assert [side(app, name).fit.run.status for name in ("raw", "scaled")] == ["converged"] * 2


def test_the_scaler_learns_from_the_training_rows(open_page):
    app = open_page("normalisation", view="ranges")
    next(each for each in app.button if "Hold out" in each.label).click().run()
    assert "from the 240 training rows only" in text_of(app)


def test_the_script_repeats_both_runs(open_page):
    app = open_page("normalisation", max_steps=300)
    fits = {name: side(app, name).fit for name in ("raw", "scaled")}
    space = {}
    exec(fit_script(load_example("houses").dataset, fits), space)
    for name, fit in fits.items():
        intercept, coef = space["results"][name]
        assert [intercept, *coef] == pytest.approx([fit.intercept, *fit.coef], rel=1e-7)
