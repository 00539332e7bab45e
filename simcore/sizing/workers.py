"""Filling orders on all of this machine's cores."""

from contextlib import AbstractContextManager

from simcore.cores import spread_over, usable_cores
from simcore.sizing.lab import Spread
from simcore.sizing.question import Question


def local_workers(question: Question, workers: int | None = None) -> AbstractContextManager[Spread]:
    """By default, one for each core. The answer is the same for any number."""
    return spread_over(workers or usable_cores(), question.lab().fill)
