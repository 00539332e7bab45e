"""Telling whoever waits that numba is compiling, and keeping that out of measured times.

Importing this does not import numba.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

NOTICE = (
    "AirGround is compiling part of its simulator for this computer. That takes up to a minute, "
    "and each part needs it only once after an install or upgrade."
)


@cache
def _warn_once() -> None:
    logging.getLogger(__name__).warning(NOTICE)


_tell: ContextVar[Callable[[], object]] = ContextVar("tell", default=_warn_once)


@contextmanager
def on_compiling(tell: Callable[[], object]) -> Iterator[None]:
    """Call `tell` once if the block has to compile. Elsewhere, the notice is a logged warning."""
    token = _tell.set(cache(tell))
    try:
        yield
    finally:
        _tell.reset(token)


def announce() -> None:
    _tell.get()()


class WorkClock:
    """This process's CPU time, without that of compiling kernels or loading them from disk."""

    def __init__(self) -> None:
        self._depth, self._left_out_s = 0, 0.0

    def __call__(self) -> float:
        return time.process_time() - self._left_out_s

    def pause(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._paused_s = time.process_time()

    def resume(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._left_out_s += time.process_time() - self._paused_s


work_time_s = WorkClock()
