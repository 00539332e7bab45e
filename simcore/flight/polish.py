"""Make a path cheaper, and round its corners, by small changes that each keep it flyable."""

import math
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.flight.airspace import Space, allows
from simcore.flight.corners import (
    GATE,
    MAX_CHORDS,
    TANGENT,
    Turning,
    bend_rad,
    round_corner,
    turn_rad,
)
from simcore.flight.prices import Prices, price
from simcore.kernels import kernel, lean_kernel
from simcore.site.ground import Ground, ground_m
from simcore.site.vectors import Point, between, distance_m, point_of, put_point

_WINDOW = 7
"""Rows that a change can touch: two that it moves, one that it adds, and two on either side."""
_SPARE_ROWS = 200
_SHAVE_EVERY = 4


class Terms(NamedTuple):
    """What a path is judged by."""

    prices: Prices
    turning: Turning
    gates: Floats
    """[gate, x y z of its foot, z of its top, radius, and 1 over a pad]."""
    corner_price: float
    """Keeps out corners that gain next to nothing."""
    breach_price: float
    """For turning more sharply than is allowed."""
    heat: float
    """Early on, a change may cost up to this much, to get out of a dead end."""


@kernel
def polish(space: Space, terms: Terms, given: Floats, rounds: int) -> tuple[Floats, Floats, float]:
    """A better outline after `rounds` trials for each corner, its points and its cost."""
    outline, size = np.empty((len(given) + _SPARE_ROWS, 5)), len(given)
    _copy(given, 0, outline, 0, size)
    trial, dice = np.empty((_WINDOW, 5)), np.ones(1, np.uint64)
    old, new = np.empty((_WINDOW * (MAX_CHORDS + 1), 3)), np.empty((_WINDOW * (MAX_CHORDS + 1), 3))
    for turn in range(rounds):
        heat = terms.heat * max(1 - 1.25 * turn / rounds, 0.0) ** 3
        if turn % _SHAVE_EVERY == 0:
            _shave(space, terms, outline[:size], dice)
        for corner in range(size):
            if corner >= size:
                break
            first, end = max(corner - 2, 0), min(corner + 4, size)
            _copy(outline, first, trial, 0, end - first)
            rows = _change(space, terms, trial, end - first, corner - first, dice)
            grown = rows - (end - first)
            if not rows or size + grown > len(outline):
                continue
            after, new_count = _judge(space.ground, terms, trial[:rows], new)
            if after == math.inf:
                continue
            before, old_count = _judge(space.ground, terms, outline[first:end], old)
            allowance = heat * _roll(dice) - 1e-4 * terms.corner_price
            if after < before + allowance and _allows_changes(
                space, old[:old_count], new[:new_count]
            ):
                _copy(outline.copy() if grown else outline, end, outline, end + grown, size - end)
                _copy(trial, 0, outline, first, rows)
                size += grown
    points = np.empty((size * (MAX_CHORDS + 1), 3))
    cost, count = _judge(space.ground, terms, outline[:size], points)
    return outline[:size], points[:count], cost


@kernel
def _shave(space: Space, terms: Terms, outline: Floats, dice: np.ndarray) -> None:
    """Try all the highest corners lower at once, since a climb saves nothing while one is left."""
    trial, top_z = outline.copy(), outline[:, 2].max()
    top_z -= (top_z - outline[:, 2].min()) * 0.001 ** _roll(dice) / 2
    for row in range(len(trial)):
        x, y, z = point_of(trial, row)
        if z <= top_z:
            continue
        if trial[row, GATE] >= 0:  # Slide down the gate's rim.
            gate = terms.gates[int(trial[row, GATE])]
            rim_m = math.sqrt(max(gate[4] ** 2 - max(gate[2] - top_z, 0.0) ** 2, 0.0))
            share = min(rim_m / max(math.hypot(x - gate[0], y - gate[1]), 1e-9), 1.0)
            x, y = gate[0] + share * (x - gate[0]), gate[1] + share * (y - gate[1])
        _put(space, terms, trial, row, (x, y, top_z))
    old = np.empty((len(trial) * (MAX_CHORDS + 1), 3))
    new = np.empty(old.shape)
    before, old_count = _judge(space.ground, terms, outline, old)
    after, new_count = _judge(space.ground, terms, trial, new)
    if after < before and _allows_changes(space, old[:old_count], new[:new_count]):
        _copy(trial, 0, outline, 0, len(trial))


@lean_kernel
def _judge(ground: Ground, terms: Terms, rows: Floats, points: Floats) -> tuple[float, int]:
    """The cost of part of an outline, and the number of its `points`, less the arcs at its ends."""
    last, turning = len(rows) - 1, terms.turning
    for row in range(last):
        leg_m = distance_m(point_of(rows, row), point_of(rows, row + 1))
        if rows[row, TANGENT] + rows[row + 1, TANGENT] > leg_m:
            return math.inf, 0
    cost, count = terms.corner_price * len(rows), 0
    for row in range(len(rows)):
        start, gate = count, int(rows[row, GATE])
        if 0 < row < last:
            count, lost_s, radius_m = round_corner(turning, rows, row, points, count)
            cost += turning.price_per_s * lost_s
            if radius_m < turning.min_radius_m:
                cost += terms.breach_price * (2 - radius_m / turning.min_radius_m)
            if gate >= 0:
                middle = point_of(points, (start + count) // 2)
                if distance_m(middle, _into(terms.gates[gate], middle)) > 1e-9:
                    return math.inf, 0
            continue
        p, inner = point_of(rows, row), point_of(rows, 1 if row == 0 else last - 1)
        if rows[row, TANGENT]:
            p = between(p, inner, rows[row, TANGENT] / distance_m(p, inner))
        put_point(points, count, p)
        count += 1
        if gate >= 0 and terms.gates[gate, 5]:
            foot = point_of(terms.gates, gate)
            a, b = (foot, p) if row == 0 else (p, foot)
            cost += price(terms.prices, a, b, p[2] - ground_m(ground, p[0], p[1]))
    for row in range(count - 1):
        a, b, height_m = point_of(points, row), point_of(points, row + 1), 0.0
        if len(terms.prices.table):
            x, y, z = between(a, b, 0.5)
            height_m = z - ground_m(ground, x, y)
        cost += price(terms.prices, a, b, height_m)
        if row and turning.max_turn_rad < math.pi:
            turn = turn_rad(point_of(points, row - 1), a, b)
            if turn > turning.max_turn_rad:
                cost += terms.breach_price * turn / turning.max_turn_rad
    return cost, count


@lean_kernel
def _allows_changes(space: Space, old: Floats, new: Floats) -> bool:
    """Legs that are as they were need no second look."""
    for leg in range(len(new) - 1):
        a, b, known = point_of(new, leg), point_of(new, leg + 1), False
        for was in (leg, leg + len(old) - len(new)):
            if 0 <= was < len(old) - 1:
                known = known or (a == point_of(old, was) and b == point_of(old, was + 1))
        if not (known or allows(space, a, b)):
            return False
    return True


@lean_kernel
def _change(space: Space, terms: Terms, rows: Floats, size: int, at: int, dice: np.ndarray) -> int:
    """Change the outline at random about one row. Gives its new size, or 0 for no change."""
    a, b = point_of(rows, max(at - 1, 0)), point_of(rows, at)
    c = point_of(rows, min(at + 1, size - 1))
    is_inner = 0 < at < size - 1
    is_free = rows[at, GATE] < 0
    has_partner = is_free and rows[at + 1, GATE] < 0
    share, kind = 0.001 ** _roll(dice), int(_roll(dice) * 12)
    reach_m = share * max(distance_m(a, b), distance_m(b, c)) / 2
    east, north = reach_m * (2 * _roll(dice) - 1), reach_m * (2 * _roll(dice) - 1)
    up = reach_m * (2 * _roll(dice) - 1)
    if kind == 0 and is_free:  # Drop the corner, or merge it with the next.
        if has_partner and _roll(dice) < 0.7:
            d = point_of(rows, at + 2)
            ahead_m = _roll(dice) * distance_m(b, c)
            p = between(a, b, 1 + ahead_m / max(distance_m(a, b), 1e-9))
            _put(space, terms, rows, at + 1, p)
            tangent_m = max(rows[at, TANGENT], rows[at + 1, TANGENT])
            rows[at + 1, TANGENT] = min(tangent_m + ahead_m, distance_m(p, d)) if tangent_m else 0.0
        _copy(rows, at + 1, rows, at, size - at - 1)
        return size - 1
    if kind <= 2 and at < size - 1:  # Cut the corner off, or bend the leg after it.
        for row in range(size - 1, at - 1, -1):
            _copy(rows, row, rows, row + 1, 1)
        rows[at + 1, GATE], rows[at + 1, TANGENT] = -1, 0
        if is_free and kind == 1:
            rows[at, TANGENT] = 0
            _put(space, terms, rows, at, between(b, a, share))
            _put(space, terms, rows, at + 1, between(b, c, 0.001 ** _roll(dice)))
        else:
            x, y, z = between(b, c, _roll(dice))
            _put(space, terms, rows, at + 1, (x, y, z + up))
        return size + 1
    if kind <= 5 and is_inner and terms.turning.price_per_s:
        # Resize the arc, and move the corner so that the arc's middle stays about where it is.
        before_m, after_m = distance_m(a, b), distance_m(b, c)
        most_m = min(before_m - rows[at - 1, TANGENT], after_m - rows[at + 1, TANGENT])
        if most_m <= 0:
            return 0
        tangent_m = min(max(rows[at, TANGENT] + share * most_m * (3 * _roll(dice) - 1), 0), most_m)
        inside = between(between(b, a, 1 / before_m), between(b, c, 1 / after_m), 0.5)
        out_m = (tangent_m - rows[at, TANGENT]) * math.tan(bend_rad(a, b, c) / 4) * 2 * _roll(dice)
        rows[at, TANGENT] = tangent_m
        _put(space, terms, rows, at, between(b, inside, -out_m / max(distance_m(b, inside), 1e-9)))
    elif kind <= 4:  # Slide along a leg, which then stays clear.
        _put(
            space, terms, rows, at, between(b, a if kind == 3 else c, share * (2 * _roll(dice) - 1))
        )
    elif kind <= 6:
        _put(space, terms, rows, at, between(b, between(a, c, _roll(dice)), share))
    elif kind <= 8:
        _put(space, terms, rows, at, (b[0], b[1], b[2] + up))
        if kind == 8 and at < size - 1:
            _put(space, terms, rows, at + 1, (c[0], c[1], c[2] + up * 2 * _roll(dice)))
    else:
        _put(space, terms, rows, at, (b[0] + east, b[1] + north, b[2] + up * (kind == 9)))
        if kind == 11 and at < size - 1:  # Swing or shift the leg after it.
            same = 4 * _roll(dice) - 2
            _put(space, terms, rows, at + 1, (c[0] + same * east, c[1] + same * north, c[2]))
    return size


@lean_kernel
def _put(space: Space, terms: Terms, rows: Floats, row: int, p: Point) -> None:
    """Move a corner as near to `p` as the floor, the ceiling and its gate allow.

    A rounded corner may lie outside its gate, as long as its arc does not.
    """
    below_m = ground_m(space.ground, p[0], p[1])
    p = (p[0], p[1], min(max(p[2], below_m + space.floor_m), below_m + space.ceiling_m))
    if rows[row, GATE] >= 0 and not rows[row, TANGENT]:
        p = _into(terms.gates[int(rows[row, GATE])], p)
    put_point(rows, row, p)


@lean_kernel
def _into(gate: Floats, p: Point) -> Point:
    axis = (gate[0], gate[1], min(max(p[2], gate[2]), gate[3]))
    away_m = distance_m(axis, p)
    return p if away_m <= gate[4] else between(axis, p, gate[4] / away_m)


@lean_kernel
def _copy(source: Floats, first: int, target: Floats, to: int, rows: int) -> None:
    for row in range(rows):
        for column in range(5):
            target[to + row, column] = source[first + row, column]


@lean_kernel
def _roll(dice: np.ndarray) -> float:
    """From 0 to 1, by Knuth's linear congruential generator."""
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(dice[0] >> np.uint64(11)) / 2.0**53
