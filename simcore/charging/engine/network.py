"""The stations, the scheduler and the clock of one replication."""

from collections.abc import Callable, Sequence
from math import inf, isnan
from typing import TYPE_CHECKING, TypeVar

from simcore.charging.engine.donors import Donors
from simcore.charging.engine.events import ARRIVE, SLOT, Events
from simcore.charging.engine.log import Log
from simcore.charging.engine.protocol import Protocol
from simcore.charging.engine.station import Lane, LiveStation
from simcore.charging.engine.visits import Ending, Option, Request, Visit
from simcore.charging.settings.money import Selling
from simcore.charging.settings.stations import AerialDonors, GroundDonors, WirelessRoad
from simcore.streams import Streams

if TYPE_CHECKING:
    from simcore.charging.model import ChargingModel
    from simcore.charging.schedulers.base import Scheduler

T = TypeVar("T")


class Network:
    """Schedulers use `now_s`, `scenario`, `stations`, `price_per_kwh`, `call_at`, `alternatives`
    and `send_elsewhere`. The rest is the simulator's."""

    def __init__(
        self, model: "ChargingModel", scheduler: type["Scheduler"], streams: Streams
    ) -> None:
        self.scenario = scenario = model.scenario
        self.period, self.quarters = model.period, model.quarters
        self.streams: Streams = streams
        self.events: Events = Events()
        self.log: Log = Log()
        self.requests: list[Request] = []
        self.visits: list[Visit] = []
        self.protocol = (
            Protocol(scenario.handshake, streams, self.log) if scenario.handshake else None
        )
        self.latency_s = self.protocol.round_trip_s if self.protocol else 0.0
        """Of a booking, and again of the check on arrival."""
        self.replanners: dict[Request, Callable[[], list[Option]]] = {}
        """For each open request whose vehicle can travel on: its options from where it is."""
        self.redirects: dict[Visit, Visit] = {}
        self.offers: dict[Request, Sequence[Option]] = {}
        self.surprises: dict[Request, float] = {}
        """With `offers`, kept for the lower bound alone: true travel time over the predicted."""
        self._selling = scenario.selling or Selling(price_per_kwh=0) if scenario.sells else None
        self._draws: dict[tuple[str, str], int] = {}
        self.connections = scenario.connections
        self.hosts = {host for guest, host in enumerate(self.connections) if host != guest}
        """The stations whose grid connection another shares."""
        self.ports = sum(station.ports for station in scenario.stations)
        self.queuing = self.plugged = 0
        """At all stations together."""
        self.stations: list[LiveStation] = []
        vehicles = sum(fleet.count for fleet in scenario.fleets)
        for index, (settings, timetable) in enumerate(
            zip(scenario.stations, model.timetables, strict=True)
        ):
            if isinstance(settings, AerialDonors | GroundDonors) and model.geography:
                donor = model.geography.donors[index]
                self.stations.append(Donors(index, settings, timetable, self, donor, vehicles))
                vehicles += settings.ports
            else:
                kind = Lane if isinstance(settings, WirelessRoad) else LiveStation
                self.stations.append(kind(index, settings, timetable, self))
        for station, host in zip(self.stations, self.connections, strict=True):
            if host != station.index:
                station.share_supply(self.stations[host])
        usual = self._selling.price_per_kwh if self._selling else 0.0
        own = (station.price_per_kwh for station in scenario.stations)
        self._prices_per_kwh = [usual if price is None else price for price in own]
        self._load_surcharge = self._selling.load_surcharge if self._selling else 0.0
        self.scheduler = scheduler(self)
        self.offers_all = scenario.lower_bound or not self.scheduler.takes_the_nearest

    @property
    def now_s(self) -> float:
        return self.events.now_s

    def price_per_kwh(self, option: Option) -> float:
        """What a driver would pay if booking now; where nothing is sold, what the grid charges."""
        if self._selling is None:
            return self.quarters.price_per_kwh.item(self.quarters.index(option.arrival_s))
        price = self._prices_per_kwh[option.station.index]
        return price * self._surcharge(option) if self._load_surcharge else price

    def call_at(self, time_s: float, action: Callable[[T], object], subject: T) -> None:
        """Have `action(subject)` called at a time to come."""
        if not self.events.now_s <= time_s < inf:
            raise ValueError(f"{time_s} s is no time to come: it is {self.now_s} s")
        self.events.at(time_s, SLOT, action, subject)

    def alternatives(self, visit: Visit) -> list[Option]:
        """Where a vehicle that has arrived could charge, its own station included. May be empty."""
        replan = self.replanners.get(visit.request)
        return replan() if replan and not isnan(visit.arrival_s) else []

    def send_elsewhere(self, visit: Visit, option: Option) -> None:
        """Send a queuing vehicle on to one of its alternatives."""
        queuing = visit in visit.station.queue and not isnan(visit.arrival_s)
        if not queuing or visit.request not in self.replanners:
            raise ValueError(f"{visit.request.name} cannot be sent elsewhere now")
        self.redirects[visit] = self._visit(visit.request, option)
        visit.station.release(visit, Ending.CANCELLED)

    def open(self, request: Request) -> Request:
        request.index = len(self.requests)
        self.requests.append(request)
        return request

    def assign(self, request: Request, options: Sequence[Option]) -> Visit:
        """Let the scheduler choose where a request goes."""
        option = self.scheduler.choose(request, options)
        if option not in options:
            raise ValueError(f"choose() must return one of its options, not {option!r}")
        option.choices = len(options) if self.offers_all else 1
        if self.scenario.lower_bound:
            self.offers.setdefault(request, options)
        return self._visit(request, option)

    def arrive(self, visit: Visit) -> None:
        visit.arrival_s = now_s = self.events.now_s
        if self.protocol is None:
            visit.station.arrive(visit)
        else:
            good, checked_s = self.protocol.verify(
                visit, self.protocol.credential_shown(visit), now_s
            )
            self.events.at(checked_s, ARRIVE, self._let_in if good else self._turn_away, visit)

    def settle(self, visit: Visit) -> None:
        """Carry an ended visit over to its request, and bill it."""
        request = visit.request
        request.delivered_kwh += visit.energy_kwh
        if visit.ending == Ending.CHARGED and request.delivered_kwh < request.energy_kwh - 1e-9:
            if request.ending != Ending.STILL_ON_ITS_WAY:
                request.ending = Ending.LANE_OR_DONOR_GAVE_ALL_IT_COULD
        elif visit.ending != Ending.CANCELLED:
            request.ending = visit.ending
        if visit.energy_kwh:
            visit.bill = visit.fee + visit.price_per_kwh * visit.energy_kwh
        if self.protocol:
            self.protocol.end(visit, visit.end_s)

    def next_draw(self, source: str, visit: Visit) -> tuple[str, int]:
        """The key of a vehicle's next draw from a source, whichever station it is at."""
        name = visit.request.name
        number = self._draws[source, name] = self._draws.get((source, name), 0) + 1
        return name, number

    def stop(self, until_s: float) -> None:
        """Close whatever is still open at the end of the run."""
        if until_s < inf:
            self.events.now_s = until_s
        # Backwards, so that a request ends as the visit that it is on, not one booked for later.
        for visit in reversed(self.visits):
            if not visit.ending:
                visit.station.close(visit, _unfinished(visit, until_s))
        for station in self.stations:
            station.stop()

    def _surcharge(self, option: Option) -> float:
        station = option.station
        return 1 + self._load_surcharge * len(station.plugged) / station.ports

    def _visit(self, request: Request, option: Option) -> Visit:
        station, index = option.station, len(self.visits)
        visit = Visit(
            request,
            option,
            station,
            index,
            option.energy_kwh,
            option.arrival_soc,
            option.link.power_kw,
        )
        self.visits.append(visit)
        if self._selling:
            visit.price_per_kwh = self.price_per_kwh(option)
            visit.fee = self._selling.price_per_session * self._surcharge(option)
        if self.protocol:
            self.protocol.book(visit, self.events.now_s)
        self.scheduler.expect(visit)
        station.expect(visit)
        return visit

    def _let_in(self, visit: Visit) -> None:
        if not visit.ending:
            visit.station.arrive(visit)

    def _turn_away(self, visit: Visit) -> None:
        if not visit.ending:
            visit.station.release(visit, Ending.CREDENTIAL_REFUSED)


def _unfinished(visit: Visit, until_s: float) -> Ending:
    if visit.port >= 0:
        return Ending.STILL_CHARGING
    if isnan(visit.arrival_s):
        return Ending.STILL_ON_ITS_WAY
    return Ending.STILL_QUEUING if until_s < inf else Ending.NEVER_GIVEN_A_PORT
