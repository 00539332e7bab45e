"""The report's map: the site's own water, buildings and roads, under the study's marks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import shapely

from planner.reports.drawing import INK, PAGE_WIDTH_MM, Drawing, round_step
from simcore.arrays import Floats
from simcore.files.features import ROAD_CLASSES, Shapes
from simcore.study import Json, Mark

if TYPE_CHECKING:
    from simcore.site import Site

MAX_NUMBERED = 40
_HEIGHT_MM = 92
_LEAST_HEIGHT_M = 20.0
_MOST_DETAILS = 40_000
"""Of buildings, and of minor roads. More are too small to print, and make a PDF slow to open."""
_CLOSE_M = 10_000
_BEND_M = 1000
_MAIN_ROAD = ROAD_CLASSES.index("secondary")


def site_map(
    site: "Site | None",
    marks: Sequence[Mark],
    marks_by_algorithm: Mapping[str, Sequence[Mark]],
    colours: Mapping[str, str],
) -> Json | None:
    """The drawing, and the names of its numbered places. None where there is nothing to draw."""
    if site is None:
        return None
    coloured = [(mark, INK) for mark in marks]
    coloured += _once_each(marks_by_algorithm, colours)
    local = [(m.name, site.projection.to_local(m.points).reshape(-1, 2), c) for m, c in coloured]
    paths = [(xy, colour) for _, xy, colour in local if len(xy) > 1]
    places = [(name, xy[0], colour) for name, xy, colour in local if len(xy) == 1]
    # A path is the subject of its map; places are seen against the whole network.
    setting = np.empty((0, 2)) if paths else site.roads.node_xy
    subject = np.vstack([setting, *(xy for _, xy, _ in local)])
    if not len(subject):
        return None
    numbered = len(places) <= MAX_NUMBERED
    drawing = _framing(subject)
    _draw_site(drawing, site)
    # Earlier paths are wider, so that equal ones still show each colour.
    widths = {c: min(3.4, 1.2 + 0.7 * n) for n, c in enumerate(reversed([*colours.values()]))}
    for xy, colour in paths:
        dash = "dashed" if colour == INK else "solid"
        drawing.line(xy[:, 0], xy[:, 1], colour, widths.get(colour, 1), dash)
    for number, (_, (x, y), colour) in enumerate(places, 1):
        drawing.discs([x], [y], colour, 6.2 if numbered else 2)
        if numbered:
            drawing.label(x, y, str(number), colour="#ffffff")
    _draw_scale(drawing)
    return {"drawing": drawing.finished(), "places": [name for name, _, _ in places if numbered]}


def _once_each(
    marks_by_algorithm: Mapping[str, Sequence[Mark]], colours: Mapping[str, str]
) -> Iterator[tuple[Mark, str]]:
    """A place that several algorithms mark by one name is drawn once, in nobody's colour."""
    places: dict[str, tuple[Mark, str]] = {}
    for algorithm, marks in marks_by_algorithm.items():
        for mark in marks:
            if len(mark.points) > 1:
                yield mark, colours[algorithm]
            else:
                places[mark.name] = mark, INK if mark.name in places else colours[algorithm]
    yield from places.values()


def _framing(subject_xy: Floats) -> Drawing:
    """Fits the subject, at one scale for both axes."""
    aspect = PAGE_WIDTH_MM / _HEIGHT_MM
    low, high = subject_xy.min(axis=0), subject_xy.max(axis=0)
    (x, y), (width_m, height_m) = (low + high) / 2, high - low
    half_m = 0.55 * max(height_m, width_m / aspect, _LEAST_HEIGHT_M)
    spans = (x - half_m * aspect, x + half_m * aspect), (y - half_m, y + half_m)
    return Drawing((PAGE_WIDTH_MM, _HEIGHT_MM), *spans)


def _draw_site(drawing: Drawing, site: "Site") -> None:
    (west, east), (south, north) = drawing.x, drawing.y
    view = shapely.box(west, south, east, north)

    def fill(shapes: Shapes, colour: str, most: float = np.inf) -> None:
        seen = shapes[shapely.intersects(view, shapes)]
        if len(seen) <= most:
            rings = shapely.get_rings(shapely.orient_polygons(seen))
            xy, ring = shapely.get_coordinates(rings, return_index=True)
            drawing.fill(xy, np.diff(ring, prepend=-1) > 0, colour)

    shapely.prepare(view)
    fill(np.array([view]), "#f5f6f4")
    fill(site.water, "#c4dcec")
    fill(site.buildings.footprints, "#dfe0dc", _MOST_DETAILS)
    if site.settings.obstacles:
        fill(site.obstacles.footprints[len(site.buildings) :], "#aab1b8")
    fill(site.zones.footprints, "#b3261e33")
    roads = site.roads
    first, last = np.sort([roads.first_point, roads.last_point], axis=0)
    ends_xy = roads.points_xy[[first, last]]
    # An edge bends little, so its ends tell whether it comes near the view.
    near = (ends_xy.max(axis=0) > (west - _BEND_M, south - _BEND_M)).all(axis=1)
    near &= (ends_xy.min(axis=0) < (east + _BEND_M, north + _BEND_M)).all(axis=1)
    thinning = 1 if north - south <= _CLOSE_M else 0.6
    for main, colour, width_pt in ((False, "#b4bbc2", 0.45), (True, "#87929d", 1.0)):
        edges = np.flatnonzero(roads.once & near & ((roads.road_class <= _MAIN_ROAD) == main))
        if main or len(edges) <= _MOST_DETAILS:
            counts = last[edges] - first[edges] + 1
            along = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
            xy = roads.points_xy[first[edges].repeat(counts) + along]
            drawing.lines(xy, along == 0, colour, thinning * width_pt)


def _draw_scale(drawing: Drawing) -> None:
    (west, east), (south, north) = drawing.x, drawing.y
    length_m, gap_m = round_step(0.17 * (north - south)), 0.04 * (north - south)
    x, y = west + gap_m, south + gap_m
    drawing.line([x, x + length_m], [y, y], INK, 1.2)
    words = f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m"
    drawing.label(x + length_m / 2, y, words, "above", INK)
    drawing.label(east - gap_m, north - gap_m, "↑ N", colour=INK)
