"""Replayed sessions, which appear at a station at their logged time."""

from math import inf, nan

from simcore.charging.demand.replay import Arrivals
from simcore.charging.engine.events import ARRIVE
from simcore.charging.engine.network import Network
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Ending, Option, Request, Visit
from simcore.charging.settings.sessions import Sessions
from simcore.charging.settings.stations import logged_as
from simcore.charging.world.links import Link, transfer


class LoggedSessions:
    """Each arrival schedules the next, so the event queue stays short however long the log."""

    def __init__(self, network: Network, arrivals: Arrivals, settings: Sessions) -> None:
        self._network = network
        self._move_when_full = settings.move_when_full
        self._patience_s = inf if settings.patience_min is None else 60 * settings.patience_min
        pairs = [(station, parked_link(station)) for station in network.stations]
        unlisted = [pair for pair in pairs if logged_as(pair[0].settings) == ()]
        self._choices = [*([pair] for pair in pairs), unlisted]
        self._rows = zip(
            arrivals.arrival_s.tolist(),
            arrivals.vehicle.tolist(),
            arrivals.departure_s.tolist(),
            arrivals.energy_kwh.tolist(),
            arrivals.station.tolist(),
            strict=True,
        )

    def start(self) -> None:
        if row := next(self._rows, None):
            self._network.events.at(row[0], ARRIVE, self._arrive, row)

    def _arrive(self, row: tuple[float, str, float, float, int]) -> None:
        now_s, name, departure_s, energy_kwh, listed = row
        stays = departure_s < inf and not self._move_when_full
        request = self._network.open(Request(name, now_s, energy_kwh, departure_s, stays))
        request.due_s = now_s
        self._ask(request, self._choices[listed])
        self.start()

    def _ask(self, request: Request, choices: list[tuple[LiveStation, Link]]) -> None:
        network = self._network
        ready_s = network.events.now_s + 2 * network.latency_s
        energy_kwh = request.energy_kwh - request.delivered_kwh
        options = [Option(station, link, ready_s, energy_kwh) for station, link in choices]
        visit = network.assign(request, options)
        visit.on_end, visit.patience_s = self._leave, self._patience_s
        network.arrive(visit)

    def _leave(self, visit: Visit) -> None:
        request = visit.request
        request.finished_s = visit.full_s if visit.port >= 0 else visit.end_s
        if visit.ending != Ending.CHARGED and request.may_retry():
            self._network.events.at(visit.end_s, ARRIVE, self._ask_again, visit)

    def _ask_again(self, visit: Visit) -> None:
        visit.request.finished_s = nan
        self._ask(visit.request, self._choices[visit.station.index])


def parked_link(station: LiveStation) -> Link:
    return Link(station.index, *transfer(station.settings, "road", 0.0))
