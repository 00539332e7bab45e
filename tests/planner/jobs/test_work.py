"""Tasks and their parts. The functions here are called by name, as any app's would be."""

import json
import math

import numpy as np
import pytest

from planner.jobs import ledger
from planner.jobs.execution import Helper, execute, execute_next
from planner.jobs.packing import pack, unpack
from planner.jobs.submission import MAX_UNFINISHED_JOBS, start, submit
from planner.jobs.sweeper import retire
from planner.models import Checkpoint, Job, Part
from simcore.compiling import NOTICE, announce

done_by = []


@pytest.fixture(autouse=True)
def fresh_record():
    done_by.clear()


@pytest.fixture
def finished(project, owner):
    def run_task(task, attempts=1):
        job = start(task, Job(project=project, author=owner, name="Job"), Job.Queue.BATCH)
        for _ in range(attempts):
            execute(job.pk, "own")
        job.refresh_from_db()
        return job

    return run_task


def square(work, number):
    done_by.append((number, work._worker))
    return math.sqrt(number) ** 4


def helped(work):
    squares = work.map(square, [1, 4, 9, 4])
    assert Helper("helper").help()
    return list(squares)


def test_parts_are_shared_out_done_once_and_returned_in_order(finished):
    assert finished(helped).overview == [1, 16, 81, 16]
    assert done_by == [(1, "helper"), (4, "own"), (9, "own")]
    assert not Part.objects.exists()


def helped_with_a_bad_part(work):
    squares = work.map(square, [-1])
    assert (Helper("helper").help(), Helper("helper").help()) == (True, False)
    return list(squares)


def test_a_part_that_fails_on_a_helper_is_tried_once_more_and_fails_the_job(finished):
    assert "ValueError" in finished(helped_with_a_bad_part).error
    assert done_by == [(-1, "helper"), (-1, "own")]


def interrupted(work):
    squares = work.map(square, [1, 4])
    first = next(squares)
    if work.checkpoint() is None:
        work.save_checkpoint(b"half way")
        retire("own", crashed=True)
    work.store({"note.txt": work.checkpoint()})
    return [first, *squares]


def test_a_second_attempt_finds_its_checkpoint_and_its_finished_parts(finished, api):
    job = finished(interrupted, attempts=2)
    assert (job.attempt, job.overview, len(done_by)) == (2, [1, 16], 2)
    assert api.get(f"/api/v1/jobs/{job.pk}/files/note.txt").content == b"half way"
    assert not Checkpoint.objects.exists()


def test_parts_from_before_an_upgrade_are_done_again(finished, monkeypatch):
    job = finished(interrupted)
    monkeypatch.setattr("planner.jobs.work.VERSION", "next")
    execute(job.pk, "own")
    assert [number for number, _ in done_by] == [1, 1, 4]


def cancelled(work):
    work.emit("note", text="a\0b")
    work.flush()
    ledger.cancel(work.job.pk)
    while True:
        work.progress(0)


def test_cancelling_raises_inside_the_task(finished):
    frames = [json.loads(frame.payload) for frame in finished(cancelled).frames.all()]
    assert frames[0] == {"n": 1, "type": "note", "text": "a\0b"}
    assert frames[-1]["state"] == "cancelled"


def notice_of(work):
    return Job.objects.get(pk=work.job.pk).notice


def compiling(work, _=None):
    notices = [notice_of(work)]
    for _ in range(2):
        announce()
        notices.append(notice_of(work))
        work.check()
        notices.append(notice_of(work))
    return notices


def compiling_on_a_helper(work):
    notices = work.map(compiling, [0])
    assert Helper("helper").help()
    return next(notices)


@pytest.mark.parametrize("task", [compiling, compiling_on_a_helper])
def test_a_job_says_so_each_time_that_it_waits_for_the_compiler(finished, task):
    job = finished(task)
    assert job.overview == ["", NOTICE, "", NOTICE, ""]
    frames = [json.loads(frame.payload) for frame in job.frames.filter(type="notice")]
    assert [frame["notice"] for frame in frames] == [NOTICE, "", NOTICE, ""]


def killed_while_compiling(work):
    if work.job.attempt == 1:
        announce()
        retire("own", crashed=True)
    work.check()
    return notice_of(work)


def test_a_notice_does_not_outlast_its_attempt(finished):
    assert finished(killed_while_compiling, attempts=2).overview == ""


def test_packing_keeps_every_bit_and_type():
    arrays = [
        np.array([[0.1, np.nan], [np.inf, -0.0]]).T,
        np.array(["a", None, 1.5], object),
        np.array([["a", "b\0"], ["b", "a"]], object),
        np.array(["long", "x"]),
        np.array([], np.int32),
        np.array(["2025-06-05"], "datetime64[s]"),
    ]
    for before, after in zip(arrays, unpack(pack(arrays)), strict=True):
        assert repr(after) == repr(before)
    assert unpack(pack({1: np.int64(2), "b": b"\0"})) == {1: 2, "b": b"\0"}


def nothing(work):
    done_by.append(work.job.name)


def test_one_users_backlog_does_not_hold_up_another(project, owner, django_user_model):
    other = django_user_model.objects.create(username="other")
    for name, author in [("a", owner), ("b", owner), ("c", owner), ("theirs", other)]:
        start(nothing, Job(project=project, author=author, name=name))
    while execute_next("interactive", "worker"):
        pass
    assert done_by.index("theirs") < done_by.index("c")
    assert [name for name in done_by if name != "theirs"] == ["a", "b", "c"]


def test_a_long_run_waits_with_the_sweeps(project, owner, scenario):
    queues = [submit(project, owner, scenario, replications=n).queue for n in (10, 1000)]
    assert queues == ["interactive", "batch"]


def test_queued_work_is_limited_for_each_user(api, project, owner, scenario):
    Job.objects.bulk_create(Job(project=project, author=owner) for _ in range(MAX_UNFINISHED_JOBS))
    response = api.post("/api/v1/runs/", {"scenario": scenario.pk}, format="json")
    assert (response.status_code, "limit" in response.text) == (429, True)
