"""A site, built from its settings. Each part is worked out when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from simcore.arrays import Floats
from simcore.errors import InputError
from simcore.files.boxes import Box
from simcore.files.features import MapFile, MappedStation, Shapes, polygons_in, shape_array
from simcore.schema import Files, LonLat
from simcore.site.buildings import raise_buildings
from simcore.site.obstacles import draw, footprint_of
from simcore.site.prisms import Prisms
from simcore.site.projection import Projection, middle_of
from simcore.site.roads import Roads, grid_roads, mapped_roads
from simcore.site.settings import SiteSettings
from simcore.site.water import sea

if TYPE_CHECKING:
    from simcore.files.elevation import Elevation
    from simcore.site.ground import Ground
    from simcore.site.terrain import Terrain

_CACHED_SITES = 4
_TERRAIN_BEYOND_MAP_M = 5000.0
_TERRAIN_WITHOUT_MAP_M = 20_000.0


class Site:
    """A place, in metres east and north of its origin and up from its datum."""

    def __init__(
        self,
        settings: SiteSettings,
        map_file: MapFile,
        origin: LonLat,
        elevation: "Elevation | None" = None,
    ) -> None:
        self.settings = settings
        self.projection = Projection(origin)
        self._map = map_file
        self._elevation = elevation

    @property
    def credit(self) -> str:
        """To be shown with any drawing of the site."""
        return self._map.credit

    @cached_property
    def roads(self) -> Roads:
        if self.settings.grid:
            return grid_roads(self.settings.grid)
        return mapped_roads(self._map.streets, self.projection)

    @cached_property
    def buildings(self) -> Prisms:
        """Those of the map."""
        settings = self.settings.buildings
        return raise_buildings(
            self._map.footprints, settings, self.projection, self._ground_range_m
        )

    @cached_property
    def obstacles(self) -> Prisms:
        """All that is solid: the rows of `buildings`, then the scenario's own obstacles."""
        drawn = draw("obstacles", self.settings.obstacles, self.projection, self._ground_range_m)
        return self.buildings + drawn

    @cached_property
    def zones(self) -> Prisms:
        return draw("zones", self.settings.zones, self.projection, self._ground_range_m)

    @cached_property
    def terrain(self) -> "Terrain | None":
        """None on a flat site."""
        if self._elevation is None:
            return None
        from simcore.site.terrain import lay_terrain

        margin_m = _TERRAIN_BEYOND_MAP_M if self.settings.file else _TERRAIN_WITHOUT_MAP_M
        xy = np.vstack([(0, 0), np.reshape(self.bounds, (2, 2))])
        wanted = np.array([xy.min(axis=0) - margin_m, xy.max(axis=0) + margin_m])
        return lay_terrain(self._elevation, self.projection, wanted)

    @property
    def ground(self) -> "Ground":
        """For the queries in `simcore.site.ground`."""
        from simcore.site.ground import FLAT

        return self.terrain.ground if self.terrain else FLAT

    @property
    def datum_m(self) -> float | None:
        """How far above sea level z is zero. Unknown without terrain."""
        return self.terrain.datum_m if self.terrain else None

    def ground_m(self, xy: ArrayLike) -> Floats:
        """The ground's z at each [x, y] row."""
        rows = np.asarray(xy, dtype=np.float64).reshape(-1, 2)
        return self.terrain.ground_m(rows) if self.terrain else np.zeros(len(rows))

    def _ground_range_m(self, polygons: Shapes) -> tuple[Floats, Floats]:
        flat_m = np.zeros(len(polygons))
        return self.terrain.range_m(polygons) if self.terrain else (flat_m, flat_m)

    @property
    def flight_notes(self) -> list[str]:
        """What a reader of a flight's result should know about the site."""
        notes, buildings = list(self._map.notes), self.buildings
        if assumed := len(set(buildings.ids[buildings.assumed])):
            notes.append(
                f"The map gives no height for {assumed:,} of {len(set(buildings.ids)):,} buildings"
                f" and parts; up to {self.settings.buildings.assumed_height_m:g} m is assumed."
            )
        if not self.terrain:
            return [*notes, "No terrain is loaded, so the ground is taken to be flat."]
        if self.terrain.coarsened:
            notes.append(
                f"The terrain was thinned to a point every {self.ground.cell_m:.1f} m, each as high"
                " as the highest ground nearby. A file cut to the area is used as it is."
            )
        if self.terrain.void.any():
            notes.append(
                "The terrain has voids, which were filled in from the heights around them."
            )
        return notes

    @cached_property
    def water(self) -> Shapes:
        """Polygons, for drawing."""
        lakes, _ = polygons_in(self.projection.shapes_to_local(shape_array(self._map.lakes)))
        coasts = [self.projection.to_local(line) for line in self._map.coastlines]
        return np.append(lakes, sea(coasts, self.bounds)) if coasts else lakes

    @property
    def stations(self) -> Sequence[MappedStation]:
        """The charging stations for cars that the map holds."""
        return self._map.stations

    @cached_property
    def mapped_area(self) -> shapely.Geometry:
        """The convex hull of the map's buildings, or of its roads if it has none."""
        xy = shapely.get_coordinates(self.buildings.footprints)
        xy = xy if len(xy) else self.roads.points_xy
        return shapely.convex_hull(shapely.LineString(xy))

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north of the roads, buildings and obstacles; zeros if none."""
        mapped = shapely.get_coordinates([footprint.shape for footprint in self._map.footprints])
        drawn = [footprint_of(obstacle, self.projection) for obstacle in self.settings.obstacles]
        xy = np.vstack(
            [self.roads.points_xy, self.projection.to_local(mapped), shapely.get_coordinates(drawn)]
        )
        if not len(xy):
            return 0.0, 0.0, 0.0, 0.0
        (west, south), (east, north) = xy.min(axis=0).tolist(), xy.max(axis=0).tolist()
        return west, south, east, north


class _Version(NamedTuple):
    """A file as it is now, so that a changed one is read again."""

    path: Path
    changed_ns: int
    size: int

    @classmethod
    def of(cls, path: Path) -> "_Version":
        status = path.stat()
        return cls(path.absolute(), status.st_ctime_ns, status.st_size)


def load_site(settings: SiteSettings, files: Files, near: LonLat | None = None) -> Site:
    """The site, shared with other callers. `near` places one that has no file and no origin."""
    map_version = _Version.of(files(settings.file)) if settings.file else None
    terrain = _Version.of(files(settings.terrain.file)) if settings.terrain else None
    if map_version or settings.origin or near is None:
        return _site(settings, map_version, terrain, settings.origin)
    return _site(settings, None, terrain, (float(near[0]), float(near[1])))


@lru_cache(maxsize=_CACHED_SITES)
def _site(
    settings: SiteSettings, file: _Version | None, terrain: _Version | None, origin: LonLat | None
) -> Site:
    column, unit = settings.buildings.height_column, settings.buildings.height_unit
    map_file, middle = _read(file, column, unit, settings.crop) if file else (MapFile(), (0.0, 0.0))
    elevation = None
    if terrain and settings.terrain:
        from simcore.files.elevation import read_elevation

        elevation = read_elevation(
            terrain.path, settings.terrain.file, settings.terrain.height_unit
        )
    return Site(settings, map_file, origin or middle, elevation)


@lru_cache(maxsize=_CACHED_SITES)
def _read(
    file: _Version, column: str | None, unit: str | None, crop: Box | None
) -> tuple[MapFile, LonLat]:
    from simcore.files.maps import read_map

    map_file = read_map(file.path, column, unit, crop)
    if map_file.streets:
        return map_file, middle_of(np.concatenate([street.points for street in map_file.streets]))
    if map_file.footprints:
        return map_file, middle_of(shapely.get_coordinates([f.shape for f in map_file.footprints]))
    raise InputError.at(
        file.path.name, "holds no roads and no buildings" + (" in the cropped area" if crop else "")
    )
