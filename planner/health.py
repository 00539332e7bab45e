"""Whether the installation can take a run, and what it is busy with."""

import shutil
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from planner.apart import a_resident_is_compiling
from planner.jobs.broker import broker_answers
from planner.jobs.roster import idle_workers, live_workers, waiting_jobs
from planner.models import Job
from simcore.compiling import NOTICE
from simcore.version import VERSION

_STARTED = timezone.now()


def _checks() -> dict[str, bool]:
    # A worker that was killed along with the last server has left a fresh-looking row.
    workers = live_workers().filter(spare=False, heartbeat__gte=_STARTED)
    try:
        database, worker = True, workers.exists()
    except Error:
        database = worker = False
    return {"database": database, "broker": broker_answers(), "worker": worker}


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    checks = _checks()
    ready = all(checks.values())
    body = {"ready": ready, **checks, "notice": NOTICE if a_resident_is_compiling() else ""}
    response = JsonResponse(body, status=200 if ready else 503)
    # Django would log an error for every probe during start-up.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


def status() -> dict[str, Any]:
    """Counts only, so any user may see it."""
    idle = {worker.name for queue in Job.Queue for worker in idle_workers(queue)}
    workers = live_workers().order_by("name").values("name", "queue", "spare")
    return {
        "version": VERSION,
        "checks": _checks(),
        "free_bytes": shutil.disk_usage(settings.HOME).free,
        "queues": [_queue_status(queue) for queue in Job.Queue.values],
        "workers": [{**worker, "busy": worker["name"] not in idle} for worker in workers],
    }


def _queue_status(queue: str) -> dict[str, Any]:
    jobs, yesterday = Job.objects.filter(queue=queue), timezone.now() - timedelta(days=1)
    return {
        "name": queue,
        "running": jobs.filter(state=Job.State.RUNNING).count(),
        "waiting": waiting_jobs(queue).count(),
        "oldest": waiting_jobs(queue).aggregate(created=Min("created"))["created"],
        "failed": jobs.filter(state=Job.State.FAILED, finished__gte=yesterday).count(),
    }
