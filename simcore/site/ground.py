"""The ground as a surface of triangles, and exact heights and clearances above it.

`Ground` comes from `site.ground`. From compiled code, with points as tuples of three floats:

    ground_m(ground, x, y)                   -> z of the ground
    height_range_m(ground, a, b)             -> least and greatest height of ab above the ground
    ground_clearance(ground, a, b, cap_m)    -> distance from ab to the ground, at most `cap_m`

From Python, with arrays of points, use `height_ranges_m` and `ground_clearances`. Where a segment
goes under the ground, its clearance is its least height, which is negative. Pass a point twice.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Floats
from simcore.kernels import unchecked_kernel
from simcore.site.clearance import segment_rows
from simcore.site.distance import segment_gap_m2
from simcore.site.vectors import Point, between, dot, minus, plus, point_of, square


class Ground(NamedTuple):
    """Square cells, each cut from south-west to north-east. The edge's heights go on for ever."""

    z_m: Floats
    """[column, row] of the cells' corners."""
    west_m: float
    south_m: float
    cell_m: float
    least_cosine: float
    """Of the steepest slope: clearance is at least this share of the height."""


def make_ground(z_m: Floats, west_m: float, south_m: float, cell_m: float) -> Ground:
    steepest = [np.abs(np.diff(z_m, axis=axis)).max(initial=0) / cell_m for axis in (0, 1)]
    z_m = np.ascontiguousarray(z_m, dtype=np.float64)
    return Ground(z_m, float(west_m), float(south_m), float(cell_m), 1 / math.hypot(1, *steepest))


FLAT = make_ground(np.zeros((1, 1)), 0, 0, 1)


@unchecked_kernel
def ground_m(ground: Ground, x: float, y: float) -> float:
    if ground.z_m.size == 1:
        flat_m: float = ground.z_m[0, 0]
        return flat_m
    u, v = (x - ground.west_m) / ground.cell_m, (y - ground.south_m) / ground.cell_m
    column, row = math.floor(u), math.floor(v)
    u, v = u - column, v - row
    first, last = _corner(ground, column, row)[2], _corner(ground, column + 1, row + 1)[2]
    middle = _corner(ground, column + (u > v), row + (u <= v))[2]
    return first + max(u, v) * (middle - first) + min(u, v) * (last - middle)


@unchecked_kernel
def height_range_m(ground: Ground, a: Point, b: Point) -> tuple[float, float]:
    a_m, b_m = a[2] - ground_m(ground, a[0], a[1]), b[2] - ground_m(ground, b[0], b[1])
    low_m, high_m = min(a_m, b_m), max(a_m, b_m)
    if ground.least_cosine == 1:
        return low_m, high_m
    # Height is linear over each triangle, so it can turn only at a column, a row or a diagonal.
    u0, v0 = (a[0] - ground.west_m) / ground.cell_m, (a[1] - ground.south_m) / ground.cell_m
    u1, v1 = (b[0] - ground.west_m) / ground.cell_m, (b[1] - ground.south_m) / ground.cell_m
    for start, end in ((u0, u1), (v0, v1), (u0 - v0, u1 - v1)):
        for line in range(math.floor(min(start, end)) + 1, math.ceil(max(start, end))):
            x, y, z = between(a, b, (line - start) / (end - start))
            height_m = z - ground_m(ground, x, y)
            low_m, high_m = min(low_m, height_m), max(high_m, height_m)
    return low_m, high_m


@unchecked_kernel
def ground_clearance(ground: Ground, a: Point, b: Point, cap_m: float) -> float:
    low_m = height_range_m(ground, a, b)[0]
    best_m = min(low_m, cap_m)
    if low_m <= 0 or low_m * ground.least_cosine >= best_m:
        return best_m
    if a[0] > b[0]:
        a, b = b, a
    cell_m, run_m, reach_m = ground.cell_m, b[0] - a[0], best_m
    first_column = math.floor((a[0] - reach_m - ground.west_m) / cell_m)
    for column in range(first_column, math.floor((b[0] + reach_m - ground.west_m) / cell_m) + 1):
        # Only the part of ab that comes within reach of this column matters.
        west_m, p, q = ground.west_m + column * cell_m, a, b
        if run_m > 0:
            p = between(a, b, min(max((west_m - best_m - a[0]) / run_m, 0.0), 1.0))
            q = between(a, b, min(max((west_m + cell_m + best_m - a[0]) / run_m, 0.0), 1.0))
        first_row = math.floor((min(p[1], q[1]) - best_m - ground.south_m) / cell_m)
        last_row = math.floor((max(p[1], q[1]) + best_m - ground.south_m) / cell_m)
        for row in range(first_row, last_row + 1):
            sw, ne = _corner(ground, column, row), _corner(ground, column + 1, row + 1)
            se, nw = _corner(ground, column + 1, row), _corner(ground, column, row + 1)
            x_m = max(sw[0] - q[0], p[0] - ne[0], 0.0)
            y_m = max(sw[1] - max(p[1], q[1]), min(p[1], q[1]) - ne[1], 0.0)
            z_m = max(min(p[2], q[2]) - max(sw[2], ne[2], se[2], nw[2]), 0.0)
            if x_m * x_m + y_m * y_m + z_m * z_m < best_m * best_m:
                best_m = min(best_m, _triangle_m(sw, se, ne, a, b), _triangle_m(sw, nw, ne, a, b))
    return best_m


def height_ranges_m(ground: Ground, starts: ArrayLike, ends: ArrayLike | None = None) -> Floats:
    """[n, 2]: the least and the greatest height of each point or segment."""
    a, b = segment_rows(starts, ends)
    ranges_m = np.empty((len(a), 2))
    _each_range(ground, a, b, ranges_m)
    return ranges_m


def ground_clearances(
    ground: Ground, starts: ArrayLike, ends: ArrayLike | None = None, *, cap_m: float = math.inf
) -> Floats:
    a, b = segment_rows(starts, ends)
    clearance_m = np.empty(len(a))
    _each_clearance(ground, a, b, float(cap_m), clearance_m)
    return clearance_m


@unchecked_kernel
def _each_range(ground: Ground, a: Floats, b: Floats, out_m: Floats) -> None:
    for i in range(len(a)):
        start, end = point_of(a, i), point_of(b, i)
        out_m[i, 0], out_m[i, 1] = height_range_m(ground, start, end)


@unchecked_kernel
def _each_clearance(ground: Ground, a: Floats, b: Floats, cap_m: float, out_m: Floats) -> None:
    for i in range(len(a)):
        start, end = point_of(a, i), point_of(b, i)
        out_m[i] = ground_clearance(ground, start, end, cap_m)


@unchecked_kernel
def _corner(ground: Ground, column: int, row: int) -> Point:
    columns, rows = ground.z_m.shape
    z = ground.z_m[min(max(column, 0), columns - 1), min(max(row, 0), rows - 1)]
    return ground.west_m + column * ground.cell_m, ground.south_m + row * ground.cell_m, z


@unchecked_kernel
def _triangle_m(p: Point, q: Point, r: Point, a: Point, b: Point) -> float:
    """From a segment that does not pierce the triangle: to a side, or from an end to the face."""
    best_m2 = min(
        segment_gap_m2(a, b, p, q), segment_gap_m2(a, b, q, r), segment_gap_m2(a, b, r, p)
    )
    u, v = minus(q, p), minus(r, p)
    uu, vv, uv = dot(u, u), dot(v, v), dot(u, v)
    for end in (a, b):
        w = minus(end, p)
        s = (vv * dot(u, w) - uv * dot(v, w)) / (uu * vv - uv * uv)
        t = (uu * dot(v, w) - uv * dot(u, w)) / (uu * vv - uv * uv)
        if s >= 0 and t >= 0 and s + t <= 1:
            best_m2 = min(best_m2, square(plus(plus(w, u, -s), v, -t)))
    return math.sqrt(best_m2)
