"""The regression page without a browser: every view on every table, and the data controls."""

import json
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from gdcore.tables import EXAMPLES
from gdcore.ui.regression.settings import View


def fit_on(app):
    (result,) = app.session_state["visit"].remembered["fit"].values()
    return result


def words(app):
    shown = [*app.markdown, *app.caption, *app.warning, *app.error, *app.info]
    return " ".join(" ".join(each.value for each in shown).replace("\\", "").split())


@pytest.mark.parametrize("source", EXAMPLES)
def test_every_example_opens_on_a_descent_worth_watching(open_page, source):
    result = fit_on(open_page("regression", source=source))
    assert result.run.status == "converged"
    moves = np.linalg.norm(np.diff(result.run.path, axis=0), axis=1)
    assert (moves > moves.sum() / 500).sum() >= 20


@pytest.mark.parametrize("view", get_args(View))
@pytest.mark.parametrize(
    "query",
    [
        {"source": "three_rows", "fit_intercept": 0},
        {"fit_intercept": 0, "solver": "exact"},
        {"source": "diabetes", "solver": "minibatch", "test_percent": 20, "pair": "0,3"},
        {"source": "houses", "learning_rate": 1e300, "step": 10**9},
        {"source": "houses", "learning_rate": 1e-300, "scaling": "none", "pair": "7,7"},
        {"solver": "sgd", "optimizer": "adam", "start": "1e15,-1e15", "hand_x": 1e100},
        {"start": "1,2,3", "learning_rate": 1, "stop_on": "target", "tolerance": 1e300},
    ],
    ids=str,
)
def test_every_view_copes_with_odd_settings(open_page, view, query):
    app = open_page("regression", view=view, **query)
    assert not app.error
    assert fit_on(app).run.status


def test_every_public_table_gets_a_first_fit_with_no_click(open_page, shared_data):
    folder = shared_data / "tables"
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    for entry in manifest:
        app = open_page("regression", (folder / entry["file"]).read_bytes())
        assert f"{entry['n_rows']:,} rows" in words(app), entry["file"]
        assert fit_on(app).run.status == "converged", entry["file"]


def test_a_condition_and_a_split_give_scikit_learns_fit(open_page):
    frame = EXAMPLES["houses"].load()
    kept = frame[frame.age < 40]
    train, _test = train_test_split(kept, test_size=0.25, random_state=3)
    truth = LinearRegression().fit(train.iloc[:, :3], train.price)
    query = {"keep_column": 2, "keep_value": 40, "test_percent": 25, "split_seed": 3}
    app = open_page("regression", source="houses", **query)
    assert fit_on(app).coef == pytest.approx(truth.coef_, rel=1e-5)
    assert f"do not meet age < 40: {len(frame) - len(kept)}" in words(app)


def test_rows_can_be_kept_by_a_level_or_a_date_without_either_entering_the_link(open_page):
    days = pd.date_range("2024-01-13", periods=12)
    frame = pd.DataFrame({"day": days, "town": ["北京", "上海"] * 6, "x": np.arange(12) ** 2 % 7})
    table = frame.assign(price=frame.x * 2.5 + 1).to_csv(index=False).encode()
    common = {"source": "upload", "target": 3, "features": 2}
    app = open_page("regression", table, keep_column=1, keep_if="==", keep_value=0, **common)
    assert fit_on(app).surface.n_rows == 6
    assert "上海" not in str(app.query_params)
    app = open_page("regression", table, keep_column=0, keep_value=days[4].toordinal(), **common)
    assert fit_on(app).surface.n_rows == 4


def test_a_link_with_bad_values_keeps_the_good_ones_and_says_so(open_page):
    app = open_page("regression", learning_rate="fast", scaling="none", source="nowhere", target=9)
    assert fit_on(app).settings.scaling == "none"
    for name in ("learning_rate", "no example called nowhere", "columns that this table"):
        assert name in words(app)


def test_a_refused_value_leaves_the_setting_and_reset_restores_the_defaults(open_page):
    app = open_page("regression", max_steps=7)
    app.session_state["fold-more"] = True
    app.run().number_input(key="regression-max_steps").set_value(-5)
    app.session_state["fold-more"] = True
    app.run()
    assert fit_on(app).run.steps == 7
    assert "Step limit must be a number from 1" in words(app)
    app.button(key="reset").click().run()
    assert fit_on(app).run.status == "converged"
    assert not app.query_params


def test_a_second_table_is_matched_by_name_and_its_gaps_are_explained(open_page):
    first = "size,town,price\n" + "".join(
        f"{size},{town},{2 * size + 100 * (town == 'b')}\n"
        for size in (1, 4, 9, 3, 7)
        for town in "ab"
    )
    app = open_page("regression", first.encode(), source="upload", view="predict")
    app.main.file_uploader[0].set_value(("new.csv", b"Town;size\nb;10\nc;5\n", "text/csv")).run()
    table = app.get("html")[-1].proto.body
    assert ">120<" in table.replace("119.9999", "120").replace("120.0001", "120")
    assert "never seen (c)" in words(app)
