"""Things break under real processes, embedded and on Redis with PostgreSQL.

Every run must end with the figures of an undisturbed one, or with a stated failure, and no viewer
may miss a frame.
"""

import json
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import orjson
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from simcore import simulate
from simcore.scenarios import files_in, parse_scenario
from simcore.sizing.question import Question, settings_for
from simcore.sizing.sizing import size
from simcore.sweeps import Sweep
from tests.gate import Gate, Gated
from tests.processes import App, wait_for

# With no map, so that a new worker has little to load. Each replication draws its own days.
DEPOT = {
    "kind": "charging",
    "stations": [{"name": "Yard", "type": "cabled", "ports": 2, "power_kw": 50}],
    "sessions": {"file": "log.csv", "demand_factor": 2},
}
LOG = "vehicle,arrival,energy_kwh\n" + "".join(
    f"car {n},2025-06-{1 + n % 28:02}T{6 + n % 11:02}:{n % 60:02}:00,{10 + n % 37}\n"
    for n in range(300)
)
OPTIONS = {"algorithms": ["Gated"], "replications": 4, "seed": 7}
SHORT = {"algorithms": ["nearest"], "replications": 1}
LONG = {"algorithms": ["Gated"], "replications": 1000}
TABLES = ("summary.csv", "replications.csv", "sessions.csv")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("depot")
    (folder / "depot.json").write_text(json.dumps(DEPOT))
    (folder / "log.csv").write_text(LOG)
    return folder


@pytest.fixture(scope="module")
def undisturbed(folder):
    files = simulate(folder / "depot.json", **OPTIONS | {"algorithms": Gated}).files()
    return {name: files[name] for name in TABLES}


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return Gate(tmp_path_factory.mktemp("gate"))


@pytest.fixture(scope="module")
def embedded(tmp_path_factory, gate):
    with App(tmp_path_factory.mktemp("embedded"), "--workers=1", **gate.environment) as app:
        yield app


@pytest.fixture(scope="module")
def scaled_settings(redis_server, postgresql, gate):
    return gate.environment | {
        "AIRGROUND_REDIS_URL": redis_server.url,
        "AIRGROUND_DATABASE_URL": postgresql.new_database(),
        "AIRGROUND_SECRET_KEY": "test" * 13,
    }


@pytest.fixture(scope="module")
def scaled(tmp_path_factory, scaled_settings):
    with App(tmp_path_factory.mktemp("scaled"), "--workers=1", **scaled_settings) as app:
        yield app


@pytest.fixture(params=["embedded", "scaled"])
def app(request):
    return request.getfixturevalue(request.param)


def depot_in(app):
    files = {"scenario": ("depot.json", json.dumps(DEPOT)), "files": ("log.csv", LOG)}
    return app.api("POST", "scenarios/", files=files).json()


def submit(app, options=OPTIONS):
    return app.submit(depot_in(app), **options)


def state_of(app, run_id):
    return app.api("GET", f"runs/{run_id}/").json()["state"]


def tables_of(app, job_id, names=TABLES):
    return {name: app.api("GET", f"jobs/{job_id}/files/{name}").content for name in names}


def attempts_in(frames):
    """How often the run was started, given that it ended well and these are all its frames."""
    assert [frame["n"] for frame in frames] == list(range(1, len(frames) + 1))
    assert (frames[-1]["state"], frames[-1]["error"]) == ("done", "")
    return [frame["type"] for frame in frames].count("scene")


def workers_of(app, option="worker"):
    found = []
    for child in psutil.Process(app.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if option in child.cmdline() else []
    return found


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def mid_run(gate):
    """A run that is held until the block is over. Its frames are then read to the end."""

    @contextmanager
    def hold(app):
        with gate.closed():
            run_id = submit(app)
            stream = app.frames(run_id)
            frames = [next(stream)]
            gate.holds()
            yield run_id, frames
        with suppress(ConnectionClosed):
            frames.extend(stream)

    return hold


def test_a_run_streams_live_replays_later_and_matches_the_library(app, mid_run, undisturbed):
    with mid_run(app) as (run_id, frames):
        assert state_of(app, run_id) == "running"
    assert attempts_in(frames) == 1
    assert list(app.frames(run_id, after=3)) == frames[3:]
    assert tables_of(app, run_id) == undisturbed


def test_a_short_run_passes_a_long_one_which_can_be_cancelled(app, gate):
    with gate.closed():
        long_id = submit(app, LONG)
        # The worker helps the spare, and waits there. So the short run needs a spare too.
        gate.holds(2)
        assert attempts_in(list(app.frames(submit(app, SHORT)))) == 1
        assert state_of(app, long_id) == "running"
        app.api("POST", f"runs/{long_id}/cancel/")
        assert list(app.frames(long_id))[-1]["state"] == "cancelled"
    for spare in workers_of(app, "--spare=interactive"):
        spare.terminate()
        wait_for(lambda: not is_running(spare))  # noqa: B023


def test_a_job_that_keeps_killing_its_worker_fails_and_says_why(app, gate):
    killed = []

    def kill_or_see_the_end():
        # A spare starts only once the job is back in the queue, so one seen first has taken it.
        before = workers_of(app, "--spare=batch")
        state = state_of(app, run_id)
        for spare in before if state == "running" else ():
            if spare not in killed:
                killed.append(spare)
                spare.kill()
        return state == "failed"

    with gate.closed():
        run_id = submit(app, LONG)
        wait_for(kill_or_see_the_end, 120)
    end = list(app.frames(run_id))[-1]
    assert len(killed) == 3
    assert "stopped 3 times" in end["error"]


def test_a_killed_worker_is_replaced(app, gate, mid_run, undisturbed):
    with mid_run(app) as (run_id, frames):
        gate.holds()[0].kill()
    assert attempts_in(frames) == 2
    assert tables_of(app, run_id) == undisturbed


def test_a_killed_web_server_loses_nothing(app, mid_run, undisturbed):
    with mid_run(app) as (run_id, frames):
        workers = workers_of(app)
        app.process.kill()
        wait_for(lambda: not any(map(is_running, workers)))
    app.__exit__()
    app.__enter__()
    frames += app.frames(run_id, after=frames[-1]["n"])
    assert attempts_in(frames) == 2
    assert tables_of(app, run_id) == undisturbed


def test_a_task_delivered_twice_runs_once(app, mid_run, undisturbed):
    again = "from planner.jobs.broker import wake; wake('interactive', 5)"
    with mid_run(app) as (run_id, frames):
        assert app.start("shell", "-v0", "-c", again).wait() == 0
    assert attempts_in(list(app.frames(submit(app, SHORT)))) == 1
    assert attempts_in(frames) == attempts_in(list(app.frames(run_id))) == 1
    assert tables_of(app, run_id) == undisturbed


def test_a_dropped_socket_and_a_stalled_reader_miss_nothing_and_hold_up_nobody(app):
    run_id = app.submit(app.example("depot"), replications=1)  # Megabytes, to fill the buffers.
    with app.socket(run_id, max_queue=1) as stalled, app.socket(run_id) as dropped:
        stalled.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        before = [orjson.loads(dropped.recv(120)) for _ in range(3)]
        dropped.socket.shutdown(socket.SHUT_RDWR)
        frames = [*before, *app.frames(run_id, after=3)]
        assert attempts_in(frames) == 1
        assert list(map(orjson.loads, stalled)) == frames


def test_a_restart_of_redis_loses_no_run(scaled, redis_server, mid_run, undisturbed):
    with mid_run(scaled) as (running_id, frames):
        redis_server.stop()
        try:
            assert not scaled.is_healthy()
            waiting_id = submit(scaled)
        finally:
            redis_server.start()
    assert attempts_in(frames) == attempts_in(list(scaled.frames(waiting_id))) == 1
    assert tables_of(scaled, running_id) == tables_of(scaled, waiting_id) == undisturbed


def test_a_restart_of_postgresql_loses_no_run(scaled, postgresql, mid_run, undisturbed):
    with mid_run(scaled) as (run_id, frames):
        postgresql.stop()
        try:
            assert scaled.http.get(f"{scaled.url}/api/v1/runs/").status_code == 503
            assert not scaled.is_healthy()
        finally:
            postgresql.start()
    assert attempts_in(frames) == 2
    assert tables_of(scaled, run_id) == undisturbed


class TestMachinesWithNoSharedDisk:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def other(cls, scaled, scaled_settings, tmp_path_factory):
        """A second web server, with a worker that it does not supervise."""
        with (
            App(tmp_path_factory.mktemp("other"), "--workers=0", **scaled_settings) as app,
            app.start("worker", stdout=subprocess.PIPE) as worker,
        ):
            try:
                assert b"ready" in worker.stdout.readline()
                yield app
            finally:
                worker.terminate()
        assert worker.returncode == 0

    def test_they_share_a_run_and_its_viewers(self, scaled, other, gate, mid_run, undisturbed):
        with mid_run(scaled) as (run_id, frames):
            elsewhere = other.frames(run_id)
            seen_elsewhere = [next(elsewhere)]
            gate.holds(2)
        assert [*seen_elsewhere, *elsewhere] == frames
        assert tables_of(other, run_id) == undisturbed

    @pytest.mark.parametrize("jobs", ["sweeps", "sizings"])
    def test_a_search_spread_over_them_gives_the_figures_of_one(self, scaled, gate, folder, jobs):
        scenario, files, gated = parse_scenario(DEPOT), files_in(folder), ("Gated", Gated)
        body = {"scenario": depot_in(scaled)["id"], "replications": 3}
        if jobs == "sweeps":
            path, values = "stations.0.ports", [1, 2, 3, 4]
            body |= {"algorithms": ["Gated"], "settings": [{"path": path, "values": values}]}
            sweep = Sweep(scenario, {path: values}, [gated], 3)
            alone = sweep.result([sweep.measure(n, files, lambda _: None) for n in range(4)])
        else:
            body["algorithm"] = "Gated"
            question = Question(scenario, files, settings_for(scenario, None), gated, 3, 0)
            fill = partial(question.lab().fill, progress=lambda _: None)
            alone = size(question, partial(map, fill), lambda _: None)
        with gate.closed() if jobs == "sweeps" else gate.slow():
            job_id = scaled.api("POST", f"{jobs}/", json=body).json()["id"]
            gate.holds(2)
        assert list(scaled.frames(job_id))[-1]["state"] == "done"
        tables = {name: table for name, table in alone.files().items() if name.endswith(".csv")}
        assert tables_of(scaled, job_id, tables) == tables != {}

    def test_a_frozen_workers_run_goes_to_another_and_it_cannot_spoil_it(
        self, scaled, gate, undisturbed
    ):
        holder = "SELECT worker FROM planner_job WHERE id = %s AND attempt = %s"
        # As if the silence had lasted long enough.
        age = "UPDATE planner_job SET heartbeat = now() - interval '1h' WHERE id = %s RETURNING 1"
        with ExitStack() as thaw:
            with gate.closed():
                run_id = submit(scaled)
                gate.holds(2)
                ((name,),) = scaled.query(holder, run_id, 1)
                frozen = psutil.Process(int(name.rpartition(":")[2]))
                frozen.suspend()
                thaw.callback(frozen.resume)
                scaled.query(age, run_id)
            assert wait_for(lambda: scaled.query(holder, run_id, 2)) != {(name,)}
        assert attempts_in(list(scaled.frames(run_id))) == 2
        assert tables_of(scaled, run_id) == undisturbed


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=80m,mode=700", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True, check=False).returncode:
            pytest.skip("a small disk cannot be mounted here")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_a_full_disk_is_stated_and_spoils_no_result(
    mode, small_disk, request, tmp_path, gate, undisturbed
):
    home, settings = small_disk, dict(gate.environment)
    if mode == "scaled":
        postgresql = request.getfixturevalue("postgresql")
        Path(small_disk).chmod(0o777)
        (tables := small_disk / "tables").mkdir()
        os.chown(tables, postgresql.user_id, -1)
        postgresql.execute(f"CREATE TABLESPACE small LOCATION '{tables}'")
        url = postgresql.new_database("TABLESPACE small")
        redis_url = request.getfixturevalue("redis_server").url.removesuffix("0") + "1"
        home = tmp_path
        settings |= {"AIRGROUND_DATABASE_URL": url, "AIRGROUND_REDIS_URL": redis_url}
    with App(home, "--workers=1", **settings) as app:
        filler = small_disk / "filler"
        with gate.closed():
            run_id = submit(app)
            gate.holds()
            with suppress(OSError):
                filler.write_bytes(bytes(80 * 2**20))
        if mode == "scaled":  # PostgreSQL may need room even to store the failure.
            wait_for(lambda: "No space left" in app.log.read_text(), 120)
            filler.unlink()
        frames = list(app.frames(run_id))
        assert [frame["n"] for frame in frames] == list(range(1, len(frames) + 1))
        if mode == "scaled" and frames[-1]["state"] == "done":
            assert tables_of(app, run_id) == undisturbed
        else:
            assert (frames[-1]["state"], "disk" in frames[-1]["error"]) == ("failed", True)
        filler.unlink(missing_ok=True)
        run_id = submit(app)
        assert attempts_in(list(app.frames(run_id))) == 1
        assert tables_of(app, run_id) == undisturbed
    if mode == "scaled":
        postgresql.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
