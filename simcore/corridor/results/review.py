"""What follows from a path, whichever wind one flight along it met."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from simcore.arrays import Floats, Ints
from simcore.corridor.flight import Flight, Plan
from simcore.corridor.results.alternates import Diversions, Escapes
from simcore.corridor.results.winds import WindChart, wind_chart
from simcore.site.wind import draw_wind, forecast_wind
from simcore.site.wind_settings import WindSettings
from simcore.streams import Streams

SPREAD_FLIGHTS = 100
_MAP_FRINGE_M = 100.0


@dataclass(frozen=True, eq=False)
class Review:
    """Of the flight's plan, or of its track if a policy flew it."""

    flight: Flight
    seed: int
    escapes: Escapes

    @cached_property
    def path(self) -> Floats:
        """Without take-off and landing."""
        plan = self.flight.plan
        return plan.route if plan else self.flight.route_points

    @cached_property
    def _line(self) -> shapely.LineString:
        return shapely.LineString(self.path[:, :2] if len(self.path) > 1 else None)

    @cached_property
    def is_flyable(self) -> bool:
        """It is a plan that succeeds in the forecast."""
        plan = self.flight.plan
        return plan is not None and plan.fly(self.flight.conditions.world.wind).succeeded

    @cached_property
    def is_clear(self) -> bool:
        """It is a plan that would arrive in still air, with no end to its battery."""
        plan = self.flight.plan
        still = forecast_wind(WindSettings())
        return plan is not None and plan.fly(still, stop_soc=-math.inf).arrived

    @cached_property
    def spread_j(self) -> Floats:
        """A plan's energy in many draws of the wind; infinite where the wind is too strong."""
        return self._spread_j(self.both_ways[0]) if self.is_clear else np.empty(0)

    @cached_property
    def spread_back_j(self) -> Floats:
        return self._spread_j(self.both_ways[1]) if self.is_clear else np.empty(0)

    def _spread_j(self, plan: Plan) -> Floats:
        settings = self.flight.conditions.scenario.wind
        draws = range(SPREAD_FLIGHTS if settings.is_random else 1)
        return np.array([plan.energy_j(draw_wind(settings, Streams(self.seed, n))) for n in draws])

    @cached_property
    def both_ways(self) -> tuple[Plan, ...]:
        """The plan there, and back along the same path."""
        plan = self.flight.plan
        return (plan, Plan(plan.mission, np.ascontiguousarray(plan.corners[::-1]))) if plan else ()

    @cached_property
    def wind_charts(self) -> tuple[WindChart, ...]:
        return tuple(wind_chart(plan, self.seed) for plan in self.both_ways)

    @cached_property
    def diversions(self) -> Diversions:
        return self.escapes.along(self.path, afresh=self.flight.plan is not None)

    @cached_property
    def overflown(self) -> int:
        """Buildings and obstacles that some part of the aircraft passes over."""
        conditions = self.flight.conditions
        obstacles = conditions.site.obstacles
        shapely.prepare(self._line)
        under = shapely.dwithin(self._line, obstacles.footprints, conditions.aircraft.radius_m)
        return len(set(obstacles.building_ids[under]))

    @cached_property
    def unmapped_m(self) -> float:
        """How much of it runs where the site's files say nothing of buildings or the ground."""
        site, line = self.flight.conditions.site, self._line
        if line.is_empty:
            return 0.0
        points = shapely.get_coordinates(shapely.segmentize(line, max(line.length / 500, 1e-3)))
        middles, known = (points[1:] + points[:-1]) / 2, np.ones(len(points) - 1, dtype=bool)
        if site.settings.file:
            known &= shapely.dwithin(site.mapped_area, shapely.points(middles), _MAP_FRINGE_M)
        if site.terrain:
            known &= site.terrain.covers(middles)
        return float(np.linalg.norm(np.diff(points, axis=0), axis=1)[~known].sum())

    @cached_property
    def doubtful_buildings(self) -> tuple[Ints, Floats]:
        """Rows of buildings of assumed height, and the height at which each would enter the tube.

        The lowest come first.
        """
        airspace = self.flight.conditions.airspace
        buildings, stretch = airspace.site.buildings, airspace.space.stretch
        rows = np.flatnonzero(buildings.assumed)
        if self._line.is_empty or not len(rows):
            return rows[:0], np.empty(0)
        doubtful = buildings.take(rows)
        doubtful = replace(
            doubtful, base_m=doubtful.base_m * stretch, ground_m=doubtful.ground_m * stretch
        )
        near, heights_m = doubtful.breaking_heights(
            self.path * (1, 1, stretch), airspace.clearance_m
        )
        order = heights_m.argsort(kind="stable")
        _, first = np.unique(doubtful.ids[near[order]], return_index=True)
        order = order[np.sort(first)]
        return rows[near[order]], heights_m[order] / stretch


def landing_soc_p5(socs: Floats) -> float:
    """A flight that never lands counts as empty."""
    return float(np.percentile(np.fmax(socs, 0), 5)) if len(socs) else math.nan
