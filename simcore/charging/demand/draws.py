"""What one replication has in store, whichever algorithm meets it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from simcore.charging.demand.replay import Arrivals
from simcore.charging.demand.trips import Trips, draw_trips
from simcore.streams import Streams

if TYPE_CHECKING:
    from simcore.charging.model import ChargingModel
    from simcore.site.wind import Wind


_MOST_KEPT, _ROWS_KEPT = 10, 500_000


@dataclass(frozen=True)
class Draws:
    arrivals: Arrivals | None
    trips: list[Trips]
    """For each fleet."""
    wind: "Wind | None"
    flown: dict[tuple[int, int, float], tuple[bool, float, float]] = field(default_factory=dict)
    """The flights in that wind so far, by service, the end that they leave, and their start."""

    @property
    def rows(self) -> int:
        sessions = len(self.arrivals.arrival_s) if self.arrivals else 0
        return sessions + sum(trips.table.size for trips in self.trips)


class Drawer:
    """Keeps the latest draws, for the other algorithms or networks that are to meet them."""

    def __init__(self) -> None:
        self._kept: dict[Streams, Draws] = {}

    def draws(self, model: "ChargingModel", streams: Streams) -> Draws:
        if (draws := self._kept.get(streams)) is None:
            draws = _draw(model, streams)
            room = min(_MOST_KEPT, _ROWS_KEPT // (draws.rows + 1))
            self._kept = dict([(streams, draws), *self._kept.items()][: max(room, 1)])
        return draws


def _draw(model: "ChargingModel", streams: Streams) -> Draws:
    scenario, wind = model.scenario, None
    if model.airways:
        from simcore.site.wind import draw_wind  # A log needs no compiler.

        wind = draw_wind(scenario.airspace.wind, streams)
    surroundings = scenario.traffic, model.period, model.quarters, streams
    trips = [
        draw_trips(plan, *surroundings, model.itineraries.get(index))
        for index, plan in enumerate(model.geography.plans if model.geography else ())
    ]
    return Draws(model.replay.arrivals(streams) if model.replay else None, trips, wind)
