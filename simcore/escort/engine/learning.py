"""What a learning controller sees, and the terms of the paper's reward (43)."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.escort.engine.margins import clearance_m, on_route
from simcore.escort.engine.step import reference
from simcore.escort.engine.world import FAR_M, STEP_S, Phase, World
from simcore.kernels import kernel_with, unchecked_kernel
from simcore.site.clearance import segment_clearance
from simcore.site.vectors import Point, between, distance_m, minus, place, plus, square

SAMPLES = 64
SOFTNESS_M = 0.1
SAFE_M, CRITICAL_M, RISK_POWER = 3.0, 1.0, 2.0

_VECTORS = (
    *("to_reference", "velocity", "command", "wind", "to_vehicle", "vehicle_velocity"),
    *("to_guide", "to_guide_in_2_s", "to_route_in_15_m", "to_route_in_40_m"),
)
_PROBES, _PROBE_M = 8, 8.0
OBSERVED = (
    *(f"{name}_{axis}" for name in _VECTORS for axis in ("ahead", "left", "up")),
    *("lead", "side", "height", "sight", "clearance", "lag", "delay", "inertia", "taken_over"),
    *(f"probe_{index}" for index in range(_PROBES)),
)
"""Each is scaled to about -1..1. Vectors are in the frame of `heading`."""

REWARD_TERMS = (
    *("progress_m", "arrived", "energy_j", "time_s", "sight_shortfall_m", "lead_shortfall_m"),
    *("risk", "intervention_m_s", "change_m2_s2", "collided"),
)


@kernel_with(error_model="numpy")
def soft_margins_m(world: World, drone: Point, step: int, t_s: float) -> tuple[float, float]:
    """The paper's sampled soft minima, (32) and (33): the proximity and the signed margin.

    Each sample counts its nearest obstacle. Both read low by up to SOFTNESS_M ln(SAMPLES).
    """
    antenna, cap_m = place(world.drive[step]), SAFE_M + 20 * SOFTNESS_M
    signed_m, least_m = np.empty(SAMPLES), cap_m
    for index in range(SAMPLES):
        sample = between(drone, antenna, index / (SAMPLES - 1))
        signed_m[index] = segment_clearance(world.blocks_sight, sample, sample, cap_m, t_s)[0]
        least_m = min(least_m, signed_m[index])
    nearest_m, unsigned, signed = max(least_m, 0.0), 0.0, 0.0
    for found_m in signed_m:
        unsigned += math.exp((nearest_m - max(found_m, 0.0)) / SOFTNESS_M)
        signed += math.exp((least_m - found_m) / SOFTNESS_M)
    return nearest_m - SOFTNESS_M * math.log(unsigned), least_m - SOFTNESS_M * math.log(signed)


@unchecked_kernel
def risk(proximity_m: float, margin_m: float) -> float:
    """The paper's (34) to (36)."""
    if margin_m <= 0:
        return 1.0
    share = min(max((SAFE_M - proximity_m) / (SAFE_M - CRITICAL_M), 0.0), 1.0)
    return float((share * share * (3 - 2 * share)) ** RISK_POWER)


@unchecked_kernel
def heading(world: World, step: int) -> tuple[float, float]:
    """East and north of the route's direction beside the drone, rounded off at corners."""
    along_m = world.drive[step].progress_m + world.log[step].lead_m
    x0, y0, east, north = on_route(world.route, along_m - 4)
    x1, y1, _, _ = on_route(world.route, along_m + 8)
    chord_m = math.hypot(x1 - x0, y1 - y0)
    return ((x1 - x0) / chord_m, (y1 - y0) / chord_m) if chord_m > 1e-6 else (east, north)


@unchecked_kernel
def observe(world: World, step: int, out: Floats) -> tuple[float, float]:
    """Writes `OBSERVED` to `out`, and returns the `heading`."""
    rules, now, guide, drive = world.rules, world.log[step], world.guide, world.drive
    here, last, (east, north) = place(now), len(drive) - 1, heading(world, step)
    along_m, soon = drive[step].progress_m + now.lead_m, min(step + 1, last)
    near, far = on_route(world.route, along_m + 15), on_route(world.route, along_m + 40)
    vectors = (
        (minus(reference(world, step), here), rules.lead_m),
        ((now.vx, now.vy, now.vz), rules.speed_m_s),
        ((now.safe_x, now.safe_y, now.safe_z), rules.speed_m_s),
        ((now.wind_x, now.wind_y, now.wind_z), rules.speed_m_s / 2),
        (minus(place(drive[step]), here), 2 * rules.lead_m),
        (minus(place(drive[soon]), place(drive[soon - 1])), rules.speed_m_s * STEP_S),
        (minus(place(guide[step]), here), 15.0),
        (minus(place(guide[min(step + 20, last)]), here), 30.0),
        (minus((near[0], near[1], now.z), here), 20.0),
        (minus((far[0], far[1], now.z), here), 40.0),
    )
    # At a take-off, neither has been measured yet.
    is_docked = now.phase == Phase.DOCKED.value
    sight_m, clear_m = (FAR_M, FAR_M) if is_docked else (now.sight_m, now.clearance_m)
    index = 0
    for (x, y, z), scale in vectors:
        out[index], out[index + 1] = (x * east + y * north) / scale, (y * east - x * north) / scale
        out[index + 2] = 3 * z / scale
        index += 3
    for value in (
        now.lead_m / rules.lead_m - 1,
        now.side_m / rules.side_m,
        (now.height_m - rules.floor_m) / 20,
        min(max(sight_m, -10.0), 10.0) / 10,
        min(clear_m, 10.0) / 10,
        rules.lag_s * 2,
        rules.delay_steps / 4,
        min(0.5 / rules.change_m_s, 2.0),
        guide[step].takes_over,
    ):
        out[index] = value
        index += 1
    for probe in range(_PROBES):
        angle = math.atan2(north, east) + 2 * math.pi * probe / _PROBES
        there = plus(here, (math.cos(angle), math.sin(angle), 0.0), _PROBE_M)
        found_m = clearance_m(world, there, there, _PROBE_M, step * STEP_S)
        out[index + probe] = max(found_m / _PROBE_M, -1.0)
    return east, north


@unchecked_kernel
def reward_terms(world: World, step: int, out: Floats) -> None:
    """Adds `REWARD_TERMS` to `out`, for the step that led to `step`."""
    rules, before, now = world.rules, world.log[step - 1], world.log[step]
    bounds = world.guide[step]
    proximity_m, margin_m = SAFE_M, now.sight_m
    if 0 < margin_m < SAFE_M + 20 * SOFTNESS_M:
        proximity_m, margin_m = soft_margins_m(world, place(now), step, step * STEP_S)
    was_m = distance_m(place(before), reference(world, step - 1))
    terms = (
        was_m - distance_m(place(now), reference(world, step)),
        1.0 if step == len(world.log) - 1 else 0.0,
        now.power_w * STEP_S,
        STEP_S,
        max(bounds.sight_m - now.sight_m, 0.0),
        max(bounds.least_lead_m - now.lead_m, now.lead_m - bounds.most_lead_m, 0.0),
        0.0 if world.drive[step].blind else risk(proximity_m, margin_m),
        now.intervention_m_s,
        square(minus((now.vx, now.vy, now.vz), (before.vx, before.vy, before.vz))),
        1.0 if now.clearance_m < rules.radius_m else 0.0,
    )
    for index, term in enumerate(terms):
        out[index] += term
