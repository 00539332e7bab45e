"""The fine plan: bend the rough one at random, and keep each bend that makes it cheaper."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.escort.engine.margins import station_m
from simcore.escort.engine.motion import flight_power_w
from simcore.escort.engine.world import World
from simcore.escort.guide.costs import KNOT_STEPS, leg_cost, motion_cost, station_cost
from simcore.kernels import kernel_with, unchecked_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import minus, plus, point_of, put_point, square
from simcore.site.wind import wind_at

DRAWS = 5
"""Uniform numbers for each bend: where, how wide, how far, which way, and whether upwards."""
_WIDEST = 30


@unchecked_kernel
def _knot_cost(
    world: World, knots: Floats, knot: int, first_step: int, aim_m: float, thrifty: bool
) -> float:
    """Of the second around a knot, but for its geometry."""
    rules, here, last = world.rules, point_of(knots, knot), len(world.drive) - 1
    before, velocity = (
        minus(here, point_of(knots, knot - 1)),
        minus(point_of(knots, knot + 1), here),
    )
    change = minus(velocity, before)
    step = first_step + knot * KNOT_STEPS - KNOT_STEPS // 2
    height_m = here[2] - ground_m(world.ground, here[0], here[1])
    # The calm under the floor must not tempt a plan down there.
    wind = wind_at(world.forecast, here[0], here[1], max(height_m, rules.floor_m + 1), 0.0)
    cost = 100 * motion_cost(rules, velocity, before, wind)
    if step > last + KNOT_STEPS // 2:
        return cost + 0.05 * square(change)
    lead_m, side_m = station_m(world, here, min(step, last))
    bounds, pull = station_cost(world, step, lead_m, side_m, height_m, aim_m)
    if not thrifty:
        return cost + bounds + pull + 0.5 * square(change)
    for share in (0.21, 0.79):  # Gauss's two points.
        air = minus(plus(before, change, share), wind)
        cost += flight_power_w(world.craft, rules.power_model, air, change) / 2
    return cost + bounds + 0.03 * square(change)


@kernel_with(error_model="numpy")
def polish(
    world: World,
    knots: Floats,
    first_step: int,
    aim_m: float,
    thrifty: bool,
    t_s: float,
    draws: Floats,
) -> None:
    """Moves all knots but the first two: for energy if `thrifty`, else to keep near `aim_m`."""
    count = len(knots)
    # Of each knot and of the leg that ends there, as they are and as a bend would have them.
    costs, tried, kept = np.zeros((count, 2)), np.zeros((count, 2)), np.empty((count, 3))
    for turn in range(-1, len(draws)):
        first, last, budget = 2, count - 1, math.inf
        if turn >= 0:
            middle = 2 + draws[turn, 0] * (count - 2)
            width = 0.5 + _WIDEST ** (draws[turn, 1] ** 1.5)
            size_m = 0.02 * width * 100 ** draws[turn, 2]
            angle = 2 * math.pi * draws[turn, 3]
            way = (math.cos(angle), math.sin(angle), 0.0)
            if draws[turn, 4] < 0.25:
                way = (0.0, 0.0, math.cos(angle) / 2)
            first = max(math.ceil(middle - width), 2)
            last = min(int(middle + width), count - 1)
            for knot in range(first, last + 1):
                here = point_of(knots, knot)
                put_point(kept, knot, here)
                share = (1 - ((knot - middle) / width) ** 2) ** 2
                put_point(knots, knot, plus(here, way, size_m * share))
            budget = 0.0
        end = min(last + 2, count)
        for knot in range(first - 1, end):
            budget += costs[knot, 0] + (costs[knot, 1] if knot >= first else 0.0)
            if knot < count - 1:
                tried[knot, 0] = _knot_cost(world, knots, knot, first_step, aim_m, thrifty)
                budget -= tried[knot, 0]
        for knot in range(first, end):
            if budget > 0:
                step = first_step + (knot - 1) * KNOT_STEPS - KNOT_STEPS // 2
                a, b = point_of(knots, knot - 1), point_of(knots, knot)
                tried[knot, 1] = leg_cost(world, a, b, step, t_s)
                budget -= tried[knot, 1]
        if budget > 0:
            costs[first - 1, 0] = tried[first - 1, 0]
            for knot in range(first, end):
                costs[knot, 0], costs[knot, 1] = tried[knot, 0], tried[knot, 1]
        else:
            for knot in range(first, last + 1):
                put_point(knots, knot, point_of(kept, knot))
