"""A flight as the live page and the report draw it."""

import math
from collections.abc import Iterator

import numpy as np

from simcore.arrays import Columns, Floats, Ints
from simcore.escort.course import Course, places
from simcore.escort.engine.world import STEP_S
from simcore.escort.flight import Flight
from simcore.escort.results.metrics import flown
from simcore.escort.results.stretches import hardest, spans
from simcore.flight.drawing import drawn_solids, on_map
from simcore.study import Curve, Json, Mark, Playback

_MOST_SAMPLES = 6000
_CHUNK_SAMPLES = 1000
_MARKED_STRETCHES = 3


def scene_of(course: Course) -> Json:
    return {
        "duration_s": float(course.t_s[-1]),
        "route": course.site.projection.to_lonlat(course.route.corners[:, :2]).round(7),
        "margin_m": course.rules.sight_m,
        **drawn_solids(course.site, course.rules.ceiling_m),
    }


def playback_of(flight: Flight, stretches: Columns) -> Playback:
    return Playback(_curves(flight), _chunks(flight), _marks(flight, stretches))


def _shown_steps(count: int) -> Ints:
    """Every step of a short flight, and an even sample of a long one."""
    return np.unique(np.append(np.arange(0, count, math.ceil(count / _MOST_SAMPLES)), count - 1))


def _curves(flight: Flight) -> list[Curve]:
    log, rules = flown(flight), flight.rules
    steps, reserve = _shown_steps(len(log)), flight.mission.course.scenario.battery.reserve
    rows, t_s = log[steps], flight.mission.course.t_s[steps]
    # The first row is no step, so it has no power.
    power_w = log["power_w"][np.maximum(steps, 1)]
    intervention_m_s = np.maximum.reduceat(log["intervention_m_s"], steps)
    return [
        Curve("Sight margin", "m", "Margin", t_s, _margins_m(log, steps), limit=rules.sight_m),
        Curve("State of charge", "%", "Drone", t_s, 100 * rows["soc"], limit=100 * reserve),
        Curve("Power", "W", "Drone", t_s, power_w),
        Curve("Height", "m", "Above the ground", t_s, rows["height_m"].copy()),
        Curve("Speed", "m/s", "Over the ground", t_s, np.hypot(rows["vx"], rows["vy"])),
        Curve("Intervention", "m/s", "By the Shield", t_s, intervention_m_s),
    ]


def _margins_m(log: np.ndarray, steps: Ints) -> Floats:
    """The least from each shown step to the next, so that sampling hides no loss."""
    return np.fmin.reduceat(log["sight_m"], steps)


def _chunks(flight: Flight) -> Iterator[Json]:
    course, log = flight.mission.course, flown(flight)
    steps = _shown_steps(len(log))
    columns = {
        "t_s": (steps * STEP_S).round(1),
        "uav": on_map(course.site, places(log[steps])),
        "ugv": on_map(course.site, places(course.drive[steps])),
        "margin_m": _margins_m(log, steps).round(2),
        "speed_m_s": np.hypot(log["vx"], log["vy"])[steps].round(1),
        "power_w": log["power_w"][np.maximum(steps, 1)].round(),
        "lead_m": log["lead_m"][steps].round(1),
        "soc": log["soc"][steps].round(4),
        "phase": log["phase"][steps].astype(int),
        "blind": flight.mission.blind[steps],
    }
    for first in range(0, len(steps), _CHUNK_SAMPLES):
        end = first + _CHUNK_SAMPLES
        is_last = end >= len(steps)
        yield {
            "from_s": steps[first] * STEP_S,
            "until_s": course.t_s[-1] + STEP_S if is_last else steps[end] * STEP_S,
            "ending": flight.ending.value if is_last and flight.ending else None,
            "samples": {name: column[first:end].tolist() for name, column in columns.items()},
        }


def _marks(flight: Flight, stretches: Columns) -> list[Mark]:
    course, log = flight.mission.course, flown(flight)
    drone = Mark("Drone", on_map(course.site, places(log[_shown_steps(len(log))]))[:, :2])
    hidden = [places(course.drive[a : b + 1]) for a, b in spans(flight.mission.blind)]
    hard = (
        Mark(
            f"{row['kind'].capitalize()} at {row['from_m']:,.0f} m",
            np.array([[row["lon"], row["lat"]]]),
        )
        for row in hardest(stretches, _MARKED_STRETCHES)
    )
    return [drone, *(Mark("Blind", on_map(course.site, way)[:, :2]) for way in hidden), *hard]
