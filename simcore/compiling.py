"""Telling whoever waits that numba is compiling. Importing this does not import numba."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

NOTICE = (
    "AirGround is compiling its simulator for this computer. That takes up to a minute, "
    "once after each install or upgrade."
)

_tell: ContextVar[Callable[[], object]] = ContextVar(
    "tell", default=cache(lambda: logging.getLogger(__name__).warning(NOTICE))
)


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
