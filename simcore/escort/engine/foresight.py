"""Where a command would take the drone, and whether a safe way on is left from there."""

import math
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.escort.engine.margins import clearance_m, sight_margin_above_m, station_m
from simcore.escort.engine.motion import respond, within_envelope
from simcore.escort.engine.world import STEP_S, Rules, World
from simcore.kernels import unchecked_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import (
    STILL,
    Point,
    distance_m,
    minus,
    place,
    plus,
    point_of,
    put_point,
    square,
)

HOLD_STEPS = 5
JOINED_M, JOINED_M_S = 0.6, 1.5
"""So near the guide, in place and in velocity, the drone is on it."""
_SPARE_M = 8.0
_BLOCKED_M = -1e-6


class Outset(NamedTuple):
    """The drone when a command sent now takes hold."""

    position: Point
    air: Point
    wind: Point
    step: int
    now_s: float


class Witness(NamedTuple):
    """Any way ahead that is within `by_m` of `at` in this row breaks a bound there."""

    row: int
    at: Point
    by_m: float
    is_of_sight: bool


NO_FAULT, ASTRAY = 0, -1
"""In place of a witness's row: the way keeps every bound, or it never comes back to the guide."""


@unchecked_kernel
def outset_at(world: World, step: int) -> Outset:
    rules, log = world.rules, world.log
    now = log[step]
    position, air = place(now), (now.air_x, now.air_y, now.air_z)
    wind = (now.wind_x, now.wind_y, now.wind_z)
    for sent in range(step - rules.delay_steps + 1, step + 1):
        row = log[max(sent, 0)]
        command = within_envelope(rules, (row.safe_x, row.safe_y, row.safe_z), wind)
        air = respond(rules, air, minus(command, wind))
        position = plus(position, plus(air, wind, 1.0), STEP_S)
    return Outset(position, air, wind, step + rules.delay_steps, step * STEP_S)


@unchecked_kernel
def towards_guide(rules: Rules, guide: np.ndarray, position: Point, step: int) -> Point:
    """The guide's own velocity, plus as much as closes the gap without overshooting."""
    last = len(guide) - 1
    soon = min(step + round(rules.lag_s / STEP_S), last - 1)
    along = plus(STILL, minus(place(guide[soon + 1]), place(guide[soon])), 1 / STEP_S)
    gap = minus(place(guide[min(step, last)]), position)
    gap_m = math.sqrt(square(gap)) + 1e-9
    gain = min(1 / (0.6 + 1.5 * rules.lag_s), math.sqrt(0.7 * rules.acceleration_m_s2 / gap_m))
    return plus(along, gap, gain)


@unchecked_kernel
def held(rules: Rules, outset: Outset, command: Point) -> tuple[Point, Point, int]:
    """The position, the velocity and the step once the command has been held."""
    position, air, steps = outset.position, outset.air, HOLD_STEPS if rules.look_ahead_steps else 1
    for _ in range(steps):
        air = respond(rules, air, minus(command, outset.wind))
        position = plus(position, plus(air, outset.wind, 1.0), STEP_S)
    return position, plus(air, outset.wind, 1.0), outset.step + steps


@unchecked_kernel
def lead_shortfall_m(world: World, outset: Outset, command: Point) -> float:
    position, _, step = held(world.rules, outset, command)
    if step >= len(world.drive):
        return 0.0
    bounds = world.guide[step]
    lead_m, side_m = station_m(world, position, step)
    beyond_m: float = max(bounds.least_lead_m - lead_m, lead_m - bounds.most_lead_m, 0.0)
    aside_m: float = max(side_m - bounds.side_m, 0.0)
    return beyond_m + aside_m


@unchecked_kernel
def roll_out(
    world: World, outset: Outset, command: Point, path: Floats, until: int
) -> tuple[int, bool]:
    """Fills `path` as far as row `until`. Returns its last row, and whether it is on the guide."""
    rules, guide = world.rules, world.guide
    position, air, wind = outset.position, outset.air, outset.wind
    put_point(path, 0, position)
    for row in range(1, until + 1):
        step = outset.step + row
        if step >= len(guide):
            return row - 1, True
        if row > HOLD_STEPS:
            command = within_envelope(rules, towards_guide(rules, guide, position, step - 1), wind)
        air = respond(rules, air, minus(command, wind))
        gap_before = minus(position, place(guide[step - 1]))
        position = plus(position, plus(air, wind, 1.0), STEP_S)
        put_point(path, row, position)
        gap = minus(position, place(guide[step]))
        is_near = row >= HOLD_STEPS and square(gap) < JOINED_M**2
        if is_near and square(minus(gap, gap_before)) < (JOINED_M_S * STEP_S) ** 2:
            return row, True
    return until, not rules.look_ahead_steps


@unchecked_kernel
def may_join(world: World, outset: Outset) -> bool:
    """False where even top speed in a straight line would not reach the guide in time."""
    rules, guide, air = world.rules, world.guide, outset.air
    if not rules.look_ahead_steps or outset.step + rules.look_ahead_steps >= len(guide):
        return True
    top_m_s = max(rules.speed_m_s, math.sqrt(air[0] ** 2 + air[1] ** 2))
    for row in range(HOLD_STEPS, rules.look_ahead_steps + 1):
        adrift = plus(outset.position, outset.wind, row * STEP_S)
        east_m, north_m, _ = minus(place(guide[outset.step + row]), adrift)
        if east_m**2 + north_m**2 <= (top_m_s * row * STEP_S + JOINED_M) ** 2:
            return True
    return False


@unchecked_kernel
def fault(world: World, outset: Outset, command: Point, path: Floats, strict: bool) -> Witness:
    """Where the way ahead first breaks a bound. Unless `strict`, only clearance counts."""
    last, joins = roll_out(world, outset, command, path, len(path) - 1)
    if strict and not joins:
        return Witness(ASTRAY, STILL, 0.0, False)
    return fault_in_rows(world, outset, path, 1, last, True, strict)


@unchecked_kernel
def fault_in_rows(
    world: World, outset: Outset, path: Floats, first: int, last: int, body: bool, strict: bool
) -> Witness:
    """The same for some rows of a path, whose clearance is tested only with `body`.

    A margin changes no faster than the ends of its line move, which spares most rows a query.
    """
    rules, guide, drive = world.rules, world.guide, world.drive
    sight_rate = 3.0 if rules.wavelength_m else 1.0
    clear_m, seen_m = -math.inf if body else math.inf, -math.inf
    for row in range(first, last + 1):
        step, position = outset.step + row, point_of(path, row)
        bounds, spare_m = guide[step], _SPARE_M if row < last else 0.0
        moved_m = distance_m(position, point_of(path, row - 1))
        driven_m = distance_m(place(drive[step]), place(drive[step - 1]))
        clear_m, seen_m = clear_m - moved_m, seen_m - sight_rate * max(moved_m, driven_m)
        height_m = position[2] - ground_m(world.ground, position[0], position[1])
        floor_m = bounds.floor_m if strict else min(bounds.floor_m, rules.clearance_m)
        if height_m < floor_m or (strict and height_m > bounds.ceiling_m):
            return Witness(row, position, 0.0, False)
        if clear_m < bounds.clearance_m:
            cap_m = bounds.clearance_m + spare_m
            clear_m = clearance_m(world, position, position, cap_m, outset.now_s)
            if clear_m < bounds.clearance_m:
                return Witness(row, position, bounds.clearance_m - max(clear_m, 0.0), False)
        if strict and seen_m < bounds.sight_m:
            cap_m = bounds.sight_m + spare_m
            seen_m = sight_margin_above_m(world, position, step, cap_m, outset.now_s, _BLOCKED_M)
            if seen_m < bounds.sight_m - 1e-9:
                by_m = (bounds.sight_m - max(seen_m, 0.0)) / sight_rate
                return Witness(row, position, by_m, True)
    return Witness(NO_FAULT, STILL, 0.0, False)
