"""The corridor study's figures: what each means, and how it is read from a flight."""

import math
from typing import Literal

import numpy as np

from simcore.arrays import Floats
from simcore.corridor.flight import Flight
from simcore.corridor.results.review import SPREAD_FLIGHTS, Review, landing_soc_p5
from simcore.study import Breakdown, Metric

_LEVEL_DEG = 5.0
_TURN_DEG = 15.0


def _flown(
    name: str,
    label: str,
    unit: str,
    better: Literal["lower", "higher"] | None,
    digits: int,
    help: str,
    headline: bool = False,
) -> Metric:
    """Compared on successful flights only."""
    return Metric(name, label, unit, better, digits, help, headline, given="success")


SUCCESS = Metric(
    "success",
    "Success rate",
    "",
    "higher",
    2,
    "The share of flights that arrive with no collision and with the reserve.",
    headline=True,
)
LANDING_SOC = Metric(
    "landing_soc_pct",
    "Charge on landing",
    "%",
    "higher",
    1,
    "0 if it fails on the way.",
    headline=True,
)
_DRAWS = f"Over {SPREAD_FLIGHTS} winds, for a planned path."

METRICS = (
    SUCCESS,
    _flown("energy_kwh", "Energy", "kWh", "lower", 3, "From the battery.", True),
    _flown("budget_used_j", "Energy", "J", "lower", 2, "In the phase model's joules.", True),
    LANDING_SOC,
    Metric(
        "landing_soc_p5_pct", "5th-percentile charge on landing", "%", "higher", 1, _DRAWS, True
    ),
    _flown("length_m", "Length", "m", "lower", 1, "With take-off and landing.", True),
    _flown("time_s", "Flight time", "s", "lower", 1, "From take-off to landing.", True),
    Metric(
        "clearance_min_m",
        "Least clearance",
        "m",
        "higher",
        2,
        "From the aircraft's centre to any obstacle or the ground, but not straight above a pad.",
        headline=True,
    ),
    Metric(
        "alternate_soc_pct",
        "Charge on diverting",
        "%",
        "higher",
        1,
        "On landing at an alternate pad, from the worst point of the path.",
        headline=True,
    ),
    Metric("separation_losses", "Losses of separation", "", "lower", 1, "In the timetable.", True),
    Metric("flights_failed", "Failed flights", "", "lower", 1, "In the timetable.", True),
    _flown("energy_j", "Energy in joules", "J", "lower", 0, "From the battery."),
    Metric("energy_sd_j", "Spread of energy", "J", "lower", 1, f"Standard deviation. {_DRAWS}"),
    _flown(
        "objective", "Objective", "", "lower", 2, "Length and energy, by the scenario's weight."
    ),
    _flown("buildings_overflown", "Buildings overflown", "", "lower", 0, "With drawn obstacles."),
    _flown("unmapped_m", "Beyond the map", "m", "lower", 0, "Flown where the files have no data."),
    _flown("height_mean_m", "Mean height", "m", None, 1, "Above the ground, over time."),
    _flown("height_max_m", "Greatest height", "m", None, 1, "Above the ground."),
    _flown("steps", "Steps", "", "lower", 1, "The flight time, in the scenario's steps."),
    _flown("climb_steps", "Climbing steps", "", None, 1, f"Rising by over {_LEVEL_DEG:g}°."),
    _flown("cruise_steps", "Cruising steps", "", None, 1, f"Within {_LEVEL_DEG:g}° of level."),
    _flown("descent_steps", "Descending steps", "", None, 1, f"Falling by over {_LEVEL_DEG:g}°."),
    _flown("turns", "Turns", "", "lower", 1, f"Steps that change heading by over {_TURN_DEG:g}°."),
    _flown("heading_change_deg", "Heading change", "°", "lower", 0, "All turns together."),
    _flown("bending_deg", "Bending", "°", "lower", 0, "All changes of direction in 3D together."),
    Metric("guide_waypoints", "Guide waypoints", "", None, 0, "Given to a policy to show the way."),
    Metric(
        "corrected_share",
        "Corrected steps",
        "",
        "lower",
        3,
        "The share of a policy's steps in which the autopilot kept it within its heights.",
    ),
)

FLIGHTS = Breakdown(
    "flights",
    "Flights",
    "flight",
    (
        SUCCESS,
        Metric("departure_s", "Departure", "s", None, 0),
        Metric("end_s", "End", "s", None, 0, "When it landed, or failed."),
        LANDING_SOC,
    ),
)


def landing_soc_pct(flight: Flight) -> float:
    if flight.blocked:
        return math.nan
    return 100 * float(flight.soc[-1]) if flight.arrived else 0.0


def flight_metrics(flight: Flight, review: Review) -> dict[str, float]:
    """NaN stands for what a flight that never took off lacks."""
    conditions, flew = flight.conditions, len(flight.log) > 1
    spent_j, spread_j = float(flight.state["spent_j"]) if flew else math.nan, review.spread_j
    finite_j = spread_j[np.isfinite(spread_j)]
    length_m, steps = flight.length_m if flew else math.nan, int(flight.state["steps"])
    # To the centimetre below, so that two paths that both touch their limit do not differ.
    clearance_m = math.floor(100 * float(flight.state["clearance_m"])) / 100
    is_phased = conditions.scenario.phase_energy is not None
    return {
        "success": int(flight.succeeded),
        **({"budget_used_j": spent_j} if is_phased else {"energy_kwh": spent_j / 3.6e6}),
        "landing_soc_pct": landing_soc_pct(flight),
        "landing_soc_p5_pct": 100 * landing_soc_p5(conditions.soc_after(spread_j)),
        "length_m": length_m,
        "time_s": float(flight.t_s[-1] - flight.t_s[0]) if flew else math.nan,
        "clearance_min_m": clearance_m if len(flight.route_points) else math.nan,
        "energy_j": spent_j,
        "energy_sd_j": float(finite_j.std()) if len(finite_j) else math.nan,
        "objective": conditions.objective(length_m, spent_j),
        "buildings_overflown": review.overflown,
        "unmapped_m": review.unmapped_m,
        **(_shape(flight) if flew else dict.fromkeys(_SHAPE, math.nan)),
        "guide_waypoints": flight.guides,
        "corrected_share": int(flight.state["corrected"]) / max(steps, 1),
    }


_SHAPE = (
    "height_mean_m",
    "height_max_m",
    "steps",
    "climb_steps",
    "cruise_steps",
    "descent_steps",
    "turns",
    "heading_change_deg",
    "bending_deg",
)


def _shape(flight: Flight) -> dict[str, float]:
    """The corridor paper's Table 13. Counts are of equal steps of time for every algorithm."""
    t_s, heights_m, step_s = flight.t_s, flight.heights_m, flight.conditions.scenario.step_s
    ticks_s = np.append(np.arange(t_s[0], t_s[-1] - 1e-9, step_s), t_s[-1])
    steps = np.diff([np.interp(ticks_s, t_s, axis) for axis in flight.points.T]).T
    slopes_deg = np.degrees(np.arctan2(steps[:, 2], np.hypot(steps[:, 0], steps[:, 1])))
    legs = np.diff(flight.points, axis=0)
    figures = (
        np.trapezoid(heights_m, t_s) / (t_s[-1] - t_s[0]),
        heights_m.max(),
        len(steps),
        (slopes_deg > _LEVEL_DEG).sum(),
        (np.abs(slopes_deg) <= _LEVEL_DEG).sum(),
        (slopes_deg < -_LEVEL_DEG).sum(),
        (_bends_deg(steps[:, :2]) > _TURN_DEG).sum(),
        _bends_deg(legs[:, :2]).sum(),
        _bends_deg(legs).sum(),
    )
    return dict(zip(_SHAPE, map(float, figures), strict=True))


def _bends_deg(legs: Floats) -> Floats:
    lengths = np.linalg.norm(legs, axis=1, keepdims=True)
    units = (legs / np.maximum(lengths, 1e-12))[lengths[:, 0] > 1e-6]
    chords = np.linalg.norm(np.diff(units, axis=0), axis=1)
    bends_deg: Floats = np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1)))
    return bends_deg
