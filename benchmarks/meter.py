"""Time by the clock, CPU time and peak memory of all the processes that do a piece of work."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

import psutil

from simcore.compiling import work_time_s

Row = dict[str, str | float]
Rows = Iterator[Row]
T = TypeVar("T")

_SAMPLE_S = 0.1


def metered(work: Callable[[], object]) -> dict[str, float]:
    """Of the processes that this one has started. Memory is the largest one's resident size."""
    done, peaks_b = threading.Event(), [0]

    def sample() -> None:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                peaks_b.append(process.memory_info().rss)

    def watch() -> None:
        while not done.wait(_SAMPLE_S):
            sample()

    watcher = threading.Thread(target=watch, daemon=True)
    before_s, started_s = _descendants_cpu_s(), time.perf_counter()
    watcher.start()
    try:
        work()
        wall_s = time.perf_counter() - started_s
    finally:
        done.set()
        watcher.join()
    sample()
    cpu_s = _descendants_cpu_s() - before_s
    return {"wall_s": wall_s, "cpu_s": cpu_s, "peak_mb": max(peaks_b) / 1e6}


def _descendants_cpu_s() -> float:
    """A process that has ended counts among its parent's children."""
    own = psutil.Process()
    total_s = sum(own.cpu_times()[2:4])
    for process in own.children(recursive=True):
        with suppress(psutil.Error):
            total_s += sum(process.cpu_times()[:4])
    return total_s


def cpu_timed(work: Callable[[], T]) -> tuple[float, T]:
    """CPU seconds of work in this very process, without compiling, and what it gives."""
    started_s = work_time_s()
    value = work()
    return work_time_s() - started_s, value
