"""Exact signed distances from a point or a segment to one upright solid. Negative is inside.

A prism's outline is given as `walls`, an [x0, y0, x1, y1] row for each side of each of its rings.
"""

import math

from simcore.arrays import Floats
from simcore.kernels import unchecked_kernel
from simcore.site.vectors import Point, between

Cylinder = tuple[float, float, float, float, float]
"""x, y, radius, base and top."""

_TOUCH_M = 1e-9
_TOLERANCE_M = 1e-7
_GOLDEN = (math.sqrt(5) - 1) / 2


@unchecked_kernel
def segment_gap_m2(a: Point, b: Point, c: Point, d: Point) -> float:
    """The squared distance between the segments ab and cd."""
    ux, uy, uz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    vx, vy, vz = d[0] - c[0], d[1] - c[1], d[2] - c[2]
    wx, wy, wz = a[0] - c[0], a[1] - c[1], a[2] - c[2]
    uu, vv = ux * ux + uy * uy + uz * uz, vx * vx + vy * vy + vz * vz
    uv = ux * vx + uy * vy + uz * vz
    uw, vw = ux * wx + uy * wy + uz * wz, vx * wx + vy * wy + vz * wz
    # By the cross product, which stays accurate where the segments are nearly parallel.
    nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    along_ab = (vy * wz - vz * wy) * nx + (vz * wx - vx * wz) * ny + (vx * wy - vy * wx) * nz
    s = _share(along_ab, nx * nx + ny * ny + nz * nz)
    t = _share(vw + s * uv, vv)
    s = _share(t * uv - uw, uu)
    return (wx + s * ux - t * vx) ** 2 + (wy + s * uy - t * vy) ** 2 + (wz + s * uz - t * vz) ** 2


@unchecked_kernel
def cylinder_m(cylinder: Cylinder, a: Point, b: Point, cap_m: float, enough_m: float) -> float:
    """The least signed distance along ab, or at least `cap_m` where it is more than that.

    It may stop at any distance under `enough_m`.
    """
    x, y, radius_m, base_m, top_m = cylinder
    dx, dy = b[0] - a[0], b[1] - a[1]
    abreast = between(a, b, _share((x - a[0]) * dx + (y - a[1]) * dy, dx * dx + dy * dy))
    aside_m = math.sqrt((abreast[0] - x) ** 2 + (abreast[1] - y) ** 2) - radius_m
    beyond_m = max(base_m - abreast[2], abreast[2] - top_m)
    abreast_m = _combined_m(aside_m, beyond_m)
    if beyond_m <= min(aside_m, 0.0) or a[2] == b[2] or abreast_m < enough_m:
        return abreast_m
    apart_m = max(base_m - max(a[2], b[2]), min(a[2], b[2]) - top_m)
    if _combined_m(aside_m, apart_m) > cap_m + _TOUCH_M:
        return abreast_m
    # The distance to a convex solid is convex along a line, so a golden section finds its least.
    length_m = math.sqrt(dx * dx + dy * dy + (b[2] - a[2]) ** 2)
    low, high, left, right = 0.0, 1.0, 1 - _GOLDEN, _GOLDEN
    left_m = _to_cylinder_m(cylinder, between(a, b, left))
    right_m = _to_cylinder_m(cylinder, between(a, b, right))
    while (high - low) * length_m > _TOLERANCE_M and left < right:
        if min(left_m, right_m) - (high - low) * length_m > cap_m:
            break
        if left_m < right_m:
            high, right, right_m = right, left, left_m
            left = high - _GOLDEN * (high - low)
            left_m = _to_cylinder_m(cylinder, between(a, b, left))
        else:
            low, left, left_m = left, right, right_m
            right = low + _GOLDEN * (high - low)
            right_m = _to_cylinder_m(cylinder, between(a, b, right))
    return min(left_m, right_m, _to_cylinder_m(cylinder, a), _to_cylinder_m(cylinder, b))


@unchecked_kernel
def _to_cylinder_m(cylinder: Cylinder, p: Point) -> float:
    x, y, radius_m, base_m, top_m = cylinder
    aside_m = math.sqrt((p[0] - x) ** 2 + (p[1] - y) ** 2) - radius_m
    return _combined_m(aside_m, max(base_m - p[2], p[2] - top_m))


@unchecked_kernel
def prism_point_m(walls: Floats, base_m: float, top_m: float, p: Point) -> float:
    nearest_m2 = math.inf
    for wall in range(len(walls)):
        nearest_m2 = min(nearest_m2, _wall_gap_m2(walls, wall, p))
    aside_m = math.sqrt(nearest_m2) * (-1 if _encloses(walls, p) else 1)
    return _combined_m(aside_m, max(base_m - p[2], p[2] - top_m))


@unchecked_kernel
def prism_segment_m(
    walls: Floats, base_m: float, top_m: float, a: Point, b: Point, cap_m: float, depth: bool
) -> float:
    """The least signed distance along ab, or at least `cap_m` where it is more than that.

    Without `depth`, a segment that touches or enters the prism gets zero.
    """
    if a[2] > b[2]:
        a, b = b, a
    rise_m = b[2] - a[2]
    # Below the base, beside the walls and above the top, the nearest part of a wall is its foot,
    # its face and its upper edge.
    at_base = between(a, b, _share(base_m - a[2], rise_m) if b[2] >= base_m else 1.0)
    at_top = between(a, b, _share(top_m - a[2], rise_m) if b[2] > top_m else 1.0)
    is_beside = a[2] <= top_m and b[2] >= base_m
    flat_a, flat_b = (at_base[0], at_base[1], 0.0), (at_top[0], at_top[1], 0.0)
    dx, dy = b[0] - a[0], b[1] - a[1]
    run_m2 = dx * dx + dy * dy
    best_m2 = max(cap_m, 2 * _TOUCH_M) ** 2
    for wall in range(len(walls)):
        x0, y0, x1, y1 = walls[wall, 0], walls[wall, 1], walls[wall, 2], walls[wall, 3]
        side0, side1 = (x0 - a[0]) * dy - (y0 - a[1]) * dx, (x1 - a[0]) * dy - (y1 - a[1]) * dx
        if side0 * side1 > 0 and min(side0 * side0, side1 * side1) > best_m2 * run_m2:
            continue
        if a[2] < base_m:
            best_m2 = min(best_m2, segment_gap_m2(a, at_base, (x0, y0, base_m), (x1, y1, base_m)))
        if is_beside:
            best_m2 = min(best_m2, segment_gap_m2(flat_a, flat_b, (x0, y0, 0.0), (x1, y1, 0.0)))
        if b[2] > top_m:
            best_m2 = min(best_m2, segment_gap_m2(at_top, b, (x0, y0, top_m), (x1, y1, top_m)))
    best_m = math.sqrt(best_m2)
    if is_beside and (best_m < _TOUCH_M or _encloses(walls, at_base)):
        return -_depth_m(walls, base_m, top_m, at_base, at_top) if depth else 0.0
    if 0 < a[2] - top_m < best_m and _encloses(walls, a):
        best_m = a[2] - top_m
    if 0 < base_m - b[2] < best_m and _encloses(walls, b):
        best_m = base_m - b[2]
    return best_m


@unchecked_kernel
def _depth_m(walls: Floats, base_m: float, top_m: float, a: Point, b: Point) -> float:
    """How deep ab gets into the prism. It rises, and lies between the base and the top."""
    deepest_m, start = 0.0, 0.0
    while start < 1:
        end = _next_crossing(walls, a, b, start)
        if _encloses(walls, between(a, b, (start + end) / 2)):
            # The distance to each face is convex along the line, so over a step it is greatest
            # at one end. Halve the step until that bound rules out anything deeper.
            step = end - start
            while start < end:
                stop = min(start + step, end)
                p, q = between(a, b, start), between(a, b, stop)
                p_m2 = q_m2 = bound_m2 = math.inf
                for wall in range(len(walls)):
                    to_p, to_q = _wall_gap_m2(walls, wall, p), _wall_gap_m2(walls, wall, q)
                    p_m2, q_m2 = min(p_m2, to_p), min(q_m2, to_q)
                    bound_m2 = min(bound_m2, max(to_p, to_q))
                p_m = min(math.sqrt(p_m2), top_m - p[2], p[2] - base_m)
                q_m = min(math.sqrt(q_m2), top_m - q[2], q[2] - base_m)
                deepest_m = max(deepest_m, p_m, q_m)
                bound_m = min(math.sqrt(bound_m2), top_m - p[2], q[2] - base_m)
                if bound_m > deepest_m + _TOLERANCE_M and step > 1e-14:
                    step /= 2
                else:
                    start, step = stop, step * 2
        start = end
    return deepest_m


@unchecked_kernel
def _next_crossing(walls: Floats, a: Point, b: Point, after: float) -> float:
    """The next share of ab at which it crosses a wall, seen from above, or 1."""
    dx, dy, first = b[0] - a[0], b[1] - a[1], 1.0
    for wall in range(len(walls)):
        x0, y0 = walls[wall, 0] - a[0], walls[wall, 1] - a[1]
        x1, y1 = walls[wall, 2] - a[0], walls[wall, 3] - a[1]
        side0, side1 = x0 * dy - y0 * dx, x1 * dy - y1 * dx
        if side0 * side1 <= 0 and side0 != side1:
            on_wall = side0 / (side0 - side1)
            x, y = x0 + on_wall * (x1 - x0), y0 + on_wall * (y1 - y0)
            share = (x * dx + y * dy) / (dx * dx + dy * dy)
            if after < share < first:
                first = share
    return first


@unchecked_kernel
def _encloses(walls: Floats, p: Point) -> bool:
    """By the even-odd rule, so that a courtyard is outside."""
    inside = False
    for wall in range(len(walls)):
        x0, y0, x1, y1 = walls[wall, 0], walls[wall, 1], walls[wall, 2], walls[wall, 3]
        if (y0 > p[1]) != (y1 > p[1]) and p[0] < x0 + (p[1] - y0) * (x1 - x0) / (y1 - y0):
            inside = not inside
    return inside


@unchecked_kernel
def _wall_gap_m2(walls: Floats, wall: int, p: Point) -> float:
    x, y = p[0] - walls[wall, 0], p[1] - walls[wall, 1]
    dx, dy = walls[wall, 2] - walls[wall, 0], walls[wall, 3] - walls[wall, 1]
    share = _share(x * dx + y * dy, dx * dx + dy * dy)
    gap_m2: float = (x - share * dx) ** 2 + (y - share * dy) ** 2
    return gap_m2


@unchecked_kernel
def _combined_m(aside_m: float, beyond_m: float) -> float:
    """From the signed distances to the outline, seen from above, and to the range of heights."""
    if aside_m > 0 and beyond_m > 0:
        return math.sqrt(aside_m * aside_m + beyond_m * beyond_m)
    return max(aside_m, beyond_m)


@unchecked_kernel
def _share(part: float, whole: float) -> float:
    """part / whole, kept within 0..1. `whole` may be zero."""
    if part <= 0:
        return 0.0
    return 1.0 if part >= whole else part / whole
