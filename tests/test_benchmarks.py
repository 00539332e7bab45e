import json
import subprocess
import sys

import pytest

from benchmarks.meter import metered
from benchmarks.parts import PARTS
from tests.processes import ROOT


@pytest.mark.parametrize("name", PARTS)
def test_a_part_is_found_and_says_what_it_measures(name):
    assert PARTS[name].load().__doc__


def test_the_meter_counts_a_process_that_has_ended():
    program = """
import time
held = b"x" * 200_000_000
while time.process_time() < 0.5: pass
time.sleep(0.5)"""
    cost = metered(lambda: subprocess.run([sys.executable, "-c", program], check=True))
    assert cost["cpu_s"] >= 0.4
    assert cost["peak_mb"] >= 200


def test_the_command_runs_a_part_and_writes_its_figures(tmp_path):
    out = tmp_path / "figures.json"
    command = [sys.executable, "-m", "benchmarks", "corridor-bound", "--out", out]
    subprocess.run(command, cwd=ROOT, check=True)
    (record,) = json.loads(out.read_text()).values()
    assert [0 < row["over the bound_pct"] < 2 for row in record["rows"]] == [True, True]
    assert record["peak_mb"] > 0
