"""Telling a job's viewers that it waits for numba, and that it has gone on."""

from contextlib import ExitStack, suppress
from typing import Self

from planner.jobs.ledger import Claim, ClaimLostError, frame
from planner.models import Job
from simcore.compiling import NOTICE, on_compiling


class CompileNotice:
    """Watches the code that runs inside it. Work may stop to compile any number of times."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._watch = ExitStack()
        # An attempt that was cut short may have left it up.
        self._shown = job.attempt > 1 and bool(job.notice)

    def __enter__(self) -> Self:
        self._watch.enter_context(on_compiling(lambda: self._send(NOTICE)))
        return self

    def __exit__(self, fault: object, *_: object) -> None:
        if not fault:
            self.withdraw()
        self._watch.close()

    def withdraw(self) -> None:
        if self._shown:
            self._send("")
            self._watch.close()  # A watch tells only once.
            self.__enter__()

    def _send(self, notice: str) -> None:
        self._shown = bool(notice)
        with suppress(ClaimLostError):
            Claim(self._job.pk, self._job.attempt).write([frame(Job.NOTICE_FRAME, notice=notice)])
