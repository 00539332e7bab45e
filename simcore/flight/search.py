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
from simcore.flight.legs import rough_leg
from simcore.flight.polish import Terms, polish
from simcore.flight.prices import BY_LENGTH, Prices, price, usual_price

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
        rows += [
            [*point, 0, -1] for point in rough_leg(airspace, start, starts, goal, prices, bend_m)
        ]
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
    per_m = usual_price(prices)
    breach = 10 * per_m * (Route(outline[:, :3]).length_m + airspace.clearance_m)
    table = np.array([[*g.low, g.high_m, g.radius_m, g.pad is not None] for g in gates])
    for turning, share, corner_m, heat_m in stages:
        priced = turning._replace(price_per_s=turning.price_per_s * per_m)
        terms = Terms(prices, priced, table, corner_m * per_m, breach, heat_m * per_m)
        outline, points, cost = polish(
            airspace.space, terms, outline, math.ceil(_ROUNDS * effort * share)
        )
    return outline, points, cost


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
