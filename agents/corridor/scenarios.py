"""Random cities to train in: miniatures like the paper's, and street grids at full size."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.corridor.conditions import Conditions
from simcore.corridor.mission import Mission
from simcore.corridor.scenario import MAIN_CORRIDOR, CorridorScenario
from simcore.files.features import MapFile
from simcore.flight.aircraft import AircraftPreset, aircraft_type
from simcore.site import Site
from simcore.site.ground import make_ground
from simcore.site.terrain import Terrain

Document = dict[str, Any]

_MINIATURE_SHARE, _HILLY_SHARE = 0.75, 0.2
_MINIATURE_AIRCRAFT = {
    "like": "eh216-s",
    "radius_m": 0.25,
    "max_speed_m_s": 2,
    "max_climb_m_s": 2,
    "max_descent_m_s": 2,
    "max_acceleration_m_s2": 50,
}
# Its share of the cities, how far it flies in metres, and how far it keeps off.
_AIRCRAFT: dict[AircraftPreset, tuple[float, float, tuple[float, float]]] = {
    "eh216-s": (0.55, 2000, (8, 22)),
    "delivery": (0.3, 900, (4, 14)),
    "scout": (0.15, 600, (3, 12)),
}
_BUILT_WIDTH_M = 600.0
_HILL_CELLS, _HILL_CELL_M = 70, 60.0


def random_mission(rng: np.random.Generator) -> Mission:
    """It may turn out to have no route."""
    is_miniature = rng.random() < _MINIATURE_SHARE
    scenario = CorridorScenario.model_validate((_miniature if is_miniature else _street_grid)(rng))
    site = Site(scenario.site, MapFile(), (0.0, 0.0))
    if not is_miniature and rng.random() < _HILLY_SHARE:
        site.terrain = _hills(rng)
    return Mission.along(Conditions(scenario, site), scenario.route, MAIN_CORRIDOR)


def _miniature(rng: np.random.Generator) -> Document:
    """Buildings crowd the way, and a waypoint or the goal may all but touch one."""
    bearing, length_m = rng.uniform(0, 2 * np.pi), rng.uniform(15, 32)
    goal = length_m * np.array([math.cos(bearing), math.sin(bearing)])
    stops = int(rng.choice(3, p=[0.2, 0.35, 0.45]))
    places = [
        (goal * (index + 1) / (stops + 1) + rng.uniform(-3, 3, 2), rng.uniform(3, 15))
        for index in range(stops)
    ]
    places = [(np.zeros(2), 0.0), *places, (goal, 0.0)]
    obstacles = []
    for index in range(rng.integers(3, 11)):
        at, size = goal * rng.uniform(0.05, 1) + rng.normal(0, 2.5, 2), rng.uniform(1, 5, 2)
        height_m = rng.uniform(4, 19)
        if index == 0 and rng.random() < 0.5:
            at = goal - np.sign(goal + rng.normal(0, 8, 2)) * (size / 2 + rng.uniform(0, 0.4, 2))
            height_m = rng.uniform(3, 9)
        gaps_m = [max(*(abs(xy - at) - size / 2), z - height_m) for xy, z in places]
        if gaps_m[0] > 0.7 and min(gaps_m) > 0:
            obstacles.append({"at_m": at.tolist(), "size_m": size.tolist(), "height_m": height_m})
    steady = {"speed_m_s": 0.5, "from_deg": rng.uniform(0, 360), "gustiness": 0}
    return {
        "site": {"obstacles": obstacles},
        "route": [{"at_m": xy.tolist(), "height_m": z} for xy, z in places],
        "aircraft": _MINIATURE_AIRCRAFT,
        "wind": {"turbulence": {"cells": 8}} if rng.random() < 0.75 else steady,
        "phase_energy": {},
        "ceiling_m": 20,
        "floor_m": rng.uniform(0.6, 0.9),
        "buffer_m": 0.1,
        "clearance_m": 0.35,
        "arrival_m": 1,
        "lands": False,
        "max_steps": 100,
    }


def _street_grid(rng: np.random.Generator) -> Document:
    """From a suburb to a downtown whose towers rise through the ceiling, with pads at junctions."""
    name = list(_AIRCRAFT)[rng.choice(len(_AIRCRAFT), p=[row[0] for row in _AIRCRAFT.values()])]
    _, reach_m, clearances_m = _AIRCRAFT[name]
    like = aircraft_type(name)
    aircraft: Document = {"like": name}
    if rng.random() < 0.25:
        for limit in ("max_speed_m_s", "max_climb_m_s", "max_acceleration_m_s2"):
            aircraft[limit] = getattr(like, limit) * rng.uniform(0.7, 1.3)
    ceiling_m, street_m = rng.uniform(55, 150), rng.uniform(15, 45)
    pitch_m = street_m + rng.uniform(40, 150, 2)
    far_m = rng.uniform(0.3, 1) * reach_m * np.array([1, rng.uniform(0, 0.6)])
    corner = np.maximum((far_m / pitch_m).round(), (2, 0)).astype(int)
    # Mirrored, or every flight would turn more often one way than the other.
    pitch_m[1] *= rng.choice([-1, 1])
    route = [{"at_m": [0, 0]}, {"at_m": (corner * pitch_m).tolist()}]
    if rng.random() < 0.2:
        route.insert(1, {"at_m": (rng.integers(0, corner + 1) * pitch_m).tolist()})
    wind_m_s = like.max_speed_m_s * rng.uniform(0, 0.35)
    return {
        "site": {"obstacles": list(_buildings(rng, corner, pitch_m, street_m, ceiling_m))},
        "route": route,
        "aircraft": aircraft,
        "wind": {"speed_m_s": wind_m_s, "from_deg": rng.uniform(0, 360)},
        "floor_m": rng.uniform(15, 35),
        "ceiling_m": ceiling_m,
        "clearance_m": rng.uniform(*clearances_m),
    }


def _buildings(
    rng: np.random.Generator, corner: Ints, pitch_m: Floats, street_m: float, ceiling_m: float
) -> Iterator[Document]:
    """One or two to a block, of every size and some askew or round, about the way to `corner`."""
    typical_m, built = rng.uniform(0.2, 1.2) * ceiling_m, rng.uniform(0.3, 1)
    goal_m, block_m = corner * pitch_m, np.abs(pitch_m) - street_m
    across = np.array([-goal_m[1], goal_m[0]]) / np.hypot(*goal_m)
    for block in np.ndindex(*corner + 4):
        middle_m = (np.array(block) - 1.5) * pitch_m
        if abs(middle_m @ across) > _BUILT_WIDTH_M / 2 or rng.random() > built:
            continue
        for _ in range(rng.integers(1, 3)):
            size_m = block_m * rng.uniform(0.3, 1, 2)
            at_m = middle_m + (block_m - size_m) * rng.uniform(-0.5, 0.5, 2)
            shape = {
                "size_m": size_m.tolist(),
                "turn_deg": rng.uniform(0, 40) * (rng.random() < 0.2),
            }
            if rng.random() < 0.08:
                shape = {"radius_m": size_m.min() / 2}
            yield {"at_m": at_m.tolist(), "height_m": typical_m * rng.lognormal(0, 0.6), **shape}


def _hills(rng: np.random.Generator) -> Terrain:
    """Three waves that cross, each with a slope of up to one in seven."""
    axis_m = _HILL_CELL_M * (np.arange(_HILL_CELLS) - _HILL_CELLS / 2)
    x, y = np.meshgrid(axis_m, axis_m, indexing="ij")
    z_m = np.zeros_like(x)
    for _ in range(3):
        bearing, phase = rng.uniform(0, 2 * np.pi, 2)
        radian_m = rng.uniform(60, 400)
        along = (x * math.cos(bearing) + y * math.sin(bearing)) / radian_m
        z_m += rng.uniform(0, 1 / 7) * radian_m * np.sin(along + phase)
    everywhere = np.ones(z_m.shape, dtype=bool)
    ground = make_ground(z_m, axis_m[0], axis_m[0], _HILL_CELL_M)
    return Terrain(ground, 0.0, covered=everywhere, void=~everywhere, coarsened=False)
