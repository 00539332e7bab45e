"""Real AirGround processes, and a client for them."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import orjson
import psutil
import psycopg
import requests
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parent.parent
AIRGROUND = (sys.executable, str(ROOT / "manage.py"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, timeout_s=60):
    """The first true value that `condition` returns."""
    deadline_s = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, f"still not so after {timeout_s} s"
        time.sleep(0.05)
    return value


class App:
    """`airground serve` on a free port, with `url`, `sign_in_url` and `token` once entered."""

    def __init__(self, home, *arguments, command=AIRGROUND, **environment):
        self.home, self.arguments, self.command = Path(home), arguments, command
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / "serve.log"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("AIRGROUND_")}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # As for users, whose starts it would slow.
        self.environment = {**inherited, "AIRGROUND_HOME": str(home), **environment}
        self.token = None
        self.http = requests.Session()
        self.http.trust_env = False

    def __enter__(self):
        with self.log.open("w") as log:
            self.process = self.start(
                "serve", "--port=0", "--no-browser", *self.arguments, stdout=log, stderr=log
            )
        try:
            self.sign_in_url, self.url = wait_for(self._link).group(0, 1)
            if not self.token:
                with self.start("token", stdout=subprocess.PIPE, text=True) as token:
                    self.token = token.stdout.read().strip()
            self.http.headers["Authorization"] = f"Token {self.token}"
            if "--workers=0" not in self.arguments:
                wait_for(self._has_started, 240)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.process.kill()

    def start(self, *arguments, **options):
        """Start a subcommand with this installation's settings."""
        command = [*self.command, *arguments]
        return subprocess.Popen(command, env=self.environment, cwd=self.home, **options)

    def _link(self):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(r"(http://[\d.:]+)/sign-in/\S+(?=\n)", self.log.read_text())

    def _has_started(self):
        assert "Traceback" not in self.log.read_text(), self.log.read_text()
        return self.is_healthy()

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.http.get(f"{self.url}/health", timeout=60).ok

    def wait_until_warm(self, timeout_s=300):
        """Workers go on starting and warming up after the server is ready."""

        def is_quiet():
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process().children(recursive=True)
                before_s = sum(sum(process.cpu_times()[:2]) for process in family)
                time.sleep(2)
                return sum(sum(process.cpu_times()[:2]) for process in family) - before_s < 0.2

        wait_for(is_quiet, timeout_s)

    def api(self, method, path, **options):
        response = self.http.request(method, f"{self.url}/api/v1/{path}", timeout=60, **options)
        assert response.ok, f"{response.status_code}: {response.text}"
        return response

    def query(self, statement, *values):
        """The rows of a query on this installation's PostgreSQL."""
        with psycopg.connect(self.environment["AIRGROUND_DATABASE_URL"]) as connection:
            return set(connection.execute(statement, values))

    def example(self, name):
        scenarios = self.api("GET", "scenarios/").json()["results"]
        return next(scenario for scenario in scenarios if scenario["example"] == name)

    def submit(self, scenario, **options):
        return self.api("POST", "runs/", json={"scenario": scenario["id"], **options}).json()["id"]

    def socket(self, run_id, after=0, headers=None, max_queue=None):
        return connect(
            f"{self.url.replace('http', 'ws')}/ws/runs/{run_id}/?after={after}",
            additional_headers={"Authorization": f"Token {self.token}"}
            if headers is None
            else headers,
            max_size=None,
            max_queue=max_queue,
            proxy=None,
        )

    def frames(self, run_id, after=0):
        """Frames as they come, until the server closes the socket."""
        with self.socket(run_id, after) as stream:
            yield from map(orjson.loads, stream)
