"""A finished run's requests, as jobs to be scheduled again with everything known."""

from collections.abc import Iterator
from math import inf, isnan
from typing import NamedTuple

from simcore.charging.engine.network import Network
from simcore.charging.engine.visits import Ending, Request, Visit, charge_time_s

_CUT_SHORT = (Ending.PORT_WENT_OUT, Ending.MISALIGNED, Ending.CREDENTIAL_REFUSED)


class Way(NamedTuple):
    """One station that a job could use."""

    station: int
    arrival_s: float
    hold_s: float
    gone_s: float
    """When it leaves the queue, or the run ends."""


class Job(NamedTuple):
    ways: list[Way]
    departure_s: float
    waited_s: float
    ended_s: float

    @property
    def first_s(self) -> float:
        return min(way.arrival_s for way in self.ways)


def jobs_of(network: Network, until_s: float) -> Iterator[Job]:
    """Ports give full power and never fail. Requests that this does not describe wait nothing."""
    visits: dict[Request, list[Visit]] = {}
    for visit in network.visits:
        visits.setdefault(visit.request, []).append(visit)
    for request, (visit, *others) in visits.items():
        options = network.offers[request]
        plain = not others and not any(option.station.settings.dynamic for option in options)
        if not plain or isnan(visit.arrival_s) or visit.ending in _CUT_SHORT:
            continue
        ways = []
        for option in options:
            arrival_s = request.made_s + option.travel_s * network.surprises.get(request, 1.0)
            hold_s = inf if request.stays else option.charge_s(request)
            if option is visit.option:
                arrival_s, soc = visit.arrival_s, visit.arrival_soc
                charge_s = charge_time_s(request, soc, visit.wanted_kwh, option.link.power_kw)
                hold_s = inf if request.stays else charge_s
            gone_s = min(request.departure_s, arrival_s + visit.patience_s, until_s)
            if arrival_s <= gone_s:
                ways.append(Way(option.station.index, arrival_s, hold_s, gone_s))
        waited_s = (visit.start_s if visit.port >= 0 else visit.end_s) - visit.arrival_s
        yield Job(ways, min(request.departure_s, until_s), waited_s, visit.end_s)
