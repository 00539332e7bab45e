"""Finds work that a dead worker or a forgetful broker has dropped."""

from django.utils import timezone

from planner.jobs.broker import PARTS, wake
from planner.jobs.ledger import MAX_SETBACKS, recover
from planner.jobs.roster import (
    SILENT_LIMIT,
    idle_helpers,
    idle_workers,
    live_workers,
    may_lend_a_worker,
    open_parts,
    waiting_jobs,
)
from planner.models import Job, Part, Worker

WORKER_LOST = (
    f"The worker stopped {MAX_SETBACKS} times during this work, perhaps for lack of memory or "
    "disk. Try a smaller scenario or fewer replications."
)


def sweep() -> None:
    """Any number of processes may sweep at once."""
    too_old = timezone.now() - SILENT_LIMIT
    recover(Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=too_old), WORKER_LOST)
    # Looking first spares an idle SQLite database the write lock.
    if (silent := Worker.objects.filter(heartbeat__lt=too_old)).exists():
        silent.delete()
    taken = Part.objects.filter(done=False).exclude(worker="")
    if (dropped := taken.exclude(worker__in=live_workers().values("name"))).exists():
        dropped.update(worker="", shared=False)
    for queue in Job.Queue:
        if waiting := waiting_jobs(queue).count():
            wake(queue, min(waiting, idle_workers(queue).count()))
    is_lent = waiting_jobs(Job.Queue.BATCH).exists() and may_lend_a_worker()
    if is_lent or open_parts().filter(shared=True).exists():
        wake(PARTS, idle_helpers())


def retire(worker: str, *, crashed: bool) -> None:
    """Hand on the work of a worker that is known to be gone. A clean stop is no setback.

    A part that may have killed a helper goes to its job's own worker, whose losses are counted.
    """
    Worker.objects.filter(name=worker).delete()
    Part.objects.filter(done=False, worker=worker).update(worker="", shared=not crashed)
    running = Job.objects.filter(state=Job.State.RUNNING, worker=worker)
    recover(running, WORKER_LOST if crashed else "")
