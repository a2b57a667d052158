"""The normal equation page, without a browser."""

import numpy as np
import pytest

from gdcore.experiments.bench import Bench
from gdcore.experiments.solvers import Measurement
from gdcore.tables import EXAMPLES
from gdcore.ui.normal_equation import measuring
from gdcore.ui.normal_equation.measuring import Sweep
from gdcore.ui.normal_equation.sweep import conclusion

PAGE = "normal-equation"


def text_of(app):
    assert not app.exception and not app.error
    return " ".join(" ".join(each.value for each in [*app.markdown, *app.caption]).split())


@pytest.fixture
def benches(monkeypatch):
    """A server that has measured nothing yet, and whose sweep is short."""
    usual, large = Bench(lease=60), Bench(lease=60)
    monkeypatch.setattr(measuring, "USUAL", usual)
    monkeypatch.setattr(measuring, "LARGE", large)
    monkeypatch.setattr(measuring, "_USUAL_SIZES", {"features": (2, 20), "rows": (100, 300)})
    yield usual, large
    for bench in (usual, large):
        if bench.job:
            bench.job.stop()


def measured(open_page, bench, **query):
    app = open_page(PAGE, **query)
    assert bench.job.ended.wait(60)
    return app.run()


def test_visitors_share_one_sweep_and_a_new_accuracy_times_only_descent(open_page, benches):
    usual, _large = benches
    assert "With 20 features" in text_of(measured(open_page, usual))
    first = usual.job
    assert "With 20 features" in text_of(open_page(PAGE)) and usual.job is first
    measured(open_page, usual, accuracy="1e-9")
    assert {trial.method for trial in usual.job.trials} == {"descent"}
    assert "With 300 rows" in text_of(measured(open_page, usual, view="rows"))


def test_a_large_size_runs_alone_and_only_its_visitor_can_stop_it(open_page, benches):
    usual, large = benches
    mine = measured(open_page, usual)
    assert large.job is None
    mine.button(key="large-5000").click().run()
    other = open_page(PAGE)
    assert other.button(key="large-10000").disabled and "Someone else" in text_of(other)
    assert "stop" not in [button.key for button in other.button]
    mine.button(key="stop").click().run()
    assert large.job.process.poll() is not None
    assert not other.run().button(key="large-10000").disabled


def test_a_sweep_that_breaks_off_says_so_and_waits_to_be_asked_again(open_page, benches):
    usual, _large = benches
    job = usual.start(Sweep("features", 0, 1e-6).trials((2, 20)))
    job.process.kill()
    assert job.ended.wait(30)
    app = open_page(PAGE)
    assert "broke off" in app.error[0].value and usual.job is job
    next(each for each in app.button if each.label == "Measure again").click().run()
    assert usual.job is not job and not app.error


def test_the_conclusion_follows_the_measurements():
    quick, slow, wrong = Measurement(1, 0), Measurement(3, 0), Measurement(0.1, 50)
    few = {"inverse": quick, "exact": slow, "descent": slow}
    many = {"inverse": wrong, "exact": slow, "descent": quick}
    sweep = Sweep("features", 0, 1e-6)
    assert "Still measuring" in conclusion(sweep, {2: few, 2000: {"descent": quick}})
    assert "Descent wins at none" in conclusion(sweep, dict.fromkeys(sweep.usual_sizes, few))
    both = conclusion(sweep, {2: few, 2000: many})
    assert "better tool with 2,000 features" in both
    assert "takes 100 ms and returns nonsense" in both


@pytest.mark.parametrize("source", EXAMPLES)
def test_every_example_can_be_compared(open_page, source):
    assert "wins, in" in text_of(open_page(PAGE, view="table", source=source))


def test_raw_units_defeat_descent_and_dependent_columns_are_named(open_page):
    raw = text_of(open_page(PAGE, view="table", source="diabetes", scaling="none"))
    assert "after 20,000 steps" in raw and "What holds descent back" in raw
    table = b"c,f,y\n0,32,1\n10,50,3\n20,68,4\n35,95,9\n"
    twins = open_page(PAGE, table, view="table", source="upload", target=2, features="0,1")
    assert "its rank is 2 of 3" in text_of(twins)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, "rank is 30 of 60. NumPy inverts it all the same"),
        ({}, "Descent finds the smallest solution"),
        ({"far_start": 1}, "Descent finds another solution"),
        ({"width": 10}, "XᵀX has an inverse"),
        ({"width": 2, "twin": 1}, "rank is 1 of 2"),
        ({"width": 30}, "Unfinished"),
        ({"width": 100, "learning_rate": 1e300}, "Diverged"),
        ({"learning_rate": 1e-300}, "Unfinished"),
    ],
)
def test_the_singular_view_says_what_happened(open_page, query, words):
    assert words in text_of(open_page(PAGE, view="singular", **query))


def test_a_diverged_descent_is_mended_by_its_button(open_page):
    app = open_page(PAGE, view="singular", learning_rate=1).button(key="fix-verdict").click().run()
    (fit,) = app.session_state["visit"].remembered["fit"].values()
    assert np.allclose(fit.coef, fit.exact_coef, atol=1e-5)
