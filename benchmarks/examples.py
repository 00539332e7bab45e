"""The shipped examples, each under all of its study's algorithms."""

import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.interfaces.api import finish
from benchmarks.interfaces.command_line import call
from benchmarks.meter import Rows, metered
from benchmarks.serving import serving
from simcore.scenarios import example_names, load_scenario
from simcore.studies import algorithms_of
from tests.processes import AIRGROUND


def _runs() -> Iterator[tuple[str, list[str], int | None]]:
    yield "paper-charging", ["sh-csp", "dh-csp", "safe-ddpg"], 50
    for name in example_names():
        yield name, list(algorithms_of(load_scenario(name)[0].kind)), None


def examples() -> Rows:
    """From Run to the last file. The server is warm: it has run the example with another seed."""
    with serving() as app:
        for name, algorithms, replications in _runs():
            body = {"scenario": app.example(name)["id"], "algorithms": algorithms}
            finish(app, "runs/", **body, replications=2, seed=1)
            cost = metered(partial(finish, app, "runs/", **body, replications=replications))
            yield {"example": _label(name, replications), "through": "server, with PDF", **cost}
    with tempfile.TemporaryDirectory() as out:
        for name, algorithms, replications in _runs():
            options = [f"--algorithm={algorithm}" for algorithm in algorithms]
            options += [f"--replications={replications}"] if replications else []
            cost = metered(partial(call, *AIRGROUND, "run", name, *options, "--out", out))
            yield {"example": _label(name, replications), "through": "command line", **cost}


def _label(name: str, replications: int | None) -> str:
    return f"{name}, {replications} replications" if replications else name
