"""How every job that simulates hands over its figures and files."""

import logging
import time
from collections.abc import Callable, Mapping

from planner.jobs.work import Work
from simcore.study import Json

_OVERVIEW_S = 1.0

logger = logging.getLogger(__name__)


class Overviews:
    """The figures so far. They grow dearer as trials gather, but never take over 5% of the time."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._due_s = 0.0

    def send_if_due(self, overview: Callable[[], Json]) -> None:
        if (started_s := time.monotonic()) >= self._due_s:
            self._work.emit("overview", overview=overview())
            self._due_s = started_s + max(_OVERVIEW_S, 20 * (time.monotonic() - started_s))


def store_report(
    work: Work, overview: Json, tables: Callable[[], Mapping[str, bytes]], pdf: Callable[[], bytes]
) -> None:
    """Each is out before the next is begun. A fault in the PDF costs the job nothing else."""
    work.emit("overview", overview=overview)
    work.flush()
    work.store(tables())
    work.emit("files", files=work.job.result_names())
    work.flush()
    try:
        report = pdf()
    except Exception:
        logger.exception("The report of job %s failed", work.job.pk)
        work.warn("The PDF report could not be made. The worker's log has the details.")
    else:
        work.store({"report.pdf": report})
