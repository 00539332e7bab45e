"""The shortest path beside OMPL's InformedRRT*, before our corners are rounded.

OMPL gets the same exact test of a leg, but through a Python callback, which slows it down. Our
search was tuned on Midtown, Helsinki and the paper's boxes, and on none of the other places.
"""

import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from benchmarks.meter import Rows, cpu_timed
from benchmarks.places import CITIES
from benchmarks.quality.corridor import model_of, paper, spots
from simcore.arrays import Floats
from simcore.flight.airspace import Airspace, allows
from simcore.flight.gates import waypoint_gate
from simcore.flight.search import Route, find_path

OMPL_S = 5.0


def informed_rrt_star_m(airspace: Airspace, ends: Floats, box: Floats) -> tuple[float, int]:
    """The length after `OMPL_S` of CPU time and OMPL's own simplifier, and the legs it tested."""
    from ompl import base, geometric, util

    util.setLogLevel(util.LogLevel.LOG_ERROR)
    compiled, tested = airspace.space, [0]

    class Legs(base.MotionValidator):  # type: ignore[misc]
        def checkMotion(self, a: Any, b: Any) -> bool:  # noqa: N802
            tested[0] += 1
            return allows(compiled, (a[0], a[1], a[2]), (b[0], b[1], b[2]))

    space, bounds = base.RealVectorStateSpace(3), base.RealVectorBounds(3)
    for axis in range(3):
        bounds.setLow(axis, box[0, axis])
        bounds.setHigh(axis, box[1, axis])
    space.setBounds(bounds)
    setup = geometric.SimpleSetup(space)
    setup.setStateValidityChecker(lambda s: allows(compiled, *[(s[0], s[1], s[2])] * 2))
    information = setup.getSpaceInformation()
    legs = Legs(information)
    information.setMotionValidator(legs)
    states = [space.allocState(), space.allocState()]
    for state, point in zip(states, ends, strict=True):
        state[0], state[1], state[2] = point
    setup.setStartAndGoalStates(*states)
    setup.setPlanner(geometric.InformedRRTstar(information))
    started_s = time.process_time()
    while time.process_time() - started_s < OMPL_S:
        setup.solve(0.25)
    if not setup.haveExactSolutionPath():
        return np.inf, tested[0]
    path = setup.getSolutionPath()
    found_m = path.length()
    simplifier = geometric.PathSimplifier(information)
    simplifier.reduceVertices(path)
    simplifier.ropeShortcutPath(path, found_m / 200)
    return min(found_m, path.length()), tested[0]


def problems() -> Iterator[tuple[str, Airspace, Floats, Floats]]:
    """Pairs of free points that cannot see each other, and the box that OMPL may sample."""
    airspace = model_of(**paper()).conditions.airspace
    box = np.array([(0, 0, airspace.floor_m), (20, 20, 20)])
    for ends in pairwise([(0, 0, 1), (6, 6, 12), (12, 12, 12), (18.5, 18.5, 1), (0, 0, 1)]):
        yield "Paper", airspace, np.array(ends, dtype=float), box
    for name in ("Helsinki", "Columbus", "Monaco", "Lower Manhattan"):
        site = CITIES[name]
        conditions = model_of(site=site, floor_m=15, ceiling_m=60, clearance_m=5).conditions
        airspace, rng, count = conditions.airspace, np.random.default_rng(0), 0
        while count < 3:
            pair = spots(conditions, rng) + np.array([0, 0, 20])
            span_m = Route(pair).length_m
            if span_m > 500 and airspace.allows(pair).all() and not airspace.allows(*pair)[0]:
                box = np.array([pair.min(axis=0) - span_m / 2, pair.max(axis=0) + span_m / 2])
                ground_m = conditions.site.ground_m(rng.uniform(box[0, :2], box[1, :2], (2000, 2)))
                box[:, 2] = ground_m.min() + airspace.floor_m, ground_m.max() + airspace.ceiling_m
                count += 1
                yield name, airspace, pair, box


def ompl() -> Rows:
    """Shortest paths among buildings, beside OMPL's InformedRRT* given 5 s."""
    from ompl import util

    util.RNG.setSeed(1)
    for name, airspace, ends, box in problems():
        gates = [waypoint_gate(airspace, end) for end in ends]
        cpu_s, path = cpu_timed(partial(find_path, airspace, gates))
        ours_m, (theirs_m, tested) = Route(path).length_m, informed_rrt_star_m(airspace, ends, box)
        yield {
            "site": name,
            "AirGround_ms": 1000 * cpu_s,
            "AirGround_m": ours_m,
            "OMPL_m": theirs_m,
            "legs that OMPL tested": tested,
            "longer_pct": 100 * (ours_m / theirs_m - 1),
        }
