"""An algorithm that holds a run at a known point, so that a test need not race it."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from simcore.charging.schedulers import Nearest
from tests.processes import wait_for


class Gated(Nearest):
    """`nearest`, which begins no replication while the gate is closed."""

    def __init__(self, network):
        super().__init__(network)
        if folder := os.environ.get("GATE"):
            mark = Path(folder) / f"{os.getpid()}.waits"
            while (Path(folder) / "closed").exists():
                mark.touch()
                time.sleep(0.02)
            if (Path(folder) / "slow").exists():
                mark.touch()
                time.sleep(0.1)


class Gate:
    """Processes that are given its `environment` know the algorithm `Gated`."""

    def __init__(self, folder):
        self._folder = folder
        self.environment = {"GATE": str(folder), "PYTHONPATH": str(folder)}
        (package := folder / "gate-1.dist-info").mkdir()
        (package / "METADATA").write_text("Name: gate\nVersion: 1\n")
        (package / "entry_points.txt").write_text("[airground.charging]\nGated = tests.gate:Gated")

    def closed(self):
        return self._set("closed")

    def slow(self):
        """For a search, whose first round has work for one worker only."""
        return self._set("slow")

    @contextmanager
    def _set(self, state):
        for mark in self._folder.glob("*.waits"):
            mark.unlink()
        (self._folder / state).touch()
        try:
            yield
        finally:
            (self._folder / state).unlink()

    def holds(self, count=1):
        """The worker processes at the gate, once there are so many."""
        wait_for(lambda: len(list(self._folder.glob("*.waits"))) >= count, 120)
        return [psutil.Process(int(mark.stem)) for mark in self._folder.glob("*.waits")]
