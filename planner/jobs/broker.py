"""The Celery application, on Redis or on a folder."""

import logging

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

WAKE_UP = "airground.wake_up"
PARTS = "parts"
"""The broker's queue for workers that help with others' jobs, or are lent to a batch job."""

logger = logging.getLogger(__name__)

app = Celery("airground", fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(broker_url=settings.REDIS_URL)
    app.conf.broker_transport_options = {"socket_connect_timeout": 2, "max_retries": 0}
else:
    app.conf.update(
        broker_url="folder://localhost", broker_transport="planner.jobs.transport:Transport"
    )


def wake(queue: str, workers: int = 1) -> None:
    """Have workers look for work. The sweeper makes up for a lost message, and two do no harm."""
    try:
        for _ in range(workers):
            app.send_task(WAKE_UP, queue=str(queue), ignore_result=True)
    except (OperationalError, OSError) as error:
        logger.warning("Work waits for the broker: %s", error)


def broker_answers() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
