"""The charging paper's two heuristics, which book a slot before they set off."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Sequence
from math import inf
from operator import attrgetter

from simcore.charging.engine.bookings import Calendar, Slot
from simcore.charging.engine.network import Network
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Option, Request, Visit
from simcore.charging.schedulers.base import Scheduler
from simcore.charging.settings.vehicles import Medium

SLOT_MARGIN = 1.1
_WEIGHTS = attrgetter(
    "price_weight", "travel_weight", "wait_weight", "energy_weight", "distance_weight"
)


class StaticHeuristic(Scheduler):
    """Book the best-scoring station, and keep to the slot whatever happens (SH-CSP)."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self.calendars = [Calendar(station.settings.ports) for station in network.stations]
        for station, calendar in zip(network.stations, self.calendars, strict=True):
            for down in station.timetable.downs:
                for line in down.ports if down.cuts_power else ():
                    calendar.book(Slot(down.start_s, down.end_s, line))
        self._weights = _WEIGHTS(network.scenario.scheduling)
        self.slots: dict[Visit, Slot] = {}
        # Those whose slot has begun while an overrun still holds the port.
        self._due: list[deque[Visit]] = [deque() for _ in network.stations]

    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        """Algorithm 1: a lane or donor at hand, by priority; else the best score."""
        if len(options) == 1:
            options[0].reason = "the only one in reach"
            return options[0]
        medium: Medium = "air" if request.flies else "road"
        at_hand_s = 60 * self.network.scenario.scheduling.max_dynamic_min
        waits_s = [self.wait_s(request, option) for option in options]
        ranks = []
        for option, wait_s, score in zip(
            options, waits_s, self.scores(request, options, waits_s), strict=True
        ):
            station = option.station
            priority = station.priority[medium]
            at_hand = station.dynamic and option.detour_s + wait_s <= at_hand_s
            # A lane or donor that leaves a rest to fetch is a last resort unless it is at hand.
            group = -priority if at_hand else option.rest_kwh > 1e-9
            ranks.append((group, score, -priority, option.travel_m))
        best = ranks.index(min(ranks))
        basis = "the first by priority" if ranks[best][0] < 0 else "the best score"
        options[best].reason = f"{basis}, with {waits_s[best] / 60:.0f} min of wait expected"
        return options[best]

    def wait_s(self, request: Request, option: Option) -> float:
        """As the bookings stand."""
        return self.first_slot(request, option).start_s - option.arrival_s + option.lead_s

    def scores(
        self, request: Request, options: Sequence[Option], waits_s: Sequence[float]
    ) -> list[float]:
        """Equation 14, with each term scaled to 0..1.

        Price is a share of the highest, and both times of the longest time until charging. Energy
        and distance are shares of what the battery has left. Scaling each by its own largest value
        would let a free station next door lose to a queue of hours.
        """
        prices = list(map(self.network.price_per_kwh, options))
        highest = max(map(abs, prices)) or 1.0
        longest_s = used_kwh = travel_m = 0.0
        for option, wait_s in zip(options, waits_s, strict=True):
            if option.travel_s + wait_s > longest_s:
                longest_s = option.travel_s + wait_s
            used_kwh += abs(option.travel_kwh)
            travel_m += option.travel_m
        left_kwh = range_m = inf
        if request.battery and used_kwh:
            left_kwh = options[0].arrival_soc * request.battery.capacity_kwh + options[0].travel_kwh
            range_m = left_kwh * travel_m / used_kwh
        longest_s, left_kwh, range_m = longest_s or 1.0, left_kwh or inf, range_m or inf
        of_price, of_travel, of_wait, of_energy, of_distance = self._weights
        return [
            of_price * price / highest
            + (of_travel * option.travel_s + of_wait * wait_s) / longest_s
            + of_energy * option.travel_kwh / left_kwh
            + of_distance * (share if (share := option.travel_m / range_m) < 1 else 1.0)
            for option, price, wait_s in zip(options, prices, waits_s, strict=True)
        ]

    def first_slot(self, request: Request, option: Option) -> Slot:
        """From the predicted arrival, as long as the predicted charge plus a margin."""
        length_s = SLOT_MARGIN * self._stay_s(request, option)
        calendar, timetable = self.calendars[option.station.index], option.station.timetable
        slot = calendar.first_slot(option.arrival_s, length_s, request.departure_s)
        while timetable.downs and (opens_s := timetable.opens_s(slot.start_s)) > slot.start_s:
            slot = calendar.first_slot(opens_s, length_s, request.departure_s)
        return slot

    def expect(self, visit: Visit) -> None:
        self._book(visit, self.first_slot(visit.request, visit.option))

    def arrived(self, visit: Visit) -> None:
        slot, now_s = self.slots[visit], self.network.now_s
        if now_s < slot.start_s:
            self._early(visit)
        elif now_s <= slot.start_s + 1e-6 or self._needed_until_s(visit) <= slot.end_s:
            self._await_slot(visit)
        else:
            self._late(visit)

    def left(self, visit: Visit) -> None:
        slot = self.slots.pop(visit)
        if visit.port < 0 and visit.free_s == visit.end_s:
            self.calendars[visit.station.index].cancel(slot)

    def port_freed(self, station: LiveStation) -> None:
        due = self._due[station.index]
        while due and station.free_ports:
            if (visit := due.popleft()) in station.queue:
                station.plug(visit)

    def _early(self, visit: Visit) -> None:
        self._await_slot(visit)

    def _late(self, visit: Visit) -> None:
        """The missed slot stays blocked, like any other."""
        self._book(visit, self.first_slot(visit.request, self._here(visit)))
        self._await_slot(visit)

    def _book(self, visit: Visit, slot: Slot) -> None:
        self.calendars[visit.station.index].book(slot)
        self.slots[visit] = slot

    def _await_slot(self, visit: Visit) -> None:
        start_s = self.slots[visit].start_s
        if start_s <= self.network.now_s:
            self._slot_begins(visit)
        elif start_s < visit.request.departure_s:
            self.network.call_at(start_s, self._slot_begins, visit)

    def _slot_begins(self, visit: Visit) -> None:
        if visit in visit.station.queue:
            self._due[visit.station.index].append(visit)
            StaticHeuristic.port_freed(self, visit.station)

    def _here(self, visit: Visit) -> Option:
        """What its slot depends on, now that it has arrived."""
        option, now_s = visit.option, self.network.now_s
        here = Option(visit.station, option.link, now_s, visit.wanted_kwh, visit.arrival_soc)
        here.sortie = option.sortie
        return here

    def _needed_until_s(self, visit: Visit) -> float:
        stay_s = self._stay_s(visit.request, self._here(visit), booked=True)
        return min(self.network.now_s + stay_s, visit.request.departure_s)

    def _stay_s(self, request: Request, option: Option, booked: bool = False) -> float:
        """How long it would hold a port, at the power left by those booked at its arrival."""
        station = option.station
        if request.stays or station.limit_kw >= station.ports * option.link.power_kw:
            return station.hold_s(request, option)
        others = self.calendars[station.index].booked_at(option.arrival_s) - booked
        return station.hold_s(request, option, max(others, 0) + 1)


class DynamicHeuristic(StaticHeuristic):
    """Book the best-scoring station, and move slots for early and late arrivals (DH-CSP)."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        # Those who wait for a later slot, by its start.
        self._waiting: list[list[tuple[float, int, Visit]]] = [[] for _ in network.stations]
        self._moved: set[Request] = set()

    def left(self, visit: Visit) -> None:
        self._stop_waiting(visit)
        slot = self.slots.pop(visit)
        rest = Slot(max(slot.start_s, visit.free_s), slot.end_s, slot.line)
        self.calendars[visit.station.index].cancel(rest)
        if visit.port < 0:
            self.port_freed(visit.station)

    def port_freed(self, station: LiveStation) -> None:
        super().port_freed(station)
        # Looking at the head of a long backlog only keeps the cost of an event bounded.
        for *_, visit in self._waiting[station.index][: 2 * station.ports + 8]:
            if not station.free_ports:
                break
            self._start_now(visit)

    def _early(self, visit: Visit) -> None:
        if not (visit.station.free_ports and self._start_now(visit)):
            insort(
                self._waiting[visit.station.index], (self.slots[visit].start_s, visit.index, visit)
            )
            self._await_slot(visit)

    def _late(self, visit: Visit) -> None:
        """Extend the slot (charging paper, 45), else book again, here or elsewhere."""
        calendar, slot = self.calendars[visit.station.index], self.slots[visit]
        now_s, request = self.network.now_s, visit.request
        calendar.cancel(slot)
        self.slots[visit] = Slot(now_s, now_s, slot.line)
        extended = Slot(now_s, self._needed_until_s(visit), slot.line)
        if calendar.is_free(extended) and visit.station.timetable.opens_s(now_s) == now_s:
            self._book(visit, extended)
            self._await_slot(visit)
            return
        # One move at most, or bad luck could send a vehicle round until it is empty.
        options = [] if request in self._moved else self.network.alternatives(visit)
        if options and (best := self.choose(request, options)).station is not visit.station:
            self._moved.add(request)
            self.network.send_elsewhere(visit, best)
            return
        self._book(visit, self.first_slot(request, self._here(visit)))
        self._early(visit)

    def _start_now(self, visit: Visit) -> bool:
        """Plug in ahead of the slot, if a port is free for long enough, and free the slot."""
        calendar, booked = self.calendars[visit.station.index], self.slots[visit]
        calendar.cancel(booked)
        slot = self.first_slot(visit.request, self._here(visit))
        if slot.start_s > self.network.now_s:
            calendar.book(booked)
            return False
        self._stop_waiting(visit)
        self._book(visit, slot)
        visit.station.plug(visit)
        return True

    def _slot_begins(self, visit: Visit) -> None:
        if visit in visit.station.queue:
            self._stop_waiting(visit)
            super()._slot_begins(visit)

    def _stop_waiting(self, visit: Visit) -> None:
        waiting = self._waiting[visit.station.index]
        place = bisect_left(waiting, (self.slots[visit].start_s, visit.index))
        if place < len(waiting) and waiting[place][2] is visit:
            del waiting[place]
