"""The escort controllers in random missions, and against the floor of their energy."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from benchmarks.meter import Rows
from benchmarks.places import CITIES, cities
from simcore.escort.controllers import Controller, Fast, LeastEnergy, Vme, fly
from simcore.escort.mission import Mission
from simcore.escort.model import EscortModel
from simcore.escort.random_missions import random_mission
from simcore.escort.results.metrics import flown, measure
from simcore.escort.results.outcome import EscortOutcome
from simcore.escort.scenario import EscortScenario
from simcore.scenarios import EXAMPLES, files_in
from simcore.schema import validate
from simcore.streams import Streams

FIRST_SEED = 1_000_000
CHELSEA = {
    "site": CITIES["Midtown"],
    "ground_route": [[-73.9990, 40.7480], [-73.9893, 40.7417]],
    "lead_m": 60,
}
CONTROLLERS: dict[str, type[Controller]] = {"fast": Fast, "vme": Vme, "least-energy": LeastEnergy}


def example(name: str) -> dict[str, Any]:
    return dict(json.loads((EXAMPLES / f"{name}.json").read_text()))


def mission_of(document: dict[str, Any]) -> Mission:
    model = EscortModel(validate(EscortScenario, document), files_in(EXAMPLES))
    return model.mission(Streams(0, 0))


def _fly_all(place: str, missions: Iterable[Mission]) -> Rows:
    totals: dict[str, Counter[str]] = {name: Counter() for name in CONTROLLERS}
    still_pct: dict[str, list[float]] = {name: [] for name in CONTROLLERS}
    for mission in missions:
        for name, controller_type in CONTROLLERS.items():
            flight = fly(mission, controller_type)
            figures, log = measure(flight), flown(flight)
            possible = ~mission.excused[: len(log)]
            totals[name].update(
                missions=1,
                possible=int(possible.sum()),
                lost=int((possible & (log["sight_m"] < 0)).sum()),
                collisions=int(figures["collided"]),
                successes=int(figures["success"]),
                violations=len(EscortOutcome(flight).audit()),
            )
            if mission.course.scenario.disturbance == "ideal":
                still_pct[name].append(figures["above_floor_pct"])
    for name, total in totals.items():
        kept_pct = 100 - 100 * total.pop("lost") / total.pop("possible")
        yield {
            "place": place,
            "controller": name,
            **total,
            "sight kept_pct": f"{kept_pct:.4f}",
            "above the floor in still air_pct": float(np.mean(still_pct[name])),
            "at most_pct": max(still_pct[name]),
        }


def escort_missions() -> Rows:
    """Random missions, a third under strong disturbance. Sight counts where it is possible."""
    yield from _fly_all("Fields and blocks", (random_mission(FIRST_SEED + n) for n in range(1000)))
    for name, site in cities("Helsinki", "Midtown", "Monaco"):
        yield from _fly_all(name, (random_mission(FIRST_SEED + n, site) for n in range(15)))


def escort_floor() -> Rows:
    """How far each controller's power lies above the least that is possible, in percent."""
    names = ("paper-escort-open", "paper-escort-blocked", "paper-escort-clutter", "helsinki-escort")
    for name, document in ({name: example(name) for name in names} | {"Chelsea": CHELSEA}).items():
        flights = {key: fly(mission_of(document), each) for key, each in CONTROLLERS.items()}
        yield {"scenario": name} | {k: measure(f)["above_floor_pct"] for k, f in flights.items()}
