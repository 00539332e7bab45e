"""How long it takes, and how much energy, to get from one place to another."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats, Ints

Matrix = list["array[float]"]


class Costs:
    """By origin and destination, in free-flowing traffic; infinite where there is no way."""

    def __init__(self, places: int, subset: Ints, *among_subset: Floats) -> None:
        self.table = np.full((places, places, 3), np.inf)
        """Time, length and energy lie side by side, since a trip needs all three."""
        self.table[subset[:, None], subset] = np.stack(among_subset, axis=2)
        # These rows give up single values several times faster than numpy's.
        self.time_s, self.length_m, self.energy_kwh = (_rows(self.table[..., i]) for i in range(3))

    @property
    def times_s(self) -> Floats:
        return self.table[..., 0]

    @property
    def energies_kwh(self) -> Floats:
        return self.table[..., 2]


def _rows(matrix: Floats) -> Matrix:
    return [array("d", row.tobytes()) for row in matrix]


class Way(NamedTuple):
    """One leg through changing road conditions."""

    edges: list[int]
    free_s: float
    """Moving, before the trip's own delay."""
    held_s: float
    """Standing while every way was closed."""
    length_m: float
    energy_kwh: float
    rerouted: bool


@dataclass(frozen=True)
class Travel:
    """One vehicle type's costs, which change whenever an incident begins or ends."""

    costs: Sequence[Costs]
    changes_s: Sequence[float]
    """`costs[i]` holds until `changes_s[i]`. The last are free of incidents and hold for ever."""
    delay_kw: float
    """What time lost on the way costs."""
    hover_kw: float = 0.0
    heating_kw_per_c: float = 0.0
    way: Callable[[int, int, float, float], Way] | None = None
    """From origin, destination, start and slowdown, for a leg that meets a change."""

    def at(self, time_s: float) -> tuple[Costs, float]:
        """The costs at a time, and until when they hold."""
        epoch = bisect_right(self.changes_s, time_s)
        return self.costs[epoch], self.changes_s[epoch]
