"""The largest inputs that the product is meant for, each through its command."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import osmium

from benchmarks.generated import grid_fleet, write_log
from benchmarks.interfaces.command_line import call
from benchmarks.meter import Rows, metered
from benchmarks.places import CITIES, DATA
from simcore.scenarios import load_scenario
from simcore.study import Json
from tests.processes import AIRGROUND

_COUNTRY = DATA / "osm/liechtenstein.osm.pbf"
_COSTS = {"fixed": 40_000, "per_port": 5000, "per_port_kw": 400, "per_grid_kw": 150}
_VILLAGES = {
    "Schaan": (9.5100, 47.1650),
    "Balzers": (9.5020, 47.0670),
    "Eschen": (9.5220, 47.2110),
    "Triesen": (9.5280, 47.1070),
    "Triesenberg": (9.5430, 47.1180),
    "Mauren": (9.5440, 47.2200),
    "Ruggell": (9.5270, 47.2380),
    "Gamprin": (9.5090, 47.2190),
    "Nendeln": (9.5430, 47.1980),
    "Schellenberg": (9.5470, 47.2310),
}


def large() -> Rows:
    """Large runs, sizings and files, by the command line."""
    with tempfile.TemporaryDirectory() as folder:
        for label, command in _commands(Path(folder)):
            yield {"what": label, **metered(partial(call, *AIRGROUND, *command))}


def _commands(folder: Path) -> Iterator[tuple[str, list[object]]]:
    def on(document: Json, command: str, *options: str) -> list[object]:
        (scenario := folder / "scenario.json").write_text(json.dumps(document))
        return [command, scenario, *options, "--out", folder / "out"]

    for vehicles in (1000, 10_000):
        week, once = grid_fleet(vehicles, 20, 168, vehicles // 100), "--replications=1"
        yield f"a week of {vehicles:,} vehicles", on(week, "run", "--algorithm=dh-csp", once)
    yield "least-energy across Midtown", on(_midtown(), "run", "--algorithm=least-energy", once)
    yield "sizing ten places in Helsinki for 200 vehicles", on(_helsinki(), "size")
    yield "the same in Liechtenstein, with three powers", on(_liechtenstein(), "size")
    yield "sizing Boulder's 2019 at twice the demand", on(_boulder(), "size")
    for rows in (100_000, 1_000_000):
        log = write_log(folder / "log.csv", rows, stations=50, days=1150)
        settings = "--set=timezone=Europe/Berlin", "--set=repeated_hour=first"
        yield f"reading {rows:,} sessions", ["inspect", log, *settings]
    yield "reading Liechtenstein's map", ["inspect", _COUNTRY]
    yield "ten times that", ["inspect", _write_tiled(folder / "tiled.osm.pbf", 10)]


def _midtown() -> Json:
    return {
        "kind": "corridor",
        "site": CITIES["Midtown"],
        "aircraft": "eh216-s",
        "route": [[-74.0072, 40.7545], [-73.9722, 40.7428]],
        "clearance_m": 15,
        "wind": {"speed_m_s": 6, "from_deg": 270},
    }


def _helsinki() -> Json:
    example = load_scenario("helsinki-charging")[0].model_dump(mode="json")
    taxis, couriers = example["fleets"]
    places = [(24.937 + 0.0035 * (n % 5), 60.167 + 0.007 * (n // 5)) for n in range(10)]
    return example | {
        "site": example["site"] | CITIES["Helsinki"],
        "fleets": [taxis | {"count": 130}, couriers | {"count": 70}],
        "finance": {"costs": _COSTS},
        "sizing": {"candidates": [{"name": f"P{n}", "at": at} for n, at in enumerate(places)]},
    }


def _liechtenstein() -> Json:
    return {
        "kind": "charging",
        "site": {"file": str(_COUNTRY), "timezone": "Europe/Vaduz"},
        "hours": 48,
        "stations": [{"name": "Vaduz", "at": [9.5209, 47.1410], "ports": 3}],
        "fleets": [{"name": "Taxis", "count": 200, "trips_per_day": 20}],
        "finance": {"costs": _COSTS},
        "sizing": {
            "target": {"delay_mean_min": 50},
            "candidates": [{"name": name, "at": at} for name, at in _VILLAGES.items()],
            "powers_kw": [22, 50, 150],
        },
    }


def _boulder() -> Json:
    year = {"first_day": "2019-01-01", "last_day": "2019-12-31", "demand_factor": 2}
    return {
        "kind": "charging",
        "site": {"timezone": "America/Denver"},
        "sessions": {"file": str(DATA / "sessions/boulder_2021.csv"), **year},
        "tariff": {"price_per_kwh": 0.11, "demand_charge_per_kw": 15},
        "finance": {"costs": {"per_port": 6000}},
        "sizing": {"target": {"each_station": True}},
    }


def _write_tiled(target: Path, tiles: int) -> Path:
    """The country again and again, a degree further east each time."""
    with osmium.SimpleWriter(target) as writer:
        for entities in (osmium.osm.NODE, osmium.osm.WAY):
            for tile in range(tiles):
                shift = tile * 10**11
                each: Any
                for each in osmium.FileProcessor(_COUNTRY, entities):
                    if entities == osmium.osm.NODE:
                        moved: Any = {"location": (each.lon + tile, each.lat)}
                    else:
                        moved = {"nodes": [node.ref + shift for node in each.nodes]}
                    writer.add(each.replace(id=each.id + shift, **moved))
    return target
