"""Fastest routes between chosen nodes of a road network."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simcore.arrays import Floats, Ints
from simcore.kernels import kernel
from simcore.site.roads import Roads

_Steps = NDArray[np.int32]
_BAND_EDGES = 4


class _Graph(NamedTuple):
    """`edges`, `target` and `time_s` are sorted by source node."""

    first_out: Ints
    edges: Ints
    source: Ints
    target: Ints
    time_s: Floats
    band_s: float
    """Nodes within so long of the earliest are expanded together."""


class RouteTable:
    """The fastest route from each of `nodes` to each other. Indices count within `nodes`.

    An edge whose time is infinite is closed. Routes from one node form a tree, of which only the
    branches that lead to `nodes` are kept, so that memory does not grow with the whole network.
    """

    def __init__(self, roads: Roads, nodes: ArrayLike, edge_time_s: ArrayLike) -> None:
        self.nodes = np.array(nodes, dtype=np.int64)
        self._edge_count = len(roads)
        time_s = self._by_edge(edge_time_s)
        if not (time_s >= 0).all():
            raise ValueError("edge times must be zero or more")
        if ((self.nodes < 0) | (self.nodes >= len(roads.node_xy))).any():
            raise ValueError("a node is not in the network")
        order = np.argsort(roads.source, kind="stable")
        first_out = np.searchsorted(roads.source[order], np.arange(len(roads.node_xy) + 1))
        open_s = time_s[time_s < np.inf]
        band_s = _BAND_EDGES * float(np.median(open_s)) if len(open_s) else 0.0
        graph = _Graph(first_out, order, roads.source, roads.target[order], time_s[order], band_s)
        self._trees = [_tree(graph, start, self.nodes) for start in self.nodes]
        self.time_s = self.total(time_s)
        """[from, to]; infinite where there is no route."""

    def total(self, edge_values: ArrayLike) -> Floats:
        """[from, to]: the values summed along each route; infinite where there is no route."""
        values = self._by_edge(edge_values)
        totals = np.empty((len(self.nodes), len(self.nodes)))
        for row, tree in zip(totals, self._trees, strict=True):
            _sum_along(*tree, values, row)
        return totals

    def edges(self, i: int, j: int) -> Ints:
        """The route's edges in order. Raises `LookupError` where there is no route."""
        edge, parent, arrival = self._trees[i]
        if arrival[j] < 0:
            raise LookupError(f"no route from node {self.nodes[i]} to node {self.nodes[j]}")
        return _walk_back(edge, parent, arrival[j])

    def _by_edge(self, values: ArrayLike) -> Floats:
        array = np.array(values, dtype=np.float64)
        if array.shape != (self._edge_count,):
            raise ValueError(f"expected one value for each of {self._edge_count} edges")
        return array


@kernel
def _last_edges(graph: _Graph, start: int) -> Ints:
    """For each node, the edge by which the fastest route from `start` reaches it, or -1.

    Each pass expands all the frontier's nodes that are nearly the earliest, and a node returns to
    it if a faster way is found. On roads that is rare, and it spares Dijkstra's heap.
    """
    first_out, edges, source, target, time_s, band_s = graph
    count = len(first_out) - 1
    best_s, via, is_open = np.full(count, np.inf), np.full(count, -1), np.zeros(count, np.bool_)
    frontier, later = np.empty(count + 1, np.int64), np.empty(count + 1, np.int64)
    best_s[start], frontier[0], size, earliest_s = 0, start, 1, 0.0
    while size:
        limit_s, earliest_s, kept = earliest_s + band_s, np.inf, 0
        for node in frontier[:size]:
            so_far_s = best_s[node]
            if so_far_s > limit_s:
                later[kept], kept, earliest_s = node, kept + 1, min(earliest_s, so_far_s)
                continue
            is_open[node] = False
            for out in range(first_out[node], first_out[node + 1]):
                then_s, end = so_far_s + time_s[out], target[out]
                if then_s < best_s[end]:
                    best_s[end], via[end], earliest_s = then_s, edges[out], min(earliest_s, then_s)
                    later[kept] = end
                    kept, is_open[end] = kept + (not is_open[end]), True
                elif so_far_s < then_s == best_s[end] < np.inf:
                    # Of equal routes, the same one wins in whichever order they are found.
                    rival = source[via[end]]
                    if (so_far_s, node) < (best_s[rival], rival):
                        via[end] = edges[out]
        frontier, later, size = later, frontier, kept
    return via


@kernel
def _tree(graph: _Graph, start: int, ends: Ints) -> tuple[_Steps, _Steps, _Steps]:
    """Each step's edge and the step before it, and the step that reaches each end, or -1.

    Step 0 is the start, and a step comes after its parent.
    """
    via, source = _last_edges(graph, start), graph.source
    count, step_of = len(via), np.full(len(via), -1)
    edge, parent = np.empty(count, np.int32), np.empty(count, np.int32)
    arrival = np.empty(len(ends), np.int32)
    step_of[start], steps = 0, 1
    for index in range(len(ends)):
        node, new = ends[index], 0
        while step_of[node] < 0 and via[node] >= 0:
            node, new = source[via[node]], new + 1
        fork, node = step_of[node], ends[index]
        for step in range(steps + new - 1, steps - 1, -1):
            step_of[node], edge[step] = step, via[node]
            parent[step] = step - 1 if step > steps else fork
            node = source[via[node]]
        steps += new
        arrival[index] = step_of[ends[index]]
    return edge[:steps].copy(), parent[:steps].copy(), arrival


@kernel
def _sum_along(edge: _Steps, parent: _Steps, arrival: _Steps, values: Floats, out: Floats) -> None:
    so_far = np.zeros(len(edge))
    for step in range(1, len(edge)):
        so_far[step] = so_far[parent[step]] + values[edge[step]]
    for index, step in enumerate(arrival):
        out[index] = so_far[step] if step >= 0 else np.inf


@kernel
def _walk_back(edge: _Steps, parent: _Steps, last: int) -> Ints:
    count, step = 0, last
    while step > 0:
        count, step = count + 1, parent[step]
    route = np.empty(count, np.int64)
    for index in range(count - 1, -1, -1):
        route[index], last = edge[last], parent[last]
    return route
