"""Starting: after an install, with nothing compiled, and on any later day."""

import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.interfaces.api import finish
from benchmarks.interfaces.command_line import call
from benchmarks.meter import Rows, metered
from simcore.compiling import NOTICE
from tests.processes import AIRGROUND, App

_EXAMPLES = ("helsinki-charging", "helsinki-corridor", "helsinki-escort")


def start() -> Rows:
    """The first use after an install and the next, by command line and by server."""
    with tempfile.TemporaryDirectory() as folder:
        yield from _commands(Path(folder, "commands"))
        yield from _server(Path(folder, "server"))


def _commands(folder: Path) -> Rows:
    for example in _EXAMPLES:
        command = *AIRGROUND, "run", example, "--replications=1", "--out", folder
        for when in ("after an install", "later"):
            cost = metered(partial(_run, command, folder / example))
            yield {"what": f"run {example}", "when": when, **cost}


def _run(command: tuple[object, ...], compiled: Path) -> None:
    must_compile = not compiled.exists()
    said = call(*command, NUMBA_CACHE_DIR=str(compiled))
    assert (NOTICE in said) == must_compile, f"whoever waits for the compiler is told: {said}"


def _server(folder: Path) -> Rows:
    for when in ("after an install", "later"):
        with ExitStack() as stack:
            app = App(folder / "home", NUMBA_CACHE_DIR=str(folder / "compiled"))
            cost = metered(partial(stack.enter_context, app))
            yield {"what": "serve, until ready", "when": when, **cost}
            for example in _EXAMPLES:
                body = {"scenario": app.example(example)["id"], "replications": 1}
                cost = metered(partial(finish, app, "runs/", **body))
                yield {"what": f"then a run of {example}", "when": when, **cost}
