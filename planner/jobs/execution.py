"""A worker's round: whole jobs from its queue, and parts of other workers' jobs."""

import logging
import time
from contextlib import suppress
from uuid import UUID

import orjson
from django.db import Error, InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from planner.jobs import ledger
from planner.jobs.ledger import MAX_SETBACKS, Claim, ClaimLostError
from planner.jobs.outbox import Outbox
from planner.jobs.packing import encode
from planner.jobs.roster import open_parts, waiting_jobs
from planner.jobs.work import PartWork, Work
from planner.models import Job, Part
from planner.reserve import DISK_FULL, is_disk_full, release_reserve
from simcore.errors import InputError

DATABASE_LOST = f"The database failed {MAX_SETBACKS} times during this work. Is its disk full?"
_RETRY_S = 1

logger = logging.getLogger(__name__)


def execute_next(queue: str, worker: str) -> bool:
    """Take the job whose turn it is to its end. False if none is waiting."""
    if job_id := waiting_jobs(queue).values_list("pk", flat=True).first():
        execute(job_id, worker)
    return bool(job_id)


def execute(job_id: UUID, worker: str) -> None:
    """Take a job to its end, unless another worker has it or it is over."""
    claim = Claim.take(job_id, worker)
    if claim is None:
        return
    logger.info("%s starts attempt %s at job %s", worker, claim.attempt, job_id)
    try:
        with Outbox(claim) as outbox:
            job = Job.objects.get(pk=job_id)
            work = Work(job, worker, outbox)
            with work.notice:
                overview = import_string(job.task)(work)
            outbox.flush()
        claim.end(Job.State.DONE, progress=1, overview=_storable(overview))
    except ClaimLostError:
        pass
    except InputError as error:
        problems = _storable([problem._asdict() for problem in error.problems])
        claim.end(Job.State.FAILED, error=str(error).replace("\0", ""), problems=problems)
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        _give_up(claim, error)


def _storable(value: object) -> object:
    """PostgreSQL stores no NUL, and a message may quote a damaged file."""
    pieces = encode(value).split(b"\\\\")
    return orjson.loads(b"\\\\".join(piece.replace(b"\\u0000", b"") for piece in pieces))


def _give_up(claim: Claim, error: Exception) -> None:
    connection.close()
    with suppress(Error):  # The sweeper then finds the job without a heartbeat.
        if is_disk_full(error):
            release_reserve()
            claim.end(Job.State.FAILED, error=DISK_FULL)
        elif isinstance(error, OperationalError | InterfaceError):
            ledger.recover(claim.held, DATABASE_LOST)
        else:
            cause = f"A fault in AirGround stopped this work ({type(error).__name__})."
            claim.end(Job.State.FAILED, error=f"{cause} The worker's log has the details.")


class Helper:
    """Does parts of other workers' jobs, and keeps what it has built for the last of them."""

    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._work: PartWork | None = None

    def help(self) -> bool:
        """Do one part, of a run before a sweep. False if none is open."""
        shared = open_parts().filter(shared=True)
        jobs = Job.objects.filter(state=Job.State.RUNNING, pk__in=shared.values("job"))
        job = jobs.filter(queue=Job.Queue.INTERACTIVE).first() or jobs.order_by("turn").first()
        if job is None:
            return False
        if self._work is None or (self._work.job, self._work.job.attempt) != (job, job.attempt):
            self._work = PartWork(job, self._worker)
        try:
            with self._work.notice:
                self._work.do_part(shared)
        except Exception as error:
            logger.info("A part of job %s goes back to its own worker: %r", job.pk, error)
            self._hand_back()
        return True

    def _hand_back(self) -> None:
        """The job's own worker meets the same error, if it is the part's, and reports it."""
        while True:
            connection.close()
            with suppress(Error):
                Part.objects.filter(worker=self._worker, done=False).update(worker="", shared=False)
                return
            time.sleep(_RETRY_S)
