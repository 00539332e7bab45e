"""The rows that a simulation writes as it goes, flat, for speed. `results.records` names them."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from struct import Struct

import numpy as np

from simcore.arrays import Floats


class Leg(IntEnum):
    """Why a vehicle's charge changed, other than by a visit's meter."""

    TRIP = auto()
    TO_STATION = auto()
    LANE = auto()
    HOVER = auto()
    GIVE = auto()
    REFILL = auto()


class Flow(IntEnum):
    """Power at a station's grid connection, other than what single vehicles' meters show."""

    POOL = auto()
    """To all of its vehicles, in equal shares."""
    SOLAR = auto()
    STORAGE = auto()
    HOVER = auto()
    REFILL = auto()


LEG_COLUMNS = 11


class Rows:
    """Packed doubles, which take a quarter of the memory of a list and become columns at once."""

    __slots__ = ("_columns", "_pack", "packed")

    def __init__(self, columns: int) -> None:
        self.packed, self._columns = bytearray(), columns
        self._pack = Struct(f"{columns}d").pack

    def add(self, *row: float) -> None:
        self.packed += self._pack(*row)

    def table(self) -> Floats:
        """A view, during whose life no row can be added."""
        return np.frombuffer(self.packed).reshape(-1, self._columns)


@dataclass
class Log:
    meter: Rows = field(default_factory=lambda: Rows(5))
    flows: Rows = field(default_factory=lambda: Rows(5))
    legs: Rows = field(default_factory=lambda: Rows(LEG_COLUMNS))
    sorties: Rows = field(default_factory=lambda: Rows(7))
    exchanges: Rows = field(default_factory=lambda: Rows(4))
    """Of the handshake, which spells them out as messages."""
    failures: Rows = field(default_factory=lambda: Rows(4))
    flights: Rows = field(default_factory=lambda: Rows(10))
    detours: dict[tuple[int, float], list[int]] = field(default_factory=dict)
    """By vehicle and start, the roads of legs that met an incident."""
    reroutes: int = 0
