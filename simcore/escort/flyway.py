"""What the drone flies above: the road, but round blind stretches and no-fly zones."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from simcore.arrays import Bools, Floats
from simcore.escort.engine.world import Rules
from simcore.escort.route import Route, road_z_m
from simcore.site import Site
from simcore.site.clearance import clearances

if TYPE_CHECKING:
    from simcore.flight.airspace import Airspace

_BEFORE_M = 60.0
_PORTAL_M = 10.0
"""A way through the air begins and ends at least so far from a blind stretch."""
_SPARE_M, _RISING_M = 1.5, 0.6


class Flyway:
    """A line has [x, y, z, distance along the route] each metre, as if it lay on the ground."""

    def __init__(self, route: Route, drive: np.ndarray, site: Site, rules: Rules) -> None:
        self._site, self._rules = site, rules
        self._lift = np.array([0, 0, rules.height_m])
        self._wanted_m = rules.clearance_m + _SPARE_M
        along_m = np.arange(-_BEFORE_M, route.length_m + 2 * rules.lead_m + 20)
        xy = route.xy(along_m)
        z_m = np.maximum(road_z_m(route, site, along_m), site.ground_m(xy))
        road = np.column_stack([xy, z_m, along_m])
        blind_m = drive["progress_m"][drive["blind"] > 0]
        after = np.searchsorted(blind_m, along_m - _PORTAL_M)
        is_barred = after < np.searchsorted(blind_m, along_m + _PORTAL_M)
        above = road[:, :3] + self._lift
        is_barred |= clearances(site.zones.solids, above, cap_m=self._wanted_m, t_s=0)[1] >= 0
        self.line = self._round_barred(road, is_barred) if is_barred.any() else road

    def joined_from(self, position: Floats, progress_m: float, aim_m: float) -> Floats | None:
        """A line that leads from anywhere on to `line`, `aim_m` ahead. None if there is no way."""
        ahead = self.line[self.line[:, 3] > progress_m + aim_m + 1]
        for row in np.flatnonzero(self._is_free(ahead))[:1]:
            way = self._way(position, ahead[row, :3] + self._lift, progress_m, ahead[row, 3])
            if way is not None:
                return np.vstack([way, ahead[row:]])
        return None

    @cached_property
    def _airspace(self) -> "Airspace":
        from simcore.flight.airspace import Airspace

        rules = self._rules
        return Airspace(
            self._site,
            floor_m=rules.floor_m,
            ceiling_m=rules.ceiling_m - 1,
            clearance_m=self._wanted_m,
            pad_clearance_m=rules.radius_m + _RISING_M,
        )

    def _is_free(self, line: Floats) -> Bools:
        solids, above = self._airspace.blockers.solids, line[:, :3] + self._lift
        return clearances(solids, above, cap_m=self._wanted_m + 0.1)[1] < 0

    def _round_barred(self, road: Floats, is_barred: Bools) -> Floats:
        portals = np.flatnonzero(self._is_free(road) & ~is_barred)
        parts, done = [], 0
        for gap in np.flatnonzero(np.diff(np.cumsum(is_barred)[portals])):
            first, last = portals[gap : gap + 2]
            start, end = road[[first, last], :3] + self._lift
            if (way := self._way(start, end, road[first, 3], road[last, 3])) is not None:
                parts += [road[done:first], way]
                done = last
        return np.vstack([*parts, road[done:]])

    def _way(self, start: Floats, end: Floats, from_m: float, to_m: float) -> Floats | None:
        from simcore.flight.search import route_between

        way = route_between(self._airspace, start, end, effort=0.1)
        is_of_use = way.found and way.length_m > 1
        return _evenly(way.points - self._lift, from_m, to_m) if is_of_use else None


def _evenly(points: Floats, from_m: float, to_m: float) -> Floats:
    """Without its last point, and with the route's distances spread over it."""
    flown_m = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    at_m = np.arange(0, flown_m[-1])
    columns = [np.interp(at_m, flown_m, axis) for axis in points.T]
    return np.column_stack([*columns, from_m + (to_m - from_m) * at_m / flown_m[-1]])
