"""Four kinds of study: each small, ten times as large, and on real data that none was tuned to."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.generated import junction, write_log, write_town
from benchmarks.places import CITIES, DATA, cities
from simcore.imports.draft import file_settings
from simcore.studies import algorithms_of, study_of
from simcore.study import Json

Features = Iterator[tuple[str, Callable[[], object]]]
"""What to time, by name. What an interface does between two of them is not timed."""

SCALES = {"small": 1, "tenfold": 10}
INPUTS = [*SCALES, "untuned"]
REPLICATIONS, TRAINING_STEPS = 3, 2000
"""Replications of comparisons, sweeps and sizings. Runs and stress tests have their defaults."""


@dataclass(frozen=True)
class Case:
    study: str
    input: str
    document: Json
    """Its files lie beside `scenario`. The first is the one to import."""
    scenario: Path
    setting: str
    values: list[int]
    """A sweep tries them all, and a variant has the last."""
    trained: str

    @property
    def files(self) -> list[Path]:
        return [self.scenario.with_name(each["file"]) for each in file_settings(self.document)]

    @property
    def algorithms(self) -> list[str]:
        """A log's drivers have no choice to make, so one scheduler stands for all."""
        kind = self.document["kind"]
        return ["nearest"] if self.study == "log" else list(algorithms_of(kind))

    @property
    def usual_algorithm(self) -> str:
        return study_of(self.document["kind"]).default_algorithms[0]

    @property
    def is_charging(self) -> bool:
        return bool(self.document["kind"] == "charging")


def _fleet(folder: Path, scale: int | None) -> Json:
    rng = np.random.default_rng(0)
    if scale:
        site = {"file": str(write_town(folder / "town.osm", 10, 10))}
        places = [junction(*at) for at in rng.uniform(0, 10, (4 * scale, 2))]
    else:
        site, (_, city) = CITIES["Columbus"], next(cities("Columbus"))
        places = city.projection.to_lonlat(rng.choice(city.roads.node_xy, 12)).tolist()
    taxis = {"name": "Taxi", "count": 100 * (scale or 3), "start_soc": [0.2, 0.3]}
    return {
        "kind": "charging",
        "site": site,
        "stations": [{"name": f"S{n}", "at": at, "ports": 3} for n, at in enumerate(places)],
        "fleets": [taxis | {"trips_per_day": 40 if scale else 8}],
    }


def _log(folder: Path, scale: int | None) -> Json:
    log = DATA / "sessions/norway_residential.csv"
    if scale:
        log = write_log(folder / "sessions.csv", 1000 * scale, stations=5, days=15 * scale)
    return {"kind": "charging", "sessions": {"file": str(log)}}


def _corridor(folder: Path, scale: int | None) -> Json:
    site, route = CITIES["Monaco"], [(7.4205, 43.7252), (7.4352, 43.7455)]
    if scale:
        site = {"file": str(write_town(folder / "town.osm", 10 * scale, 5))}
        route = [junction(0, 1), junction(10 * scale, 4)]
    wind = {"speed_m_s": 5, "from_deg": 200}
    return {"kind": "corridor", "site": site, "aircraft": "eh216-s", "route": route, "wind": wind}


def _escort(folder: Path, scale: int | None) -> Json:
    if scale:
        site = {"file": str(write_town(folder / "town.osm", 4 * scale, 5))}
        route = [junction(0, 1), junction(4 * scale, 1)]
    else:
        site, (_, city) = CITIES["Columbus"], next(cities("Columbus"))
        centre = np.median([shape.centroid.coords[0] for shape in city.buildings.footprints], 0)
        route = city.projection.to_lonlat(centre + np.array([(-500, -500), (500, 500)])).tolist()
    return {"kind": "escort", "site": site, "ground_route": route, "ground_speed_m_s": 8}


STUDIES = {
    "fleet": (_fleet, "stations.0.ports", [1, 2, 3, 4, 5], "safe-ddpg"),
    "log": (_log, "sessions.demand_factor", [1, 2, 3], ""),
    "corridor": (_corridor, "wind.speed_m_s", [0, 2, 4, 6, 8], "ea-td3"),
    "escort": (_escort, "lead_m", [20, 30, 40, 50, 60], "sac-shield"),
}


def cases(root: Path, only: set[str]) -> Iterator[Case]:
    """`only` may name studies and inputs. Real data that is absent is left out."""
    inputs = INPUTS if DATA.is_dir() else list(SCALES)
    for study in _chosen(list(STUDIES), only):
        build, setting, values, trained = STUDIES[study]
        for name in _chosen(inputs, only):
            (folder := root / f"{study}-{name}").mkdir()
            document = json.loads(json.dumps(build(root, SCALES.get(name)))) | {"name": folder.name}
            for each in file_settings(document):
                each["file"] = Path(shutil.copy(each["file"], folder)).name
            (scenario := folder / "scenario.json").write_text(json.dumps(document))
            yield Case(study, name, document, scenario, setting, values, trained)


def _chosen(names: list[str], only: set[str]) -> list[str]:
    return [name for name in names if name in only] or names
