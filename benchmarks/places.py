"""The public files that benchmarks read, which are no part of the project."""

import os
from collections.abc import Iterator
from pathlib import Path

from simcore.assets import ASSETS
from simcore.site import Site, SiteSettings, load_site
from simcore.study import Json

DATA = Path(os.environ.get("AIRGROUND_TEST_DATA", ASSETS.parent / "shared" / "data")).resolve()

CITIES: dict[str, Json] = {
    "Helsinki": {"file": str(ASSETS / "fixtures/sites/helsinki.osm.pbf")},
    "Midtown": {"file": str(DATA / "osm/manhattan_midtown.osm.pbf")},
    "Columbus": {"file": str(DATA / "osm/columbus.osm.pbf")},
    "Monaco": {
        "file": str(DATA / "osm/monaco.osm.pbf"),
        "terrain": {"file": str(DATA / "terrain/N43E007.hgt.zip")},
    },
    "Lower Manhattan": {
        "file": str(DATA / "buildings/nyc_lower_manhattan.geojson"),
        "buildings": {"height_column": "greatest"},
    },
}


def cities(*names: str) -> Iterator[tuple[str, Site]]:
    for name in names:
        yield name, load_site(SiteSettings(**CITIES[name]), Path)
