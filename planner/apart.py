"""Work on users' files, done outside the web server: it may crash, hang or take much memory.

The function is a module-level one, of a module that needs no Django. `InputError` comes through.
"""

import atexit
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, ParamSpec, TypeVar

from planner.children import python_calling
from simcore.compiling import on_compiling
from simcore.errors import InputError

TIME_LIMIT_S = 300
RESIDENT_TIME_LIMIT_S = 180
"""Enough to compile a study, which happens once after installing."""
_RESIDENT_IDLE_S = 900
_AT_ONCE = 2

P = ParamSpec("P")
T = TypeVar("T")


class _NoAnswerError(Exception):
    """The process crashed, or was ended for taking too long."""


class _Compiling:
    """Sent ahead of an answer that will take long."""


class _Child:
    """A process that answers one call at a time. It is started when it is needed."""

    def __init__(self) -> None:
        self.is_compiling = False
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: threading.Timer | None = None

    def call(self, request: object, limit_s: float) -> Any:
        self._stop_timer()
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                python_calling(f"{__name__}:_answer_calls"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the server, whose end closes the pipe.
            )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests
        assert answers
        self._end_after(limit_s)
        try:
            pickle.dump(request, requests)
            requests.flush()
            while (outcome := pickle.load(answers)) is _Compiling:
                self.is_compiling = True
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise _NoAnswerError from None
        finally:
            self.is_compiling = False
            self._end_after(_RESIDENT_IDLE_S)
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def close(self) -> None:
        self._stop_timer()
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()

    def _end_after(self, seconds: float) -> None:
        self._stop_timer()
        if self._process:
            self._timer = threading.Timer(seconds, _end, [self._process])
            self._timer.daemon = True
            self._timer.start()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


_turns = threading.Semaphore(_AT_ONCE)
_residents = [_Child() for _ in range(_AT_ONCE)]
# Last in, first out: the second process starts only when two calls overlap.
_idle: queue.LifoQueue[_Child] = queue.LifoQueue()
for _resident in _residents:
    _idle.put(_resident)
    atexit.register(_resident.close)


def apart(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Read a file in a new process, which takes its memory with it when it ends."""
    with _turns, closing(_Child()) as child:
        try:
            outcome: T = child.call((function, args, kwargs), TIME_LIMIT_S)
        except _NoAnswerError:
            fault = f"reading the file crashed or took over {TIME_LIMIT_S} s"
            raise InputError.at("", f"{fault}; it is damaged or too large") from None
    return outcome


def in_residence(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call it in a process that stays a while, with its imports and sites ready."""
    try:
        resident = _idle.get(timeout=RESIDENT_TIME_LIMIT_S)
    except queue.Empty:
        raise InputError.at("", "the server is busy with other previews; try again") from None
    try:
        outcome: T = resident.call((function, args, kwargs), RESIDENT_TIME_LIMIT_S)
    except _NoAnswerError:
        raise InputError.at("", "this could not be worked out quickly; run it") from None
    finally:
        _idle.put(resident)
    return outcome


def a_resident_is_compiling() -> bool:
    return any(resident.is_compiling for resident in _residents)


def _answer_calls() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr

    def send(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    while True:
        try:
            function, args, kwargs = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            with on_compiling(lambda: send(_Compiling)):
                outcome = function(*args, **kwargs)
        except InputError as error:
            outcome = error
        send(outcome)
