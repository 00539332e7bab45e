"""The escort study's figures: what each means, and how it is read from a flight's log."""

import math

import numpy as np

from simcore.arrays import Bools, Floats
from simcore.escort.controllers import least_power
from simcore.escort.engine.world import FAR_M, STEP_S, Phase, Verdict
from simcore.escort.flight import Ending, Flight
from simcore.study import Metric

NEEDED_SIGHT_PCT = 99
MOSTLY_PCT = 50
"""A drone that leads for less of the way cannot be said to scout."""
CORRECTED_M_S = 0.1
_LEAD_TOLERANCE_M = 0.5

METRICS = (
    Metric(
        "success",
        "Success",
        "",
        "higher",
        2,
        "The vehicle arrived, with no collision, the reserve kept, and sight for 99% of the time"
        " in which it was possible.",
        headline=True,
    ),
    Metric("energy_j", "Energy", "J", "lower", 0, "Of successful flights.", True, "success"),
    Metric("time_s", "Time", "s", None, 1, "Until the vehicle arrived or the flight failed."),
    Metric(
        "clearance_min_m",
        "Least clearance",
        "m",
        "higher",
        2,
        f"From the drone's centre to an obstacle or the ground, up to {FAR_M:g} m.",
    ),
    Metric(
        "los_min_m",
        "Least sight margin",
        "m",
        "higher",
        2,
        f"From the sight line to an obstacle, up to {FAR_M:g} m, outside blind stretches.",
    ),
    Metric("los_lost_s", "Sight lost", "s", "lower", 1, "Outside blind stretches.", True),
    Metric("sight_pct", "Sight kept", "%", "higher", 2, "Of the time in which it was possible."),
    Metric(
        "blind_s",
        "On blind stretches",
        "s",
        None,
        1,
        "Out of sight in tunnels and passages, and while picking the vehicle up again.",
    ),
    Metric(
        "covered_pct",
        "Route covered",
        "%",
        "higher",
        1,
        "Driven while the drone scouted in sight: not left behind, returning or riding along.",
        headline=True,
    ),
    Metric("lead_kept_pct", "Lead kept", "%", "higher", 1, "Of the way scouted in sight."),
    Metric("landings", "Landings", "", "lower", 1, "To swap or recharge the battery."),
    Metric("soc_min_pct", "Lowest charge", "%", "higher", 1),
    Metric("power_mean_w", "Mean power", "W", "lower", 1, "In the air.", given="success"),
    Metric(
        "above_floor_pct",
        "Above the floor",
        "%",
        "lower",
        1,
        "Mean power over the least that level flight can take.",
        given="success",
    ),
    Metric(
        "endurance_min",
        "Endurance",
        "min",
        "higher",
        1,
        "From a full battery to the reserve, at that mean power.",
        given="success",
    ),
    Metric(
        "intervention_m_s",
        "Mean intervention",
        "m/s",
        "lower",
        2,
        "Between the velocity asked for and the Shield's.",
    ),
    Metric("corrected_pct", "Corrected", "%", "lower", 1, "Commands that the Shield changed."),
    Metric("recovery_pct", "Recovering", "%", "lower", 1, "Steps with no admissible candidate."),
    Metric("collided", "Collided", "", "lower", 2, "With an obstacle or the ground."),
)


def flown(flight: Flight) -> np.ndarray:
    return flight.log[: flight.index + 1]


def energy_j(flight: Flight) -> Floats:
    """Spent by each step."""
    return np.cumsum(flown(flight)["power_w"] * STEP_S, dtype=np.float64)


def measure(flight: Flight) -> dict[str, float]:
    mission, rules, log = flight.mission, flight.rules, flown(flight)
    course, steps = mission.course, len(log)
    progress_m = course.drive["progress_m"][:steps]
    driven_m = np.diff(progress_m, prepend=0)
    airborne = log["phase"] != Phase.DOCKED
    moved = airborne & (np.arange(steps) > 0)
    lost, blind = log["sight_m"] < 0, mission.blind[:steps]
    scouting = (log["phase"] == Phase.SCOUTING) & ~lost
    least_m = np.minimum(rules.lead_m / 3, rules.reach_m - progress_m) - _LEAD_TOLERANCE_M
    leads = (log["lead_m"] >= least_m) & (log["lead_m"] <= 2 * rules.lead_m + _LEAD_TOLERANCE_M)
    keeps_up = log["lead_m"] > -rules.lead_m
    sight_pct = 100 - _percent(lost, moved & ~mission.excused[:steps])
    margins_m = log["sight_m"][airborne & ~blind]
    reserve, power_w = course.scenario.battery.reserve, log["power_w"][moved].mean()
    is_safe = flight.ending is Ending.ARRIVED and log["soc"].min() >= reserve
    figures = {
        "success": is_safe and sight_pct >= NEEDED_SIGHT_PCT,
        "energy_j": energy_j(flight)[-1],
        "time_s": flight.index * STEP_S,
        "clearance_min_m": log["clearance_m"][airborne].min(),
        "los_min_m": margins_m.min() if len(margins_m) else math.nan,
        "los_lost_s": (lost & moved & ~blind).sum() * STEP_S,
        "sight_pct": sight_pct,
        "blind_s": (lost & moved & blind).sum() * STEP_S,
        "covered_pct": 100 * driven_m[scouting & keeps_up].sum() / course.route.length_m,
        "lead_kept_pct": 100 * driven_m[scouting & leads].sum() / (driven_m[scouting].sum() or 1),
        "landings": flight.landings,
        "soc_min_pct": 100 * max(log["soc"].min(), 0),
        "power_mean_w": power_w,
        "above_floor_pct": 100 * (power_w / least_power(mission)[1] - 1),
        "endurance_min": (1 - reserve) * rules.battery_j / power_w / 60,
        "intervention_m_s": log["intervention_m_s"][moved].mean(),
        "corrected_pct": _percent(log["intervention_m_s"] > CORRECTED_M_S, moved),
        "recovery_pct": _percent(log["verdict"] != Verdict.ADMISSIBLE, moved),
        "collided": flight.ending is Ending.COLLIDED,
    }
    return {name: float(value) for name, value in figures.items()}


def _percent(flags: Bools, among: Bools) -> float:
    return 100 * float((flags & among).sum() / (among.sum() or 1))
