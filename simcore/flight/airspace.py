"""Where a path may run: between a floor and a ceiling, with a clear tube round it."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Bools, Floats
from simcore.kernels import lean_kernel
from simcore.site.clearance import Solids, clearances, is_clear, point_clearance, segment_rows
from simcore.site.ground import Ground, ground_clearance, height_range_m, make_ground
from simcore.site.vectors import Point, distance_m, point_of

if TYPE_CHECKING:
    from simcore.site import Site

_ROUNDING_M = 1e-7
_SLACK, _SLACK_M = 1.001, 0.01
"""Paths keep this much more than their clearance, so that a file may round their points."""


class Space(NamedTuple):
    """An `Airspace` for compiled code.

    Heights in `solids` and `hills` are multiplied by `stretch`, which makes the tube round.
    """

    solids: Solids
    hills: Ground
    stretch: float
    margin_m: float
    ground: Ground
    floor_m: float
    ceiling_m: float
    steepest_sine: float


class Airspace:
    """A site's free air. Build it once and search it many times.

    The tube is an ellipse that reaches `clearance_m` to each side of the path, and `vertical_m`
    (by default the same) above and below it. It keeps out of obstacles, zones and the ground.
    Floor and ceiling are heights of the path above the ground. Straight above a pad only
    `pad_clearance_m` is needed. Whatever appears during a mission counts from its start.
    """

    def __init__(
        self,
        site: "Site",
        *,
        floor_m: float,
        ceiling_m: float,
        clearance_m: float,
        vertical_m: float | None = None,
        pad_clearance_m: float = 1.0,
        max_climb_deg: float = 90.0,
    ) -> None:
        self.site = site
        self.blockers = site.obstacles + site.zones if len(site.zones) else site.obstacles
        self.clearance_m, self.vertical_m = clearance_m, vertical_m or clearance_m
        self.floor_m, self.ceiling_m = max(floor_m, self.vertical_m), ceiling_m
        self.pad_clearance_m = pad_clearance_m
        stretch, ground = clearance_m / self.vertical_m, site.ground
        self.space = Space(
            _stretched(self.blockers.solids, stretch),
            make_ground(ground.z_m * stretch, *ground[1:4]) if stretch != 1 else ground,
            float(stretch),
            clearance_m * _SLACK + _SLACK_M,
            ground,
            float(self.floor_m),
            float(ceiling_m),
            math.sin(math.radians(max_climb_deg)),
        )

    def allows(
        self, starts: ArrayLike, ends: ArrayLike | None = None, *, rounded: bool = False
    ) -> Bools:
        """For each point, or each segment from it to `ends`.

        Points that were `rounded` may use up the slack, and miss a height limit by 5 cm.
        """
        space = self.space
        if rounded:
            space = space._replace(
                margin_m=float(self.clearance_m),
                floor_m=space.floor_m - 0.05,
                ceiling_m=space.ceiling_m + 0.05,
                steepest_sine=space.steepest_sine + 0.01,
            )
        a, b = segment_rows(starts, ends)
        allowed = np.empty(len(a), dtype=np.bool_)
        _each(space, a, b, allowed)
        return allowed

    def blocker_of(self, start: Floats, end: Floats) -> int:
        """The row in `blockers` that the tube meets first on this line, or -1."""
        points = np.linspace(start, end, 200) * (1, 1, self.space.stretch)
        _, rows = clearances(self.space.solids, points[:-1], points[1:], cap_m=self.space.margin_m)
        return int(rows[np.argmax(rows >= 0)])

    def describe(self, row: int) -> str:
        """How a message names a row of `blockers`."""
        blockers = self.blockers
        if row >= len(self.site.obstacles):
            return blockers.label(row)
        assumed = "assumed to be " if blockers.assumed[row] else ""
        height_m = math.ceil(10 * (blockers.top_m[row] - blockers.ground_m[row]) - 1e-6) / 10
        return f"{blockers.label(row)}, {assumed}{height_m:g} m high"


def _stretched(solids: Solids, stretch: float) -> Solids:
    if stretch == 1:
        return solids
    leaves = solids.leaves.copy()
    leaves["base_m"] *= stretch
    leaves["top_m"] *= stretch
    return Solids(solids.boxes * np.tile([1, 1, stretch], 2), leaves, solids.walls)


@lean_kernel
def is_too_steep(space: Space, a: Point, b: Point) -> bool:
    """The corridor paper's (2)."""
    limited = space.steepest_sine < 1
    return limited and abs(b[2] - a[2]) > space.steepest_sine * distance_m(a, b) + _ROUNDING_M


@lean_kernel
def room_m(space: Space, p: Point, cap_m: float) -> float:
    """How far the tube at `p` is from touching a solid, up to `cap_m`. Negative where it does."""
    stretched = (p[0], p[1], p[2] * space.stretch)
    found_m = point_clearance(space.solids, stretched, space.margin_m + cap_m, math.inf)[0]
    return found_m - space.margin_m


@lean_kernel
def allows(space: Space, a: Point, b: Point) -> bool:
    """Whether all of ab may be flown."""
    if is_too_steep(space, a, b):
        return False
    low_m, high_m = height_range_m(space.ground, a, b)
    if low_m < space.floor_m - _ROUNDING_M or high_m > space.ceiling_m + _ROUNDING_M:
        return False
    a, b = (a[0], a[1], a[2] * space.stretch), (b[0], b[1], b[2] * space.stretch)
    if not is_clear(space.solids, a, b, space.margin_m, math.inf):
        return False
    if space.hills.least_cosine == 1:
        return True
    return ground_clearance(space.hills, a, b, space.margin_m) >= space.margin_m


@lean_kernel
def _each(space: Space, a: Floats, b: Floats, allowed: Bools) -> None:
    for i in range(len(a)):
        allowed[i] = allows(space, point_of(a, i), point_of(b, i))
