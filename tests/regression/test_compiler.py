"""These run new processes on a copy of the engine, which has a compile cache of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gdcore

ONE_STEP = """
import sys
from gdcore.regression import Problem, Settings, compiler, fit
problem = Problem([-1, 1], [-1, 1])
fit(problem, Settings(solver="exact"))
assert not {"numba", "sklearn", "scipy"} & set(sys.modules)
settings = Settings(learning_rate=0.125, max_steps=1)
"""
COMPILED = """
slope = fit(problem, settings, try_fix=False).coef[0]
(kernel,) = compiler._kernels.values()
print(round(slope, 9), sum(kernel.stats.cache_hits.values()))
"""
WHILE_WARMING = """
compiler._warming.set()
print(round(fit(problem, settings).coef[0], 9), "numba" in sys.modules)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    skipped = shutil.ignore_patterns("__pycache__", "ui")
    shutil.copytree(Path(gdcore.__file__).parent, tmp_path / "gdcore", ignore=skipped)
    monkeypatch.chdir(tmp_path)
    return lambda code: subprocess.check_output([sys.executable, "-c", ONE_STEP + code], text=True)


def test_the_cache_hits_and_is_never_stale(run):
    assert run(COMPILED).split() == ["0.25", "0"]
    assert run(COMPILED).split() == ["0.25", "1"]
    rules = Path("gdcore/descent/optimizers.py")
    changed = rules.read_bytes().replace(b"return -rate * g, m, v", b"return -2 * rate * g, m, v")
    rules.write_bytes(changed)
    assert run(COMPILED).split() == ["0.5", "0"]


def test_a_tiny_job_does_not_wait_for_the_warm_up(run):
    assert run(WHILE_WARMING).split() == ["0.25", "False"]
