"""Find a path through the air, at any angle and in three dimensions.

    airspace = Airspace(site, floor_m=30, ceiling_m=120, clearance_m=10)    # once for a site
    route = route_between(airspace, (x, y, z), (x, y, z))                   # from pad to pad
    route.points if route.found else route.reason

`find_path` does the same through any gates, at any prices, and can round the corners.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Floats
from simcore.flight.airspace import Airspace
from simcore.flight.corners import GATE, SHARP, Turning, keeps_turn_limits
from simcore.flight.gates import Gate, NoRouteError, pad_gate
from simcore.flight.lattice import Lattice, search
from simcore.flight.polish import Terms, polish
from simcore.flight.prices import BY_LENGTH, Prices, price

_COARSE, _USUAL, _FINE = 96, 192, 480
"""Cells between start and goal."""
_FIRST_NODES, _MOST_NODES = 60_000, 300_000
_LAYERS = 9
_GROWTH = 16.0
"""Over the number of cells: how much wider a cell gets for each metre that it lies further out."""
_ROUNDS = 500
_TRIES = 4
_LEAST_GAIN = 1e-5
"""What a corner must save to stay, as a share of the path."""
_HEAT = 0.02
"""How much worse polishing may make a path for a while, as a share of what a full stop costs."""


class _Stage(NamedTuple):
    turning: Turning
    effort: float
    corner_m: float
    """What a corner must save to stay."""
    heat_m: float = 0.0


@dataclass(frozen=True, eq=False)
class Route:
    """[x, y, z] rows from start to goal, or none and the reason why."""

    points: Floats
    reason: str = ""

    @property
    def found(self) -> bool:
        return not self.reason

    @property
    def length_m(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


def route_between(
    airspace: Airspace, start: ArrayLike, goal: ArrayLike, effort: float = 0.2
) -> Route:
    """A short way between two pads, which it leaves and reaches straight up and down.

    A pad may be on the ground, on a roof or in the air. `effort` scales the time spent polishing.
    """
    try:
        gates = pad_gate(airspace, start, "The start"), pad_gate(airspace, goal, "The goal")
        return Route(with_pads(gates, find_path(airspace, gates, effort=effort)))
    except NoRouteError as error:
        return Route(np.empty((0, 3)), str(error))


def find_path(
    airspace: Airspace,
    gates: Sequence[Gate],
    prices: Prices = BY_LENGTH,
    turning: Turning = SHARP,
    effort: float = 1.0,
) -> Floats:
    """The cheapest path that it finds from the first gate to the last, or `NoRouteError`."""
    return refine(airspace, gates, rough_outline(airspace, gates, prices), prices, turning, effort)


def rough_outline(
    airspace: Airspace, gates: Sequence[Gate], prices: Prices = BY_LENGTH, bend_m: float = 0.0
) -> Floats:
    """An outline, as in `simcore.flight.corners`, for `refine`. A right angle costs `bend_m`."""
    rows: list[list[float]] = []
    for index, (start, goal) in enumerate(pairwise(gates)):
        starts = np.array([rows.pop()[:3]]) if rows else start.free
        first, goal = len(rows), _narrowed(goal, starts[0], gates[index + 2 :], prices)
        rows += [[*point, 0, -1] for point in _leg(airspace, start, starts, goal, prices, bend_m)]
        rows[first][GATE], rows[-1][GATE] = index, index + 1
    return np.array(rows, dtype=np.float64)


def refine(
    airspace: Airspace,
    gates: Sequence[Gate],
    outline: Floats,
    prices: Prices = BY_LENGTH,
    turning: Turning = SHARP,
    effort: float = 1.0,
) -> Floats:
    """The points of an outline, polished and rounded. `turning` prices a second in metres."""
    length_m, heat_m = Route(outline[:, :3]).length_m, _HEAT * turning.stop_price
    least_m = _LEAST_GAIN * length_m
    run = partial(_polished, airspace, gates, prices=prices, effort=effort)
    # Heat gets a path past an obstacle's corner, and may as well lose a narrow short cut.
    cold = [_Stage(SHARP, 0.5, least_m / 10)]
    hot = [_Stage(SHARP, 0.8, share * length_m, share * length_m) for share in (3e-3, 5e-5)]
    last = _Stage(SHARP, 0.5, least_m + heat_m / 5)
    results = [run(outline, stages=[*stages, last]) for stages in (cold, hot)]
    outline, points, _ = min(results, key=lambda result: result[2])
    if turning is SHARP:
        return without_repeats(points)
    return round_off(airspace, gates, outline, prices, turning, effort)


def round_off(
    airspace: Airspace,
    gates: Sequence[Gate],
    outline: Floats,
    prices: Prices,
    turning: Turning,
    effort: float,
) -> Floats:
    """The second half of `refine`, for an outline that is already about as short as can be."""
    least_m, heat_m = _LEAST_GAIN * Route(outline[:, :3]).length_m, _HEAT * turning.stop_price
    for _ in range(_TRIES):
        stages = [_Stage(turning, 2, least_m + heat_m, heat_m), _Stage(turning, 0.5, least_m)]
        outline, points, _ = _polished(airspace, gates, outline, prices, stages, effort)
        points = without_repeats(points)
        if keeps_turn_limits(turning, outline, points):
            return points
        heat_m = 4 * heat_m + airspace.clearance_m
    raise NoRouteError(
        f"A route was found, but none with turns of at most {math.degrees(turning.max_turn_rad):g}°"
        f" and a radius of at least {turning.min_radius_m:g} m."
    )


def sparse_outline(airspace: Airspace, gates: Sequence[Gate], outline: Floats) -> Floats:
    """A short outline with few corners."""
    stage = _Stage(SHARP, 0.3, 1e-3 * Route(outline[:, :3]).length_m)
    return _polished(airspace, gates, outline, BY_LENGTH, [stage], 1)[0]


def _polished(
    airspace: Airspace,
    gates: Sequence[Gate],
    outline: Floats,
    prices: Prices,
    stages: Sequence[_Stage],
    effort: float,
) -> tuple[Floats, Floats, float]:
    per_m = _per_m(prices)
    breach = 10 * per_m * (Route(outline[:, :3]).length_m + airspace.clearance_m)
    table = np.array([[*g.low, g.high_m, g.radius_m, g.pad is not None] for g in gates])
    for turning, share, corner_m, heat_m in stages:
        priced = turning._replace(price_per_s=turning.price_per_s * per_m)
        terms = Terms(prices, priced, table, corner_m * per_m, breach, heat_m * per_m)
        outline, points, cost = polish(
            airspace.space, terms, outline, math.ceil(_ROUNDS * effort * share)
        )
    return outline, points, cost


def _per_m(prices: Prices) -> float:
    """A usual price for a metre: level, and across the wind."""
    return price(prices, (0.0, 0.0, 0.0), (-prices.downwind_north, prices.downwind_east, 0.0), 0.0)


def with_pads(gates: Sequence[Gate], points: Floats) -> Floats:
    """The path with its take-off and landing."""
    first, last = ([] if gate.pad is None else [gate.pad] for gate in (gates[0], gates[-1]))
    return without_repeats(np.vstack([*first, points, *last]))


def without_repeats(points: Floats) -> Floats:
    """It still begins and ends exactly where it did."""
    kept = np.flatnonzero(np.append(True, (np.diff(points, axis=0) ** 2).sum(axis=1) > 1e-14))
    kept[-1] = len(points) - 1
    return points[kept]


def _narrowed(gate: Gate, before: Floats, later: Sequence[Gate], prices: Prices) -> Gate:
    """A gate that is a ball, with only the point that would be cheapest in open air."""
    if gate.pad is not None or gate.high_m > gate.low[2]:
        return gate

    def cost(point: Floats) -> float:
        stops = [tuple(stop) for stop in (before, point, *(g.low for g in later[:1]))]
        return sum(price(prices, a, b, prices.low_m) for a, b in pairwise(stops))

    return replace(gate, free=np.array([min(gate.free, key=cost)]))


def _leg(
    airspace: Airspace, start: Gate, starts: Floats, goal: Gate, prices: Prices, bend_m: float
) -> Floats:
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
    attempt = partial(search, space, prices, hopes, bend_m * _per_m(prices))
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
