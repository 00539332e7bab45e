"""Whether an alternate pad stays in reach along a path."""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.corridor.engine.following import dry_run_j, schedule
from simcore.corridor.flight import Flight
from simcore.corridor.mission import Mission
from simcore.flight.airspace import Airspace
from simcore.flight.corners import GATE
from simcore.flight.gates import Gate, NoRouteError
from simcore.flight.prices import BY_LENGTH
from simcore.flight.search import Route, find_path, round_off, with_pads

_CHECKS = 13
_EFFORT, _JOIN_EFFORT = 0.2, 0.08
_PADS_TRIED = 2


class Diversions(NamedTuple):
    """From evenly spaced points of a path, the cheapest way to an alternate in the forecast.

    Between two of them an aircraft can fly on to the next, so these points stand for all.
    """

    along_m: Floats
    energy_j: Floats
    """Infinite where no way was found."""

    def landing_socs(self, flight: Flight) -> Floats:
        """The charge left on the alternate after diverting at each point; 0 if it gets to none."""
        steps_m = np.linalg.norm(np.diff(flight.points, axis=0), axis=1) * flight.en_route
        flown_m, rows = np.r_[0, steps_m.cumsum()], np.flatnonzero(flight.en_route)
        if not len(rows):
            return np.zeros(len(self.along_m))
        rows = np.r_[rows, rows[-1] + 1]
        socs = np.interp(self.along_m - 1e-6, flown_m[rows], flight.soc[rows], right=0)
        return np.maximum(socs - self.energy_j / flight.conditions.battery_j, 0)


class Escapes:
    """Ways to the alternate pads from about a mission's route.

    A policy's track differs in every flight, and searching from each would take most of a run. So
    its ways join those from the shortest path, and are the same whichever flights came before.
    """

    def __init__(self, mission: Mission) -> None:
        self._mission, self._conditions = mission, mission.conditions

    def along(self, path: Floats, afresh: bool = False) -> Diversions:
        if len(path) < 2:
            return Diversions(np.empty(0), np.empty(0))
        along_m, points = _checks(path)
        way = self._searched if afresh else self._joined
        return Diversions(along_m, np.array([self._least_j(point, way) for point in points]))

    def _least_j(self, point: Floats, way: Callable[[Gate, Gate], Floats]) -> float:
        """Tries the pads that would be cheapest in open air. The aircraft starts from a hover."""
        if not self._conditions.airspace.allows(point)[0]:
            return math.inf
        here = Gate("The diversion", point, point[2], 0.0, point[None])
        hopes = [
            (self._energy_j(here, np.array([point, gate.low]), gate), gate)
            for gate in self._conditions.alternates[0]
        ]
        found_j: list[float] = []
        for hope_j, gate in sorted(hopes, key=itemgetter(0)):
            if len(found_j) == _PADS_TRIED or hope_j > min(found_j, default=math.inf):
                break
            with suppress(NoRouteError):
                found_j.append(self._energy_j(here, way(here, gate), gate))
        return min(found_j, default=math.inf)

    def _energy_j(self, here: Gate, path: Floats, gate: Gate) -> float:
        world = self._conditions.world
        steps = schedule(world.vehicle, world.ground, world.wind, with_pads([here, gate], path))
        return dry_run_j(world.vehicle, world.ground, world.wind, steps, 0.0)

    @cached_property
    def _known(self) -> dict[Gate, "_Ways"]:
        tails: dict[Gate, list[Floats]] = defaultdict(list)

        def kept(here: Gate, gate: Gate) -> Floats:
            path = find_path(self._conditions.airspace, [here, gate], effort=_EFFORT)
            tails[gate] += [path[corner:] for corner in range(len(path))]
            return path

        with suppress(NoRouteError):
            for point in _checks(self._mission.shortest)[1]:
                self._least_j(point, kept)
        return {gate: _Ways(paths) for gate, paths in tails.items()}

    def _joined(self, here: Gate, gate: Gate) -> Floats:
        airspace, turning = self._conditions.airspace, self._conditions.turning
        ways = self._known.get(gate)
        if ways and (outline := ways.shortest_from(here.low, airspace)) is not None:
            with suppress(NoRouteError):
                return round_off(airspace, [here, gate], outline, BY_LENGTH, turning, _JOIN_EFFORT)
        return self._searched(here, gate)

    def _searched(self, here: Gate, gate: Gate) -> Floats:
        airspace, turning = self._conditions.airspace, self._conditions.turning
        return find_path(airspace, [here, gate], turning=turning, effort=_EFFORT)


class _Ways:
    """Paths that end at one pad."""

    def __init__(self, paths: list[Floats]) -> None:
        self._paths, self._starts = paths, np.array([path[0] for path in paths])
        self._lengths_m = np.array([Route(path).length_m for path in paths])

    def shortest_from(self, point: Floats, airspace: Airspace) -> Floats | None:
        """An outline straight to the start of one of them, and on along it."""
        gaps_m = np.linalg.norm(self._starts - point, axis=1)
        usable = np.flatnonzero(airspace.allows(point, self._starts) & (gaps_m > 0))
        if not len(usable):
            return None
        best = usable[(gaps_m + self._lengths_m)[usable].argmin()]
        outline = np.zeros((len(self._paths[best]) + 1, GATE + 1))
        outline[0, :3], outline[1:, :3] = point, self._paths[best]
        outline[1:-1, GATE], outline[-1, GATE] = -1, 1
        return outline


def _checks(path: Floats) -> tuple[Floats, Floats]:
    """How far along the path each is, and where."""
    flown_m = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
    along_m = np.linspace(0, flown_m[-1], _CHECKS)
    return along_m, np.column_stack([np.interp(along_m, flown_m, axis) for axis in path.T])
