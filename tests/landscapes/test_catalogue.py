import numpy as np
import pytest

from gdcore import descend
from gdcore.landscapes.catalogue import CURVES, SURFACES, valley


@pytest.mark.parametrize("example", [*CURVES.values(), *SURFACES.values()], ids=lambda e: e.name)
def test_the_opening_run_is_worth_watching(example):
    run = descend(
        example.formula,
        example.start,
        learning_rate=example.learning_rate,
        maximize=example.maximize,
    )
    lesson = {"kink": "oscillating", "saddle": "saddle"}.get(example.name, "converged")
    assert run.status == lesson and (run.fix is None) == (lesson == "converged")
    lows, highs = np.transpose(example.window)
    assert ((lows <= run.path) & (run.path <= highs)).all()
    assert len(np.unique(np.round(run.path / (highs - lows) * 400), axis=0)) >= 20


@pytest.mark.parametrize("condition", [1, 7.5, 100])
def test_the_valley_has_its_condition_number(condition):
    example = valley(condition)
    run = descend(example.formula, example.start, learning_rate=example.learning_rate)
    assert (run.status, run.facts.condition) == ("converged", condition)
