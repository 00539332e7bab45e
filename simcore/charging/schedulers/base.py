"""What a scheduler is, and the simplest one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from simcore.charging.engine.network import Network
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Option, Request, Visit


class Scheduler(ABC):
    """Decides where vehicles charge, and who gets a free port.

    One is made for each replication. Only `choose` must be written: ports then go to whoever came
    first. The other methods are told of events as they happen, and never of the future.
    """

    takes_the_nearest = False
    """It never chooses a static station beyond the nearest, so no others need be worked out."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.fallbacks = 0
        """A learned policy counts here the decisions that a heuristic took for it."""

    @abstractmethod
    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        """Return one of the options. There is at least one, and the nearest comes first."""

    def expect(self, visit: Visit) -> None:  # noqa: B027
        """A vehicle has set off for the station chosen."""

    def arrived(self, visit: Visit) -> None:
        """A vehicle has joined its station's queue."""
        self.port_freed(visit.station)

    def left(self, visit: Visit) -> None:  # noqa: B027
        """A visit has ended, with or without a port."""

    def port_freed(self, station: LiveStation) -> None:
        """A station has a free port again."""
        while station.free_ports and station.queue:
            station.plug(next(iter(station.queue)))


class Nearest(Scheduler):
    """Drive to the nearest station and queue, with no booking."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self.takes_the_nearest = type(self) is Nearest  # A subclass may want them all.

    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        option = options[0] if len(options) == 1 else min(options, key=_remoteness)
        option.reason = "the nearest"
        return option


def _remoteness(option: Option) -> tuple[bool, float, float]:
    """A driver sends for a donor only if one is free, and takes the shorter of two queues."""
    station = option.station
    crowding = 0.0 if station.free_ports else (len(station.queue) + 1) / station.ports
    if option.sortie:
        return not station.free_ports, option.travel_s + option.lead_s, crowding
    return False, option.travel_s, crowding
