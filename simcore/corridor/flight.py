"""Plans, and the flights that come of them or of a policy."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Bools, Floats
from simcore.corridor.conditions import Conditions
from simcore.corridor.engine.following import dry_run_j, follow, schedule
from simcore.corridor.engine.world import LOG_COLUMNS, STATE, Ending
from simcore.corridor.mission import Mission
from simcore.corridor.scenario import RED_LINE_SOC
from simcore.flight.search import Route, without_repeats
from simcore.site.wind import Wind

_ABOVE_PAD_M = 2e-7
"""More than the distance within which a point repeats the one before."""


@dataclass(frozen=True, eq=False)
class Plan:
    """A path with its take-off and landing, and the speeds that suit the forecast."""

    mission: Mission
    corners: Floats

    @classmethod
    def along(cls, mission: Mission, path: ArrayLike) -> "Plan":
        """It lands only if the path ends within the arrival radius of the goal."""
        scenario, points = mission.conditions.scenario, np.array(path, dtype=np.float64)
        if (
            points.ndim != 2
            or points.shape[1] != 3
            or not points.size
            or not np.isfinite(points).all()
        ):
            raise ValueError("a path must be rows of finite x, y and z")
        start, goal = mission.pads
        # Only what is exactly above a pad counts as a take-off or landing, free of the floor.
        for pad in mission.pads:
            points[np.hypot(*(points[:, :2] - pad[:2]).T) < _ABOVE_PAD_M, :2] = pad[:2]
        rows = [start, [*start[:2], points[0, 2]], *points]
        if scenario.lands and math.dist(points[-1, :2], goal[:2]) <= scenario.arrival_m:
            rows += [[*goal[:2], points[-1, 2]], goal]
        return cls(mission, without_repeats(np.array(rows)))

    @cached_property
    def steps(self) -> Floats:
        """As `simcore.corridor.engine.following.schedule` gives them."""
        world = self.mission.conditions.world
        return schedule(world.vehicle, world.ground, world.wind, self.corners)

    @property
    def route(self) -> Floats:
        """The corners without take-off and landing."""
        start, goal = self.mission.pads
        moved = np.flatnonzero((self.corners[:, :2] != start[:2]).any(axis=1))
        if not len(moved):
            return self.corners[:0]
        away = np.flatnonzero((self.corners[:, :2] != goal[:2]).any(axis=1))
        return self.corners[moved[0] - 1 : away[-1] + 2]

    @property
    def duration_s(self) -> float:
        lengths_m = np.linalg.norm(np.diff(self.steps[:, :3], axis=0), axis=1)
        return float((lengths_m / self.steps[1:, 3]).sum())

    def energy_j(self, wind: Wind | None = None, start_s: float = 0) -> float:
        """By default in the forecast. Infinite where the wind is too strong."""
        world = self.mission.conditions.world
        return dry_run_j(
            world.vehicle, world.ground, wind or world.wind, self.steps, float(start_s)
        )

    @property
    def objective(self) -> float:
        return self.mission.conditions.objective(Route(self.corners).length_m, self.energy_j())

    def fly(self, wind: Wind, start_s: float = 0, stop_soc: float = 0) -> "Flight":
        mission = self.mission
        world, course = mission.conditions.world._replace(wind=wind), mission.course(guided=False)
        state, log = (
            course.first_state(world, start_s, stop_soc),
            np.empty((len(self.steps), LOG_COLUMNS)),
        )
        follow(world, state, course.targets, log, self.steps, course.pads)
        return Flight(mission, state[0], log[: state["rows"][0]], plan=self)


@dataclass(frozen=True, eq=False)
class Flight:
    """What happened: the simulator's last `STATE`, and its log."""

    mission: Mission
    state: np.void
    log: Floats
    plan: Plan | None = None
    guides: int = 0
    """Guide waypoints that a policy was given."""
    blocked: str = ""
    """Why it never took off."""

    @classmethod
    def grounded(cls, mission: Mission, reason: str) -> "Flight":
        state = np.zeros(1, STATE)
        state["ending"] = Ending.NO_ROUTE
        return cls(mission, state[0], np.empty((0, LOG_COLUMNS)), blocked=reason)

    @property
    def conditions(self) -> Conditions:
        return self.mission.conditions

    @property
    def ending(self) -> Ending:
        return Ending(self.state["ending"])

    @property
    def t_s(self) -> Floats:
        return self.log[:, 0]

    @property
    def points(self) -> Floats:
        return self.log[:, 1:4]

    @property
    def soc(self) -> Floats:
        return self.conditions.soc_after(self.log[:, 4])

    @property
    def power_w(self) -> Floats:
        """From each row to the next. The last row repeats the one before."""
        if len(self.log) < 2:
            return np.zeros(len(self.log))
        power_w = np.diff(self.log[:, 4]) / np.maximum(np.diff(self.t_s), 1e-12)
        return np.append(power_w, power_w[-1])

    @property
    def en_route(self) -> Bools:
        """For each step: it is not straight up or down at a pad."""
        en_route: Bools = self.log[1:, 5] == 0
        return en_route

    @property
    def route_points(self) -> Floats:
        """The track without its take-off and landing."""
        steps = np.flatnonzero(self.en_route)
        return self.points[steps[0] : steps[-1] + 2] if len(steps) else self.points[:0]

    @property
    def heights_m(self) -> Floats:
        return self.points[:, 2] - self.conditions.site.ground_m(self.points[:, :2])

    @property
    def length_m(self) -> float:
        return Route(self.points).length_m

    @property
    def arrived(self) -> bool:
        return self.ending == Ending.ARRIVED

    @property
    def succeeded(self) -> bool:
        return self.arrived and bool(self.soc[-1] >= self.conditions.scenario.reserve_soc)

    @property
    def reason(self) -> str:
        """Why it failed, as a sentence; empty if it did not."""
        if self.blocked or self.succeeded:
            return self.blocked
        conditions, row = self.conditions, int(self.state["blocker"])
        if self.arrived:
            line = "red line" if self.soc[-1] < RED_LINE_SOC else "reserve"
            least = RED_LINE_SOC if line == "red line" else conditions.scenario.reserve_soc
            return f"It lands with {self.soc[-1]:.1%} charge, under the {line} of {least:.0%}."
        match self.ending:
            case Ending.COLLISION:
                what = f"It hits {conditions.airspace.describe(row) if row >= 0 else 'the ground'},"
            case Ending.ZONE:
                zone = conditions.airspace.describe(len(conditions.site.obstacles) + row)
                what = f"It enters {zone}"
            case Ending.HEIGHT:
                what = "It leaves the heights between floor and ceiling"
            case Ending.BATTERY:
                what = "Its battery is empty"
            case Ending.WIND:
                what = (
                    f"The wind at a height of {self.heights_m[-1]:.0f} m is too strong for its top"
                    f" speed of {conditions.aircraft.max_speed_m_s:g} m/s"
                )
            case Ending.OUT_OF_STEPS:
                what = f"It has not arrived in {self.state['steps']:,} steps"
            case _:
                what = "Its path ends without having reached every waypoint and the goal"
        return f"{what} after {self.length_m:,.0f} m."
