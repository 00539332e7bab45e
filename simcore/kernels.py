"""Inner loops that numba compiles on first use and keeps on disk."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import types
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime.nrt import rtsys

from simcore.compiling import announce, work_time_s

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "no_cfunc_wrapper": True, "_nrt": True}


def kernel(function: Function) -> Function:
    return kernel_with()(function)


def lean_kernel(function: Function) -> Function:
    """A `kernel` that makes no arrays, and so need not count the references to those it reads."""
    return kernel_with(_nrt=False)(function)


def unchecked_kernel(function: Function) -> Function:
    """A `lean_kernel` that divides as numpy does, with no test for zero."""
    return kernel_with(_nrt=False, error_model="numpy")(function)


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """A `kernel` with options of `numba.njit`."""

    def decorate(function: Function) -> Function:
        return cast(Function, _Kernel(function, _OPTIONS | options))

    return decorate


class _Kernel(CPUDispatcher):
    """As Python calls it. Other kernels get a `_Callee` in its place."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        # What Python passes in is always counted.
        super().__init__(function, targetoptions=options | {"_nrt": True})
        self._cache, self._options = _Cache(function), options

    @cached_property
    def _callee(self) -> Any:
        return _Callee(self.py_func, self._options)

    @property
    def _numba_type_(self) -> Any:
        return self._callee._numba_type_


class _Callee(CPUDispatcher):
    """Needs no conversion of Python's objects, and no file, since its callers' files include it."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        options = options | {"no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile it anew for each constant that it is given."""
        plain = [types.unliteral(arg) for arg in args]  # type: ignore[no-untyped-call]
        return super().get_call_template(plain, kws)


class _Cache(FunctionCache):
    """numba's own cache watches only a function's file, although the code that it stores includes
    the functions and constants of other files. After an upgrade, it would go on running old ones.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._cache_file._source_stamp = _fingerprint(function.__module__)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import its whole compiler, where stored code needs only its runtime."""
        stored = None
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            stored = self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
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
