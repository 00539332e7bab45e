"""The server and its workers as real processes."""

import http.client
import re
import signal
import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import requests
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.gate import Gate
from tests.processes import App

EXAMPLE = "depot"


@pytest.fixture(scope="module")
def idle_app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("idle"), "--workers=0") as app:
        yield app


def submit_short(app):
    return app.submit(app.example(EXAMPLE), algorithms=["nearest"], replications=2, seed=7)


@pytest.mark.parametrize("ending", ["token", "session", "link"])
def test_a_socket_closes_when_its_access_ends(idle_app, ending):
    app, run_id = idle_app, submit_short(idle_app)
    with requests.Session() as browser:
        browser.trust_env = False
        token = app.api("POST", "tokens/", json={"name": "Script"}).json()
        link = app.api("POST", "links/", json={"target": run_id}).json()
        browser.get(link["url"] if ending == "link" else app.sign_in_url)
        cookie = f"airground_session={browser.cookies['airground_session']}"
        headers = {"Cookie": cookie, "Origin": app.url}
        if ending == "token":
            headers = {"Authorization": f"Token {token['key']}"}
        with app.socket(run_id, headers=headers) as ended, app.socket(run_id) as other:
            app.api("DELETE", f"tokens/{token['id']}/")
            app.api("DELETE", f"links/{link['id']}/")
            if ending == "session":
                csrf = {"X-CSRFToken": browser.cookies["csrftoken"]}
                browser.post(f"{app.url}/sign-out/", headers=csrf)
            with pytest.raises(ConnectionClosed, match="4403"):
                ended.recv(60)
            app.api("POST", f"runs/{run_id}/cancel/")
            assert "cancelled" in other.recv(60)


def test_a_socket_needs_a_user_and_this_servers_origin(live_app):
    run_id = submit_short(live_app)
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(live_app.sign_in_url, allow_redirects=False)
        cookie = {"Cookie": f"airground_session={browser.cookies['airground_session']}"}
    with live_app.socket(run_id, headers=cookie | {"Origin": live_app.url}) as stream:
        assert stream.recv(60).startswith('{"n":1,')
    for headers in [
        {"Origin": live_app.url},
        {"Authorization": "Token wrong"},
        cookie,
        cookie | {"Origin": "https://example.com"},
        cookie | {"Origin": "http://127.0.0.1:1"},
    ]:
        with pytest.raises(InvalidStatus, match="403"), live_app.socket(run_id, headers=headers):
            pass


def test_the_sign_in_link_is_printed_once_and_never_logged(live_app):
    live_app.http.get(live_app.sign_in_url + "x")
    assert live_app.log.read_text().count("key=") == 1


def test_an_oversized_upload_is_refused_before_it_is_sent(live_app):
    connection = http.client.HTTPConnection(urlsplit(live_app.url).netloc, timeout=30)
    connection.request("POST", "/api/v1/sites/", headers={"Content-Length": str(10**10)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_taken_port_is_named(live_app):
    port = urlsplit(live_app.url).port
    with live_app.start("serve", f"--port={port}", stderr=subprocess.PIPE, text=True) as second:
        assert second.stderr.read().startswith(f"error: --port: port {port} is in use")
    assert second.returncode == 2


def test_stopping_leaves_no_worker_and_the_run_goes_on_at_the_next_start(tmp_path):
    gate, run_id = Gate(tmp_path), None
    app = App(tmp_path / "home", "--workers=2", **gate.environment)
    for attempt, stop in enumerate((signal.SIGINT, signal.SIGTERM), 1):
        with gate.closed(), app:
            run_id = run_id or app.submit(app.example("depot"), algorithms=["Gated"])
            workers = gate.holds(2)
            app.process.send_signal(stop)
            assert app.process.wait(20) == 0
        assert not any(worker.is_running() for worker in workers)
        assert not re.search("WARNING|ERROR|Traceback", app.log.read_text())
        with closing(sqlite3.connect(app.home / "airground.sqlite3")) as database:
            jobs = database.execute("SELECT state, attempt, setbacks FROM planner_job").fetchall()
        assert jobs == [("queued", attempt, 0)]


def test_a_server_with_no_worker_is_not_ready(idle_app):
    health = idle_app.http.get(f"{idle_app.url}/health")
    assert (health.status_code, health.json()["worker"]) == (503, False)
