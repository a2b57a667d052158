"""The page without a browser: every view on every table, extreme settings, and what it says."""

import runpy

import numpy as np
import pytest

from gdcore.experiments import race_times
from gdcore.tables import EXAMPLES
from gdcore.ui import page as frame
from gdcore.ui.data.loaded import load_example
from gdcore.ui.fitting.script import fit_script
from gdcore.ui.stochastic import field

PAGE = "batch-vs-stochastic"
VIEWS = ["race", "decay", "seeds", "fan", "summary"]


@pytest.fixture
def scenes(monkeypatch):
    played = []
    mount = frame.mount_player
    monkeypatch.setattr(
        frame, "mount_player", lambda scene, *a, **k: (played.append(scene), mount(scene, *a, **k))
    )
    return played


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.caption])


def change(app, **settings):
    for name, value in settings.items():
        app.query_params[name] = str(value)
    assert not app.run().exception, app.exception[0].stack_trace
    return app


def visit_every_view(app):
    for view in VIEWS:
        assert not change(app, view=view).error
        assert "**" in app.main.markdown[2].value  # a conclusion follows "Predict … from"


def fit_on(app, name):
    (result,) = app.session_state["visit"].remembered[f"stochastic {name}"].values()
    return result


@pytest.mark.parametrize("source", EXAMPLES)
def test_every_view_shows_every_example(open_page, source):
    visit_every_view(open_page(PAGE, source=source, seeds=3, clock="time", shortcut=1))


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_rate": 1e300, "sgd_rate": 1e300, "minibatch_rate": 1e300, "clock": "time"},
        {"learning_rate": 1e-300, "sgd_rate": 1e-300, "minibatch_rate": 1e-300, "r2_gap": 1e-10},
        {"sgd_rate": 0.8, "minibatch_rate": 1.5, "schedule": "constant", "shortcut": 1},
        {"batch_size": 10**6, "epochs": 1, "max_steps": 1, "r2_gap": 0.5, "point": "1e100,-1e100"},
        {"schedule": "exponential", "decay_steps": 1e-3, "pair": "7,7", "noisy_racer": "minibatch"},
        {"schedule": "cosine", "sampling": "replacement", "scaling": "minmax", "batch_size": 1},
        {"source": "houses", "scaling": "none", "sgd_rate": 0.1, "pair": "3,0"},
    ],
)
def test_extreme_settings_give_a_result(open_page, settings):
    visit_every_view(open_page(PAGE, **{"source": "short_line", "seeds": 3} | settings))


@pytest.mark.parametrize(
    "table",
    [
        b"x,y\n1,2\n2,5\n",
        b"x,y\n1e-60,2e60\n2e-60,5e60\n4e-60,6e60\n",
        b"a,b,c,d,y\n1,5,2,8,3\n2,3,9,1,7\n4,1,3,3,2\n",
    ],
)
def test_odd_uploads_give_a_result(open_page, table):
    columns = table.split()[0].count(b",")
    choice = {"source": "upload", "target": columns, "features": ",".join("0123"[:columns])}
    visit_every_view(open_page(PAGE, table, seeds=3, shortcut=1, **choice))


@pytest.mark.parametrize("name", ["Advertising.csv", "insurance.csv", "ex1data1.txt"])
def test_an_upload_in_raw_units_races_with_no_click(open_page, shared_data, name):
    app = open_page(PAGE, (shared_data / "tables" / name).read_bytes())
    for racer in ("batch", "sgd", "minibatch"):
        assert fit_on(app, racer).surface.n_rows < 2_000
        assert fit_on(app, racer).run.status == "converged"


def test_the_conclusion_follows_the_clock_and_the_runs(open_page):
    app = open_page(PAGE, batch_size=10_000)
    assert "Stochastic reads the fewest rows" in text(app)
    assert "Batch needs the fewest updates" in text(change(app, clock="updates"))
    change(app, clock="rows", learning_rate=0.5, sgd_rate=1e-6)
    assert "Batch reads the fewest rows" in text(app)
    assert "Stochastic: not in this run" in text(app)


def test_the_shortcut_is_an_entry_of_its_own(open_page, scenes):
    open_page(PAGE, shortcut=1)
    clocks = {each.name: each.at for each in scenes[-1].readouts}
    assert clocks["Batch"][:3].tolist() == [0, 100_000, 200_000]
    assert clocks["XᵀX shortcut"][-1] == 100_000


def test_the_lit_row_is_the_one_that_made_the_step(open_page, scenes):
    run = fit_on(open_page(PAGE), "sgd").run
    lit = scenes[-1].panels[0].layers[-1]
    for step in range(1, 20):
        x, before = np.array([1, lit.x[step, 0]]), run.path[step - 1]
        move = run.rates[step - 1] * 2 * (x @ before - lit.y[step, 0]) * x
        assert run.path[step] == pytest.approx(before - move)


def test_a_new_rate_reruns_one_racer_and_times_nothing(open_page, monkeypatch):
    app = open_page(PAGE, clock="time")
    solvers, fit = [], field.fit
    monkeypatch.setattr(race_times, "seconds_per_step", None)
    monkeypatch.setattr(
        field, "fit", lambda *a, **k: (solvers.append(a[1].solver), fit(*a, **k))[1]
    )
    change(app, learning_rate=0.2)
    assert solvers == ["batch"]


@pytest.mark.parametrize("rate", ["learning_rate", "sgd_rate", "minibatch_rate"])
def test_a_diverged_racer_is_named_and_repaired(open_page, rate):
    app = open_page(PAGE, source="houses", **{rate: 50})
    name = {"learning_rate": "Batch", "sgd_rate": "Stochastic"}.get(rate, "Mini-batch")
    (verdict,) = [each.value for each in app.markdown if "Diverged" in each.value]
    assert name in verdict
    assert "Diverged" not in text(app.button(key="fix-verdict").click().run())


def test_sorted_rows_are_blamed_on_their_order(open_page):
    app = open_page(PAGE, source="sorted_line", sampling="in_order", epochs=1)
    assert "misled by the order" in text(app)
    assert fit_on(app.button(key="fix-verdict").click().run(), "sgd").run.status == "converged"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "Target met** in epoch 74"),
        ({"noisy_rows": 1, "step": 2_000}, "out of reach"),
        ({"rows_rate": 1e-8, "rows_target": 1e-20}, "Target not met"),
        ({"rows_rate": 1, "step": 10**15}, "Diverged"),
    ],
)
def test_the_three_rows_say_what_happened(open_page, settings, words):
    assert words in text(open_page(PAGE, view="rows", **settings))


@pytest.mark.parametrize(
    "settings",
    [
        {"view": "race", "sampling": "replacement", "batch_size": 7},
        {"view": "decay", "schedule": "cosine"},
        {"view": "seeds", "seeds": 3, "seed": 4},
    ],
)
def test_the_script_repeats_the_runs(open_page, monkeypatch, tmp_path, settings):
    taken = []
    monkeypatch.setattr(field, "take_fits_home", lambda *arguments: taken.append(arguments))
    table = b'"it\'s ""x""\\",\xe9\x9d\xa2\xe7\xa7\xaf,y\n1,5,3\n2,3,7\n4,1,2\n7,7,9\n8,2,1\n'
    open_page(PAGE, table, source="upload", target=2, features="0,1", epochs=9, **settings)
    _, _, loaded, fits = taken[-1]
    assert_script_repeats(tmp_path, loaded, fits)


def test_the_script_repeats_the_three_rows(open_page, tmp_path):
    result = fit_on(open_page(PAGE, view="rows"), "three rows")
    assert_script_repeats(tmp_path, load_example("three_rows"), {"rows": result})


def assert_script_repeats(folder, loaded, fits):
    script = folder / "descent.py"
    script.write_text(fit_script(loaded.dataset, fits), encoding="utf-8")
    results = runpy.run_path(str(script))["results"]
    assert list(results) == list(fits)
    for (intercept, coef), result in zip(results.values(), fits.values(), strict=True):
        assert [intercept, *coef] == pytest.approx([result.intercept, *result.coef], rel=1e-8)
