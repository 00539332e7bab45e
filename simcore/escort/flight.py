"""One flight of a mission, a step at a time. Runs and training both step this."""

import math
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Floats
from simcore.energy.rotorcraft import power_w
from simcore.escort.course import places
from simcore.escort.engine.step import advance, reference
from simcore.escort.engine.world import LOG, STEP_S, Phase, Verdict
from simcore.escort.guide.planner import Planner
from simcore.escort.mission import Mission

_PLAN_STEPS, _RENEW_STEPS = 1200, 800
"""A plan made in flight reaches so far, and is renewed after so long."""
_STRAYED_M, _PATIENCE_STEPS = 3.0, 20
_EFFORT_IN_A_GALE = 0.2
"""Of the usual polishing. A drone that was blown off one plan will not keep closely to the next."""
_LANDED_M, _LANDED_M_S = 0.7, 1.5
_LANDING_S = 15.0
_CONTINGENCY = 1.25


class Ending(Enum):
    ARRIVED = "arrived"
    COLLIDED = "collided"
    EMPTY = "battery empty"


class Flight:
    """Call `step` until there is an `ending`. Making one is cheap; the `Mission` holds the plan.

    Velocities are over the ground, east, north and up, in m/s.
    """

    def __init__(self, mission: Mission, *, thrifty: bool = False) -> None:
        course = mission.course
        self.mission, self.rules, self._thrifty = mission, course.rules, thrifty
        self.guide = (mission.guides.thrifty if thrifty else mission.guide).copy()
        self.log = np.zeros(len(course.drive), LOG)
        self.log[0] = mission.first_row
        self.world = course.world(mission.wind, mission.forecast, self.guide, self.log)
        self.index = 0
        """Of the present row of `log`, and of `mission.course.drive`."""
        self.ending: Ending | None = None
        self.landings = 0
        self._planner = Planner(
            course, mission.forecast, mission.guides.lattice, self.world, self.guide
        )
        self._returning, self._planned_at, self._renew_at = False, 0, math.inf
        self._patience, self._effort = _PATIENCE_STEPS, 1.0
        appears_s = np.unique(course.hazards.appears_s[course.hazards.appears_s > 0])
        self._appearances = [math.inf, *np.ceil(appears_s[::-1] / STEP_S).tolist()]
        airspeeds_m_s = np.array([0, course.rules.speed_m_s])
        self._most_w = power_w(course.craft, airspeeds_m_s, course.rules.climb_m_s / 4).max()
        self._reserve = course.scenario.battery.reserve

    @property
    def now(self) -> np.void:
        """The drone's `LOG` row: `now["lead_m"]`, `now["sight_m"]`, `now["soc"]` and so on."""
        row: np.void = self.log[self.index]
        return row

    @property
    def position(self) -> Floats:
        return places(self.log[self.index : self.index + 1]).ravel()

    @property
    def reference(self) -> Floats:
        """The place on the route that is the wanted lead ahead of the vehicle."""
        return np.array(reference(self.world, self.index))

    def step(self, desired: ArrayLike) -> None:
        """Flies one step behind the Shield. One that lands goes on to the next take-off."""
        if self.ending:
            raise RuntimeError("the flight has ended")
        east, north, up = map(float, self._homing() if self._returning else desired)  # type: ignore[arg-type]
        if not math.isfinite(east + north + up):
            raise ValueError(f"a velocity must be finite, not {(east, north, up)}")
        verdict, clearance_m, soc = advance(self.world, self.index, (east, north, up))
        self.index += 1
        if clearance_m < self.rules.radius_m:
            self.ending = Ending.COLLIDED
        elif soc <= 0:
            self.ending = Ending.EMPTY
        elif self._returning and self._has_landed():
            self._dock()
        elif not self._returning and self.index % 10 == 0 and self._is_low(soc):
            self._returning, self.now["phase"] = True, Phase.RETURNING
            self._replan()
        elif self.index >= min(self._renew_at, self._appearances[-1]) or (
            verdict >= Verdict.GUIDED and self._has_strayed()
        ):
            self._replan()
        if self.index == self.mission.last_step:
            self.ending = self.ending or Ending.ARRIVED

    def _has_strayed(self) -> bool:
        waited = self.index - self._planned_at
        if not self.rules.look_ahead_steps or waited < self._patience:
            return False
        planned = places(self.guide[self.index : self.index + 1])
        if np.linalg.norm(self.position - planned) <= _STRAYED_M:
            return False
        # Where no plan can be flown, as in a gale, new ones come ever more rarely.
        self._patience = 2 * self._patience if waited < 2 * self._patience else _PATIENCE_STEPS
        self._effort = _EFFORT_IN_A_GALE
        return True

    def _replan(self) -> None:
        step, aim_m = self.index, 0.0 if self._returning else self.rules.lead_m
        until = min(step + _PLAN_STEPS, self.mission.last_step)
        knots = self._planner.sketch(self.now, step, until, aim_m)
        if self._thrifty and not self._returning:
            self._planner.refine(knots, step, aim_m, thrifty=True, effort=self._effort)
        self._planner.write(knots, step, until, aim_m)
        self._planned_at = step
        self._renew_at = step + _RENEW_STEPS if until < self.mission.last_step else math.inf
        while self._appearances[-1] <= step:
            self._appearances.pop()

    def _is_low(self, soc: float) -> bool:
        """Whether only the way back, at high power and with some to spare, is left to fly."""
        rules, drive, now = self.rules, self.mission.course.drive, self.now
        left_s = (soc - self._reserve) * rules.battery_j / self._most_w
        if left_s >= (self.mission.last_step - self.index) * STEP_S:
            return False
        vehicle = drive[self.index]
        apart_m = math.hypot(now["x"] - vehicle["x"], now["y"] - vehicle["y"])
        way_s = _LANDING_S + apart_m / (rules.speed_m_s / 2) + now["height_m"] / rules.descent_m_s
        if now["lead_m"] < 0:
            gaining_m_s = rules.speed_m_s - self.mission.course.scenario.ground_speed_m_s
            way_s += apart_m / max(gaining_m_s, 1)
        # The vehicle may be about to go where the drone cannot land.
        closed_s = drive["open_in_s"][self.index : self.index + round(2 * way_s / STEP_S)].max()
        return bool(left_s <= _CONTINGENCY * way_s + closed_s)

    def _pad(self) -> tuple[Floats, Floats]:
        """The way to the pad, and the pad's velocity."""
        course = self.mission.course
        before, here = places(course.drive[self.index - 1 : self.index + 1])
        return here + np.array([0, 0, course.pad_m]) - self.position, (here - before) / STEP_S

    def _homing(self) -> Floats:
        way_m, velocity = self._pad()
        way_m[2] += min(float(np.linalg.norm(way_m[:2])) / 2, self.rules.height_m)
        return velocity + way_m / (1 + 2 * self.rules.lag_s + 2 * self.rules.delay_steps * STEP_S)

    def _has_landed(self) -> bool:
        (way_m, velocity), now = self._pad(), self.now
        slip_m_s = np.linalg.norm(velocity - (now["vx"], now["vy"], now["vz"]))
        return bool(np.linalg.norm(way_m) < _LANDED_M and slip_m_s < _LANDED_M_S)

    def _dock(self) -> None:
        """Rides on the vehicle until the battery is full and the sky is open."""
        mission, landed, soc = self.mission, self.index, float(self.now["soc"])
        course, battery = mission.course, mission.course.scenario.battery
        swaps = battery.when_low == "swap"
        needed_s = battery.swap_s if swaps else (1 - soc) * self.rules.battery_j / battery.charger_w
        ready = min(landed + max(math.ceil(needed_s / STEP_S), 1), mission.last_step)
        leaves = min(ready + round(course.drive["open_in_s"][ready] / STEP_S), mission.last_step)
        rows, pads = self.log[landed + 1 : leaves + 1], course.drive[landed + 1 : leaves + 1]
        done = np.minimum(np.arange(1, len(rows) + 1) * STEP_S / needed_s, 1)
        rows["x"], rows["y"], rows["z"] = pads["x"], pads["y"], pads["z"] + course.pad_m
        rows["soc"] = soc + (1 - soc) * (np.floor(done + 1e-9) if swaps else done)
        rows["height_m"] = course.scenario.vehicle.antenna_m + course.pad_m
        rows["phase"], rows["sight_m"], rows["clearance_m"] = Phase.DOCKED, np.nan, np.nan
        self.landings, self.index, self._returning = self.landings + 1, leaves, False
        if leaves < mission.last_step:
            for step in range(max(leaves - self.rules.delay_steps, landed + 1), leaves + 1):
                mission.steady(self.log[step], self._pad()[1], step)
            self._replan()
