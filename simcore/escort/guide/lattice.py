"""The rough plan: the cheapest way, second by second, through places around the route.

This settles what no local change could: which side of a tower, over a roof or around it, and when
to wait at a corner. Only nodes within some slack of the best are followed up.
"""

import math
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.escort.engine.world import World
from simcore.escort.guide.costs import COLLISION, KNOT_STEPS, leg_cost, motion_cost, station_cost
from simcore.kernels import kernel_with, unchecked_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import Point, minus, point_of, put_point, square
from simcore.site.wind import wind_at

STRIDE = 4
"""Stations in a second at full speed."""
WINDOW = 72
"""Stations that count at any one time."""
_SHELVES = 3
_MOST_ALIVE = 1000


class Lattice(NamedTuple):
    spine: Floats
    """[station, x y z, east and north of its left, distance along the route]"""
    sides_m: Floats
    heights_m: Floats


@unchecked_kernel
def _node(world: World, lattice: Lattice, station: int, cell: int) -> Point:
    spine, levels = lattice.spine, len(lattice.heights_m)
    side_m = lattice.sides_m[cell // levels]
    x = spine[station, 0] + side_m * spine[station, 3]
    y = spine[station, 1] + side_m * spine[station, 4]
    base_m = max(spine[station, 2], ground_m(world.ground, x, y))
    return x, y, base_m + lattice.heights_m[cell % levels]


@kernel_with(error_model="numpy")
def search(
    world: World,
    lattice: Lattice,
    knots: Floats,
    first_step: int,
    windows: np.ndarray,
    slacks: Floats,
    aim_m: float,
    t_s: float,
) -> None:
    """Fills in `knots` after the first two. `windows` has the first station to count at each."""
    rules, spine, levels = world.rules, lattice.spine, len(lattice.heights_m)
    sides, cells = len(lattice.sides_m), len(lattice.sides_m) * levels
    size = WINDOW * cells
    # Of the nodes alive, at the last knot and at this one: cost, place, velocity and node.
    alive, born = np.zeros((size, 8)), np.zeros((size, 8))
    alive[0, 1], alive[0, 2], alive[0, 3] = point_of(knots, 1)
    alive[0, 4], alive[0, 5], alive[0, 6] = minus(point_of(knots, 1), point_of(knots, 0))
    alive[0, 7], count, low = -1, 1, windows[2]
    # Each node that ever lived: its place, and the row of the one that it came from.
    trail, trail_end, alive_from = np.zeros((_SHELVES * size, 4)), 1, 0
    offers, parents, places = np.empty(size), np.empty(size, np.int64), np.empty((size, 4))
    best_row = 0
    for knot in range(2, len(knots)):
        step = first_step + knot * KNOT_STEPS - KNOT_STEPS // 2
        progress_m = world.drive[min(step, len(world.drive) - 1)].progress_m
        if alive[best_row, 7] >= 0:
            # A drone that has fallen behind takes the window with it.
            low = max(min(windows[knot], int(alive[best_row, 7]) // cells - STRIDE), 0)
        high = min(low + WINDOW, len(spine))
        x, y, z = alive[best_row, 1], alive[best_row, 2], alive[best_row, 3]
        wind = wind_at(world.forecast, x, y, z - ground_m(world.ground, x, y), 0.0)
        offers[:], places[:, 3] = math.inf, -1.0
        for row in range(count):
            here = (alive[row, 1], alive[row, 2], alive[row, 3])
            before = (alive[row, 4], alive[row, 5], alive[row, 6])
            station, cell = divmod(int(alive[row, 7]), cells)
            side, level = divmod(cell, levels)
            reach = (station - 2, station + STRIDE + 1, side - 1, side + 2, level - 1, level + 2)
            if station < 0:
                reach = (low, high, 0, sides, 0, levels)
            for to_station in range(max(reach[0], low), min(reach[1], high)):
                for to_side in range(max(reach[2], 0), min(reach[3], sides)):
                    for to_level in range(max(reach[4], 0), min(reach[5], levels)):
                        to_cell = to_side * levels + to_level
                        slot = (to_station - low) * cells + to_cell
                        if places[slot, 3] < 0:
                            x, y, z = _node(world, lattice, to_station, to_cell)
                            lead_m = spine[to_station, 5] - progress_m
                            side_m = abs(lattice.sides_m[to_side])
                            height_m = z - ground_m(world.ground, x, y)
                            bounds, pull = station_cost(
                                world, step, lead_m, side_m, height_m, aim_m
                            )
                            put_point(places, slot, (x, y, z))
                            places[slot, 3] = bounds + pull
                        velocity = minus(point_of(places, slot), here)
                        offer = alive[row, 0] + places[slot, 3] + 2 * max(velocity[2], 0.0)
                        offer += 0.1 * square(minus(velocity, before))
                        if offer < offers[slot]:
                            offer += 3 * motion_cost(rules, velocity, before, wind)
                            if offer < offers[slot]:
                                offers[slot], parents[slot] = offer, row

        if trail_end + size > len(trail):
            trail = np.concatenate((trail, trail))
        # Geometry is dear, so offers are checked in bands of rising cost until none can count.
        floor = math.inf
        for slot in range(size):
            floor = min(floor, offers[slot])
        least, count, band = math.inf, 0, 20.0
        while floor < least + slacks[knot] and count < _MOST_ALIVE:
            limit, floor, band = min(floor + band, least + slacks[knot]), math.inf, 1.3 * band
            for slot in range(size):
                if offers[slot] > limit:
                    floor = min(floor, offers[slot])
                    continue
                row, there = parents[slot], point_of(places, slot)
                here = (alive[row, 1], alive[row, 2], alive[row, 3])
                cost = offers[slot] + leg_cost(world, here, there, step - KNOT_STEPS, t_s)
                offers[slot] = math.inf
                if cost > least + min(slacks[knot], COLLISION / 2):
                    continue
                if cost < least:
                    least, best_row = cost, count
                born[count, 0], born[count, 7] = cost, low * cells + slot
                born[count, 1], born[count, 2], born[count, 3] = there
                born[count, 4], born[count, 5], born[count, 6] = minus(there, here)
                end = trail_end + count
                put_point(trail, end, there)
                trail[end, 3] = alive_from + row
                count += 1
        alive, born, alive_from, trail_end = born, alive, trail_end, trail_end + count

    row = alive_from + best_row
    for knot in range(len(knots) - 1, 1, -1):
        put_point(knots, knot, point_of(trail, row))
        row = int(trail[row, 3])
