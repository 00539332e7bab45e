"""Lazy Theta* (Nash, Koenig and Tovey, 2010) on a lattice that follows the ground.

The lattice is laid along the line from start to goal, and its cells grow with their distance from
that line, so that it spans the whole site. A node that is too near a solid moves within its cell
to where there is room, which finds streets much narrower than a cell. Legs are tested exactly.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.flight.airspace import Space, allows, is_too_steep, room_m
from simcore.flight.corners import bend_cosine
from simcore.flight.prices import Prices, price
from simcore.kernels import kernel, lean_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import Point, point_of, put_point

_UNSEEN, _BLOCKED, _FREE, _OPEN, _CLOSED = range(5)
_HEIGHT, _COST = 3, 4
_GREED = 1.02
"""Trades a little of the path's cost, which polishing wins back, for far fewer nodes."""


class Lattice(NamedTuple):
    along_m: Floats
    across_m: Floats
    heights_m: Floats
    origin: tuple[float, float]
    heading: tuple[float, float]
    ends: Floats
    """[start or goal, layer, xyz and the cost of getting on or off there]."""
    start_cell: int
    goal_cell: int
    """Counted across, then along. These cells' nodes are the `ends`."""


@kernel
def search(
    space: Space, prices: Prices, hopes: Prices, bend_price: float, lattice: Lattice, budget: int
) -> tuple[Floats, bool, int]:
    """The path, whether it gets to the goal, and the nodes spent. `hopes` never overprice a leg.

    A path that does not get there ends as near to the goal as any.
    """
    layers, columns = len(lattice.heights_m), len(lattice.across_m)
    size = len(lattice.along_m) * columns * layers
    nodes, parents = np.empty((size, 5)), np.empty(size, np.int64)
    states = np.zeros(size, np.uint8)
    around = np.empty(27, np.int64)
    goal = point_of(lattice.ends[1], int(np.argmin(lattice.ends[1, :, 3])))
    heap = [(0.0, 0)]
    heap.pop()
    for layer in range(layers):
        node = lattice.start_cell * layers + layer
        _place(space, lattice, nodes, node)
        nodes[node, _COST], parents[node], states[node] = lattice.ends[0, layer, 3], node, _OPEN
        heapq.heappush(heap, (nodes[node, _COST], node))

    spent, nearest, nearest_m2, arrived = 0, heap[0][1], math.inf, False
    while heap and spent < budget and not arrived:
        node = heapq.heappop(heap)[1]
        if states[node] != _OPEN:
            continue
        spent += 1
        here, count = point_of(nodes, node), _neighbours(lattice, node, around)
        if parents[node] != node and not allows(space, point_of(nodes, parents[node]), here):
            nodes[node, _COST] = math.inf
            for other in around[:count]:
                if states[other] == _CLOSED:
                    cost = _cost_via(prices, bend_price, nodes, parents[other], other, node)
                    if cost < nodes[node, _COST] and allows(space, point_of(nodes, other), here):
                        nodes[node, _COST], parents[node] = cost, other
            if nodes[node, _COST] == math.inf:
                states[node] = _FREE
                continue
        states[node] = _CLOSED
        left_m2 = (here[0] - goal[0]) ** 2 + (here[1] - goal[1]) ** 2
        arrived = node // layers == lattice.goal_cell
        if arrived or left_m2 < nearest_m2:
            nearest, nearest_m2 = node, left_m2
        for other in around[:count]:
            if states[other] == _UNSEEN:
                states[other] = _FREE if _place(space, lattice, nodes, other) else _BLOCKED
            if states[other] == _BLOCKED or states[other] == _CLOSED:
                continue
            there, parent = point_of(nodes, other), parents[node]
            if is_too_steep(space, point_of(nodes, parent), there):
                parent = node
                if is_too_steep(space, here, there):
                    continue
            cost = _cost_via(prices, bend_price, nodes, parents[parent], parent, other)
            if cost < nodes[other, _COST]:
                nodes[other, _COST], parents[other], states[other] = cost, parent, _OPEN
                heapq.heappush(heap, (cost + _GREED * price(hopes, there, goal, 0.0), other))

    count, node = 1, nearest
    while parents[node] != node:
        count, node = count + 1, parents[node]
    path, node = np.empty((count, 3)), nearest
    for row in range(count - 1, -1, -1):
        put_point(path, row, point_of(nodes, node))
        node = parents[node]
    return path, arrived, spent


@lean_kernel
def _cost_via(
    prices: Prices, bend_price: float, nodes: Floats, earlier: int, parent: int, node: int
) -> float:
    a, b, c = point_of(nodes, earlier), point_of(nodes, parent), point_of(nodes, node)
    height_m = (nodes[parent, _HEIGHT] + nodes[node, _HEIGHT]) / 2
    cost: float = nodes[parent, _COST] + price(prices, b, c, height_m)
    return cost + bend_price * (1 - bend_cosine(a, b, c)) if bend_price else cost


@lean_kernel
def _neighbours(lattice: Lattice, node: int, found: Ints) -> int:
    """The node itself is among them."""
    layers, columns = len(lattice.heights_m), len(lattice.across_m)
    row, column, layer = node // (layers * columns), node // layers % columns, node % layers
    count = 0
    for i in range(max(row - 1, 0), min(row + 2, len(lattice.along_m))):
        for j in range(max(column - 1, 0), min(column + 2, columns)):
            for k in range(max(layer - 1, 0), min(layer + 2, layers)):
                found[count] = (i * columns + j) * layers + k
                count += 1
    return count


@lean_kernel
def _place(space: Space, lattice: Lattice, nodes: Floats, node: int) -> bool:
    """Give the node a free point in its cell, if one is found."""
    layers, columns = len(lattice.heights_m), len(lattice.across_m)
    cell, layer = node // layers, node % layers
    if cell in (lattice.start_cell, lattice.goal_cell):
        p = point_of(lattice.ends[int(cell == lattice.goal_cell)], layer)
    else:
        row, column, height_m = cell // columns, cell % columns, lattice.heights_m[layer]
        u, v = lattice.along_m[row], lattice.across_m[column]
        du, dv = _spacing_m(lattice.along_m, row) / 4, _spacing_m(lattice.across_m, column) / 4
        wanted_m = min(du, dv, space.margin_m) / 2
        p = _point(space, lattice, u, v, height_m)
        best_m = room_m(space, p, wanted_m)
        for _ in range(3):
            if best_m >= wanted_m * 0.99 or best_m < -2.5 * max(du, dv):
                break
            for step_u, step_v in ((du, 0.0), (-du, 0.0), (0.0, dv), (0.0, -dv)):
                trial = _point(space, lattice, u + step_u, v + step_v, height_m)
                found_m = room_m(space, trial, wanted_m)
                if found_m > best_m:
                    p, best_m, u, v = trial, found_m, u + step_u, v + step_v
            du, dv = du * 0.6, dv * 0.6
        if best_m < 0:
            return False
    put_point(nodes, node, p)
    nodes[node, _HEIGHT] = p[2] - ground_m(space.ground, p[0], p[1])
    nodes[node, _COST] = math.inf
    return True


@lean_kernel
def _spacing_m(axis_m: Floats, index: int) -> float:
    before, after = max(index - 1, 0), min(index + 1, len(axis_m) - 1)
    spacing_m: float = (axis_m[after] - axis_m[before]) / (after - before)
    return spacing_m


@lean_kernel
def _point(space: Space, lattice: Lattice, u: float, v: float, height_m: float) -> Point:
    east, north = lattice.heading
    x, y = lattice.origin[0] + u * east - v * north, lattice.origin[1] + u * north + v * east
    return x, y, ground_m(space.ground, x, y) + height_m
