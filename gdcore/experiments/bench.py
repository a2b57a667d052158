"""Times trials in a child process, which can be stopped and does not slow its parent's threads.

The child is a plain `python -m`. `multiprocessing` would import the parent's `__main__` again,
and under a server that is not ours.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic

from gdcore.experiments.solvers import Measurement, Trial

LEASE_SECONDS = 10.0


class Job:
    """Trials that are being timed into `results`. It stops unless someone keeps renewing it."""

    def __init__(
        self, trials: Sequence[Trial], results: dict[Trial, Measurement], lease: float
    ) -> None:
        self.trials, self.done, self.failed = tuple(trials), 0, False
        self.began = self._renewed = self._last_result = monotonic()
        self._results, self._lease, self._stopped = results, lease, False
        self.ended = Event()
        listed = json.dumps([astuple(trial) for trial in trials])
        self.process = subprocess.Popen(
            [sys.executable, "-m", "gdcore.experiments.timekeeper", listed],
            cwd=Path(__file__).parents[2],  # so that it finds this very package
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        Thread(target=self._collect, daemon=True).start()
        Thread(target=self._guard, daemon=True).start()

    def renew(self) -> None:
        self._renewed = monotonic()

    def stop(self) -> None:
        self._stopped = True
        self.process.kill()
        self.ended.wait()

    def fraction(self) -> float:
        """An estimate: a trial cannot report, so it is taken to go at the earlier ones' pace."""
        works, done = [trial.work for trial in self.trials], self.done
        behind, current = sum(works[:done]), sum(works[done : done + 1])
        pace = behind / max(self._last_result - self.began, 1e-3)
        return (behind + min(pace * (monotonic() - self._last_result), 0.95 * current)) / sum(works)

    def _collect(self) -> None:
        try:
            with self.process:
                for trial, line in zip(self.trials, self.process.stdout or (), strict=False):
                    self._results[trial] = Measurement(*json.loads(line))
                    self.done, self._last_result = self.done + 1, monotonic()
        finally:
            self.failed = self.done < len(self.trials) and not self._stopped
            self.ended.set()

    def _guard(self) -> None:
        while not self.ended.wait(self._lease / 20):
            if monotonic() > self._renewed + self._lease:
                self.stop()


class Bench:
    """Runs one job at a time and keeps every result. Threads may share one."""

    def __init__(self, lease: float = LEASE_SECONDS) -> None:
        self.results: dict[Trial, Measurement] = {}
        self.job: Job | None = None  # the latest
        self._lease, self._lock = lease, Lock()

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.ended.is_set()

    def missing(self, trials: Sequence[Trial]) -> list[Trial]:
        return [trial for trial in trials if trial not in self.results]

    def start(self, trials: Sequence[Trial]) -> Job | None:
        """Time those that have no result yet. None if the bench is busy, or all have one."""
        with self._lock:
            if self.is_busy or not (missing := self.missing(trials)):
                return None
            self.job = Job(missing, self.results, self._lease)
            return self.job

    def forget(self, trials: Sequence[Trial]) -> None:
        for trial in trials:
            self.results.pop(trial, None)
