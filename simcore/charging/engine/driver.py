"""A fleet vehicle's life: trips, the charging stops that they need, and nights at the depot."""

from collections import deque
from collections.abc import Iterator
from math import inf, isnan

import numpy as np
from numpy.typing import NDArray

from simcore.arrays import Floats
from simcore.charging.demand.trips import Trips
from simcore.charging.engine.actor import Actor, Decision, Life
from simcore.charging.engine.events import ARRIVE, REQUEST
from simcore.charging.engine.journey import Journey
from simcore.charging.engine.log import LEG_COLUMNS, Leg
from simcore.charging.engine.network import Network
from simcore.charging.engine.vehicle import Vehicle
from simcore.charging.engine.visits import SERVED_SHARE, Ending, Option, Request, Visit
from simcore.charging.world.links import FleetPlan, chilled
from simcore.energy.battery import FULL_SOC

MAX_STOPS = 50
"""On one trip. A vehicle that gets nowhere in so many goes on as it is."""
_LEGS_AT_ONCE = 256


def drivers_of(
    network: Network, plan: FleetPlan, trips: Trips, first: int, pauses: bool
) -> Iterator["Driver"]:
    """A fleet's, for the vehicles numbered from `first`."""
    name, scratch = plan.settings.name, np.empty((_LEGS_AT_ONCE, LEG_COLUMNS))
    starts = zip(trips.home.tolist(), trips.start_soc.tolist(), strict=True)
    for row, (home, soc) in enumerate(starts):
        vehicle = Vehicle(plan, network.log, first + row, home, soc)
        yield Driver(network, plan, f"{name} {row + 1}", vehicle, pauses, trips, row, scratch)


class Driver(Actor):
    def __init__(
        self,
        network: Network,
        plan: FleetPlan,
        name: str,
        vehicle: Vehicle,
        pauses: bool,
        trips: Trips,
        row: int,
        scratch: Floats,
    ) -> None:
        self.name, self._plan, self._vehicle, self._pauses = name, plan, vehicle, pauses
        self.trips_done = self.departures_ready = 0
        self._end_s = network.period.duration_s
        self._stranded = False
        super().__init__(network, self._live(trips.table[row], trips.first_leave_s, scratch))

    def _live(self, trips: NDArray[np.void], first_leave_s: float, scratch: Floats) -> Life:
        vehicle, plan, number = self._vehicle, self._plan, -1
        if not isnan(first_leave_s):
            yield from self._stand_at_depot(first_leave_s)
        while True:
            number, done = vehicle.make_quiet_trips(trips, number + 1, self._end_s, scratch)
            self.trips_done += done
            if number < 0:
                return
            trip = trips.item(number)
            _, destination, _, leave_s, expected, vehicle.slowdown, vehicle.cold_c = trip
            if len(plan.travel.costs) > 1:
                vehicle.wait_for_a_way(destination)
            homeward = not isnan(leave_s)
            journey = Journey(self._network, plan, vehicle, destination, expected)
            if journey.needs_charge(homeward):
                yield from self._travel_by_stations(journey)
            elif not vehicle.move(destination, Leg.TRIP):
                yield from self._strand(None)
            if self._stranded:
                return
            self.trips_done += vehicle.time_s <= self._end_s
            if homeward:
                yield from self._stand_at_depot(leave_s)
            elif plan.habits.hover_s and not vehicle.hover(plan.habits.hover_s):
                yield from self._strand(None)
                return

    def _travel_by_stations(self, journey: Journey) -> Life:
        """Make a trip with a charging stop, and with more where one is not enough."""
        vehicle, request, onward_only = self._vehicle, None, False
        destination = journey.destination
        for _ in range(MAX_STOPS):
            yield vehicle.time_s, REQUEST + vehicle.soc
            journey.look_at_roads()
            options = journey.options(vehicle.place, vehicle.time_s, vehicle.soc, onward_only)
            if options:
                # A trip's delay is shared out among its stops, and so counted once.
                direct_s = min(vehicle.costs.time_s[vehicle.place][destination], self._end_s)
                due_s = vehicle.time_s + direct_s * vehicle.slowdown
                if request:
                    request.finished_s = due_s
                request = self._open_request(options[0].energy_kwh + options[0].rest_kwh)
                request.due_s, request.battery = due_s, journey.battery
                if self._network.scenario.lower_bound:
                    self._network.surprises[request] = vehicle.slowdown / journey.slowdown
                yield from self._charge(request, options, journey)
                if self._stranded:
                    return
                onward_only = request.ending == Ending.CHARGED
            if vehicle.soc >= journey.needed_soc(vehicle.place) - 1e-9:
                break
            if not options:
                if vehicle.costs is self._plan.travel.costs[-1]:
                    break
                vehicle.wait_for_a_change()
        if not vehicle.move(destination, Leg.TRIP):
            yield from self._strand(None)
        if request:
            request.finished_s = vehicle.time_s

    def _open_request(self, energy_kwh: float) -> Request:
        vehicle = self._vehicle
        request = Request(
            self.name, vehicle.time_s, energy_kwh, soc=vehicle.soc, vehicle=vehicle.index
        )
        request.flies = self._plan.travel.hover_kw > 0
        return self._network.open(request)

    def _charge(self, request: Request, options: list[Option], journey: Journey) -> Life:
        """Book, travel and charge, and book again where a visit falls through."""
        network, vehicle = self._network, self._vehicle

        def options_here(dynamic: bool = True) -> list[Option]:
            journey.look_at_roads()
            return journey.options(vehicle.place, network.now_s, vehicle.soc, dynamic=dynamic)

        if self._pauses:
            yield Decision(request, options)
        network.replanners[request] = options_here
        booked = self._with_the_rest(network.assign(request, options), journey)
        while booked:
            visit = booked.popleft()
            yield from self._visit(visit, journey)
            instead = network.redirects.pop(visit, None)
            retries = not (instead or self._stranded) and request.may_retry()
            if instead or retries or self._stranded or visit.ending == Ending.GAVE_UP_WAITING:
                while booked:
                    later = booked.pop()
                    if not later.ending:
                        later.station.release(later, Ending.CANCELLED)
            if retries and (options := options_here(dynamic=False) or options_here()):
                instead = network.assign(request, options)
            if instead:
                booked = self._with_the_rest(instead, journey)
        del network.replanners[request]

    def _with_the_rest(self, visit: Visit, journey: Journey) -> deque[Visit]:
        """Algorithm 1, step 11: book a static station for what a lane or donor cannot give."""
        network, option, request = self._network, visit.option, visit.request
        self._vehicle.time_s = network.now_s + network.latency_s
        booked = deque([visit])
        if option.energy_kwh < SERVED_SHARE * (option.energy_kwh + option.rest_kwh):
            link, out_s = option.link, option.sortie[0].time_s if option.sortie else 0.0
            done_s = option.arrival_s + out_s + (link.lane_s or visit.charge_time_s(link.power_kw))
            soc = (
                option.arrival_soc
                + (option.energy_kwh - link.lane_kwh) / journey.battery.capacity_kwh
            )
            place = link.exit if link.lane_s else option.place
            if options := journey.options(place, done_s, soc, dynamic=False):
                booked.append(network.assign(request, options))
        return booked

    def _visit(self, visit: Visit, journey: Journey) -> Life:
        vehicle, request, option = self._vehicle, visit.request, visit.option
        if not vehicle.move(option.place, Leg.TO_STATION):
            yield from self._strand(visit)
            return
        yield vehicle.time_s, ARRIVE + vehicle.soc
        if visit.ending:  # Its donor did not wait.
            return
        leaves = option.link.exit if option.link.lane_s else option.place
        wanted_kwh = journey.wanted_kwh(journey.needed_soc(leaves), vehicle.soc)
        request.energy_kwh = request.delivered_kwh + wanted_kwh
        visit.wanted_kwh = journey.promise_kwh(option, vehicle.soc, wanted_kwh)
        patience_min = self._plan.settings.patience_min
        if patience_min is not None and vehicle.soc >= journey.needed_soc(option.place):
            visit.patience_s = 60 * patience_min
        visit.arrival_soc = vehicle.soc
        yield from self._stay(visit)
        if not vehicle.leave(visit):
            yield from self._strand(visit)

    def _stand_at_depot(self, leave_s: float) -> Life:
        """Charge for the next shift. It is ready if by then it has 95% of what it asked for."""
        vehicle, network = self._vehicle, self._network
        fleet, link = self._plan.settings, self._plan.depot
        if link is None or vehicle.time_s >= leave_s:
            return
        wanted_kwh = (min(fleet.target_soc, FULL_SOC) - vehicle.soc) * vehicle.capacity_kwh
        ready = wanted_kwh <= 1e-9
        if not ready:
            yield vehicle.time_s, ARRIVE + vehicle.soc
            request = self._open_request(wanted_kwh)
            request.battery = chilled(self._plan.battery, round(vehicle.cold_c))
            request.departure_s, request.stays = leave_s, leave_s < inf and not fleet.move_when_full
            request.due_s = request.finished_s = vehicle.time_s
            yield from self._charge_where_parked(request, link)
            vehicle.time_s = network.now_s
            vehicle.soc += request.delivered_kwh / vehicle.capacity_kwh
            ready = request.delivered_kwh >= SERVED_SHARE * wanted_kwh
        self.departures_ready += ready and leave_s <= self._end_s

    def _strand(self, visit: Visit | None) -> Life:
        """Stay where the battery ran out. The energy that it lacks counts as unmet."""
        yield self._vehicle.time_s, ARRIVE
        self._stranded = True
        energy_kwh = min(self._plan.settings.target_soc, FULL_SOC) * self._vehicle.capacity_kwh
        if visit and not visit.ending:
            visit.station.release(visit, Ending.STRANDED)
        request = visit.request if visit else self._open_request(0.0)
        request.energy_kwh, request.ending = request.delivered_kwh + energy_kwh, Ending.STRANDED
