"""Made-up inputs of any size."""

from pathlib import Path

import numpy as np

from simcore.study import Json

_BLOCK_DEG = (0.002, 0.001)
"""About 110 m each way, at 60° north."""
_HOUSES_A_SIDE = 3
GRID_SIDE, GRID_BLOCK_M = 10, 400


def junction(column: float, row: float) -> tuple[float, float]:
    """The longitude and latitude of a place in a town, counted in blocks."""
    return 25 + column * _BLOCK_DEG[0], 60 + row * _BLOCK_DEG[1]


def write_town(path: Path, columns: int, rows: int) -> Path:
    """OpenStreetMap XML of so many blocks, each with nine houses of which a few are towers."""
    rng = np.random.default_rng(0)
    nodes: dict[tuple[float, float], int] = {}
    ways: list[str] = []

    def way(points: list[tuple[float, float]], **tags: object) -> None:
        refs = "".join(f'<nd ref="{nodes.setdefault(at, len(nodes) + 1)}"/>' for at in points)
        tagged = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        ways.append(f'<way id="{len(ways) + 1}">{refs}{tagged}</way>')

    for column in range(columns + 1):
        way([(column, row) for row in range(rows + 1)], highway="residential")
    for row in range(rows + 1):
        way([(column, row) for column in range(columns + 1)], highway="residential")
    for house in np.ndindex(columns * _HOUSES_A_SIDE, rows * _HOUSES_A_SIDE):
        x, y = (n // _HOUSES_A_SIDE + 0.2 + 0.22 * (n % _HOUSES_A_SIDE) for n in house)
        corners = [(x, y), (x + 0.16, y), (x + 0.16, y + 0.16), (x, y + 0.16), (x, y)]
        way(corners, building="yes", height=round(rng.lognormal(3, 0.8), 1))
    points = (
        '<node id="{}" lon="{:.6f}" lat="{:.6f}"/>'.format(number, *junction(*at))
        for at, number in nodes.items()
    )
    path.write_text(f'<osm version="0.6">{"".join(points)}{"".join(ways)}</osm>')
    return path


def write_log(path: Path, rows: int, stations: int, days: int) -> Path:
    """Charging sessions as a German export has them, from a May on."""
    rng = np.random.default_rng(0)
    offsets = rng.integers(0, days * 86_400, rows).astype("m8[s]")
    arrival = np.datetime64("2022-05-01T00:00:00") + offsets
    departure = arrival + rng.integers(7200, 20_000, rows).astype("m8[s]")
    starts, ends = (
        (f"{t[8:10]}.{t[5:7]}.{t[:4]} {t[11:]}" for t in np.datetime_as_string(times).tolist())
        for times in (arrival, departure)
    )
    energies_wh = rng.integers(1, 20_000, rows).tolist()
    with path.open("w", encoding="utf-8") as file:
        file.write("Fahrzeug;Standort;Ladebeginn;Ladeende;Energie (kWh)\n")
        for row, (start, end, wh) in enumerate(zip(starts, ends, energies_wh, strict=True)):
            energy = f"{wh // 1000},{wh % 1000:03}"
            file.write(f"{row % 5000};Köln {row % stations};{start};{end};{energy}\n")
    return path


def grid_fleet(vehicles: int, trips_per_day: float, hours: float, stations: int) -> Json:
    """Cars that drive day and night on a grid, among stations of four ports at random places."""
    reach = (GRID_SIDE - 1) * GRID_BLOCK_M / 2 / 111_320
    positions = np.random.default_rng(0).uniform(-reach, reach, (stations, 2)).tolist()
    grid = {"columns": GRID_SIDE, "rows": GRID_SIDE, "block_m": GRID_BLOCK_M}
    fleet = {"name": "Car", "count": vehicles, "trips_per_day": trips_per_day}
    return {
        "kind": "charging",
        "site": {"origin": [0, 0], "grid": grid | {"speed_km_h": 50, "main_every": 0}},
        "hours": hours,
        "stations": [{"name": f"S{i}", "at": at, "ports": 4} for i, at in enumerate(positions)],
        "fleets": [fleet | {"daily_profile": [1] * 24}],
    }
