import json
import subprocess
import sys

from gdcore.experiments.bench import Bench
from gdcore.experiments.solvers import Trial

QUICK = [Trial("inverse", 20, 2), Trial("descent", 20, 2, 0, 1e-6)]
ENDLESS = [Trial("descent", 300, 300, 0.9, 0.5**power) for power in range(100, 300)]


def test_results_come_from_a_child_and_are_measured_once():
    bench = Bench(lease=60)
    job = bench.start(QUICK)
    assert job.ended.wait(60) and not job.failed and job.fraction() == 1
    assert [bench.results[trial].is_right for trial in QUICK] == [True, True]
    assert bench.start(QUICK) is None
    bench.forget(QUICK[:1])
    assert bench.missing(QUICK) == QUICK[:1]


def test_one_job_runs_at_a_time_and_can_be_stopped():
    bench = Bench(lease=60)
    job = bench.start(ENDLESS)
    assert bench.start(QUICK) is None
    job.stop()
    assert job.process.poll() is not None
    assert not bench.is_busy and not job.failed and bench.missing(ENDLESS)


def test_a_job_that_nobody_renews_ends():
    bench = Bench(lease=0.2)
    job = bench.start(ENDLESS)
    assert job.ended.wait(30)
    assert job.process.poll() is not None and not job.failed and bench.missing(ENDLESS)


def test_a_child_that_dies_is_a_failure():
    job = Bench(lease=60).start(ENDLESS)
    job.process.kill()
    assert job.ended.wait(30) and job.failed


def test_the_child_ends_with_its_parent():
    listed = json.dumps([["descent", 300, 300, 0.9, 1e-99]] * 200)
    command = [sys.executable, "-m", "gdcore.experiments.timekeeper", listed]
    # With nothing on its input, it sees what it would if its parent had died.
    child = subprocess.run(command, input="", capture_output=True, text=True, timeout=60)
    assert (child.returncode, child.stderr) == (1, "")
