"""SUMO models traffic, which AirGround does not: this compares the price of a charging answer.

Both times include reading the network and routing. Only SUMO's includes starting a process.
"""

import subprocess
import tempfile
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np

import simcore
from benchmarks.generated import GRID_BLOCK_M, GRID_SIDE, grid_fleet
from benchmarks.meter import Rows, cpu_timed, metered
from simcore.result import Result

TRIPS, STATIONS, HOURS = 4000, 10, 4


def _write_inputs(folder: Path, charging_share: float) -> None:
    """One car a trip, of which the same share as ours starts low enough to look for a station."""
    random = np.random.default_rng(0)
    columns = "ABCDEFGHIJ"
    edges = [f"{c}{row}{c}{row + 1}" for c in columns for row in range(GRID_SIDE - 1)]
    stations = "".join(
        f'<chargingStation id="s{i}" lane="{edge}_0" startPos="50" endPos="150" power="50000"/>'
        for i, edge in enumerate(random.choice(edges, STATIONS, replace=False))
    )
    (folder / "stations.xml").write_text(f"<additional>{stations}</additional>")
    trips = []
    for index, depart_s in enumerate(np.sort(random.uniform(0, 3600 * HOURS, TRIPS))):
        origin, destination = random.choice(edges, 2, replace=False)
        charge_wh = 1000 if random.random() < charging_share else 40_000
        trips.append(
            f'<trip id="{index}" type="car" depart="{depart_s:.0f}" '
            f'from="{origin}" to="{destination}">'
            f'<param key="device.battery.chargeLevel" value="{charge_wh}"/></trip>'
        )
    battery = '<param key="device.battery.capacity" value="60000"/>'
    car = f'<vType id="car" emissionClass="Energy/unknown">{battery}</vType>'
    (folder / "trips.xml").write_text(f"<routes>{car}{''.join(trips)}</routes>")


def _theirs(charging_share: float) -> Rows:
    programs = Path(import_module("sumo").SUMO_HOME, "bin")
    with tempfile.TemporaryDirectory() as folder:

        def cpu_s(program: str, *options: str) -> float:
            command = [str(programs / program), *options]
            run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
            return metered(run)["cpu_s"]

        grid = "--grid", f"--grid.number={GRID_SIDE}", f"--grid.length={GRID_BLOCK_M}"
        cpu_s("netgenerate", *grid, "--output-file=net.xml")
        _write_inputs(Path(folder), charging_share)
        inputs = "-n", "net.xml", "-r", "trips.xml", "--no-step-log", "-X", "never"
        devices = "--device.battery.probability=1", "--device.stationfinder.probability=1"
        for name, options in {
            "SUMO, microscopic with charging": ("-a", "stations.xml", *devices),
            "SUMO, mesoscopic without": ("--mesosim",),
        }.items():
            yield {"simulator": name, "trips per CPU s": TRIPS / cpu_s("sumo", *inputs, *options)}


def sumo() -> Rows:
    """4,000 trips on a 10 by 10 grid with ten stations, beside SUMO."""
    numbers = count()

    def run(algorithm: str, seed: int) -> Result:
        document = grid_fleet(TRIPS // HOURS, 24, HOURS, STATIONS)
        document["site"]["origin"] = [0, 1e-9 * next(numbers)]  # Or its roads would be remembered.
        return simcore.simulate(document, algorithm, replications=1, seed=seed)

    simcore.simulate(grid_fleet(5, 5, 1, 2), replications=1)  # Imports stay out of the times.
    for algorithm in ("nearest", "dh-csp", "lookahead"):
        runs = [cpu_timed(partial(run, algorithm, seed)) for seed in range(5)]
        assert not any(result.violations for _, result in runs)
        rate = median(result.mean(algorithm, "trips_done") / cpu_s for cpu_s, result in runs)
        yield {"simulator": f"AirGround, {algorithm}", "trips per CPU s": rate}
    figures = runs[0][1].trials[0].metrics
    yield from _theirs(figures["requests"] / figures["trips_done"])
