"""Inner loops that numba compiles on first use and keeps on disk."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache

from simcore.compiling import announce, work_time_s

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return kernel_with()(function)


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """A `kernel` with options of `numba.njit`."""

    def decorate(function: Function) -> Function:
        dispatcher: Any = njit(**options)(function)
        dispatcher._cache = _Cache(function)
        return cast(Function, dispatcher)

    return decorate


class _Cache(FunctionCache):
    """numba's own cache watches only a function's file, although the code that it stores includes
    the functions and constants of other files. After an upgrade, it would go on running old ones.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._cache_file._source_stamp = _fingerprint(function.__module__)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        stored = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        if stored is None:
            announce()
        return stored


class _ClockStopper(event.Listener):
    def on_start(self, _: event.Event) -> None:
        work_time_s.pause()

    def on_end(self, _: event.Event) -> None:
        work_time_s.resume()


# numba holds this lock both to compile and to load.
event.register("numba:compiler_lock", _ClockStopper())  # type: ignore[no-untyped-call]


@cache
def _fingerprint(module: str) -> str:
    """Of a module's source, and of all that it has imported from its own package."""
    package = re.escape(module.partition(".")[0])
    imported = re.compile(rf"^from ({package}\.[\w.]+) import".encode(), re.MULTILINE)
    source = Path(sys.modules[module].__file__ or "").read_bytes()
    parts = [_fingerprint(name.decode()).encode() for name in imported.findall(source)]
    return hashlib.sha256(b"".join([source, *parts])).hexdigest()
