"""Which workers there are, and what waits for them."""

import socket
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from planner.models import Job, Part, Worker

HEARTBEAT_S = 2
SILENT_LIMIT = timedelta(seconds=12)


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def dotted_name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(heartbeat__gte=timezone.now() - SILENT_LIMIT)


def idle_workers(queue: str) -> QuerySet[Worker]:
    at_jobs = Job.objects.filter(state=Job.State.RUNNING).values("worker")
    at_parts = Part.objects.filter(done=False).values("worker")
    return live_workers().filter(queue=queue).exclude(name__in=at_jobs).exclude(name__in=at_parts)


def idle_helpers() -> int:
    """Spare workers do no parts of others' jobs: they are there to keep their own queue moving."""
    return idle_workers(Job.Queue.INTERACTIVE).filter(spare=False).count()


def may_lend_a_worker() -> bool:
    """Whether an idle worker may take a batch job, which then waits for no spare to start."""
    return idle_helpers() > 1


def waiting_jobs(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.QUEUED, queue=queue).order_by("turn")


def open_parts() -> QuerySet[Part]:
    return Part.objects.filter(done=False, worker="")
