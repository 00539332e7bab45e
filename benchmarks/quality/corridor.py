"""The corridor planners against the paper's bound, and in random missions on real maps."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import shapely

import simcore
from benchmarks.meter import Rows
from benchmarks.places import CITIES
from simcore.arrays import Floats
from simcore.corridor.algorithms import LeastEnergy, Shortest
from simcore.corridor.conditions import Conditions
from simcore.corridor.mission import Mission
from simcore.corridor.model import CorridorModel
from simcore.corridor.results.audit import audit
from simcore.corridor.scenario import CorridorScenario
from simcore.flight.gates import NoRouteError
from simcore.scenarios import load_scenario
from simcore.schema import validate
from simcore.site.wind import draw_wind
from simcore.streams import Streams

BOUND_J = 32.13


def paper(**changes: Any) -> dict[str, Any]:
    return load_scenario("paper-corridor")[0].model_dump(mode="json") | changes


def model_of(**document: Any) -> CorridorModel:
    document.setdefault("route", [{"at_m": [0, 0]}, {"at_m": [1, 0]}])
    return CorridorModel(validate(CorridorScenario, document), Path)


def spots(conditions: Conditions, rng: np.random.Generator) -> Floats:
    """Two places on the ground, each within 100 m of a building."""
    site = conditions.site
    xy = shapely.get_coordinates(shapely.centroid(rng.choice(site.buildings.footprints, 2)))
    xy += rng.uniform(-70, 70, (2, 2))
    return np.column_stack([xy, site.ground_m(xy)])


def corridor_bound() -> Rows:
    """`least-energy` on `paper-corridor` in still air, against the least that is possible."""
    for weight in (0.4, 0):
        result = simcore.simulate(paper(wind={}, length_weight=weight), "least-energy")
        energy_j = result.mean("least-energy", "energy_j")
        over_pct = 100 * (energy_j / BOUND_J - 1)
        yield {"length_weight": weight, "energy_j": energy_j, "over the bound_pct": over_pct}


def corridor_missions(count: int = 1000) -> Rows:
    """Flights with random pads, zones, limits and winds on five real maps, each audited."""
    rng, sites = np.random.default_rng(1), list(CITIES.values())
    endings, faults, slowest_s, flown = Counter[str](), list[str](), 0.0, 0
    while flown < count:
        zones = [
            {"at_m": rng.uniform(-800, 800, 2).tolist(), "radius_m": rng.uniform(20, 150)}
            | [{}, {"floor_m": 50}, {"ceiling_m": 40}][rng.integers(3)]
            for _ in range(5)
        ]
        conditions = model_of(
            site=sites[flown * len(sites) // count] | {"zones": zones},
            aircraft=str(rng.choice(["eh216-s", "delivery", "scout"])),
            ceiling_m=rng.uniform(60, 150),
            clearance_m=rng.uniform(3, 15),
            wind={"speed_m_s": rng.uniform(0, 5), "from_deg": rng.uniform(0, 360)},
        ).conditions
        for _ in range(25):
            planner, started_s = (Shortest, LeastEnergy)[flown % 5 == 0], time.process_time()
            wind = draw_wind(conditions.scenario.wind, Streams(0, flown))
            try:
                flight = planner(Mission(conditions, list(spots(conditions, rng)))).fly(wind, 0)
            except NoRouteError as error:
                endings["no route" if str(error).startswith(("No", "A route")) else "bad pad"] += 1
            else:
                flown += 1
                endings[flight.ending.name.lower()] += 1
                faults += audit(flight, wind)
            slowest_s = max(slowest_s, time.process_time() - started_s)
            if flown == count:
                break
    yield {**endings, "audit violations": len(faults), "slowest_s": slowest_s}
