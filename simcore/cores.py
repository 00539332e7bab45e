"""Spreading work over this machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")

_WORTH_SPREADING_S = 0.2
_MOST_WORKERS = 8

_inherited: list[Callable[[Any], Any]] = []


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


@contextmanager
def spread_over(
    workers: int, work: Callable[[Item], Done]
) -> Iterator[Callable[[Sequence[Item]], Iterator[Done]]]:
    """Gives a function that maps `work` over items, in order.

    The first item is always done in this process. Once the work looks long, the rest goes to
    forked workers, which inherit all that is loaded by then. Only Linux forks safely.
    """
    may_fork = workers > 1 and sys.platform == "linux"
    pool: ProcessPoolExecutor | None = None
    spent_s, count = 0.0, 0

    def spread(items: Sequence[Item]) -> Iterator[Done]:
        nonlocal pool, spent_s, count
        for index, item in enumerate(items):
            left = len(items) - index
            is_long = count and spent_s * (1 + left / count) > _WORTH_SPREADING_S
            if may_fork and is_long and left > 1 and not pool:
                context = multiprocessing.get_context("fork")
                pool = ProcessPoolExecutor(workers, context, _start, (work,))
                stack.callback(pool.shutdown, cancel_futures=True)
            if pool:
                yield from pool.map(_do, items[index:])
                return
            started_s = time.monotonic()
            done = work(item)
            spent_s, count = spent_s + time.monotonic() - started_s, count + 1
            yield done

    with ExitStack() as stack:
        yield spread


def _start(work: Callable[[Any], Any]) -> None:
    # Ctrl-C reaches the whole group. The parent reports it, and its workers just end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    _inherited.append(work)


def _end_with_the_parent() -> None:
    """One that is killed stops nobody, and its workers would wait for items for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(item: object) -> Any:
    return _inherited[-1](item)
