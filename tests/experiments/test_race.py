from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore.experiments.race import (
    RACERS,
    Rules,
    arrival,
    entry,
    find_repair,
    most_epochs,
    uphill_share,
    usual_r2_gap,
)
from gdcore.regression import Problem, fit
from gdcore.tables import EXAMPLES


def example(name):
    frame, each = EXAMPLES[name].load(), EXAMPLES[name]
    return Problem(frame[list(each.features)], frame[each.target])


def run(problem, racer, **rules):
    return fit(problem, entry(problem, Rules(**rules), racer), try_fix=False)


def test_the_long_line_gets_the_textbook_settings_and_result():
    problem = example("long_line")
    batch, sgd = run(problem, "batch"), run(problem, "sgd")
    assert (batch.settings.scaling, batch.settings.learning_rate) == ("none", 0.01)
    assert sgd.run.rates == pytest.approx(5 / (sgd.run.step_numbers + 50))
    gap = usual_r2_gap(problem)
    assert sgd.rows_read[arrival(sgd, gap)] <= 100_000 / 3
    # The Hessian is nearly 2·I, so the gap of 25 shrinks by 0.98² a step.
    needed = np.log(gap * problem.y.var() / 25) / np.log(0.98**2)
    assert batch.run.step_numbers[arrival(batch, gap)] == pytest.approx(needed, abs=2)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("racer", RACERS)
def test_the_defaults_converge_on_every_example(name, racer):
    assert run(example(name), racer).run.status == "converged"


@settings(max_examples=20)
@given(st.integers(-30, 30), st.floats(-1e4, 1e4), st.integers(-30, 30))
def test_the_defaults_ignore_units(x_power, offset, y_power):
    plain = example("houses")
    problem = Problem((plain.X + offset) * 10.0**x_power, plain.y * 10.0**y_power)
    for racer in RACERS:
        assert run(problem, racer).r2 == pytest.approx(run(plain, racer).r2, abs=1e-6)


def test_the_defaults_converge_with_more_columns_than_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(100, 20, (60, 300))
    problem = Problem(X, X @ rng.normal(size=300))
    assert {run(problem, racer).run.status for racer in RACERS} == {"converged"}


def test_explicit_settings_are_literal():
    problem = example("houses")
    rules = {"scaling": "none", "sgd_rate": 1e-8, "decay_steps": 7, "sampling": "in_order"}
    theta, X = np.zeros(4), np.column_stack([np.ones(300), problem.X])
    for t in range(600):
        x, y = X[t % 300], problem.y[t % 300]
        theta -= 1e-8 / (1 + t / 7) * 2 * (x @ theta - y) * x
    assert run(problem, "sgd", epochs=2, **rules).run.theta == pytest.approx(theta, rel=1e-9)


@pytest.mark.parametrize("sampling", ["shuffle", "replacement", "in_order"])
@pytest.mark.parametrize("name", ["long_line", "houses"])
def test_mini_batches_of_one_row_are_sgd(name, sampling):
    problem = example(name)
    sgd, mini = (run(problem, racer, batch_size=1, sampling=sampling) for racer in RACERS[1:])
    assert np.array_equal(sgd.run.path, mini.run.path)


@pytest.mark.parametrize("size", [300, 10**6])
def test_mini_batches_of_all_rows_are_batch(size):
    problem = example("houses")
    rules = {"learning_rate": 0.05, "minibatch_rate": 0.05, "schedule": "constant", "epochs": 40}
    mini, batch = (run(problem, each, batch_size=size, **rules) for each in ("minibatch", "batch"))
    assert mini.run.path == pytest.approx(batch.run.path[:41], rel=1e-9)


@pytest.mark.parametrize(
    ("change", "moved"),
    [
        ({"learning_rate": 0.3}, {"batch"}),
        ({"sgd_rate": 0.003}, {"sgd"}),
        ({"minibatch_rate": 0.003}, {"minibatch"}),
        ({"batch_size": 5}, {"minibatch"}),
        ({"seed": 1}, {"sgd", "minibatch"}),
    ],
)
def test_changing_one_racer_leaves_the_others_alone(change, moved):
    problem = example("diabetes")
    for racer in RACERS:
        same = entry(problem, Rules(**change), racer) == entry(problem, Rules(), racer)
        assert same == (racer not in moved)


def test_passing_by_is_not_arriving():
    result = run(example("long_line"), "sgd", schedule="constant")
    close = result.run.losses - result.surface.min_loss <= 0.01 * 25
    assert close.any()
    assert not close[-1]
    assert arrival(result, 0.01) is None


def test_only_noise_goes_uphill():
    problem = example("long_line")
    assert uphill_share(run(problem, "batch")) == 0
    sgd = run(problem, "sgd")
    assert uphill_share(sgd) == pytest.approx(np.mean(np.diff(sgd.run.losses[:301]) > 0), abs=0.01)


def test_epochs_are_cut_on_a_large_table():
    problem = example("long_line")
    assert entry(problem, Rules(epochs=10_000), "sgd").epochs == most_epochs(problem) == 200


@pytest.mark.parametrize(
    ("name", "racer", "rules"),
    [
        ("long_line", "batch", Rules(learning_rate=1.1)),
        ("houses", "batch", Rules(scaling="none", learning_rate=0.01)),
        ("houses", "sgd", Rules(scaling="none", sgd_rate=0.1, decay_steps=50)),
        ("long_line", "sgd", Rules(schedule="constant")),
        ("sorted_line", "sgd", Rules(sampling="in_order", epochs=1)),
        ("diabetes", "minibatch", Rules(max_steps=2)),
    ],
)
def test_a_repair_converges_when_it_is_applied(name, racer, rules):
    problem = example(name)
    assert fit(problem, entry(problem, rules, racer), try_fix=False).run.status != "converged"
    fix = find_repair(problem, rules, racer)
    repaired = fit(problem, entry(problem, replace(rules, **fix.changes), racer)).run
    assert (repaired.status, repaired.steps) == ("converged", fix.steps)
