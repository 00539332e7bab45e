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
    NO_FAULT,
    Outset,
    Witness,
    fault,
    fault_in_rows,
    held,
    lead_shortfall_m,
    may_join,
    roll_out,
    towards_guide,
)
from simcore.escort.engine.margins import clearance_m, sight_margin_m
from simcore.escort.engine.motion import flight_power_w, within_envelope
from simcore.escort.engine.world import STEP_S, Verdict, World
from simcore.kernels import kernel_with, unchecked_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import STILL, Point, minus, plus, point_of, put_point, square

SCALES = (1.0, 0.75, 0.5, 0.25, 1.25)
SIDEWAYS_M_S = (0.0, 1.0, -1.0, 2.5, -2.5, 5.0, -5.0, 8.0, -8.0)
UPWARDS_M_S = (0.0, 1.0, -1.0, 3.0, -3.0)
CANDIDATES = len(SCALES) * len(SIDEWAYS_M_S) * len(UPWARDS_M_S) + 2
"""The last two are standing still, and steering for the guide."""

CLEARANCE_WEIGHT, SIGHT_WEIGHT, LEAD_WEIGHT, SPEED_WEIGHT, CHANGE_WEIGHT = 1e6, 1e3, 10, 1e-3, 1e-3
"""Of (16). So far apart that they rank: clearance, then sight, then the lead."""
_COST, _GROUP, _ROWS = 3, 16, 240
"""The candidates' table has a column for each axis, then one for each round's cost."""
_BALLS = 16


@kernel_with(error_model="numpy")
def shield(world: World, step: int, desired: Point, outset: Outset) -> tuple[Point, int]:
    """The command to execute, and the `Verdict` on it."""
    rules = world.rules
    count = CANDIDATES if rules.look_ahead_steps else CANDIDATES - 1
    table, path = np.empty((_ROWS, 5)), np.empty((max(rules.look_ahead_steps, 1) + 1, 3))
    minima, balls = np.empty(_ROWS // _GROUP), np.empty((_BALLS, 4))
    _fill_candidates(world, step, desired, outset, table)
    for index in range(_ROWS):
        table[index, _COST + 1] = math.inf
        if index >= count:
            table[index, _COST] = math.inf
    suspect, known = Witness(NO_FAULT, STILL, 0.0, False), 0
    rounds = 2 if rules.look_ahead_steps else 1
    for verdict in range(rounds if may_join(world, outset) else 0):
        # In the second round, those that were passed over for their lead alone.
        column = _COST + verdict
        for group in range(len(minima)):
            minima[group] = _least_in(table, column, group)[1]
        for _ in range(count):
            index = _take_least(table, column, minima)
            if index < 0:
                break
            command = point_of(table, index)
            if suspect.row > 0:
                fails, known = _fails_alike(world, outset, command, path, suspect, balls, known)
                if fails:
                    continue
            shortfall_m = 0.0 if verdict else lead_shortfall_m(world, outset, command)
            if shortfall_m > 0:
                table[index, _COST + 1] = LEAD_WEIGHT * shortfall_m + _unrest(world, step, command)
                continue
            witness = fault(world, outset, command, path, True)
            if witness.row == NO_FAULT:
                return command, verdict
            if witness.row > 0:
                suspect, known = witness, _remember(witness, balls, 0)
    if rules.look_ahead_steps:
        command = point_of(table, count - 1)
        if fault(world, outset, command, path, False).row == NO_FAULT:
            return command, Verdict.GUIDED.value
    return _recover(world, step, outset, table[:count]), Verdict.RECOVERY.value


@unchecked_kernel
def _fails_alike(
    world: World,
    outset: Outset,
    command: Point,
    path: Floats,
    suspect: Witness,
    balls: Floats,
    known: int,
) -> tuple[bool, int]:
    """Like candidates fail at like rows, and often where `known` others have shown that all do."""
    row = suspect.row
    if roll_out(world, outset, command, path, row)[0] < row:
        return False, known
    for ball in range(min(known, _BALLS)):
        if square(minus(point_of(path, row), point_of(balls, ball))) < balls[ball, 3]:
            return True, known
    witness = fault_in_rows(world, outset, path, row, row, not suspect.is_of_sight, True)
    return (False, known) if witness.row == NO_FAULT else (True, _remember(witness, balls, known))


@unchecked_kernel
def _remember(witness: Witness, balls: Floats, known: int) -> int:
    """Its place and the square of its reach take the oldest row. Gives the new count."""
    put_point(balls, known % _BALLS, witness.at)
    balls[known % _BALLS, 3] = witness.by_m**2
    return known + 1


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
                put_point(table, index, (x, y, z))
                table[index, _COST] = per_w * (level_w + vertical_w[rung])
                index += 1
    for extra in (STILL, towards_guide(rules, world.guide, outset.position, outset.step)):
        command = within_envelope(rules, extra, wind)
        put_point(table, index, command)
        table[index, _COST] = per_w * flight_power_w(craft, model, minus(command, wind), STILL)
        index += 1
    for index in range(CANDIDATES):
        command = point_of(table, index)
        change = rules.change_weight * square(minus(command, before))
        table[index, _COST] += square(minus(command, desired)) + change


@unchecked_kernel
def _least_in(table: Floats, column: int, group: int) -> tuple[int, float]:
    best, least = -1, math.inf
    for index in range(group * _GROUP, (group + 1) * _GROUP):
        if table[index, column] < least:
            best, least = index, table[index, column]
    return best, least


@unchecked_kernel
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


@unchecked_kernel
def _unrest(world: World, step: int, command: Point) -> float:
    now = world.log[step]
    change = minus(command, (now.safe_x, now.safe_y, now.safe_z))
    return SPEED_WEIGHT * square(command) + CHANGE_WEIGHT * square(change)


@unchecked_kernel
def _recover(world: World, step: int, outset: Outset, candidates: Floats) -> Point:
    """The paper's (16). With a look-ahead, clearance is judged all the way to a stop."""
    rules, best, least = world.rules, 0, math.inf
    for index in range(len(candidates)):
        command = point_of(candidates, index)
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
    return point_of(candidates, best)
