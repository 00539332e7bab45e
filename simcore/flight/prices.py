"""What a straight leg costs a search: its length, its energy, or a mix of the two."""

import math
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.kernels import lean_kernel
from simcore.site.vectors import Point

SLOPES = 81
BEARINGS = 17


class Prices(NamedTuple):
    """A leg costs `per_m` times its length, plus a table's price times its run and rise together.

    Counted so, a price for each metre of run, of climb and of descent is a table with no error.
    """

    per_m: float
    table: Floats
    """[height, bearing, slope], at `heights_m` and the `directions`. It may be empty."""
    low_m: float
    high_m: float
    downwind_east: float
    downwind_north: float


BY_LENGTH = Prices(1.0, np.zeros((0, BEARINGS, SLOPES)), 0.0, 1.0, 1.0, 0.0)


def directions(downwind_east: float, downwind_north: float) -> Floats:
    """[bearing, slope, xyz] of a table's entries. Run and rise of each add up to one metre."""
    along, rise = np.meshgrid(
        np.linspace(-1, 1, BEARINGS), np.linspace(-1, 1, SLOPES), indexing="ij"
    )
    across, run = np.sqrt(1 - along**2), 1 - np.abs(rise)
    east = along * downwind_east - across * downwind_north
    north = along * downwind_north + across * downwind_east
    return np.stack([run * east, run * north, rise], axis=-1)


def usual_price(prices: Prices) -> float:
    """A usual price for a metre: level, and across the wind."""
    return price(prices, (0.0, 0.0, 0.0), (-prices.downwind_north, prices.downwind_east, 0.0), 0.0)


@lean_kernel
def price(prices: Prices, a: Point, b: Point, height_m: float) -> float:
    """Of the leg ab, flown at about `height_m` above the ground."""
    dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    run_m2 = dx * dx + dy * dy
    cost = prices.per_m * math.sqrt(run_m2 + dz * dz)
    table = prices.table
    if len(table) == 0 or (run_m2 == 0 and dz == 0):
        return cost
    run_m = math.sqrt(run_m2)
    along = (dx * prices.downwind_east + dy * prices.downwind_north) / run_m if run_m else 0.0
    i, u = _cell((height_m - prices.low_m) / (prices.high_m - prices.low_m), len(table))
    j, v = _cell((along + 1) / 2, BEARINGS)
    k, w = _cell((dz / (run_m + abs(dz)) + 1) / 2, SLOPES)
    found = 0.0
    for di in range(2):
        for dj in range(2):
            share = (u if di else 1 - u) * (v if dj else 1 - v)
            found += share * ((1 - w) * table[i + di, j + dj, k] + w * table[i + di, j + dj, k + 1])
    return cost + found * (run_m + abs(dz))


@lean_kernel
def _cell(share: float, entries: int) -> tuple[int, float]:
    place = min(max(share, 0.0), 1.0) * (entries - 1)
    index = min(int(place), entries - 2)
    return index, place - index
