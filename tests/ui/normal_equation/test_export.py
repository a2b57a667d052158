"""The scripts that visitors take home give what the page does."""

import numpy as np
import pandas as pd
import pytest

from gdcore.experiments.solvers import by_descent, known_problem
from gdcore.regression import Problem, Settings
from gdcore.tables import Selection, prepare, to_csv_bytes
from gdcore.ui.normal_equation.export import script_data, sweep_script, table_script


def results_of(script):
    assert "gdcore" not in script
    space = {}
    exec(script, space)
    return space["results"]


def test_the_sweep_script_solves_the_same_problems():
    results = results_of(sweep_script([(50, 5), (20, 60)], 0.5, 1e-6))
    for shape, answers in results.items():
        X, y, truth = known_problem(*shape, 0.5)
        assert np.array_equal(answers["descent"], by_descent(X, y, 1e-6, 20_000)[0])
        assert answers["lstsq"] == pytest.approx(truth)
        assert np.allclose(answers["inverse"], truth) == (shape == (50, 5))


@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_the_table_script_reads_its_data_whatever_the_names(tmp_path, monkeypatch, scaling):
    names = ['a,"b"\nc', "面积'''", "y"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(2, 1, (30, 3)), columns=names)
    dataset = prepare(frame, Selection("y", tuple(names[:2])))
    surface = Problem(dataset.X, dataset.y).surface(Settings(scaling=scaling))
    (tmp_path / "data.csv").write_bytes(to_csv_bytes(script_data(dataset)))
    monkeypatch.chdir(tmp_path)
    for theta in results_of(table_script(surface, 1e-9)).values():
        assert theta == pytest.approx(surface.optimum, abs=1e-6)
