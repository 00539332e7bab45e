"""The threads in which a worker does its work, one thing at a time."""

import logging
import os
import threading
import time

from django.db import Error, connection

from planner.jobs.broker import PARTS, WAKE_UP, app
from planner.jobs.execution import Helper, execute_next
from planner.jobs.roster import may_lend_a_worker, worker_name
from planner.models import Job

_QUIET_S = 0.5
"""A worker that has had nothing to do for this long goes on warming up."""
_HELPER_IDLE_S = 30

logger = logging.getLogger(__name__)


class Consumer(threading.Thread):
    """Each time the broker wakes it, works until nothing is left."""

    def __init__(self, spare: str | None) -> None:
        super().__init__(name="celery", daemon=True)
        self.worker = worker_name(os.getpid())
        self.queue, self.spare = spare or Job.Queue.INTERACTIVE.value, bool(spare)
        self.ready, self.retiring = threading.Event(), threading.Event()
        self._busy, self._since_s = False, time.monotonic() - _QUIET_S
        self._turn = threading.Lock()
        self._helper = Helper(self.worker)

    @property
    def busy_s(self) -> float:
        """How long it has been at its present job or part."""
        return time.monotonic() - self._since_s if self._busy else 0

    @property
    def idle_s(self) -> float:
        return 0 if self._busy else time.monotonic() - self._since_s

    def run(self) -> None:
        @app.task(name=WAKE_UP)
        def wake_up() -> None:
            self._work()

        app.WorkController(
            hostname=self.worker,
            queues=[self.queue] if self.spare else [self.queue, PARTS],
            pool_cls="solo",
            concurrency=1,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            ready_callback=lambda _: self.ready.set(),
        ).start()

    def _work(self) -> None:
        try:
            while not self.retiring.is_set():
                self._busy, self._since_s = True, time.monotonic()
                with self._turn:
                    if not self.do_one_thing():
                        break
        except Error as error:
            logger.warning("Work waits for the database: %s", error)
        finally:
            self._busy = False
            connection.close()

    def do_one_thing(self) -> bool:
        """False if there is nothing for this worker."""
        if execute_next(self.queue, self.worker):
            return True
        return not self.spare and (
            self._helper.help()
            or (may_lend_a_worker() and execute_next(Job.Queue.BATCH, self.worker))
        )

    def use_idle_time(self) -> None:
        """Run this in a thread of its own. It never ends."""
        try:
            self._warm_up()
        except Exception as error:
            logger.warning("Could not warm up: %r", error)
        connection.close()
        while True:
            time.sleep(_HELPER_IDLE_S)
            if self.idle_s > _HELPER_IDLE_S:
                self._helper = Helper(self.worker)  # The last job's scenario may be large.

    def _warm_up(self) -> None:
        from planner.jobs.warm_up import can_warm_up, warm_up_steps

        while not can_warm_up():
            time.sleep(2 * _QUIET_S)
        steps = warm_up_steps()
        while True:
            while self.idle_s < _QUIET_S:
                time.sleep(_QUIET_S)
            with self._turn:
                if next(steps, "over"):
                    return
