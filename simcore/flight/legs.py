"""The rough way from one gate to the next: which lattice to search, and what blocks a failure."""

import math
from functools import partial

import numpy as np

from simcore.arrays import Floats
from simcore.flight.airspace import Airspace
from simcore.flight.gates import Gate, NoRouteError
from simcore.flight.lattice import Lattice, search
from simcore.flight.prices import Prices, price, usual_price

_COARSE, _USUAL, _FINE = 96, 192, 480
"""Cells between start and goal."""
_FIRST_NODES, _MOST_NODES = 60_000, 300_000
_LAYERS = 9
_GROWTH = 16.0
"""Over the number of cells: how much wider a cell gets for each metre that it lies further out."""


def rough_leg(
    airspace: Airspace, start: Gate, starts: Floats, goal: Gate, prices: Prices, bend_m: float
) -> Floats:
    """From any of the points `starts` of one gate to the next. A right angle costs `bend_m`."""
    lowest = np.array([free[free[:, 2].argmin()] for free in (starts, goal.free)])
    space = airspace.space
    if airspace.allows(*lowest)[0]:
        return lowest
    hopes = prices
    if len(prices.table):
        hopes = prices._replace(table=np.stack([prices.table.min(axis=0)] * 2))
    heights_m = _layers_m(airspace, lowest[:, 2].max())
    # Layers that are level with the start can be entered at any limit on the climb angle.
    starts_m = starts[:, 2] - airspace.site.ground_m(starts[:, :2])
    level_m = starts_m[np.abs(starts_m[:, None] - heights_m).argmin(axis=0)]
    is_near = np.abs(level_m - heights_m) <= (heights_m[1] - heights_m[0]) / 2
    heights_m = np.where(is_near, level_m, heights_m)
    ends = np.array(
        [
            _end_nodes(airspace, start, starts, heights_m, prices, leaving=True),
            _end_nodes(airspace, goal, goal.free, heights_m, prices, leaving=False),
        ]
    )
    attempt = partial(search, space, prices, hopes, bend_m * usual_price(prices))
    # Pricing turns takes many more nodes, and looks for wide ways only.
    cells = _COARSE if bend_m else _USUAL
    path, arrived, spent = attempt(_lattice(airspace, ends, heights_m, cells), _FIRST_NODES)
    if not arrived and not bend_m:
        # A search that ran out of nodes has far to go; one that was shut in may have missed a gap.
        cells = _COARSE if spent == _FIRST_NODES else _FINE
        path, arrived, _ = attempt(_lattice(airspace, ends, heights_m, cells), _MOST_NODES)
    if arrived:
        return path
    row = airspace.blocker_of(path[-1], np.array([*lowest[1, :2], path[-1, 2]]))
    slope = "the limit on the climb angle" if space.steepest_sine < 1 else "the terrain"
    raise NoRouteError(
        f"No route was found from {_within(start.name)} to {_within(goal.name)} that keeps between"
        f" {airspace.floor_m:g} and {airspace.ceiling_m:g} m high and {airspace.clearance_m:g} m"
        f" clear: the way is blocked by {airspace.describe(row) if row >= 0 else slope}."
    )


def _within(name: str) -> str:
    return name[0].lower() + name[1:]


def _layers_m(airspace: Airspace, highest_end_m: float) -> Floats:
    """Spread over the heights at which there is something to gain."""
    floor_m, top_m = airspace.floor_m, airspace.ceiling_m
    if not airspace.site.terrain and airspace.space.steepest_sine == 1:
        over_m = airspace.blockers.top_m + 1.1 * airspace.vertical_m
        passable = airspace.blockers.top_m + airspace.vertical_m < top_m
        top_m = min(top_m, over_m[passable].max(initial=highest_end_m + airspace.vertical_m))
    return np.linspace(floor_m, top_m, _LAYERS)


def _end_nodes(
    airspace: Airspace, gate: Gate, free: Floats, heights_m: Floats, prices: Prices, leaving: bool
) -> Floats:
    """For each layer, the gate's nearest free point and the cost of the climb to it."""
    (ground_m,) = airspace.site.ground_m(gate.low[:2])
    points = free[np.abs(free[:, 2, None] - ground_m - heights_m).argmin(axis=0)]
    costs = [
        price(prices, (0.0, 0.0, 0.0), (0.0, 0.0, up_m if leaving else -up_m), heights_m[0])
        for up_m in (points[:, 2] - gate.low[2]) * (gate.pad is not None)
    ]
    return np.column_stack([points, costs])


def _lattice(airspace: Airspace, ends: Floats, heights_m: Floats, cells: int) -> Lattice:
    start, goal = ends[:, 0, :2]
    length_m = math.dist(start, goal)
    east, north = (goal - start) / length_m if length_m else (1.0, 0.0)
    near_m = 192 * airspace.clearance_m / cells
    cell_m = max(length_m / cells, near_m / 4)
    boxes = airspace.space.solids.boxes
    reach_m = 2 * length_m
    if len(airspace.blockers):
        corners = np.abs(boxes[1].reshape(2, 3)[:, :2] - start).max(axis=0)
        reach_m = max(reach_m, math.hypot(*corners) + 3 * airspace.clearance_m)

    def outwards(end_m: float, even_m: float) -> Floats:
        """Fine at first, then a cell apart as far as `even_m`, then ever wider."""
        marks_m = [0.0]
        growth = _GROWTH / cells
        while (at_m := marks_m[-1]) < end_m or len(marks_m) < 2:
            wide_m = cell_m + growth * max(at_m - even_m, 0)
            marks_m.append(at_m + min(near_m + growth * at_m, wide_m))
        return np.array(marks_m)

    half_m = outwards(length_m / 2, length_m)
    half_m *= max(length_m, 1e-3) / 2 / half_m[-1]
    beyond_m, side_m = outwards(reach_m, length_m / 16)[1:], outwards(reach_m, length_m / 4)
    between_m = np.r_[half_m, 2 * half_m[-1] - half_m[-2::-1]]
    along_m = np.r_[-beyond_m[::-1], between_m, between_m[-1] + beyond_m]
    across_m = np.r_[-side_m[:0:-1], side_m]
    start_cell = len(beyond_m) * len(across_m) + len(side_m) - 1
    goal_cell = start_cell + (len(between_m) - 1) * len(across_m)
    origin, heading = (float(start[0]), float(start[1])), (float(east), float(north))
    return Lattice(along_m, across_m, heights_m, origin, heading, ends, start_cell, goal_cell)
