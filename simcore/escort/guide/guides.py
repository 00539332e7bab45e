"""The guides with which flights start. They know the forecast, and no replication's gusts."""

from functools import cached_property, lru_cache

import numpy as np

from simcore.arrays import Floats
from simcore.escort.course import Course
from simcore.escort.engine.world import GUIDE, LOG
from simcore.escort.guide.planner import Planner
from simcore.escort.guide.spine import lay_lattice
from simcore.site.vectors import Point
from simcore.site.wind import forecast_wind
from simcore.site.wind_settings import WindSettings


class Guides:
    """Planned over the whole route, for a drone that is at the start with this velocity."""

    def __init__(self, course: Course, wind: WindSettings, velocity: Point) -> None:
        self._course, self._last_step = course, len(course.drive) - 1
        self.forecast = forecast_wind(wind)
        self.lattice = lay_lattice(course, self.forecast, course.flyway.line)
        rows, log = np.zeros(len(course.drive), GUIDE), np.zeros(1, LOG)
        log[["x", "y", "z", "vx", "vy", "vz"]] = (*course.start, *velocity)
        world = course.world(self.forecast, self.forecast, rows, log)
        self._planner = Planner(course, self.forecast, self.lattice, world, rows)
        self._knots = self._planner.sketch(log[0], 0, self._last_step, course.rules.lead_m)
        self.usual = self._written(self._knots)
        """`GUIDE` rows that keep near the reference."""

    @cached_property
    def thrifty(self) -> np.ndarray:
        """`GUIDE` rows that spend least."""
        knots = self._knots.copy()
        self._planner.refine(knots, 0, self._course.rules.lead_m, thrifty=True)
        return self._written(knots)

    def _written(self, knots: Floats) -> np.ndarray:
        return self._planner.write(knots, 0, self._last_step, self._course.rules.lead_m).copy()


@lru_cache(maxsize=1)
def guides_for(course: Course, wind: WindSettings, velocity: Point) -> Guides:
    """Replications in a row share them, unless each draws its own forecast."""
    return Guides(course, wind, velocity)
