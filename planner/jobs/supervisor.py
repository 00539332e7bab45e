"""Keeps the server's own worker processes alive, and sweeps."""

import logging
import os
import subprocess
import threading
import time
from typing import Self

from django.db import Error, connection

from planner.children import python_calling
from planner.jobs.roster import HEARTBEAT_S, worker_name
from planner.jobs.sweeper import retire, sweep
from simcore.cores import usable_cores

_CHECK_S = 0.25
_RESTART_PAUSE_S = 3
_STOP_S = 5
_MEMORY_FOR_A_WORKER_BYTES = 4e9

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._processes: list[subprocess.Popen[bytes]] = []
        self._started_s = self._start_due_s = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(_STOP_S)
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            try:
                process.wait(_STOP_S)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                retire(worker_name(process.pid), crashed=False)

    def _supervise(self) -> None:
        sweep_due_s = 0.0
        while not self._stopping.is_set():
            try:
                self._bury_dead()
                while len(self._processes) < self.workers and time.monotonic() >= self._start_due_s:
                    self._processes.append(start_worker())
                    self._started_s = time.monotonic()
                if time.monotonic() >= sweep_due_s:
                    sweep_due_s = time.monotonic() + HEARTBEAT_S
                    sweep()
            except (Error, OSError) as error:
                logger.warning("Could not look after the workers: %s", error)
                connection.close()
            self._stopping.wait(_CHECK_S)

    def _bury_dead(self) -> None:
        for process in [process for process in self._processes if process.poll() is not None]:
            logger.warning("A worker ended with status %s; starting another", process.returncode)
            self._processes.remove(process)
            # The pause keeps a worker that cannot start from taking a whole core.
            self._start_due_s = self._started_s + _RESTART_PAUSE_S
            retire(worker_name(process.pid), crashed=True)


def default_workers() -> int:
    """One for each core, as far as there is memory for them and their spares."""
    memory_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(usable_cores(), round(memory_bytes / _MEMORY_FOR_A_WORKER_BYTES)))


def start_worker(*options: str) -> subprocess.Popen[bytes]:
    command = python_calling("planner.cli:main", "worker", f"--parent={os.getpid()}", *options)
    # In a group of its own, so that Ctrl-C reaches the server alone, which then stops it.
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0)
