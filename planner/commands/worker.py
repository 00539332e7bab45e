"""A worker process: other threads do the work, while the main thread keeps house."""

import logging
import os
import signal
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.db.backends.signals import connection_created

from planner.compiler import compile_in_background
from planner.inputs import prune_cache
from planner.jobs.consumer import Consumer
from planner.jobs.roster import HEARTBEAT_S
from planner.jobs.spares import Spares
from planner.jobs.sweeper import retire, sweep
from planner.models import Worker
from planner.reserve import keep_reserve

_CHECK_S = 0.25
_PRUNE_S = 600
_SPARE_IDLE_S = 60
_NICENESS = {"batch": 5, "training": 10}

logger = logging.getLogger(__name__)


def work(parent: int | None, spare: str | None) -> NoReturn:
    """Work until told to stop, or until the process `parent` is gone."""
    os.nice(_NICENESS.get(spare or "", 0))
    connection_created.connect(_limit_transactions)
    signals: list[int] = []
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: signals.append(number))
    consumer, spares = Consumer(spare), Spares()

    def is_wanted() -> bool:
        is_surplus = spare and consumer.idle_s > _SPARE_IDLE_S
        is_orphan = parent not in (None, os.getppid())
        return consumer.is_alive() and not (signals or is_surplus or is_orphan)

    consumer.start()
    while is_wanted() and not consumer.ready.wait(_CHECK_S):
        pass
    if parent is None and is_wanted():
        print(f"Worker {consumer.worker} is ready. Press Ctrl-C to stop it.", flush=True)
        compile_in_background()
    if not spare:
        threading.Thread(target=consumer.use_idle_time, name="idle", daemon=True).start()
    beat_due_s = prune_due_s = 0.0
    while is_wanted():
        try:
            if time.monotonic() >= beat_due_s:
                beat_due_s = time.monotonic() + HEARTBEAT_S
                keep_reserve()
                Worker(consumer.worker, consumer.queue, consumer.spare).save()
                sweep()
            if not spare:
                spares.look_after(consumer.busy_s)
                if time.monotonic() >= prune_due_s:
                    prune_due_s = time.monotonic() + _PRUNE_S
                    prune_cache()
                    SessionStore.clear_expired()
        except (Error, OSError) as error:
            logger.warning("Could not keep house: %s", error)
            connection.close()
            time.sleep(HEARTBEAT_S)
        time.sleep(_CHECK_S)
    crashed = not consumer.is_alive()
    consumer.retiring.set()
    with suppress(Error):
        retire(consumer.worker, crashed=crashed)
    spares.stop()
    # A simulation cannot be interrupted, and need not be: its job is back in the queue.
    os._exit(int(crashed))


def _limit_transactions(connection: Any, **_: Any) -> None:
    """A worker that freezes or loses its network in a transaction must not keep its job locked."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET idle_in_transaction_session_timeout = '20s'")
