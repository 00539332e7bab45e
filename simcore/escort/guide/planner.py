"""Plans a flight from wherever the drone is, and writes it to the guide."""

import math

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.escort.course import Course, places
from simcore.escort.engine.world import STEP_S, World
from simcore.escort.guide.bounds import EASE_M, set_bounds
from simcore.escort.guide.costs import KNOT_STEPS
from simcore.escort.guide.lattice import STRIDE, Lattice, search
from simcore.escort.guide.polish import DRAWS, polish
from simcore.escort.guide.spine import lay_lattice
from simcore.site.clearance import clearances
from simcore.site.wind import Wind

BENDS, THRIFTY_BENDS = 40, 500
"""Tried for each knot."""
_SLACKS, _SLACKS_IN_FLIGHT = (20.0, 600.0, 6000.0), (60.0, 600.0, 6000.0)
"""A drone that must plan anew is often in trouble already, and so looks further afield."""
_FORESIGHT_KNOTS = 20
_BATCH = 100_000
_LEAP = 2.0
"""A first second that needs this many times the drone's speed cannot be polished into a flight."""


class Planner:
    """Plans are repeatable: their bends come from a fixed seed."""

    def __init__(
        self, course: Course, forecast: Wind, lattice: Lattice, world: World, guide: np.ndarray
    ) -> None:
        self._course, self._forecast, self._lattice = course, forecast, lattice
        self._world, self._guide = world, guide

    def sketch(self, row: np.void, first_step: int, last_step: int, aim_m: float) -> Floats:
        """Knots from a `LOG` row on, that keep near the place `aim_m` ahead of the vehicle.

        The search is narrow, and is widened before each place where its plan loses sight.
        """
        course, t_s = self._course, first_step * STEP_S
        knots = np.zeros((math.ceil((last_step - first_step) / KNOT_STEPS) + 4, 3))
        velocity = np.array([row["vx"], row["vy"], row["vz"]])
        knots[:2] = places(np.array([row])) + np.outer([-0.5, 0.5], velocity)
        lattice, windows = self._lattice_from(row, knots, first_step, aim_m)
        slacks = np.zeros(len(knots))
        troubled = np.ones(len(knots), dtype=bool)
        for slack in _SLACKS_IN_FLIGHT if first_step else _SLACKS:
            slacks[troubled] = slack
            search(self._world, lattice, knots, first_step, windows, slacks, aim_m, t_s)
            rows = self.write(knots, first_step, last_step, aim_m)
            blind = course.drive["blind"][first_step : last_step + 1] > 0
            bad = (rows["sight_m"] < 0) & ~blind
            bad |= rows["clearance_m"] < course.rules.clearance_m - EASE_M
            # A wider search can keep trouble from starting, but seldom ends it sooner.
            bad[1:] &= ~bad[:-1]
            troubled[:] = False
            for knot in np.unique(np.flatnonzero(bad) // KNOT_STEPS):
                troubled[max(knot - _FORESIGHT_KNOTS, 0) : knot + _FORESIGHT_KNOTS // 2] = True
            if not troubled.any():
                break
        self.refine(knots, first_step, aim_m, thrifty=False)
        return knots

    def _lattice_from(
        self, row: np.void, knots: Floats, first_step: int, aim_m: float
    ) -> tuple[Lattice, Ints]:
        """A lattice that the drone can get on to, and its first station to count at each knot."""
        course, lattice = self._course, self._lattice
        steps = np.minimum(first_step + np.arange(len(knots)) * KNOT_STEPS, len(course.drive) - 1)
        progress_m = course.drive["progress_m"][steps]
        windows = _windows(lattice, progress_m)
        if row["lead_m"] < -20:
            away_m = np.linalg.norm(lattice.spine[: windows[0] + 1, :2] - knots[1, :2], axis=1)
            windows[2] = max(away_m.argmin() - STRIDE, 0)
        if self._can_enter(lattice, windows, knots[:3].copy(), first_step, aim_m):
            return lattice, windows
        line = course.flyway.joined_from(places(np.array([row]))[0], progress_m[0], aim_m)
        if line is None:
            return lattice, windows
        lattice = lay_lattice(course, self._forecast, line)
        windows = _windows(lattice, progress_m)
        windows[2] = 0
        return lattice, windows

    def _can_enter(
        self, lattice: Lattice, windows: Ints, knots: Floats, first_step: int, aim_m: float
    ) -> bool:
        """The search joins the lattice in one second, however far it is and whatever is between."""
        course, rules, t_s = self._course, self._course.rules, first_step * STEP_S
        search(self._world, lattice, knots, first_step, windows, np.full(3, _SLACKS[0]), aim_m, t_s)
        east_m, north_m, up_m = knots[2] - knots[1]
        wind_m_s = np.linalg.norm(self._forecast.series_m_s[0])
        return bool(
            math.hypot(east_m, north_m) < _LEAP * (rules.speed_m_s + wind_m_s)
            and -_LEAP * rules.descent_m_s < up_m < _LEAP * rules.climb_m_s
            and clearances(course.blocks_flight, knots[1], knots[2], cap_m=0, t_s=t_s)[1][0] < 0
        )

    def refine(
        self, knots: Floats, first_step: int, aim_m: float, *, thrifty: bool, effort: float = 1
    ) -> None:
        rng = np.random.default_rng(0)
        bends = round(effort * len(knots) * (THRIFTY_BENDS if thrifty else BENDS))
        for done in range(0, bends, _BATCH):
            draws = rng.random((min(bends - done, _BATCH), DRAWS))
            polish(self._world, knots, first_step, aim_m, thrifty, first_step * STEP_S, draws)

    def write(self, knots: Floats, first_step: int, last_step: int, aim_m: float) -> np.ndarray:
        """Lays a quadratic B-spline through the guide's rows, and returns them."""
        rows = self._guide[first_step : last_step + 1]
        knot, past = np.divmod(np.arange(len(rows)), KNOT_STEPS)
        u = past[:, None] / KNOT_STEPS
        ends = knots[knot] * (1 - u) ** 2 / 2 + knots[knot + 2] * u**2 / 2
        rows["x"], rows["y"], rows["z"] = (ends + knots[knot + 1] * (0.5 + u - u**2)).T
        set_bounds(self._world, first_step, last_step, aim_m > 0)
        return rows


def _windows(lattice: Lattice, progress_m: Floats) -> Ints:
    return np.maximum(np.searchsorted(lattice.spine[:, 5], progress_m) - 3 * STRIDE, 0)
