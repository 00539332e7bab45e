"""Drones' paths around buildings, and their time and energy in the wind."""

from collections.abc import Iterator
from itertools import combinations
from math import inf

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.vehicles import Drone
from simcore.charging.world.places import Places
from simcore.charging.world.travel import Costs, Travel
from simcore.energy.rotorcraft import power_w
from simcore.errors import InputError, Problem, refuse
from simcore.flight.airspace import Airspace
from simcore.flight.search import route_between
from simcore.site import Site
from simcore.site.wind import forecast_wind, winds_at

MAX_TOWERS = 16
_HEIGHT_STEP_M = 5.0
_SLOWEST_M_S = 0.5


class Flying:
    """Drones rest on towers spread evenly over the roads (charging paper, Figure 8).

    A tower or an aerial station stands at the lowest clear height from the cruise height up.
    """

    def __init__(self, site: Site, places: Places, scenario: ChargingScenario) -> None:
        settings = scenario.airspace
        self._site, self._count = site, len(places.xy)
        self._wind = forecast_wind(settings.wind)
        airspace = Airspace(
            site,
            floor_m=settings.cruise_m,
            ceiling_m=settings.ceiling_m,
            clearance_m=settings.clearance_m,
        )
        ground_m = site.ground_m(places.xy)
        self._heights_m = np.full(self._count, inf)
        heights_m = np.arange(settings.cruise_m, settings.ceiling_m + 1e-6, _HEIGHT_STEP_M)
        for height_m in heights_m[::-1]:
            points = np.column_stack([places.xy, ground_m + height_m])
            self._heights_m[airspace.allows(points, rounded=False)] = height_m
        self._points = np.column_stack([places.xy, ground_m + self._heights_m])
        clear = places.trip_ends[self._heights_m[places.trip_ends] < inf]
        stations = np.arange(len(places.nodes), self._count)
        refuse(self._blocked(clear, stations, places))

        drones = [fleet.count for fleet in scenario.fleets if fleet.medium == "air"]
        towers = min(max(2, *drones) if drones else MAX_TOWERS, MAX_TOWERS)
        self.towers: Ints = clear[_evenly_spread(places.xy[clear], towers)]
        self._in_air = np.concatenate([self.towers, stations])
        self._paths: dict[tuple[int, int], Floats] = {}
        for origin, destination in combinations(self._in_air.tolist(), 2):
            route = route_between(airspace, self._points[origin], self._points[destination])
            if not route.found:
                raise InputError.at(
                    "airspace", f"drones cannot fly between two places. {route.reason}"
                )
            self._paths[origin, destination] = route.points
            self._paths[destination, origin] = route.points[::-1]

    def _blocked(self, clear: Ints, stations: Ints, places: Places) -> Iterator[Problem]:
        if len(clear) < 2:
            yield Problem(
                "airspace", "buildings and zones leave no room for towers under the ceiling"
            )
        for place in stations[self._heights_m[stations] == inf].tolist():
            yield Problem(
                f"stations.{places.entry.index(place)}.at", "has no clear air under the ceiling"
            )

    def height_m(self, place: int) -> float:
        return float(self._heights_m[place])

    def path_above_ground(self, origin: int, destination: int) -> Floats:
        path = self._paths[origin, destination]
        return np.column_stack([path[:, :2], path[:, 2] - self._site.ground_m(path[:, :2])])

    def travel(self, drone: Drone, where: str) -> Travel:
        totals = np.zeros((3, self._count, self._count))
        for pair in self._paths:
            totals[:, pair[0], pair[1]] = self._fly(
                drone, self.path_above_ground(*pair), pair, where
            )
        among = totals[:, self._in_air[:, None], self._in_air]
        craft, tower = drone.rotorcraft(), (0.0, 0.0, self._heights_m[self._in_air].min())
        breeze_m_s = float(np.linalg.norm(winds_at(self._wind, np.array([tower]), 0.0)))
        return Travel(
            [Costs(self._count, self._in_air, *among)],
            [inf],
            delay_kw=float(among[2].sum() / among[0].sum() * 3600),
            hover_kw=float(max(power_w(craft, 0.0), power_w(craft, breeze_m_s))) / 1000,
        )

    def _fly(self, drone: Drone, above_ground: Floats, pair: tuple[int, int], where: str) -> Floats:
        """Time, length and energy at top cruising airspeed, or slower where a climb limits it."""
        step_m = np.diff(self._paths[pair], axis=0)
        level_m = np.hypot(step_m[:, 0], step_m[:, 1])
        heading = step_m[:, :2] / np.maximum(level_m, 1e-9)[:, None]
        wind_m_s = winds_at(self._wind, (above_ground[1:] + above_ground[:-1]) / 2, 0.0)[:, :2]
        airspeed_m_s, blows_m_s = drone.cruise_range_m_s[1], np.hypot(*wind_m_s.T)
        if blows_m_s.max() > airspeed_m_s - _SLOWEST_M_S:
            raise InputError.at(
                where,
                f"flies at {airspeed_m_s:g} m/s, and the wind aloft is {blows_m_s.max():.1f} m/s",
            )
        behind_m_s = (wind_m_s * heading).sum(axis=1)
        over_ground_m_s = behind_m_s + np.sqrt(airspeed_m_s**2 - blows_m_s**2 + behind_m_s**2)
        rise_m = step_m[:, 2]
        climb_s = np.maximum(rise_m / drone.max_climb_m_s, -rise_m / drone.max_descent_m_s)
        time_s = np.maximum(np.maximum(level_m / over_ground_m_s, climb_s), 1e-9)
        through_air_m_s = np.hypot(*(step_m[:, :2] / time_s[:, None] - wind_m_s).T)
        energy_j = power_w(drone.rotorcraft(), through_air_m_s, rise_m / time_s) @ time_s
        return np.array([time_s.sum(), np.linalg.norm(step_m, axis=1).sum(), energy_j / 3.6e6])


def _evenly_spread(xy: Floats, count: int) -> Ints:
    """The points nearest to the centres that Lloyd's algorithm finds."""
    centres = xy[:count].copy()
    for _ in range(20):
        distance_m = np.linalg.norm(xy[:, None] - centres, axis=2)
        owner = distance_m.argmin(axis=1)
        for centre in np.unique(owner):
            centres[centre] = xy[owner == centre].mean(axis=0)
    return np.unique(distance_m.argmin(axis=0))
