"""Each command is a new process. Variants and sweeps have none, so a line of Python does them."""

import os
import subprocess
import sys
from functools import partial

from benchmarks.interfaces.cases import REPLICATIONS, TRAINING_STEPS, Case, Features
from benchmarks.interfaces.matrix import matrix
from benchmarks.meter import Rows
from tests.processes import AIRGROUND, ROOT

_COMPARE = """
from simcore.comparison import compare
from simcore.scenarios import load_scenario
from simcore.variants import with_values
variant = with_values(load_scenario({0!r})[0], {{{1!r}: {2[0]}}})
compare({0!r}, variant, algorithms=[{3!r}], replications={4}).files()
"""
_SWEEP = """
from simcore.sweeps import sweep
sweep({0!r}, {{{1!r}: {2}}}, [{3!r}], replications={4}).files()
"""


def call(*command: object, **environment: str) -> str:
    """What the command prints on standard error."""
    words, variables = list(map(str, command)), os.environ | environment
    done = subprocess.run(words, capture_output=True, text=True, env=variables, cwd=ROOT)
    if done.returncode:
        raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr}")
    return done.stderr


def _features(case: Case) -> Features:
    out = case.scenario.with_name("out")

    def command(name: str, *options: object, to: object = out) -> partial[str]:
        return partial(call, *AIRGROUND, name, *options, "--out", to)

    def python(program: str, values: list[int]) -> partial[str]:
        blanks = str(case.scenario), case.setting, values, case.usual_algorithm, REPLICATIONS
        return partial(call, sys.executable, "-c", program.format(*blanks))

    study, few = f"--study={case.document['kind']}", f"--replications={REPLICATIONS}"
    yield "import", command("import", case.files[0], study, to=out.with_suffix(".json"))
    for name in case.algorithms:
        yield name, command("run", case.scenario, "--algorithm", name, "--replications=1")
    yield "run with CSV", command("run", case.scenario)
    yield "run with PDF", command("run", case.scenario, "--pdf")
    yield "comparison", python(_COMPARE, case.values[-1:])
    yield "sweep", python(_SWEEP, case.values)
    if case.is_charging:
        yield "sizing", command("size", case.scenario, few)
    yield "stress test", command("stress", case.scenario)
    if case.trained:
        options = "--scenario", case.scenario, "--from=shipped", f"--steps={TRAINING_STEPS}"
        yield "training", command("train", case.trained, *options, to=f"{out}.safetensors")


def command_line(only: set[str]) -> Rows:
    """Each feature by the command line."""
    return matrix(_features, only)
