"""What each station can do for each type of vehicle, worked out before the run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.charging.settings.fleets import Fleet
from simcore.charging.settings.stations import DonorStation, GridStation, GroundDonors, Station
from simcore.charging.settings.vehicles import Medium
from simcore.charging.world.habits import Habits
from simcore.charging.world.travel import Travel
from simcore.energy.battery import Battery
from simcore.energy.laser import received_w
from simcore.errors import Problem

COLD_SLOWING_PER_C = 0.02
"""Share of its charging power that a battery loses for each degree below mild."""
COLDEST_SHARE = 0.3


@dataclass(frozen=True)
class Donor:
    capacity_kwh: float
    refill_kw: float
    travel: Travel


@dataclass(frozen=True, slots=True)
class Link:
    """Drawing `(power + hover_kw) / efficiency` puts `power`, up to `power_kw`, into a battery."""

    station: int
    power_kw: float
    efficiency: float
    hover_kw: float = 0.0
    entry: int = -1
    exit: int = -1
    lane_s: float = 0.0
    lane_m: float = 0.0
    lane_kwh: float = 0.0
    donor: Donor | None = None


def transfer(station: Station, medium: Medium, hover_kw: float) -> tuple[float, float]:
    """The net power into a vehicle's battery, and the efficiency of the link."""
    if isinstance(station, GridStation) or (isinstance(station, GroundDonors) and medium == "road"):
        return station.power_kw, station.efficiency
    light_kw = station.laser_kw if isinstance(station, GroundDonors) else station.power_kw
    caught_kw = received_w(station.link, 1000 * light_kw) / 1000
    return caught_kw - hover_kw, station.link.source_efficiency * caught_kw / light_kw


def link_problems(
    station: Station, links: list[Link], least: float, where: str
) -> Iterator[Problem]:
    """A station that no fleet could gain anything from is a mistake in the scenario."""
    if not links or any(is_usable(link, least) for link in links):
        return
    link = max(links, key=lambda link: link.power_kw)
    if link.power_kw <= 0:
        gives_w, hovers_w = 1000 * (link.power_kw + link.hover_kw), 1000 * link.hover_kw
        yield Problem(
            where, f"gives {gives_w:,.0f} W, and hovering under it takes {hovers_w:,.0f} W"
        )
    else:
        yield Problem(
            where,
            f"a {station.type} link of {link.efficiency:.1%} is under scheduling.min_efficiency",
        )


def is_usable(link: Link, least_efficiency: float) -> bool:
    """Charging paper, equation 19."""
    return link.power_kw > 0 and link.efficiency >= least_efficiency


@dataclass(frozen=True)
class FleetPlan:
    """What all vehicles of a fleet share."""

    settings: Fleet
    battery: Battery
    travel: Travel
    trip_ends: Ints
    links: list[Link]
    depot: Link | None
    rests: list[Link]
    """The static stations among `links`: those that can give a whole charge."""

    @cached_property
    def dynamic(self) -> list[Link]:
        static = {link.station for link in self.rests}
        return [link for link in self.links if link.station not in static]

    @cached_property
    def habits(self) -> Habits:
        fleet, travel = self.settings, self.travel
        powers_kw = travel.delay_kw, travel.heating_kw_per_c, travel.hover_kw
        rules = 60 * fleet.hover_min, fleet.request_soc, fleet.reserve_soc
        # An integer among them would have the kernels compiled again.
        return Habits(*map(float, (self.battery.capacity_kwh, *powers_kw, *rules)))

    @cached_property
    def rests_near(self) -> list[list[Link]]:
        """For each place, the static stations by travel time."""
        times_s = self.travel.costs[-1].times_s[:, [link.entry for link in self.rests]]
        rests = np.fromiter(self.rests, object)
        return list(rests[np.argsort(times_s, kind="stable")].tolist())

    @cached_property
    def _escapes(self) -> tuple[Floats, Floats]:
        costs = self.travel.costs[-1]
        entries = np.array([link.entry for link in self.rests or self.links if not link.donor], int)
        if not len(entries):
            return np.zeros(len(costs.times_s)), np.zeros(len(costs.times_s))
        best = np.arange(len(costs.times_s)), entries[costs.energies_kwh[:, entries].argmin(axis=1)]
        # Never less than nothing: a station downhill is no reason to set off empty.
        return np.maximum(costs.energies_kwh[best], 0), costs.times_s[best]

    @property
    def escape_kwh(self) -> Floats:
        """For each place, the least energy that reaches a charge."""
        return self._escapes[0]

    @cached_property
    def escapes(self) -> Floats:
        """For each place, the energy and time of that way, and of the work to be done first."""
        work_kwh = self.travel.hover_kw * self.settings.hover_min / 60
        return np.column_stack([self.escape_kwh + work_kwh, self._escapes[1]])


@lru_cache(maxsize=1024)
def chilled(battery: Battery, cold_c: int) -> Battery:
    share = max(1 - COLD_SLOWING_PER_C * cold_c, COLDEST_SHARE)
    return Battery(battery.capacity_kwh, tuple((soc, kw * share) for soc, kw in battery.curve))


def donor_of(station: DonorStation, battery: Battery, travel: Travel) -> Donor:
    return Donor(battery.capacity_kwh, min(station.recharge_kw, battery.max_power_kw), travel)
