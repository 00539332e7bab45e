"""What a vehicle can foresee of one trip, and so which stations it could use."""

from itertools import chain
from math import inf
from operator import attrgetter

from simcore.charging.engine.donors import Donors
from simcore.charging.engine.legs import extra_kwh_per_s, meeting_place, needs_charge
from simcore.charging.engine.network import Network
from simcore.charging.engine.vehicle import Vehicle
from simcore.charging.engine.visits import Errand, Option
from simcore.charging.world.links import FleetPlan, Link, chilled
from simcore.energy.battery import FULL_SOC

CANDIDATES = 12
"""A request is offered so many of the nearest static stations (Algorithm 1, step 4)."""
PROMISED_SHARE = 0.97
"""Of a donor's or a lane's time. The rest is kept for stops to realign."""
SOON_S = 900.0
_TRAVEL_S = attrgetter("travel_s")


class Journey:
    """The checks of the charging paper's equations 15 to 19, on predicted travel."""

    def __init__(
        self, network: Network, plan: FleetPlan, vehicle: Vehicle, destination: int, slowdown: float
    ) -> None:
        self._network, self._plan, self._vehicle = network, plan, vehicle
        self._costs, self.destination, self.slowdown = vehicle.costs, destination, slowdown
        self.battery = chilled(plan.battery, round(vehicle.cold_c))
        self._capacity_kwh, self._reserve_soc = plan.habits.capacity_kwh, plan.habits.reserve_soc
        self._target_soc = plan.settings.target_soc
        self._least_share = network.scenario.scheduling.min_dynamic_share
        self._extra_kwh_per_s = extra_kwh_per_s(plan.habits, slowdown, vehicle.cold_c)
        self._escape_kwh: float = plan.escapes.item(destination, 0)
        self._escape_extra_kwh: float = self._extra_kwh_per_s * plan.escapes.item(destination, 1)

    def look_at_roads(self) -> None:
        self._vehicle.look_at_roads()
        self._costs = self._vehicle.costs

    def needs_charge(self, homeward: bool) -> bool:
        vehicle, escape_kwh = self._vehicle, self._escape_kwh + self._escape_extra_kwh
        trip_kwh = self._energy_kwh(vehicle.place, self.destination)
        return bool(needs_charge(self._plan.habits, vehicle.soc, trip_kwh, escape_kwh, homeward))

    def needed_soc(self, place: int) -> float:
        """Enough to get there and on to a station, with the reserve (18)."""
        needed_kwh = self._energy_kwh(place, self.destination) + self._escape_kwh
        return self._reserve_soc + (needed_kwh + self._escape_extra_kwh) / self._capacity_kwh

    def wanted_kwh(self, needed_soc: float, soc: float) -> float:
        target_soc = needed_soc if needed_soc > self._target_soc else self._target_soc
        lacking_soc = (target_soc if target_soc < FULL_SOC else FULL_SOC) - soc
        return lacking_soc * self._capacity_kwh if lacking_soc > 0 else 0.0

    def promise_kwh(self, option: Option, soc: float, wanted_kwh: float) -> float:
        """What a vehicle that comes with this SoC is to get there."""
        link, station = option.link, option.station
        if link.lane_s:
            time_s, power_kw = link.lane_s, min(link.power_kw, station.limit_kw)
        elif option.sortie and isinstance(station, Donors):
            time_s, power_kw = station.transfer_s(link, *option.sortie), link.power_kw
        else:
            return wanted_kwh
        if time_s <= 0:
            return 0.0
        gained_soc = self.battery.soc_after(soc, power_kw, PROMISED_SHARE * time_s) - soc
        return min(wanted_kwh, gained_soc * self._capacity_kwh)

    def options(
        self, here: int, time_s: float, soc: float, onward_only: bool = False, dynamic: bool = True
    ) -> list[Option]:
        """The stations in reach, nearest first.

        Only the best tier is offered: those that leave the reserve, are open and working, and
        finish the trip or at least bring it nearer its end, as far as there are any.
        """
        plan, network, costs, destination = self._plan, self._network, self._costs, self.destination
        farthest_m = 1000 * (network.scenario.scheduling.max_distance_km or inf)
        times_s, energies_kwh = costs.time_s[here], costs.energy_kwh[here]
        lengths_m, direct_s = costs.length_m[here], times_s[destination]
        slowdown, capacity_kwh, extra = self.slowdown, self._capacity_kwh, self._extra_kwh_per_s
        best: list[Option] = []
        best_tier = enough_s = inf
        # With no incident in force, the static stations come in order of travel time.
        stops_at_the_nearest = not network.offers_all and costs is plan.travel.costs[-1]
        for link in chain(self._dynamic(soc) if dynamic else (), plan.rests_near[here]):
            place = self._meeting_place(link, here, time_s, soc) if link.donor else link.entry
            leaves = link.exit if link.lane_s else place
            free_s, onward_s = times_s[place], costs.time_s[leaves][destination]
            if free_s > enough_s:
                break
            if place < 0 or free_s + onward_s == inf or lengths_m[place] > farthest_m:
                continue
            if onward_only and not (onward_s < direct_s or link.donor):
                continue
            travel_s, travel_kwh = free_s * slowdown, energies_kwh[place] + extra * free_s
            arrival_soc = soc - travel_kwh / capacity_kwh
            arrival_soc = 1.0 if arrival_soc > 1 else arrival_soc
            if arrival_soc < 0 or arrival_soc < link.lane_kwh / capacity_kwh:
                continue
            station, needed_soc = network.stations[link.station], self.needed_soc(leaves)
            option = Option(
                station,
                link,
                time_s + travel_s + 2 * network.latency_s,
                self.wanted_kwh(needed_soc, arrival_soc),
                arrival_soc,
                travel_s,
                lengths_m[place],
                travel_kwh,
                travel_s + link.lane_s + (onward_s - direct_s) * slowdown,
                place,
            )
            if link.donor:
                self._plan_sortie(option, time_s)
            if station.dynamic and not self._is_worth_it(option, here, leaves):
                continue
            if option.energy_kwh <= 1e-9:
                continue
            tier = 0 if needed_soc <= FULL_SOC else 1 if onward_s < direct_s else 2
            if station.broken_ports == station.ports or (
                station.timetable.downs
                and station.timetable.opens_s(option.arrival_s) > option.arrival_s + SOON_S
            ):
                tier += 3
            if arrival_soc < self._reserve_soc:
                tier += 6
            if stops_at_the_nearest and not (tier or station.dynamic):
                enough_s = free_s
            if tier < best_tier:
                best, best_tier = [option], tier
            elif tier == best_tier:
                best.append(option)
                if len(best) >= CANDIDATES and not (tier or station.dynamic):
                    break
        best.sort(key=_TRAVEL_S)
        return best

    def _energy_kwh(self, origin: int, destination: int) -> float:
        time_s = self._costs.time_s[origin][destination]
        if time_s == inf:
            return inf
        return self._costs.energy_kwh[origin][destination] + self._extra_kwh_per_s * time_s

    def _is_worth_it(self, option: Option, here: int, leaves: int) -> bool:
        """Cut the option down to what its lane or donor can give, and say whether that is more
        than the detour and the lane take, and enough to matter."""
        wanted_kwh = option.energy_kwh
        option.energy_kwh = self.promise_kwh(option, option.arrival_soc, wanted_kwh)
        option.rest_kwh = wanted_kwh - option.energy_kwh
        if option.energy_kwh < self._least_share * wanted_kwh:
            return False
        cost_kwh = (
            option.link.lane_kwh + option.travel_kwh - self._energy_kwh(here, self.destination)
        )
        return not option.energy_kwh < cost_kwh + self._energy_kwh(leaves, self.destination)

    def _dynamic(self, soc: float) -> list[Link]:
        """The lanes and donors, but for donors whose whole battery is far too little to matter."""
        least_kwh = self._least_share * self.wanted_kwh(0.0, soc) / 2
        return [k for k in self._plan.dynamic if not k.donor or k.donor.capacity_kwh >= least_kwh]

    def _meeting_place(self, link: Link, here: int, time_s: float, soc: float) -> int:
        assert link.donor
        return meeting_place(
            self._costs.table,
            link.donor.travel.at(time_s)[0].table,
            self._plan.escape_kwh,
            here,
            self.destination,
            link.entry,
            self.slowdown,
            (soc - self._reserve_soc) * self._capacity_kwh,
            link.donor.capacity_kwh / 2,
        )

    def _plan_sortie(self, option: Option, time_s: float) -> None:
        """Have the donor set off so that both arrive together, or else at once."""
        assert option.link.donor
        costs, _ = option.link.donor.travel.at(time_s)
        base, place, there_s = option.link.entry, option.place, option.arrival_s
        time, length, energy = costs.time_s, costs.length_m, costs.energy_kwh
        option.sortie = out, _ = (
            Errand(time[base][place], length[base][place], energy[base][place]),
            Errand(time[place][base], length[place][base], energy[place][base]),
        )
        option.arrival_s = max(there_s - out.time_s, time_s + self._network.latency_s)
        option.lead_s = option.arrival_s + out.time_s - there_s
