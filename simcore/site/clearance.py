"""Exact signed clearance from many solids, through a tree of bounding boxes.

`Solids` comes from `site.obstacles.solids` (what blocks flight and sight) or `site.zones.solids`
(what blocks flight only). The ground is asked apart, in `simcore.site.ground`.

From compiled code, with points as tuples of three floats:

    point_clearance(solids, p, cap_m, t_s)         -> (clearance_m, row)
    segment_clearance(solids, a, b, cap_m, t_s)    -> (clearance_m, row)
    is_clear(solids, a, b, margin_m, t_s)          -> bool
    nearest(solids, a, b, cap_m, t_s, enough_m)    -> (clearance_m, row), or any under `enough_m`

From Python, with arrays of points:

    clearances(solids, starts, ends=None, cap_m=inf, t_s=inf)    -> (clearance_m[n], row[n])

Clearance is the distance to the nearest solid, and inside one it is minus the distance to that
solid's surface. `row` is its row in the `Prisms`. With nothing nearer than `cap_m` the answer is
(cap_m, -1), and a low cap is quicker. Solids that appear after `t_s` do not count.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Floats, Ints
from simcore.kernels import unchecked_kernel
from simcore.site.distance import cylinder_m, prism_point_m, prism_segment_m
from simcore.site.vectors import Point, point_of

SOLID = np.dtype(
    [(name, np.float64) for name in ("x", "y", "radius_m", "base_m", "top_m", "appears_s")]
    + [(name, np.int64) for name in ("first_wall", "end_wall", "row")]
)
"""One with no walls is a cylinder about x, y. One with walls is a prism, grown by `radius_m`."""

_NOWHERE_M = 1e30
_Range = tuple[float, float]


class Solids(NamedTuple):
    boxes: Floats
    """[node, low xyz and high xyz]. Node 1 is the root, and node n has children 2n and 2n + 1."""
    leaves: np.ndarray
    """A `SOLID` for each node in the second half of `boxes`."""
    walls: Floats


def index_solids(solids: np.ndarray, walls: Floats, bounds: Floats) -> Solids:
    """Sort `SOLID` records into a tree. `bounds` has the low and high x and y of each."""
    size = 1 << max(len(solids) - 1, 0).bit_length()
    centres = np.full((size, 2), np.nan)
    centres[: len(solids)] = (bounds[:, :2] + bounds[:, 2:]) / 2
    order = np.arange(size)
    for level in range(size.bit_length() - 1):
        groups = centres[order].reshape(1 << level, -1, 2)
        spread = np.fmax.reduce(groups, axis=1) - np.fmin.reduce(groups, axis=1)
        keys = np.where(spread[:, :1] > spread[:, 1:], groups[..., 0], groups[..., 1])
        order = np.take_along_axis(
            order.reshape(keys.shape), keys.argsort(kind="stable"), 1
        ).ravel()
    order = order[: len(solids)]  # NaN sorts last, so the padding is still at the end.

    leaves = np.zeros(size, SOLID)
    leaves["appears_s"] = np.nan
    leaves[: len(solids)] = solids[order]
    grown_m = solids["radius_m"] * (solids["end_wall"] > solids["first_wall"])
    low_m, high_m = solids["base_m"] - grown_m, solids["top_m"] + grown_m
    boxes = np.tile(np.repeat([_NOWHERE_M, -_NOWHERE_M], 3), (2 * size, 1))
    boxes[size : size + len(solids)] = np.c_[bounds[:, :2], low_m, bounds[:, 2:], high_m][order]
    while size := size // 2:
        children = boxes[2 * size : 4 * size].reshape(size, 2, 6)
        boxes[size : 2 * size] = np.c_[children[..., :3].min(1), children[..., 3:].max(1)]
    return Solids(boxes, leaves, np.ascontiguousarray(walls, dtype=np.float64))


@unchecked_kernel
def point_clearance(solids: Solids, p: Point, cap_m: float, t_s: float) -> tuple[float, int]:
    return nearest(solids, p, p, cap_m, t_s, -math.inf)


@unchecked_kernel
def segment_clearance(
    solids: Solids, a: Point, b: Point, cap_m: float, t_s: float
) -> tuple[float, int]:
    return nearest(solids, a, b, cap_m, t_s, -math.inf)


@unchecked_kernel
def is_clear(solids: Solids, a: Point, b: Point, margin_m: float, t_s: float) -> bool:
    """Whether all of ab keeps `margin_m`. Stops at the first solid that is nearer."""
    return nearest(solids, a, b, margin_m, t_s, margin_m)[1] < 0


def clearances(
    solids: Solids,
    starts: ArrayLike,
    ends: ArrayLike | None = None,
    *,
    cap_m: float = math.inf,
    t_s: ArrayLike = math.inf,
) -> tuple[Floats, Ints]:
    """Of points, or of the segments from them to `ends`. `t_s` is one time, or one for each."""
    a, b = segment_rows(starts, ends)
    times_s = np.full(len(a), t_s, dtype=np.float64)
    clearance_m, rows = np.empty(len(a)), np.empty(len(a), dtype=np.int64)
    _each(solids, a, b, float(cap_m), times_s, clearance_m, rows)
    return clearance_m, rows


def segment_rows(starts: ArrayLike, ends: ArrayLike | None) -> tuple[Floats, Floats]:
    """Two [n, 3] arrays in the one form that the compiled loops take."""
    pair = np.array(np.broadcast_arrays(starts, starts if ends is None else ends), dtype=np.float64)
    if pair.shape[-1] != 3 or not np.isfinite(pair).all():
        raise ValueError("points must be rows of finite x, y and z")
    a, b = np.ascontiguousarray(pair.reshape(2, -1, 3))
    return a, b


@unchecked_kernel
def _each(
    solids: Solids, a: Floats, b: Floats, cap_m: float, t_s: Floats, out_m: Floats, rows: Ints
) -> None:
    for i in range(len(a)):
        start, end = point_of(a, i), point_of(b, i)
        out_m[i], rows[i] = nearest(solids, start, end, cap_m, t_s[i], -math.inf)


@unchecked_kernel
def nearest(
    solids: Solids, a: Point, b: Point, cap_m: float, t_s: float, enough_m: float
) -> tuple[float, int]:
    """Depth first, nearer child first. Returns as soon as a solid is nearer than `enough_m`."""
    boxes, leaves, walls = solids
    dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    run_m = math.sqrt(dx * dx + dy * dy)
    length_m = math.sqrt(run_m * run_m + dz * dz)
    east, north = (dx / run_m, dy / run_m) if run_m > 0 else (1.0, 0.0)
    sine, cosine = (dz / length_m, run_m / length_m) if length_m > 0 else (0.0, 1.0)
    probe = (a, b, (-north, east, 0.0), (-east * sine, -north * sine, cosine))

    best_m, best_row = cap_m, -1
    reach_m2 = min(max(cap_m, 0.0), _NOWHERE_M / 2) ** 2
    node, pending = 1, 0  # Bit k of `pending`: the sibling k levels up is still to be seen.
    while True:
        if node < len(leaves):
            left_m2 = _box_gap_m2(boxes[2 * node], probe, reach_m2)
            right_m2 = _box_gap_m2(boxes[2 * node + 1], probe, reach_m2)
            if min(left_m2, right_m2) <= reach_m2:
                node = 2 * node + (right_m2 < left_m2)
                pending = 2 * pending + (max(left_m2, right_m2) <= reach_m2)
                continue
        elif leaves[node - len(leaves)].appears_s <= t_s:
            solid = leaves[node - len(leaves)]
            base_m, top_m, radius_m = solid.base_m, solid.top_m, solid.radius_m
            outline = walls[solid.first_wall : solid.end_wall]
            if not len(outline):
                cylinder = (solid.x, solid.y, radius_m, base_m, top_m)
                found_m = cylinder_m(cylinder, a, b, best_m, enough_m)
            elif length_m == 0:
                found_m = prism_point_m(outline, base_m, top_m, a) - radius_m
            else:
                # The cap is generous so that rounding cannot make a capped answer the nearest.
                limit_m, depth = best_m + radius_m + 1e-6, enough_m <= -radius_m
                found_m = prism_segment_m(outline, base_m, top_m, a, b, limit_m, depth) - radius_m
            if found_m < best_m:
                best_m, best_row, reach_m2 = found_m, solid.row, max(found_m, 0.0) ** 2
                if best_m < enough_m:
                    return best_m, best_row
        while True:
            if not pending:
                return best_m, best_row
            while not pending & 1:
                node, pending = node >> 1, pending >> 1
            node, pending = node ^ 1, pending ^ 1
            if _box_gap_m2(boxes[node], probe, reach_m2) <= reach_m2:
                break


@unchecked_kernel
def _box_gap_m2(box: Floats, probe: tuple[Point, Point, Point, Point], reach_m2: float) -> float:
    """A lower bound for a segment, from its gaps along the map's axes and along its two normals."""
    a, b, across, above = probe
    x = (box[0] - a[0], box[3] - a[0])
    y = (box[1] - a[1], box[4] - a[1])
    z = (box[2] - a[2], box[5] - a[2])
    by_axes_m2 = _gap_m2(x, b[0] - a[0]) + _gap_m2(y, b[1] - a[1]) + _gap_m2(z, b[2] - a[2])
    if by_axes_m2 > reach_m2 or a == b:
        return by_axes_m2
    return max(by_axes_m2, _normal_gap_m2(x, y, z, across) + _normal_gap_m2(x, y, z, above))


@unchecked_kernel
def _normal_gap_m2(x: _Range, y: _Range, z: _Range, normal: Point) -> float:
    x0, y0, z0 = x[0] * normal[0], y[0] * normal[1], z[0] * normal[2]
    x1, y1, z1 = x[1] * normal[0], y[1] * normal[1], z[1] * normal[2]
    low, high = min(x0, x1) + min(y0, y1) + min(z0, z1), max(x0, x1) + max(y0, y1) + max(z0, z1)
    return _gap_m2((low, high), 0.0)


@unchecked_kernel
def _gap_m2(span: _Range, end: float) -> float:
    """Between the span and the range from zero to `end`."""
    return max(span[0] - max(end, 0.0), min(end, 0.0) - span[1], 0.0) ** 2
