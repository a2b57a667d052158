import tracemalloc

import numpy as np
import pytest

from gdcore.regression import Problem, Settings, fit


@pytest.mark.parametrize("steps", [301, 5000, 3_000_000])
def test_a_long_path_is_thinned_without_hiding_a_bounce(steps):
    settings = Settings(learning_rate=1.0, stop_on=None, max_steps=steps)
    run = fit(Problem([-1, 1], [0, 2]), settings).run
    assert len(run.path) <= 1000
    assert list(run.step_numbers[:300]) == list(range(300))
    assert run.steps == steps
    assert (np.abs(np.diff(run.path[:-1, 1])) > 1).all()


@pytest.mark.parametrize("solver", ["batch", "sgd"])
def test_progress_rises_and_can_cancel(problem, solver):
    seen = []

    def progress(fraction):
        seen.append(fraction)
        if len(seen) == 4:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fit(problem, Settings(solver=solver, stop_on=None, max_steps=10**12), progress=progress)
    assert 0 < seen[0] < seen[1] < seen[2] < seen[3] < 1e-4


@pytest.mark.parametrize("solver", ["exact", "batch", "sgd"])
@pytest.mark.parametrize(("shape", "most"), [((200_000, 20), 1.5), ((200, 10_000), 8)])
def test_memory_is_in_proportion_to_the_table(problem, shape, most, solver):
    X = np.random.default_rng(0).normal(size=shape)
    settings = Settings(solver=solver, epochs=3)
    fit(problem, settings)  # compiling is not part of the fit
    tracemalloc.start()
    fit(Problem(X, X[:, 0] + X[::-1, 1]), settings, try_fix=False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < most * X.nbytes  # columns × columns would be 50 times the wide table
