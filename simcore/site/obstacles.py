"""The obstacles and no-fly zones that a scenario draws itself."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import affinity

from simcore.errors import Problem, refuse
from simcore.files.features import shape_array
from simcore.site.buildings import GroundRange
from simcore.site.prisms import Prisms
from simcore.site.projection import Projection
from simcore.site.shape_settings import Obstacle, Outline, Zone

NO_CEILING_M = 20_000.0
_NOUNS = {"obstacles": "obstacle", "zones": "no-fly zone"}
"""Answers number them as the editor does."""


def draw(
    key: str,
    drawn: Sequence[Obstacle] | Sequence[Zone],
    projection: Projection,
    ground_range_m: GroundRange,
) -> Prisms:
    """The list under `key` in a site's settings. On a slope, each fills all that it might."""
    shapes = shape_array([footprint_of(outline, projection) for outline in drawn])
    refuse(
        Problem(f"site.{key}.{index}", "its sides cross each other, or it encloses nothing")
        for index in np.flatnonzero(~shapely.is_valid(shapes))
    )
    base_m, top_m = np.array([_span_m(outline) for outline in drawn]).reshape(-1, 2).T
    radius_m = np.array([outline.radius_m or 0.0 for outline in drawn])
    low_m, high_m = ground_range_m(shapes)
    ids = np.array([f"{_NOUNS[key]} {index + 1}" for index in range(len(drawn))], dtype=object)
    return Prisms(
        footprints=shapes,
        base_m=low_m + base_m,
        top_m=high_m + top_m,
        ground_m=high_m,
        # A solid cylinder keeps its underside, as in the escort paper.
        rooted=(base_m == 0) & ((radius_m == 0) | (key == "zones")),
        assumed=np.zeros(len(drawn), dtype=bool),
        radius_m=radius_m,
        appears_s=np.array([outline.appears_s or -np.inf for outline in drawn]),
        ids=ids,
        names=np.array([outline.name or "" for outline in drawn], dtype=object),
        building_ids=ids,
    )


def _span_m(drawn: Obstacle | Zone) -> tuple[float, float]:
    if isinstance(drawn, Obstacle):
        return drawn.base_m, drawn.height_m
    return drawn.floor_m, drawn.ceiling_m or NO_CEILING_M


def footprint_of(outline: Outline, projection: Projection) -> shapely.Geometry:
    if outline.points:
        return shapely.Polygon(projection.to_local(outline.points))
    if outline.points_m:
        return shapely.Polygon(outline.points_m)
    x, y = projection.to_local(outline.at) if outline.at else np.array(outline.at_m)
    if outline.size_m:
        east_m, north_m = outline.size_m[0] / 2, outline.size_m[1] / 2
        box: shapely.Polygon = shapely.box(x - east_m, y - north_m, x + east_m, y + north_m)
        return affinity.rotate(box, -outline.turn_deg)
    return shapely.Point(x, y).buffer(outline.radius_m or 0)
