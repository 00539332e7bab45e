"""What a second of planned flight costs, in joules or their worth."""

import math

from simcore.escort.engine.margins import clearance_m, sight_margin_m
from simcore.escort.engine.world import STEP_S, Rules, World
from simcore.kernels import unchecked_kernel
from simcore.site.clearance import is_clear
from simcore.site.vectors import Point, between, distance_m, minus, place, square

KNOT_STEPS = 10
"""A plan has a knot each second. Knot i stands half a second before second i."""
BUFFER_M = 1.0
"""Plans keep this beyond the rules, for their rounded corners and the drone's errors."""
LOST = 3000.0
COLLISION = 1e6
SPEED_SHARE, ACCELERATION_SHARE = 0.97, 0.7
"""What a plan may use. The rest is for getting back on to it."""


@unchecked_kernel
def leg_cost(world: World, a: Point, b: Point, first_step: int, t_s: float) -> float:
    """For coming near obstacles and losing sight, on a second's flight from a to b."""
    rules, drive = world.rules, world.drive
    wanted_m = rules.clearance_m + BUFFER_M
    short_m = wanted_m - clearance_m(world, a, b, wanted_m, t_s)
    if short_m > 0.75 * BUFFER_M:
        return COLLISION * short_m
    cost, seen_m, moved_m = 1000 * short_m**2, -math.inf, distance_m(a, b) / KNOT_STEPS
    for offset in range(2, KNOT_STEPS + 1, 2):
        step = first_step + offset
        if not 1 < step < len(drive):
            continue
        vehicle = drive[step]
        seen_m -= max(2 * moved_m, distance_m(place(vehicle), place(drive[step - 2])))
        wanted_m = min(rules.sight_m + BUFFER_M, 0.95 * vehicle.room_m)
        if seen_m >= wanted_m or vehicle.blind:
            continue
        drone = between(a, b, offset / KNOT_STEPS)
        # How deep a blocked line goes is dear to find, and makes no difference.
        if seen_m > 0 or is_clear(world.blocks_sight, drone, place(vehicle), 1e-3, t_s):
            seen_m = sight_margin_m(world, drone, step, wanted_m + 8, t_s)
        if seen_m <= 0:
            cost += 2 * STEP_S * LOST
        elif seen_m < wanted_m:
            cost += 2 * STEP_S * LOST / 2 * (1 - seen_m / wanted_m) ** 2
    return cost


@unchecked_kernel
def motion_cost(rules: Rules, velocity: Point, before: Point, wind: Point) -> float:
    """For flying faster, or turning harder, than a plan may."""
    air = minus(velocity, wind)
    over_m_s = (
        max(math.sqrt(air[0] ** 2 + air[1] ** 2) - SPEED_SHARE * rules.speed_m_s, 0.0)
        + max(velocity[2] - SPEED_SHARE * rules.climb_m_s, 0.0)
        + max(-velocity[2] - SPEED_SHARE * rules.descent_m_s, 0.0)
    )
    change_m_s = math.sqrt(square(minus(velocity, before)))
    over_m_s2 = max(change_m_s - ACCELERATION_SHARE * rules.acceleration_m_s2, 0.0)
    # A little too much is smoothed out later. A climb that the drone cannot follow must never buy
    # sight, since the Shield would then find no way along the guide.
    level_m_s = (rules.climb_m_s + rules.descent_m_s) / 2
    up_m_s, down_m_s = max(rules.climb_m_s, level_m_s), max(rules.descent_m_s, level_m_s)
    beyond_m_s = max(velocity[2] - up_m_s, -velocity[2] - down_m_s, 0.0)
    return 10 * over_m_s**2 + over_m_s2**2 + LOST * beyond_m_s


@unchecked_kernel
def station_cost(
    world: World, step: int, lead_m: float, side_m: float, height_m: float, aim_m: float
) -> tuple[float, float]:
    """For being out of bounds, and for being away from the place `aim_m` ahead of the vehicle."""
    rules, vehicle = world.rules, world.drive[min(max(step, 0), len(world.drive) - 1)]
    left_m = rules.reach_m - vehicle.progress_m
    outside_m = max(side_m - 0.9 * rules.side_m, 0.0)
    if aim_m > 0:
        spare_m = min(0.1 * rules.lead_m, 2.0)
        least_m = min(rules.lead_m / 3, left_m) + spare_m
        outside_m += max(least_m - lead_m, lead_m - 2 * rules.lead_m + spare_m, 0.0)
    spare_m = 0.2
    beyond_m = max(rules.floor_m + spare_m - height_m, height_m - rules.ceiling_m + spare_m, 0.0)
    bounds = (0.0 if vehicle.blind else 15 * outside_m) + 300 * beyond_m
    off_m = abs(lead_m - min(aim_m, left_m)) * (min(30 / aim_m, 1.0) if aim_m > 0 else 3.0)
    above_m = height_m - (rules.height_m if aim_m > 0 else rules.floor_m)
    return bounds, 0.02 * off_m * min(off_m, 60.0) + 0.06 * side_m**2 + 0.08 * above_m**2
