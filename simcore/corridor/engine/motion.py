"""One straight move of one flight: the only way in which a flight's state changes."""

import math
from typing import Any

from simcore.arrays import Floats
from simcore.corridor.engine.physics import energy_j, rate, wind_there
from simcore.corridor.engine.world import HIGH, LOW, RADIUS, REQUIRED, Ending, World
from simcore.flight.gates import SKIN_M
from simcore.kernels import lean_kernel
from simcore.site.clearance import segment_clearance
from simcore.site.distance import segment_gap_m2
from simcore.site.ground import ground_clearance, height_range_m
from simcore.site.vectors import Point, between, place, point_of

State = Any
"""A record of the type `STATE`."""

NO_PAD = math.nan
_BISECTIONS = 24
_ROUNDING_M = 1e-6


@lean_kernel
def move(
    world: World, state: State, targets: Floats, log: Floats, b: Point, dt_s: float, pad_z: float
) -> None:
    """Fly straight to `b`, or until something ends the flight. The whole way is judged.

    `pad_z` is the height of the pad where the move is straight above one, and else `NO_PAD`.
    """
    a = place(state)
    velocity, air = rate(a, b, dt_s), wind_there(world.wind, world.ground, a, state.t_s)
    cost_j = energy_j(world.vehicle, (state.vx, state.vy, state.vz), velocity, air, dt_s)
    left_j = max((state.start_soc - state.stop_soc) * state.battery_j - state.spent_j, 0.0)
    share, ending = 1.0, Ending.FLYING
    if cost_j > left_j:
        share, ending = left_j / cost_j, Ending.BATTERY

    last = state.targets - 1
    passed = _passed(targets, state.target, state.targets, a, between(a, b, share))
    if passed > last and not world.vehicle.limits.lands:
        low, ending = 0.0, Ending.ARRIVED
        for _ in range(_BISECTIONS):
            middle = (low + share) / 2
            if _passed(targets, state.target, state.targets, a, between(a, b, middle)) > last:
                share = middle
            else:
                low = middle

    t_s = state.t_s + dt_s
    found, row, clearance_m = _judged(world, a, between(a, b, share), t_s, pad_z, state.clearance_m)
    if found != Ending.FLYING:
        low = 0.0
        for _ in range(_BISECTIONS):
            middle = (low + share) / 2
            early = _judged(world, a, between(a, b, middle), t_s, pad_z, state.clearance_m)
            if early[0] == Ending.FLYING:
                low = middle
            else:
                share, (found, row, clearance_m) = middle, early
        ending, state.blocker = found, row
        passed = min(_passed(targets, state.target, state.targets, a, between(a, b, share)), last)

    state.x, state.y, state.z = b if share == 1 else between(a, b, share)
    state.vx, state.vy, state.vz = velocity
    state.t_s += share * dt_s
    state.spent_j += share * cost_j
    state.clearance_m, state.target, state.ending = clearance_m, passed, ending.value
    if share > 0:
        write(state, log, not math.isnan(pad_z))


@lean_kernel
def write(state: State, log: Floats, over_pad: bool) -> None:
    if state.rows < len(log):
        row = log[state.rows]
        row[0], row[1], row[2], row[3] = state.t_s, state.x, state.y, state.z
        row[4], row[5] = state.spent_j, over_pad
        state.rows += 1


@lean_kernel
def _judged(
    world: World, a: Point, b: Point, t_s: float, pad_z: float, cap_m: float
) -> tuple[Ending, int, float]:
    """What ab breaks, the row of what it hits, and its clearance if that is under `cap_m`."""
    limits, over_pad = world.vehicle.limits, not math.isnan(pad_z)
    needed_m = limits.collision_m - _ROUNDING_M
    if over_pad:  # What the pad lies on is no obstacle.
        clear_z = pad_z + SKIN_M + limits.collision_m
        a, b = (a[0], a[1], max(a[2], clear_z)), (b[0], b[1], max(b[2], clear_z))
    found_m, row = segment_clearance(world.obstacles, a, b, needed_m if over_pad else cap_m, t_s)
    if found_m < needed_m:
        return Ending.COLLISION, row, found_m
    clearance_m = cap_m if over_pad else ground_clearance(world.ground, a, b, found_m)
    if clearance_m < needed_m:
        return Ending.COLLISION, -1, clearance_m
    row = segment_clearance(world.zones, a, b, needed_m, t_s)[1]
    if row >= 0:
        return Ending.ZONE, row, clearance_m
    low_m, high_m = height_range_m(world.ground, a, b)
    if not over_pad and max(limits.floor_m - low_m, high_m - limits.ceiling_m) > _ROUNDING_M:
        return Ending.HEIGHT, -1, clearance_m
    return Ending.FLYING, -1, clearance_m


@lean_kernel
def _passed(targets: Floats, target: int, count: int, a: Point, b: Point) -> int:
    """The next target after flying ab."""
    while target < count:
        x, y, _ = point_of(targets, target)
        low, high = (x, y, targets[target, LOW]), (x, y, targets[target, HIGH])
        if segment_gap_m2(a, b, low, high) > targets[target, RADIUS] ** 2:
            if targets[target, REQUIRED]:
                break
            before = targets[target - 1]
            if (b[0] - x) * (x - before[0]) + (b[1] - y) * (y - before[1]) < 0:
                break
        target += 1
    return target
