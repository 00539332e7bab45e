"""AirGround's own scheduler: it counts what each booking costs everyone else."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from heapq import heapify, heapreplace
from itertools import islice
from operator import attrgetter, itemgetter

import numpy as np

from simcore.charging.engine.network import Network
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Option, Request, Visit
from simcore.charging.schedulers.base import Scheduler

WAIT_WEIGHT = 25.0
"""A minute in a queue counts as so many on the road or charging."""
OTHERS_WEIGHT = 7.0
"""The same for the waits that it causes, which replanning often still averts."""
STRANGER_SHARE = 0.5
"""Of the wait that it would cause those yet to ask. They can still choose another station."""
REVIEW_S = 120.0
MOVES = 2
_SAMPLES = (0.1, 0.3, 0.5, 0.7, 0.9)
_QUEUE_SEEN = 32
_VISITS_PLAYED = 64
"""And four for each port. Of more, an even sample stands for all, or a decision would take the
longer the longer the queue."""
_INDEX = attrgetter("index")


class Lookahead(Scheduler):
    """Weigh each choice by the waits that it causes, booked or forecast, and keep replanning.

    No port is held for a booking. Each decision plays a station's known visits forward from what
    has really happened, so every booking that has not started moves with the facts.
    """

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._booked: list[list[Visit]] = [[] for _ in network.stations]
        self._free_s: list[list[float]] = [[] for _ in network.stations]
        self._forecast = _Forecast(network)
        self._moves: dict[Request, int] = {}

    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        if len(options) == 1:
            options[0].reason = "the only one in reach"
            return options[0]
        costs = self._costs(request, options)
        best = min(range(len(options)), key=costs.__getitem__)
        _, wait_s, others_s = costs[best]
        options[best].reason = (
            f"the least costly to all, with {wait_s / 60:.0f} min of wait expected for it and "
            f"{others_s / 60:.0f} for others"
        )
        return options[best]

    def expect(self, visit: Visit) -> None:
        self._booked[visit.station.index].append(visit)
        self._forecast.count(visit.station.index)

    def arrived(self, visit: Visit) -> None:
        self.port_freed(visit.station)
        if visit in visit.station.queue and visit.request.battery:
            self.network.call_at(self.network.now_s, self._review, (visit, REVIEW_S))

    def left(self, visit: Visit) -> None:
        index, now_s = visit.station.index, self.network.now_s
        booked = self._booked[index]
        del booked[bisect_left(booked, visit.index, key=_INDEX)]
        if visit.free_s > now_s:
            self._free_s[index] = [*(t for t in self._free_s[index] if t > now_s), visit.free_s]

    def port_freed(self, station: LiveStation) -> None:
        while station.free_ports and station.queue:
            first = next(iter(station.queue))
            if len(station.queue) > 1 and first.request.departure_s == math.inf:
                first = max(islice(station.queue, _QUEUE_SEEN), key=self._urgency)
            station.plug(first)

    def _urgency(self, visit: Visit) -> float:
        """Short charges go first, but a long one that has waited long is not passed for ever."""
        waited_s = self.network.now_s - self._arrival_s(visit)
        return 0.25 * waited_s - self._hold_s(visit)

    def _review(self, due: tuple[Visit, float]) -> None:
        """Send a waiting vehicle on if, as things now stand, that costs clearly less."""
        visit, interval_s = due
        request, network = visit.request, self.network
        if visit not in visit.station.queue or self._moves.get(request, 0) >= MOVES:
            return
        options = network.alternatives(visit)
        if len(options) > 1:
            costs = [cost for cost, *_ in self._costs(request, options, visit)]
            staying = [c for c, o in zip(costs, options, strict=True) if o.station is visit.station]
            best = options[costs.index(min(costs))]
            if min(costs) < min(staying, default=math.inf) - REVIEW_S:
                self._moves[request] = self._moves.get(request, 0) + 1
                best.reason = "better than waiting on"
                network.send_elsewhere(visit, best)
                return
        if options:
            network.call_at(network.now_s + interval_s, self._review, (visit, 1.5 * interval_s))

    def _costs(
        self, request: Request, options: Sequence[Option], own: Visit | None = None
    ) -> list[tuple[float, float, float]]:
        """For each option: its whole cost, its own wait, and the wait that it adds to others'."""
        costs = [self._cost(request, option, own) for option in options]
        whole = [i for i, option in enumerate(options) if option.rest_kwh <= 1e-9]
        for index, option in enumerate(options):
            if option.rest_kwh > 1e-9 and whole:
                # The rest is fetched at the best station that gives a whole charge, in less time.
                best = min(whole, key=costs.__getitem__)
                fixed_s = options[best].detour_s + WAIT_WEIGHT * costs[best][1]
                share = min(option.rest_kwh / options[best].energy_kwh, 1.0)
                cost_s, *waits_s = costs[index]
                costs[index] = (
                    cost_s + fixed_s + share * (costs[best][0] - fixed_s),
                    waits_s[0],
                    waits_s[1],
                )
        return costs

    def _cost(
        self, request: Request, option: Option, own: Visit | None
    ) -> tuple[float, float, float]:
        station = option.station
        rank_s = self._arrival_s(own) if own and own.station is station else option.arrival_s
        start_s, arrivals_s, ends_s = self._play(station, own, rank_s)
        start_s = station.timetable.opens_s(max(start_s, option.arrival_s))
        wait_s = start_s - option.arrival_s + option.lead_s
        if option.sortie:
            # Two that aim to arrive together do not: the mean of a normal error's positive part.
            spread_s = math.hypot(option.sortie[0].time_s, option.travel_s)
            wait_s += 0.4 * self.network.scenario.traffic.scatter * spread_s
        sharing = bisect_right(arrivals_s, start_s) - bisect_right(ends_s, start_s) + 1
        hold_s = min(
            station.hold_s(request, option, sharing), max(request.departure_s - start_s, 0)
        )
        alone_s = min(station.hold_s(request, option), hold_s)
        # While it holds a port, one more vehicle waits whenever the others would fill them all.
        ports, others_s = station.ports - station.broken_ports, 0.0
        rate_per_s, now_s = self._forecast.rate_per_s(station.index), self.network.now_s
        for share in _SAMPLES:
            time_s = start_s + share * hold_s
            spare = ports - bisect_right(arrivals_s, time_s) + bisect_right(ends_s, time_s)
            chance = 1.0
            if spare > 0:
                strangers = rate_per_s * self._forecast.weight(time_s) * min(time_s - now_s, hold_s)
                chance = STRANGER_SHARE * at_least(spare, strangers)
            others_s += chance * hold_s / len(_SAMPLES)
        # A lane's time is in its detour, and a donor's own travel delays nobody's trip.
        charge_s = 0.0 if option.link.lane_s else option.charge_s(request) + hold_s - alone_s
        delay_s = option.detour_s + min(charge_s, hold_s) + hold_s - alone_s
        return delay_s + WAIT_WEIGHT * wait_s + OTHERS_WEIGHT * others_s, wait_s, others_s

    def _play(
        self, station: LiveStation, own: Visit | None, rank_s: float
    ) -> tuple[float, list[float], list[float]]:
        """When one who came at `rank_s` gets a port, and the others' arrivals and ends."""
        now_s, booked = self.network.now_s, self._booked[station.index]
        sharing = max(len(station.plugged), 1)
        ends_s = [end_s for end_s in self._free_s[station.index] if end_s > now_s]
        ends_s += [self._end_s(visit, sharing) for visit in station.plugged.values()]
        stride = 1 + len(booked) // (_VISITS_PLAYED + 4 * station.ports)
        coming = [
            (self._arrival_s(visit), stride * self._hold_s(visit, sharing), visit.request)
            for visit in booked[::stride]
            if visit.port < 0 and visit is not own
        ]
        ports = station.ports - station.broken_ports
        if ports <= 0:
            failures = station.settings.failures
            return now_s + 3600 * (failures.mean_repair_hours if failures else 0), [], []
        arrivals_s = [now_s] * len(ends_s)
        free_s = sorted(ends_s)[:ports] + [now_s] * (ports - len(ends_s))
        heapify(free_s)
        turn_s = None
        for arrival_s, hold_s, request in sorted(coming, key=itemgetter(0)):
            if turn_s is None and arrival_s > rank_s:
                turn_s = free_s[0]
            end_s = min(max(arrival_s, free_s[0]) + hold_s, request.departure_s)
            heapreplace(free_s, max(end_s, free_s[0]))
            arrivals_s.append(max(arrival_s, now_s))
            ends_s.append(end_s)
        return free_s[0] if turn_s is None else turn_s, arrivals_s, sorted(ends_s)

    def _arrival_s(self, visit: Visit) -> float:
        if visit in visit.station.queue:
            return visit.option.arrival_s if math.isnan(visit.arrival_s) else visit.arrival_s
        return max(visit.option.arrival_s, self.network.now_s)

    def _hold_s(self, visit: Visit, sharing: int = 1) -> float:
        return visit.station.hold_s(visit.request, visit.option, sharing)

    def _end_s(self, visit: Visit, sharing: int) -> float:
        """From the power that it is getting, where the station's meter says."""
        request, option, now_s = visit.request, visit.option, self.network.now_s
        out_s = option.sortie[0].time_s if option.sortie else 0.0
        end_s = visit.start_s - out_s + self._hold_s(visit, sharing)
        if visit.full_due_s < math.inf and not (request.stays or visit.station.dynamic):
            end_s = visit.full_due_s + 60 * visit.station.settings.changeover_min
        return max(min(end_s, request.departure_s), now_s)


class _Forecast:
    """Each station's bookings so far, carried forward along the fleets' daily profile."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._seen = [0] * len(network.stations)
        profile = np.full(24, 1e-3)
        for fleet in network.scenario.fleets:
            profile += (
                fleet.count
                * fleet.trips_per_day
                * np.array(fleet.daily_profile)
                / sum(fleet.daily_profile)
            )
        weights = (profile / profile.mean())[network.quarters.hour]
        self._weights: list[float] = weights.tolist()
        # An hour's head start keeps the first few bookings from reading as a rush.
        self._elapsed_s: list[float] = (3600 + 900 * np.cumsum(weights)).tolist()

    def count(self, station: int) -> None:
        self._seen[station] += 1

    def rate_per_s(self, station: int) -> float:
        """Of bookings there, in an hour of average weight."""
        network = self._network
        return self._seen[station] / self._elapsed_s[network.quarters.index(network.now_s)]

    def weight(self, time_s: float) -> float:
        return self._weights[self._network.quarters.index(time_s)]


def at_least(count: int, mean: float) -> float:
    """The chance that a Poisson variable reaches `count`."""
    if count > 30:  # Wilson and Hilferty's approximation, good to 0.001 here.
        spread = 1 / (3 * math.sqrt(count))
        normal = (math.cbrt(mean / count) - 1 + spread**2) / spread
        return math.erfc(-normal / math.sqrt(2)) / 2
    term = below = math.exp(-mean)
    for value in range(1, count):
        term *= mean / value
        below += term
    return 1 - below
