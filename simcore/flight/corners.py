"""Corners rounded into arcs, and how fast an aircraft can take them.

An outline has a row for each corner: x, y, z, how far before the corner its arc begins, and the
index of the gate that it passes, or -1.
"""

import math
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.kernels import kernel, lean_kernel
from simcore.site.vectors import Point, between, distance_m, dot, minus, point_of, put_point

TANGENT, GATE = 3, 4
MAX_CHORDS = 72
_TINY = 1e-9


class Turning(NamedTuple):
    """How an aircraft turns, and what slowing down for a turn costs."""

    cruise_m_s: float
    acceleration_m_s2: float
    step_s: float
    """It may change its velocity at once by as much as it could in this time."""
    max_turn_rad: float
    min_radius_m: float
    price_per_s: float

    @property
    def stop_price(self) -> float:
        """What it costs to stop and start again."""
        return self.price_per_s * self.cruise_m_s / self.acceleration_m_s2


SHARP = Turning(1.0, 1e9, 1.0, math.pi, 0.0, 0.0)


@lean_kernel
def bend_rad(a: Point, b: Point, c: Point) -> float:
    """The angle between ab and bc; zero if either has no length."""
    return math.acos(bend_cosine(a, b, c))


@lean_kernel
def bend_cosine(a: Point, b: Point, c: Point) -> float:
    lengths_m2 = distance_m(a, b) * distance_m(b, c)
    if lengths_m2 < _TINY**2:
        return 1.0
    return min(max(dot(minus(b, a), minus(c, b)) / lengths_m2, -1.0), 1.0)


@lean_kernel
def turn_rad(a: Point, b: Point, c: Point) -> float:
    """The same seen from above: the corridor paper's (3)."""
    return bend_rad((a[0], a[1], 0.0), (b[0], b[1], 0.0), (c[0], c[1], 0.0))


@lean_kernel
def kink_speed_m_s(acceleration_m_s2: float, step_s: float, angle: float, room_m: float) -> float:
    """The fastest through a sharp corner: the turn must fit in one step, and in `room_m`."""
    gain = acceleration_m_s2 / max(2 * math.sin(angle / 2), _TINY)
    return min(gain * step_s, math.sqrt(gain * room_m))


@lean_kernel
def round_corner(
    turning: Turning, outline: Floats, row: int, points: Floats, count: int
) -> tuple[int, float, float]:
    """Append a corner's arc to `count` points. Gives the new count, time lost and the radius.

    The arc has an odd number of points, so that one is its middle.
    """
    a, b, c = point_of(outline, row - 1), point_of(outline, row), point_of(outline, row + 1)
    tangent_m, angle = outline[row, TANGENT], bend_rad(a, b, c)
    is_round = tangent_m > 0 and 1e-4 < angle < math.pi - 1e-4
    radius_m = tangent_m / math.tan(angle / 2) if is_round else 0.0
    cruise_m_s, acceleration = turning.cruise_m_s, turning.acceleration_m_s2
    speed_m_s = math.sqrt(acceleration * radius_m)
    if not is_round:
        legs_m = distance_m(a, b) + distance_m(b, c)
        room_m = (legs_m - outline[row - 1, TANGENT] - outline[row + 1, TANGENT]) / 2
        speed_m_s = kink_speed_m_s(acceleration, turning.step_s, angle, max(room_m, _TINY))
    speed_m_s = min(speed_m_s, cruise_m_s)
    lost_s = (cruise_m_s - speed_m_s) ** 2 / (acceleration * cruise_m_s)
    lost_s += radius_m * angle * (1 / speed_m_s - 1 / cruise_m_s)
    if not is_round:
        put_point(points, count, b)
        return count + 1, lost_s, math.inf if angle <= 1e-4 else 0.0

    chord_rad = min(acceleration * turning.step_s / speed_m_s, 0.9 * turning.max_turn_rad)
    chord_rad = min(chord_rad, math.pi / 8)
    chords = min(2 * math.ceil(angle / chord_rad / 2), MAX_CHORDS)
    first = between(b, a, tangent_m / distance_m(a, b))
    last = between(b, c, tangent_m / distance_m(b, c))
    # An arc of a circle is a rational quadratic curve, whose parameter follows from its angle.
    weight, quarter = math.cos(angle / 2), math.tan(angle / 4)
    for chord in range(chords + 1):
        t = (1 + math.tan(angle * (chord / chords - 0.5) / 2) / quarter) / 2
        before, middle, after = (1 - t) ** 2, 2 * t * (1 - t) * weight, t * t
        for axis in range(3):
            total = before * first[axis] + middle * b[axis] + after * last[axis]
            points[count + chord, axis] = total / (before + middle + after)
    return count + chords + 1, lost_s, radius_m


@kernel
def keeps_turn_limits(turning: Turning, outline: Floats, points: Floats) -> bool:
    arc = np.empty((MAX_CHORDS + 1, 3))
    for row in range(1, len(outline) - 1):
        if round_corner(turning, outline, row, arc, 0)[2] < turning.min_radius_m:
            return False
    for row in range(1, len(points) - 1):
        a, b, c = point_of(points, row - 1), point_of(points, row), point_of(points, row + 1)
        if turn_rad(a, b, c) > turning.max_turn_rad:
            return False
    return True
