"""Corridor flights as a Gymnasium environment."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from agents.corridor.caution import nearness_cost, rashness_cost
from agents.corridor.policies import is_guided, steer
from agents.corridor.scenarios import random_mission
from agents.environment import Step, StudyEnvironment
from agents.policy import Singles
from simcore.corridor.engine.flights import Course, Flights
from simcore.corridor.engine.world import Ending, World
from simcore.corridor.mission import Mission
from simcore.corridor.scenario import RED_LINE_SOC
from simcore.errors import InputError
from simcore.flight.gates import NoRouteError
from simcore.site.wind import draw_wind
from simcore.site.wind_settings import WindSettings
from simcore.streams import Streams

# Corridor paper, 12 and 18, in units that fit every aircraft: a stride is a step at top speed.
# A crash must cost more than any careful flight, or a policy in a narrow street prefers it.
_ARRIVAL, _CRASH, _RED_LINE = 1.0, -8.0, -1.0
_PER_STRIDE_GAINED, _PER_STRIDE_WASTED, _PER_STEP, _CORRECTED = 0.1, -0.1, -0.02, -0.03
_PHASE_WEIGHT, _PHASE_THRIFT = 2.5, 1.3
"""In the phase model speed is free, so the way and its energy can weigh more with no haste."""
_LEAST_SPARE, _MOST_SPARE = 1.2, 4.0
"""Budgets, as multiples of what the straight way takes above the red line."""
_PRACTICE_CITIES, _KEPT_CITIES = 1500, 2500


class _Task(NamedTuple):
    """What a flight needs of a mission, which is far smaller than the mission."""

    world: World
    wind: WindSettings
    course: Course
    stride_m: float
    stride_j: float

    @classmethod
    def of(cls, mission: Mission) -> "_Task":
        conditions, limits = mission.conditions, mission.conditions.vehicle.limits
        stride_m = min(limits.airspeed_m_s, limits.ground_speed_m_s) * limits.step_s
        phases, course = conditions.scenario.phase_energy, mission.course(is_guided(conditions))
        stride_j = stride_m * (
            phases.climb_j_m / _PHASE_THRIFT if phases else conditions.cruise_j_m
        )
        return cls(conditions.world, conditions.scenario.wind, course, stride_m, stride_j)


@lru_cache(_KEPT_CITIES)
def _random_task(number: int) -> _Task:
    """Building a city takes as long as many flights through it, so practice returns to them."""
    rng = Streams(number, 0).of("city")
    while True:
        with suppress(NoRouteError):
            return _Task.of(random_mission(rng))


class CorridorEnvironment(StudyEnvironment):
    """Only EA-TD3 is stopped at the red line. `success` is judged alike for all."""

    study, usual_algorithm = "corridor", "ea-td3"

    def begin(self, streams: Streams) -> Singles:
        world, wind, course, self.stride_m, self.stride_j = self._task()
        self.limits = world.vehicle.limits
        self.flights = Flights(world._replace(wind=draw_wind(wind, streams)))
        self.flights.start(0, course, stop_soc=RED_LINE_SOC * self.algorithm.energy_aware)
        self.state = state = self.flights.states[0]
        self.least_j = float(state["spent_j"] + state["need_j"])
        if not self.model:
            spare = math.exp(self.np_random.uniform(math.log(_LEAST_SPARE), math.log(_MOST_SPARE)))
            budget = replace(course, battery_j=spare * self.least_j / (1 - RED_LINE_SOC))
            self.flights.start(0, budget, stop_soc=state["stop_soc"])
        return self._observation()

    def _task(self) -> _Task:
        rng = self.np_random
        if not self.model:
            numbers = (0, _PRACTICE_CITIES) if self.practice else (_PRACTICE_CITIES, 2**62)
            return _random_task(int(rng.integers(*numbers)))
        try:
            return _Task.of(self.model.missions[rng.integers(len(self.model.missions))])
        except NoRouteError as error:
            raise InputError.at("route", f"there is no flight to learn: {error}") from None

    def _observation(self) -> Singles:
        return self.flights.observations[0, : self.algorithm.shape.inputs].copy()

    def step(self, action: Singles) -> Step:
        state = self.state
        way_m, whole_j = state["remaining_m"], state["spent_j"] + state["need_j"]
        corrected = state["corrected"]
        is_miniature = self.flights.world.vehicle.phases.in_use
        before = self.flights.observations[0]
        rashness = 0.0 if is_miniature else rashness_cost(before, action)
        self.flights.step(steer(action, before, self.limits))
        seen, ending = self._observation(), int(state["ending"])
        # Energy counts by what it adds to the whole flight, so a climb that must come is free.
        wasted_j = state["spent_j"] + state["need_j"] - whole_j
        thrift = (
            _PER_STRIDE_GAINED * (way_m - state["remaining_m"]) / self.stride_m
            + _PER_STRIDE_WASTED * wasted_j / self.stride_j
            + _CORRECTED * (state["corrected"] - corrected)
        )
        weight = _PHASE_WEIGHT if is_miniature else 1
        reward = float(_PER_STEP + weight * thrift + rashness + nearness_cost(seen))
        if ending == Ending.FLYING:
            return seen, reward, False, False, {}
        unforeseeable = ending in (Ending.OUT_OF_STEPS, Ending.WIND) or (
            ending == Ending.BATTERY and not self.algorithm.energy_aware
        )
        if not unforeseeable:
            reward += {Ending.ARRIVED: _ARRIVAL, Ending.BATTERY: _RED_LINE}.get(
                Ending(ending), _CRASH
            )
        return seen, reward, not unforeseeable, unforeseeable, {"figures": self._figures()}

    def _figures(self) -> dict[str, float]:
        state, success = self.state, bool(self.flights.succeeded[0])
        return {
            "success": float(success),
            "collided": float(state["ending"] in (Ending.COLLISION, Ending.ZONE)),
            "energy_over_straight": float(state["spent_j"] / self.least_j) if success else math.nan,
            "corrected_share": float(state["corrected"] / max(state["steps"], 1)),
        }
