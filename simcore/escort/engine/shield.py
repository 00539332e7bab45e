"""The Shield: the paper's (8) to (16), and a look-ahead beyond its single step.

A candidate is admissible if the drone, having flown it for `HOLD_STEPS`, can steer back on to the
guide within the look-ahead and keep every bound on the way. Predictions start where the commands
already sent will have taken the drone, and use its lag, its acceleration and the wind it feels.
Candidates are tried in order of cost, so the first that passes is the paper's minimum.
"""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.escort.engine.foresight import (
    Outset,
    Witness,
    fault,
    held,
    lead_shortfall_m,
    towards_guide,
)
from simcore.escort.engine.margins import clearance_m, sight_margin_m
from simcore.escort.engine.motion import flight_power_w, within_envelope
from simcore.escort.engine.vectors import STILL, minus, plus, point, square
from simcore.escort.engine.world import STEP_S, Verdict, World
from simcore.kernels import kernel_with
from simcore.site.distance import Point
from simcore.site.ground import ground_m

SCALES = (1.0, 0.75, 0.5, 0.25, 1.25)
SIDEWAYS_M_S = (0.0, 1.0, -1.0, 2.5, -2.5, 5.0, -5.0, 8.0, -8.0)
UPWARDS_M_S = (0.0, 1.0, -1.0, 3.0, -3.0)
CANDIDATES = len(SCALES) * len(SIDEWAYS_M_S) * len(UPWARDS_M_S) + 2
"""The last two are standing still, and steering for the guide."""

CLEARANCE_WEIGHT, SIGHT_WEIGHT, LEAD_WEIGHT, SPEED_WEIGHT, CHANGE_WEIGHT = 1e6, 1e3, 10, 1e-3, 1e-3
"""Of (16). So far apart that they rank: clearance, then sight, then the lead."""
_COST, _GROUP, _ROWS = 3, 16, 240
"""The candidates' table has a column for each axis, then one for each round's cost."""


@kernel_with(error_model="numpy")
def shield(world: World, step: int, desired: Point, outset: Outset) -> tuple[Point, int]:
    """The command to execute, and the `Verdict` on it."""
    rules = world.rules
    count = CANDIDATES if rules.look_ahead_steps else CANDIDATES - 1
    table, path = np.empty((_ROWS, 5)), np.empty((max(rules.look_ahead_steps, 1) + 1, 3))
    _fill_candidates(world, step, desired, outset, table)
    table[count:, _COST], table[:, _COST + 1] = math.inf, math.inf
    witness = Witness(0, STILL, 0.0)
    for verdict in range(2 if rules.look_ahead_steps else 1):
        # In the second round, those that were passed over for their lead alone.
        column = _COST + verdict
        minima = _group_minima(table, column)
        for _ in range(count):
            index = _take_least(table, column, minima)
            if index < 0:
                break
            command = point(table, index)
            shortfall_m = 0.0 if verdict else lead_shortfall_m(world, outset, command)
            if shortfall_m > 0:
                table[index, _COST + 1] = LEAD_WEIGHT * shortfall_m + _unrest(world, step, command)
                continue
            witness = fault(world, outset, command, path, witness, True)
            if not witness.row:
                return command, verdict
    if rules.look_ahead_steps:
        command = point(table, count - 1)
        if not fault(world, outset, command, path, Witness(0, STILL, 0.0), False).row:
            return command, Verdict.GUIDED.value
    return _recover(world, step, outset, table[:count]), Verdict.RECOVERY.value


@kernel_with(error_model="numpy")
def _fill_candidates(
    world: World, step: int, desired: Point, outset: Outset, table: Floats
) -> None:
    """The paper's (11), and the cost of each in (15).

    Power is the sum of a level and a vertical part, so each part is worked out only once.
    """
    rules, craft, now, wind = world.rules, world.craft, world.log[step], outset.wind
    before, model = (now.safe_x, now.safe_y, now.safe_z), rules.power_model
    per_w = rules.energy_weight * STEP_S
    level_m_s = math.sqrt(desired[0] ** 2 + desired[1] ** 2)
    east, north = (desired[0] / level_m_s, desired[1] / level_m_s) if level_m_s else (1.0, 0.0)
    hover_w, index = flight_power_w(craft, model, STILL, STILL), 0
    vertical_w = np.empty(len(UPWARDS_M_S))
    for scale in SCALES:
        first = index
        for sideways in SIDEWAYS_M_S:
            level = plus(plus(STILL, desired, scale), (-north, east, 0.0), sideways)
            x, y, _ = within_envelope(rules, level, wind)
            level_w = flight_power_w(craft, model, (x - wind[0], y - wind[1], 0.0), STILL)
            for rung in range(len(UPWARDS_M_S)):
                z = min(max(level[2] + UPWARDS_M_S[rung], -rules.descent_m_s), rules.climb_m_s)
                if index == first + rung:
                    climbing_w = flight_power_w(craft, model, (0.0, 0.0, z - wind[2]), STILL)
                    vertical_w[rung] = climbing_w - hover_w
                table[index, 0], table[index, 1], table[index, 2] = x, y, z
                table[index, _COST] = per_w * (level_w + vertical_w[rung])
                index += 1
    for extra in (STILL, towards_guide(rules, world.guide, outset.position, outset.step)):
        command = within_envelope(rules, extra, wind)
        table[index, 0], table[index, 1], table[index, 2] = command
        table[index, _COST] = per_w * flight_power_w(craft, model, minus(command, wind), STILL)
        index += 1
    for index in range(CANDIDATES):
        command = point(table, index)
        change = rules.change_weight * square(minus(command, before))
        table[index, _COST] += square(minus(command, desired)) + change


@kernel_with(error_model="numpy")
def _group_minima(table: Floats, column: int) -> Floats:
    minima = np.empty(_ROWS // _GROUP)
    for group in range(len(minima)):
        minima[group] = _least_in(table, column, group)[1]
    return minima


@kernel_with(error_model="numpy")
def _least_in(table: Floats, column: int, group: int) -> tuple[int, float]:
    best, least = -1, math.inf
    for index in range(group * _GROUP, (group + 1) * _GROUP):
        if table[index, column] < least:
            best, least = index, table[index, column]
    return best, least


@kernel_with(error_model="numpy")
def _take_least(table: Floats, column: int, minima: Floats) -> int:
    """Strikes it off. Few are ever needed, so this beats sorting. -1 when none is left."""
    group = 0
    for other in range(1, len(minima)):
        if minima[other] < minima[group]:
            group = other
    best = _least_in(table, column, group)[0]
    table[best, column] = math.inf
    minima[group] = _least_in(table, column, group)[1]
    return best


@kernel_with(error_model="numpy")
def _unrest(world: World, step: int, command: Point) -> float:
    now = world.log[step]
    change = minus(command, (now.safe_x, now.safe_y, now.safe_z))
    return SPEED_WEIGHT * square(command) + CHANGE_WEIGHT * square(change)


@kernel_with(error_model="numpy")
def _recover(world: World, step: int, outset: Outset, candidates: Floats) -> Point:
    """The paper's (16). With a look-ahead, clearance is judged all the way to a stop."""
    rules, best, least = world.rules, 0, math.inf
    for index in range(len(candidates)):
        command = point(candidates, index)
        position, velocity, then = held(rules, outset, command)
        then, stop = min(then, len(world.drive) - 1), position
        if rules.look_ahead_steps:
            braking_s = math.sqrt(square(velocity)) * STEP_S / (2 * rules.change_m_s)
            stop = plus(position, velocity, rules.lag_s + braking_s)
        bounds = world.guide[then]
        height_m = stop[2] - ground_m(world.ground, stop[0], stop[1])
        short_m = max(bounds.floor_m - height_m, height_m - bounds.ceiling_m, 0.0)
        cost = _unrest(world, step, command) + SIGHT_WEIGHT * 10 * short_m
        cost += LEAD_WEIGHT * lead_shortfall_m(world, outset, command)
        if cost < least:
            clear_m = clearance_m(world, position, stop, bounds.clearance_m, outset.now_s)
            cost += CLEARANCE_WEIGHT * (bounds.clearance_m - min(clear_m, height_m))
        if cost < least and bounds.sight_m > -math.inf:
            seen_m = sight_margin_m(world, position, then, bounds.sight_m, outset.now_s)
            cost += SIGHT_WEIGHT * (bounds.sight_m - seen_m)
        if cost < least:
            best, least = index, cost
    return point(candidates, best)
