"""The server under load, on loopback. Times are by the clock."""

import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.audience import watch
from benchmarks.meter import Rows
from benchmarks.places import DATA
from benchmarks.serving import serving
from tests.processes import wait_for

Figures = dict[str, float]

EXAMPLE = "helsinki-charging"
VIEWERS, VIEWING_USERS = 500, 50
RUNS_AT_ONCE = 100

# A real run's frames are sent again, stamped with the time just before each is stored.
_BROADCAST = """
import json, time
from planner.jobs.ledger import Claim, frame
from planner.models import *
from planner.team.keys import new_token
from django.contrib.auth.models import User
run = Run.objects.get(pk="{run_id}")
job = Job.objects.create(project=run.project, queue="none")
users = [User.objects.create(username=f"viewer{{n}}") for n in range({users})]
for user in users:
    Membership.objects.create(project=run.project, user=user, role="viewer")
contents = [json.loads(stored.payload) for stored in run.frames.exclude(type="end")]
print(job.pk, *(new_token(user, "viewer")[1] for user in users), flush=True)
input()
claim = Claim.take(job.pk, "benchmark")
for content in contents:
    claim.write([frame("copy", sent=time.time(), content=content)])
    time.sleep(0.1)
claim.end(Job.State.DONE)
"""
_COPY_RUNS = """
import uuid
from django.db import transaction
from planner.models import Run
run = Run.objects.get(pk="{run_id}")
with transaction.atomic():
    for _ in range(10_000):
        run.pk = run.id = uuid.uuid4()
        run.save(force_insert=(Run.__base__,))
"""


@contextmanager
def _another_worker(app: Any) -> Iterator[Any]:
    with app.start("worker", stdout=subprocess.PIPE) as worker:
        try:
            worker.stdout.readline()
            yield worker
        finally:
            worker.terminate()


def _finished_run(app: Any) -> str:
    run_id: str = app.submit(app.example(EXAMPLE))
    assert list(app.frames(run_id))[-1]["state"] == "done"
    return run_id


def viewers(app: Any) -> Figures:
    """From just before a frame is stored until a viewer has received its last byte."""
    script = _BROADCAST.format(run_id=_finished_run(app), users=VIEWING_USERS)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with app.start("shell", "-v0", "-c", script, **pipes) as sender:
        job_id, *keys = sender.stdout.readline().split()
        url = f"{app.url.replace('http', 'ws')}/ws/jobs/{job_id}/"
        keys *= VIEWERS // VIEWING_USERS
        seen = watch(url, keys, lambda: print(file=sender.stdin, flush=True))
    with app.socket(job_id) as replay:
        whole = list(replay)
    assert all([each.number for each in own] == list(range(1, len(whole) + 1)) for own in seen)
    delays_ms = [1000 * each.delay_s for own in seen for each in own[:-1]]
    return {
        "viewers": len(seen),
        "frames_each": len(whole),
        "json_mb_each": sum(map(len, whole)) / 1e6,
        "sent_mb_each": sum(each.size for each in seen[0]) / 1e6,
        "median_ms": float(np.median(delays_ms)),
        "p99_ms": float(np.percentile(delays_ms, 99)),
    }


def burst(app: Any) -> Figures:
    """With two workers. Each run has its playback, tables and PDF."""
    example, options = app.example(EXAMPLE), {"algorithms": ["nearest"], "replications": 1}

    def unfinished() -> bool:
        time.sleep(0.5)
        return any(state in ("queued", "running") for state in states())

    def states() -> list[str]:
        jobs = app.api("GET", f"jobs/?limit={RUNS_AT_ONCE}").json()["results"]
        return [job["state"] for job in jobs if job["id"] in run_ids]

    with _another_worker(app), ThreadPoolExecutor(RUNS_AT_ONCE) as pool:
        started_s = time.monotonic()
        seeds = range(RUNS_AT_ONCE)
        run_ids = set(pool.map(lambda seed: app.submit(example, seed=seed, **options), seeds))
        accepted_s = time.monotonic() - started_s
        wait_for(lambda: not unfinished(), 600)
        done_s = time.monotonic() - started_s
    lost = RUNS_AT_ONCE - states().count("done")
    return {"runs": RUNS_AT_ONCE, "lost": lost, "accepted_s": accepted_s, "all_done_s": done_s}


def _seconds_to_resume(app: Any, victim: Any) -> float:
    run_id = app.submit(app.example(EXAMPLE), algorithms=["nearest"], replications=200)
    scenes = (frame for frame in app.frames(run_id) if frame["type"] == "scene")
    next(scenes)
    victim.kill()
    killed_s = time.monotonic()
    next(scenes)
    resumed_s = time.monotonic() - killed_s
    app.api("POST", f"runs/{run_id}/cancel/")
    list(scenes)
    return resumed_s


def _own_worker(app: Any) -> psutil.Process:
    children = psutil.Process(app.process.pid).children()
    return next(child for child in children if "worker" in child.cmdline())


def kill(app: Any) -> Figures:
    """Until a killed worker's run goes again."""
    supervised_s = _seconds_to_resume(app, _own_worker(app))
    own = _own_worker(app)
    with _another_worker(app) as worker, ThreadPoolExecutor() as pool:
        own.suspend()  # For a moment, so that the other worker is the one to take the run.
        resumed = pool.submit(_seconds_to_resume, app, worker)
        wait_for(lambda: worker.poll() is not None)
        own.resume()
        return {"supervised_s": supervised_s, "unsupervised_s": resumed.result()}


def workers(app: Any) -> Figures:
    """One worker against two: until the figures are out, and until all files are too."""
    example = app.example("paper-charging")
    options = {"algorithms": ["sh-csp", "dh-csp", "safe-ddpg"], "replications": 66}

    def timed() -> dict[str, float]:
        app.wait_until_warm()
        list(app.frames(app.submit(example, **options | {"replications": 4, "seed": 1})))
        started_s = time.monotonic()
        frames = app.frames(app.submit(example, **options))
        last_s = {frame["type"]: time.monotonic() - started_s for frame in frames}
        return {"figures": last_s["overview"], "files": last_s["end"]}

    alone_s = timed()
    with _another_worker(app):
        together_s = timed()
    figures = {}
    for what, one_s in alone_s.items():
        figures[f"{what}_one_s"], figures[f"{what}_two_s"] = one_s, together_s[what]
        figures[f"{what}_times_as_fast"] = one_s / together_s[what]
    return figures


def lists(app: Any) -> Figures:
    """The median of ten requests, with 10,000 runs stored."""
    script = _COPY_RUNS.format(run_id=_finished_run(app))
    assert app.start("shell", "-v0", "-c", script).wait() == 0
    app.http.get(app.sign_in_url)
    figures = {}
    for address in ("/", "/history/", "/api/v1/history/", "/api/v1/runs/", "/api/v1/jobs/"):
        answers = [app.http.get(app.url + address) for _ in range(10)]
        assert all(answer.ok for answer in answers)
        times_ms = [1000 * answer.elapsed.total_seconds() for answer in answers]
        figures[f"{address} ms"] = float(np.median(times_ms))
    return figures


def upload(app: Any) -> Figures:
    """The largest of the public maps, and then its base map."""
    path = max(DATA.rglob("*.osm.pbf"), key=lambda path: path.stat().st_size)
    started_s = time.monotonic()
    with path.open("rb") as file:
        site = app.api("POST", "sites/", files={"file": file}).json()
    body = {"document": app.example(EXAMPLE)["document"], "site": site["id"]}
    scenario = app.api("POST", "scenarios/", json=body).json()
    base_map = app.api("GET", f"scenarios/{scenario['id']}/map/").content
    return {"base_map_mb": len(base_map) / 1e6, "wall_s": time.monotonic() - started_s}


def server(scaled: bool = False) -> Rows:
    """Many viewers, many runs and lost workers. The web process's memory is its peak so far."""
    with serving("--workers=1", scaled=scaled) as app:
        web = psutil.Process(app.process.pid)
        for case in (viewers, workers, burst, kill, upload, lists):
            if case is upload and not DATA.is_dir():
                continue
            before_s, figures = sum(web.cpu_times()[:2]), case(app)
            status = Path(f"/proc/{web.pid}/status").read_text()
            figures["web_cpu_s"] = sum(web.cpu_times()[:2]) - before_s
            figures["web_peak_mb"] = int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
            yield {"case": case.__name__, **figures}


def scaled_server() -> Rows:
    """The same on Redis and PostgreSQL, which it starts."""
    return server(scaled=True)
