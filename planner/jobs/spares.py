"""Processes that a worker starts on demand, so that no kind of work waits behind another."""

import subprocess
from contextlib import suppress

from planner.jobs.roster import idle_workers, may_lend_a_worker, waiting_jobs, worker_name
from planner.jobs.supervisor import start_worker
from planner.jobs.sweeper import retire
from planner.models import Job, Worker

PATIENCE_S = 3
_STOP_S = 3


class Spares:
    """At most one for each queue."""

    def __init__(self) -> None:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def look_after(self, busy_s: float) -> None:
        """`busy_s` is how long the worker itself has been at its present job or part."""
        for queue, process in list(self._processes.items()):
            if process.poll() is not None:
                retire(worker_name(process.pid), crashed=process.returncode != 0)
                del self._processes[queue]
        queued = Job.objects.filter(state=Job.State.QUEUED).order_by()
        for queue in set(queued.values_list("queue", flat=True)) - set(self._processes):
            if queue == Job.Queue.INTERACTIVE and busy_s < PATIENCE_S:
                continue
            if queue == Job.Queue.BATCH and may_lend_a_worker():
                continue
            if waiting_jobs(queue).count() > idle_workers(queue).count():
                process = self._processes[queue] = start_worker(f"--spare={queue}")
                # Listed at once, so that other workers start none for the same job.
                Worker(worker_name(process.pid), queue, spare=True).save()

    def stop(self) -> None:
        for process in self._processes.values():
            process.terminate()
        for process in self._processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_S)
            process.kill()
