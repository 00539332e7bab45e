"""Session replay beside ACN-Sim: the same sessions, the same answer, and the CPU time of each.

Neither time includes reading or building the input. AirGround's includes its metrics and audit.
"""

import tempfile
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import simcore
from benchmarks.meter import Row, Rows, cpu_timed
from simcore.arrays import Floats

PORTS, VOLTS = 54, 208
PORT_KW = 32 * VOLTS / 1000
LIMIT_KW = 50.0
STEP_MIN = 5
STEPS_PER_HOUR = 60 // STEP_MIN
REPEATS = 3
START = datetime(2025, 1, 6)


class Session(NamedTuple):
    """Times are in whole steps, so that both simulators meet exactly the same day."""

    port: int
    arrival: int
    departure: int
    energy_kwh: float


class Replay(NamedTuple):
    cpu_s: float
    energy_kwh: Floats


def workplace_sessions(days: int) -> list[Session]:
    """A garage in which most ports have a car by day, and some another in the evening."""
    rng = np.random.default_rng(0)
    sessions = []
    for day in range(days):
        for port in range(PORTS):
            for share, arrival_h, stay_h in ((0.9, (6, 10), (2, 8)), (0.4, (18.5, 21), (1, 8))):
                if rng.random() < share:
                    arrival = round((24 * day + rng.uniform(*arrival_h)) * STEPS_PER_HOUR)
                    departure = arrival + round(rng.uniform(*stay_h) * STEPS_PER_HOUR)
                    sessions.append(Session(port, arrival, departure, round(rng.uniform(2, 22), 2)))
    return sessions


def airground(sessions: list[Session], limit_kw: float | None) -> Replay:
    def clock(step: int) -> datetime:
        return START + timedelta(minutes=STEP_MIN * step)

    rows = [
        (f"car {index}", clock(each.arrival), clock(each.departure), each.energy_kwh)
        for index, each in enumerate(sessions)
    ]
    log = pd.DataFrame(rows, columns=["vehicle", "arrival", "departure", "energy_kwh"])
    garage = {"name": "Garage", "ports": PORTS, "power_kw": PORT_KW, "grid_limit_kw": limit_kw}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log.to_csv(folder / "log.csv", index=False)
        scenario = {
            "kind": "charging",
            "stations": [garage | {"type": "cabled"}],
            "sessions": {"file": str(folder / "log.csv")},
        }
        result = simcore.simulate(scenario, "nearest")
    assert not result.violations, result.violations
    cpu_s = result.trials[0].cpu_s
    delivered = result.table("sessions").groupby("vehicle")["energy_kwh"].sum()
    return Replay(cpu_s, delivered.reindex(log["vehicle"], fill_value=0).to_numpy(float))


def _equal_shares(limit_a: float, port_a: float) -> Any:
    """The stock RoundRobin shares equally too, but in steps of 0.1 A, which is far slower."""
    base: Any = import_module("acnportal.algorithms").BaseAlgorithm

    class EqualShares(base):  # type: ignore[misc]
        def schedule(self, active_sessions: list[Any]) -> dict[str, list[float]]:
            left_a, rates = limit_a, {}
            kwh_per_a = VOLTS / 1000 / STEPS_PER_HOUR
            waiting = sorted(active_sessions, key=lambda session: session.remaining_demand)
            for done, session in enumerate(waiting):
                share_a = left_a / (len(waiting) - done)
                rate_a = min(port_a, share_a, session.remaining_demand / kwh_per_a)
                rates[session.station_id] = [rate_a]
                left_a -= rate_a
            return rates

    algorithm = EqualShares()
    algorithm.max_recompute = 1
    return algorithm


def theirs(sessions: list[Session], limit_kw: float | None) -> Replay:
    acnsim = import_module("acnportal.acnsim")
    ports = [str(port) for port in range(PORTS)]
    network = acnsim.sites.simple_acn(ports, voltage=VOLTS, aggregate_cap=limit_kw or 1e6)
    cars = [
        acnsim.EV(arrival, departure, kwh, str(port), str(index), acnsim.Battery(kwh, 0, PORT_KW))
        for index, (port, arrival, departure, kwh) in enumerate(sessions)
    ]
    events = acnsim.EventQueue([acnsim.PluginEvent(car.arrival, car) for car in cars])
    algorithm = import_module("acnportal.algorithms").UncontrolledCharging()
    if limit_kw:
        algorithm = _equal_shares(limit_kw * 1000 / VOLTS, PORT_KW * 1000 / VOLTS)
    simulator = acnsim.Simulator(network, algorithm, events, START, period=STEP_MIN, verbose=False)
    cpu_s, _ = cpu_timed(simulator.run)
    return Replay(cpu_s, np.array([car.energy_delivered for car in cars]))


def _compare(days: int, limit_kw: float | None, repeats: int) -> Row:
    sessions = workplace_sessions(days)
    # In turns, so that a busy moment on the machine slows both alike.
    turns = [(airground(sessions, limit_kw), theirs(sessions, limit_kw)) for _ in range(repeats)]
    ours_s, peer_s = (median(turn[side].cpu_s for turn in turns) for side in (0, 1))
    gap_kwh = np.abs(turns[0][0].energy_kwh - turns[0][1].energy_kwh).max()
    assert gap_kwh <= PORT_KW / STEPS_PER_HOUR, "they differ by more than one of ACN-Sim's steps"
    return {
        "sessions": len(sessions),
        "limit_kw": limit_kw or "none",
        "AirGround per CPU s": len(sessions) / ours_s,
        "ACN-Sim per CPU s": len(sessions) / peer_s,
        "times as fast": peer_s / ours_s,
        "worst gap_kwh": gap_kwh,
    }


def acn_sim() -> Rows:
    """Session replay on 54 ports, beside ACN-Sim."""
    airground(workplace_sessions(1), LIMIT_KW)  # Imports stay out of the times.
    for days, repeats in ((14, REPEATS), (140, 1)):
        for limit_kw in (None, LIMIT_KW):
            yield _compare(days, limit_kw, repeats)
