"""How an aircraft is flown. Subclass `Planner` or `Policy` to add your own way."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from simcore.compiling import work_time_s
from simcore.corridor.engine.flights import Flights, Observations
from simcore.corridor.flight import Flight, Plan
from simcore.corridor.mission import Mission
from simcore.flight.gates import NoRouteError
from simcore.site.wind import Wind


class Algorithm(ABC):
    """One is made for each mission, and flies all its flights."""

    def __init__(self, mission: Mission) -> None:
        self.mission = mission
        self.planning_s = 0.0
        """CPU time spent deciding its latest flight."""
        self.rng = np.random.default_rng(0)
        """Seeded anew for each flight of a run."""

    @abstractmethod
    def fly(self, wind: Wind, start_s: float) -> Flight:
        """May raise `NoRouteError`."""


class Planner(Algorithm):
    """Plans once, knowing only the forecast. The simulator then flies the plan and judges it."""

    _plan: Plan | None = None

    @abstractmethod
    def path(self) -> ArrayLike:
        """[x, y, z] rows from above the start to above the goal. May raise `NoRouteError`."""

    def fly(self, wind: Wind, start_s: float) -> Flight:
        if self._plan is None:
            started_s = work_time_s()
            self._plan = Plan.along(self.mission, self.path())
            self.planning_s = work_time_s() - started_s
        return self._plan.fly(wind, start_s)


class Policy(Algorithm):
    """Decides at every step, from `simcore.corridor.engine.senses.INPUTS` alone."""

    guided: bool | None = None
    """Whether it is given guide waypoints; by default, on a site with a map or terrain."""

    @abstractmethod
    def act(self, observations: Observations) -> ArrayLike:
        """A [speed, turn, climb] row for each row of inputs, each number from -1 to 1."""

    def fly(self, wind: Wind, start_s: float) -> Flight:
        course = self.mission.course(self.guided)
        world = self.mission.conditions.world._replace(wind=wind)
        limits = world.vehicle.limits
        slowest_m_s = min(limits.climb_m_s, limits.descent_m_s)
        vertical_s = limits.ceiling_m / slowest_m_s + 50 / limits.acceleration_m_s2
        pad_rows = 2 * math.ceil(vertical_s / limits.step_s) + 2
        flights = Flights(world, log_rows=course.max_steps + pad_rows)
        flights.start(0, course, start_s)
        self.planning_s = 0.0
        while not flights.ended[0]:
            started_s = work_time_s()
            actions = self.act(flights.observations)
            self.planning_s += work_time_s() - started_s
            flights.step(actions)
        state = flights.states[0]
        log = flights.logs[0, : state["rows"]].copy()
        return Flight(self.mission, state, log, guides=course.guides)


class Shortest(Planner):
    """The shortest flyable path, at the best airspeed for each leg."""

    def path(self) -> ArrayLike:
        return self.mission.shortest


class LeastEnergy(Planner):
    """The path and airspeeds that take least energy in the forecast wind."""

    def path(self) -> ArrayLike:
        # The search prices legs apart, so its best are compared as whole flights.
        mission, prices = self.mission, self.mission.conditions.prices
        paths = [mission.shortest]
        for afresh in (False, True):
            with suppress(NoRouteError):
                paths.append(mission.search(prices, afresh))
        return min(paths, key=lambda path: Plan.along(mission, path).objective)
