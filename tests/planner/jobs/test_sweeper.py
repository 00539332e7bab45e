from datetime import timedelta

import pytest
from django.utils import timezone

from planner.jobs import ledger
from planner.jobs.broker import app
from planner.jobs.consumer import Consumer
from planner.jobs.ledger import MAX_SETBACKS, Claim
from planner.jobs.submission import submit
from planner.jobs.sweeper import retire, sweep
from planner.models import Run, Worker


@pytest.fixture
def sweep_later(monkeypatch):
    """Sweep as if a minute of silence had passed, and return the queues that were woken."""

    def sweep_and_listen():
        sent = []
        monkeypatch.setattr(app, "send_task", lambda _, queue, **__: sent.append(queue))
        Run.objects.exclude(worker="alive").update(heartbeat=timezone.now() - timedelta(minutes=1))
        sweep()
        return sent

    return sweep_and_listen


def state_of(run):
    return Run.objects.get(pk=run.pk).state


def test_a_run_with_a_heartbeat_is_left_alone(run, sweep_later):
    Claim.take(run.pk, "alive")
    assert sweep_later() == []
    assert state_of(run) == "running"


def test_a_run_that_keeps_killing_its_worker_fails_with_a_reason(run, sweep_later):
    for _ in range(MAX_SETBACKS - 1):
        assert Claim.take(run.pk, "dead")
        assert sweep_later() == ["interactive"]
    assert Claim.take(run.pk, "dead")
    assert sweep_later() == []
    assert state_of(run) == "failed"
    assert "memory" in run.frames.get().payload


def test_clean_stops_use_up_no_attempts(run):
    for _ in range(MAX_SETBACKS + 1):
        assert Claim.take(run.pk, "worker")
        retire("worker", crashed=False)
    assert state_of(run) == "queued"


def test_a_cancelled_run_whose_worker_died_is_not_retried(run, sweep_later):
    Claim.take(run.pk, "dead")
    ledger.cancel(run.pk)
    assert sweep_later() == []
    assert state_of(run) == "cancelled"


def test_old_queued_work_is_sent_again_only_while_a_worker_is_idle(run, owner, sweep_later):
    Worker.objects.create(name="alive", heartbeat=timezone.now())
    assert sweep_later() == ["interactive"]
    Claim.take(submit(run.project, owner, run.scenario).pk, "alive")
    assert sweep_later() == []


def test_a_worker_is_lent_to_a_batch_job_only_if_another_stays_idle(run, sweep_later):
    Run.objects.update(queue="batch")
    consumer = Consumer(spare=None)
    for name in (consumer.worker, "other"):
        assert (sweep_later(), consumer.do_one_thing()) == ([], False)
        Worker.objects.create(name=name)
    assert sweep_later() == ["parts", "parts"]
    assert consumer.do_one_thing()
    assert state_of(run) == "done"
