"""The road network: directed edges between junctions, in local metres."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike

from simcore.arrays import Bools, Floats, Ints, counted_out
from simcore.errors import InputError
from simcore.files.features import ROAD_CLASSES, RoadRules, Shapes, Street
from simcore.site.projection import Projection
from simcore.site.settings import GridSettings

__all__ = ["ROAD_CLASSES", "Roads", "grid_roads", "mapped_roads"]

_SAME_PLACE_M = 0.01
_MAIN_ROAD_SPEEDUP = 1.5


@dataclass(frozen=True, eq=False)
class Roads:
    """All arrays but `node_xy` and `points_xy` have one entry for each edge."""

    node_xy: Floats
    source: Ints
    target: Ints
    length_m: Floats
    speed_m_s: Floats
    road_class: Ints
    """An index into `ROAD_CLASSES`."""
    covered: Bools
    """In a tunnel or a passage under a building."""
    bridge: Bools
    twin: Ints
    """The same road in the other direction, or -1 on a one-way street."""
    points_xy: Floats
    first_point: Ints
    last_point: Ints
    """An edge's shape runs between these rows of `points_xy`, forwards or backwards."""

    def __post_init__(self) -> None:
        # Sites are cached and shared between runs.
        for field in fields(self):
            getattr(self, field.name).flags.writeable = False

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def connected(self) -> Bools:
        """In the longest piece of the network in which every place can reach every other."""
        from scipy.sparse import csgraph, csr_array

        if not len(self):
            return np.zeros(0, dtype=bool)
        size = (len(self.node_xy), len(self.node_xy))
        graph = csr_array((np.ones(len(self)), (self.source, self.target)), shape=size)
        _, piece = csgraph.connected_components(graph, connection="strong")
        within = piece[self.source] == piece[self.target]
        longest = np.bincount(piece[self.source], self.length_m * within).argmax()
        connected: Bools = within & (piece[self.source] == longest)
        return connected

    @property
    def once(self) -> Bools:
        """Picks one edge of each road, so that a two-way street is drawn or measured once."""
        return (self.twin < 0) | (self.twin > np.arange(len(self)))

    def shape(self, edge: int) -> Floats:
        """The edge's points, from its source to its target."""
        first, last = self.first_point[edge], self.last_point[edge]
        if first < last:
            return self.points_xy[first : last + 1]
        return self.points_xy[last : first + 1][::-1]

    def path(self, edges: Ints) -> Floats:
        """The points of a route of one or more consecutive edges."""
        return np.concatenate([self.shape(edges[0])[:1], *(self.shape(e)[1:] for e in edges)])

    def lines(self) -> Shapes:
        """A shapely line for each edge."""
        return self._lines

    @cached_property
    def _lines(self) -> Shapes:
        if not len(self):
            return np.empty(0, dtype=object)
        span = self.last_point - self.first_point
        edge, step = counted_out(np.abs(span) + 1)
        rows = self.first_point[edge] + np.sign(span)[edge] * step
        return np.asarray(shapely.linestrings(self.points_xy[rows], indices=edge))

    def split_at(
        self, points_xy: ArrayLike, *, anywhere: bool = False
    ) -> tuple["Roads", Ints, Floats]:
        """Roads with a node nearest to each point, those nodes, and how far away they are.

        Only connected roads count, so each node can reach all the others. Motorways and tunnels
        count if there is nothing else, or with `anywhere`. Nodes keep their numbers; edges do not.
        """
        xy = np.asarray(points_xy, dtype=np.float64).reshape(-1, 2)
        if not len(xy):
            return self, np.zeros(0, dtype=np.int64), np.zeros(0)
        usable = self.connected & self.once
        if not usable.any():
            raise InputError.at("site", "has no roads on which a car can go and come back")
        can_stop = usable & ~self.covered & (self.road_class != ROAD_CLASSES.index("motorway"))
        candidates = np.flatnonzero(can_stop if can_stop.any() and not anywhere else usable)
        points = shapely.points(xy)
        edges = candidates[shapely.STRtree(self._lines[candidates]).nearest(points)]
        along_m = np.asarray(shapely.line_locate_point(self._lines[edges], points))
        roads, nodes = _split(self, edges, along_m)
        return roads, nodes, np.linalg.norm(roads.node_xy[nodes] - xy, axis=1)


def _split(roads: Roads, edges: Ints, along_m: Floats) -> tuple[Roads, Ints]:
    """Cut each edge, and its twin, so far along. Returns the node at each cut."""
    nodes = np.empty(len(edges), dtype=np.int64)
    new_xy: list[Floats] = []
    pieces: list[tuple[int, int, int, Floats]] = []
    for edge in np.unique(edges):
        shape = roads.shape(edge)
        at_m = np.append(0, np.cumsum(np.linalg.norm(np.diff(shape, axis=0), axis=1)))
        stops = [(0.0, roads.source[edge], shape[0])]
        here = np.flatnonzero(edges == edge)
        for cut in here[np.argsort(along_m[here])]:
            if at_m[-1] - along_m[cut] < _SAME_PLACE_M:
                nodes[cut] = roads.target[edge]
                continue
            if along_m[cut] - stops[-1][0] >= _SAME_PLACE_M:
                xy = np.array([np.interp(along_m[cut], at_m, axis) for axis in shape.T])
                stops.append((along_m[cut], len(roads.node_xy) + len(new_xy), xy))
                new_xy.append(xy)
            nodes[cut] = stops[-1][1]
        stops.append((at_m[-1], roads.target[edge], shape[-1]))
        for (from_m, source, start), (to_m, target, end) in pairwise(stops):
            between = shape[(at_m > from_m) & (at_m < to_m)]
            pieces.append((edge, source, target, np.vstack([start, between, end])))

    whole = np.flatnonzero(roads.once & ~np.isin(np.arange(len(roads)), edges))
    parents, sources, targets, shapes = zip(*pieces, strict=True)
    parent = np.append(whole, parents)
    sizes = np.array([len(shape) for shape in shapes])
    ends = len(roads.points_xy) + np.cumsum(sizes)
    twin = roads.twin[parent]
    rules = np.column_stack(
        [
            roads.road_class[parent],
            roads.speed_m_s[parent],
            np.where(twin < 0, 0, roads.speed_m_s[twin]),
            roads.covered[parent],
            roads.bridge[parent],
        ]
    )
    return _directed(
        np.vstack([roads.node_xy, *new_xy]),
        np.append(roads.source[whole], sources),
        np.append(roads.target[whole], targets),
        np.vstack([roads.points_xy, *shapes]),
        np.append(roads.first_point[whole], ends - sizes),
        np.append(roads.last_point[whole], ends - 1),
        rules,
    ), nodes


def mapped_roads(streets: Sequence[Street], projection: Projection) -> Roads:
    lonlat = np.concatenate([np.zeros((0, 2)), *(street.points for street in streets)])
    return _network(streets, projection.to_local(lonlat))


def grid_roads(grid: GridSettings) -> Roads:
    ids = np.arange(grid.rows * grid.columns).reshape(grid.rows, grid.columns)
    row, column = np.divmod(ids, grid.columns)
    xy = np.dstack([column - (grid.columns - 1) / 2, row - (grid.rows - 1) / 2]) * grid.block_m
    streets = []
    for lines, points in ((ids, xy), (ids.T, xy.swapaxes(0, 1))):
        for number, (line, line_xy) in enumerate(zip(lines, points, strict=True)):
            is_main = grid.main_every > 0 and number % grid.main_every == 0
            speed_m_s = grid.speed_km_h / 3.6 * (_MAIN_ROAD_SPEEDUP if is_main else 1)
            road_class = ROAD_CLASSES.index("primary" if is_main else "residential")
            rules = RoadRules(road_class, speed_m_s, speed_m_s)
            streets.append(Street(line.tolist(), line_xy, rules))
    return _network(streets, np.concatenate([street.points for street in streets]))


def _network(streets: Sequence[Street], points_xy: Floats) -> Roads:
    """Cut the streets where they meet. `points_xy` holds their points, one street after another."""
    sizes = np.array([len(street.node_ids) for street in streets], dtype=np.int64)
    ids = np.array([node for street in streets for node in street.node_ids], dtype=np.int64)
    street = np.repeat(np.arange(len(streets)), sizes)
    _, place, uses = np.unique(ids, return_inverse=True, return_counts=True)
    is_junction = uses[place] > 1
    is_junction[np.cumsum(sizes) - 1] = is_junction[np.cumsum(sizes) - sizes] = True
    rows = np.flatnonzero(is_junction)
    _, example, node = np.unique(ids[rows], return_index=True, return_inverse=True)
    stretch = np.flatnonzero(street[rows[:-1]] == street[rows[1:]])
    rules = np.array([street.rules for street in streets]).reshape(-1, len(RoadRules._fields))
    first, last = rows[stretch], rows[stretch + 1]
    node_xy = points_xy[rows[example]]
    return _directed(
        node_xy, node[stretch], node[stretch + 1], points_xy, first, last, rules[street[first]]
    )


def _directed(
    node_xy: Floats,
    start: Ints,
    end: Ints,
    points_xy: Floats,
    first: Ints,
    last: Ints,
    rules: Floats,
) -> Roads:
    """One or two edges for each stretch of road. `rules` has a `RoadRules` row for each."""
    road_class, forward_m_s, backward_m_s, covered, bridge = rules.T
    forward, backward = np.flatnonzero(forward_m_s), np.flatnonzero(backward_m_s)
    stretch = np.append(forward, backward)
    edge_of = np.full((2, len(rules)), -1)
    edge_of[0, forward] = np.arange(len(forward))
    edge_of[1, backward] = len(forward) + np.arange(len(backward))
    step_m = np.linalg.norm(np.diff(points_xy, axis=0), axis=1)
    owner, step = counted_out(np.abs(last - first))
    length_m = np.bincount(owner, step_m[np.minimum(first, last)[owner] + step], len(first))
    return Roads(
        node_xy=node_xy,
        source=np.append(start[forward], end[backward]),
        target=np.append(end[forward], start[backward]),
        length_m=length_m.astype(np.float64)[stretch],
        speed_m_s=np.append(forward_m_s[forward], backward_m_s[backward]),
        road_class=road_class[stretch].astype(np.int64),
        covered=covered[stretch] > 0,
        bridge=bridge[stretch] > 0,
        twin=np.append(edge_of[1, forward], edge_of[0, backward]),
        points_xy=points_xy,
        first_point=np.append(first[forward], last[backward]),
        last_point=np.append(last[forward], first[backward]),
    )
