"""Plans a flight from wherever the drone is, and writes it to the guide."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.escort.course import Course, places
from simcore.escort.engine.world import STEP_S, World
from simcore.escort.guide.bounds import EASE_M, set_bounds
from simcore.escort.guide.costs import KNOT_STEPS
from simcore.escort.guide.lattice import STRIDE, Lattice, search
from simcore.escort.guide.polish import DRAWS, polish

BENDS, THRIFTY_BENDS = 40, 500
"""Tried for each knot."""
_SLACKS = (60.0, 600.0, 6000.0)
_FORESIGHT_KNOTS = 20
_BATCH = 100_000


class Planner:
    """Plans are repeatable: their bends come from a fixed seed."""

    def __init__(self, course: Course, lattice: Lattice, world: World, guide: np.ndarray) -> None:
        self._course, self._lattice, self._world, self._guide = course, lattice, world, guide

    def sketch(self, row: np.void, first_step: int, last_step: int, aim_m: float) -> Floats:
        """Knots from a `LOG` row on, that keep near the place `aim_m` ahead of the vehicle.

        The search is narrow, and is widened before each place where its plan loses sight.
        """
        course, t_s = self._course, first_step * STEP_S
        knots = np.zeros((math.ceil((last_step - first_step) / KNOT_STEPS) + 4, 3))
        velocity = np.array([row["vx"], row["vy"], row["vz"]])
        knots[:2] = places(np.array([row])) + np.outer([-0.5, 0.5], velocity)
        steps = np.minimum(first_step + np.arange(len(knots)) * KNOT_STEPS, len(course.drive) - 1)
        windows = np.searchsorted(self._lattice.spine[:, 5], course.drive["progress_m"][steps])
        windows = np.maximum(windows - 3 * STRIDE, 0)
        nearest = np.linalg.norm(self._lattice.spine[: windows[0] + 1, :2] - knots[1, :2], axis=1)
        if row["lead_m"] < -20:
            windows[2] = max(nearest.argmin() - STRIDE, 0)
        slacks = np.zeros(len(knots))
        troubled = np.ones(len(knots), dtype=bool)
        for slack in _SLACKS:
            slacks[troubled] = slack
            search(self._world, self._lattice, knots, first_step, windows, slacks, aim_m, t_s)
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

    def refine(self, knots: Floats, first_step: int, aim_m: float, *, thrifty: bool) -> None:
        rng = np.random.default_rng(0)
        bends = len(knots) * (THRIFTY_BENDS if thrifty else BENDS)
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
