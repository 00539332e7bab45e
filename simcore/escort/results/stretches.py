"""Where along the route a flight was hard, or failed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from simcore.arrays import Bools, Columns
from simcore.escort.course import places
from simcore.escort.engine.world import STEP_S, Phase
from simcore.escort.flight import Ending, Flight
from simcore.escort.results.metrics import flown
from simcore.site.clearance import clearances

_GAP_STEPS = 20
"""Stretches of one kind that are closer than this are one."""
_TIGHT = 1.25
"""A margin under so many times the required one is tight."""


def spans(flags: Bools) -> list[tuple[int, int]]:
    """The first and the last step of each run of flags."""
    steps = np.flatnonzero(flags)
    runs = np.split(steps, np.flatnonzero(np.diff(steps) > _GAP_STEPS) + 1)
    return [(int(run[0]), int(run[-1])) for run in runs if len(run)]


def stretches(flight: Flight) -> Columns:
    """A row for each, the gravest kind first."""
    course, log = flight.mission.course, flown(flight)
    found = [(kind, *span) for kind, flags in _kinds(flight) for span in spans(flags)]
    first, last = (np.array([row[column] for row in found], dtype=int) for column in (1, 2))
    margins_m = np.nan_to_num(log["sight_m"], nan=np.inf)
    worst = np.array([a + margins_m[a : b + 1].argmin() for _, a, b in found], dtype=int)
    antennas = places(course.drive[worst])
    lon, lat = course.site.projection.to_lonlat(antennas[:, :2]).T
    return {
        "kind": np.array([kind for kind, _, _ in found], dtype=object),
        "from_m": course.drive["progress_m"][first],
        "to_m": course.drive["progress_m"][last],
        "from_s": first * STEP_S,
        "until_s": last * STEP_S,
        "los_min_m": log["sight_m"][worst],
        "cause": np.array(
            [_cause(flight, row[0], step) for row, step in zip(found, worst, strict=True)], object
        ),
        "lon": lon,
        "lat": lat,
    }


def hardest(found: Columns, count: int) -> list[dict[str, Any]]:
    """Rows of `stretches`: the gravest kind first, and of a kind the longest."""
    rows = [dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True)]
    kinds = list(found["kind"])
    rows.sort(key=lambda row: (kinds.index(row["kind"]), row["from_s"] - row["until_s"]))
    return rows[:count]


def _kinds(flight: Flight) -> Iterator[tuple[str, Bools]]:
    log, rules = flown(flight), flight.rules
    blind, scouting = flight.mission.blind[: len(log)], log["phase"] == Phase.SCOUTING
    if flight.ending and flight.ending is not Ending.ARRIVED:
        yield flight.ending.value, np.arange(len(log)) == flight.index
    yield "under the reserve", log["soc"] < flight.mission.course.scenario.battery.reserve
    yield "sight lost", (log["sight_m"] < 0) & ~blind
    yield "blind", blind
    yield "battery stop", ~scouting
    seeing = scouting & ~blind & (log["sight_m"] >= 0)
    left_m = rules.reach_m - flight.mission.course.drive["progress_m"][: len(log)]
    yield "short lead", seeing & (log["lead_m"] < np.minimum(rules.lead_m / 3, left_m) - 1)
    yield "tight", seeing & (log["sight_m"] < _TIGHT * rules.sight_m)


def _cause(flight: Flight, kind: str, step: int) -> str:
    """What was nearest the sight line, or what the drone hit."""
    course, rules = flight.mission.course, flight.rules
    if kind in ("battery stop", "under the reserve", Ending.EMPTY.value):
        return "the battery"
    drone, antenna = places(flight.log[step : step + 1]), places(course.drive[step : step + 1])
    end = drone if kind == Ending.COLLIDED.value else antenna
    near_m = max(flight.log["sight_m"][step], 0) + 2 * rules.clearance_m + 1
    row = clearances(course.blocks_sight, drone, end, cap_m=near_m, t_s=step * STEP_S)[1][0]
    if kind == "blind" and course.drive["covered"][step]:
        return "a tunnel or passage"
    if np.linalg.norm(drone - antenna) > rules.range_m - _TIGHT * rules.sight_m:
        return "the radio's range"
    if row >= 0:
        return course.site.obstacles.label(row)
    return "" if kind == "short lead" else "the ground"
