"""The site as fleets meet it: where they can go, at what cost, and which stations serve them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.fleets import Fleet
from simcore.charging.settings.stations import AerialDonors, Cabled, GroundDonors, WirelessRoad
from simcore.charging.settings.vehicles import FASTEST_AC_KW, Drone, RoadVehicle, vehicle_type
from simcore.charging.world.driving import Driving
from simcore.charging.world.links import (
    Donor,
    FleetPlan,
    Link,
    donor_of,
    is_usable,
    link_problems,
    transfer,
)
from simcore.charging.world.places import Places
from simcore.charging.world.travel import Travel
from simcore.errors import Problem, refuse
from simcore.period import Period
from simcore.site import Site

if TYPE_CHECKING:
    from simcore.charging.world.flying import Flying


class Geography:
    def __init__(
        self, site: Site, scenario: ChargingScenario, period: Period, cold_c: float
    ) -> None:
        self.site, self._scenario, self._cold_c = site, scenario, cold_c
        self.places = Places(site, scenario)
        self.driving = Driving(site, self.places, scenario.traffic.incidents, period)
        refuse(self._empty_lanes())
        self.donors: dict[int, Donor] = {}
        for index, station in enumerate(scenario.stations):
            if isinstance(station, AerialDonors | GroundDonors):
                vehicle = vehicle_type(station.vehicle)
                travel = self._travel(vehicle, f"stations.{index}.vehicle")
                self.donors[index] = donor_of(station, vehicle.battery(), travel)
        plans = [self._plan(fleet, f"fleets.{i}") for i, fleet in enumerate(scenario.fleets)]
        self.plans = [self._usable(plan) for plan in plans]
        refuse(self._problems(plans))

    @cached_property
    def flying(self) -> "Flying":
        from simcore.charging.world.flying import Flying

        return Flying(self.site, self.places, self._scenario)

    def _travel(self, vehicle: RoadVehicle | Drone, where: str) -> Travel:
        if isinstance(vehicle, Drone):
            return self.flying.travel(vehicle, where)
        return self.driving.travel(vehicle, self._cold_c, where)

    def _plan(self, fleet: Fleet, where: str) -> FleetPlan:
        vehicle, places = vehicle_type(fleet.vehicle), self.places
        travel = self._travel(vehicle, f"{where}.vehicle")
        links, rests, depot = [], [], None
        for index, station in enumerate(self._scenario.stations):
            if fleet.medium not in station.priority:
                continue
            ends = places.entry[index], places.exit[index]
            link = Link(
                index,
                *transfer(station, fleet.medium, travel.hover_kw),
                travel.hover_kw,
                *ends,
                donor=self.donors.get(index),
            )
            if isinstance(station, WirelessRoad) and isinstance(vehicle, RoadVehicle):
                length_m = travel.costs[-1].length_m[ends[0]][ends[1]]
                speed_m_s = station.speed_km_h / 3.6
                lane_kwh = self.driving.lane_kwh(vehicle, *ends, speed_m_s)
                link = replace(
                    link, lane_s=length_m / speed_m_s, lane_m=length_m, lane_kwh=lane_kwh
                )
            on_board_kw = vehicle.max_ac_kw if isinstance(vehicle, RoadVehicle) else None
            if on_board_kw and isinstance(station, Cabled) and station.power_kw <= FASTEST_AC_KW:
                link = replace(link, power_kw=min(link.power_kw, on_board_kw))
            links.append(link)
            rests += [] if station.dynamic else [link]
            depot = link if station.name == fleet.depot else depot
        trip_ends = self.flying.towers if fleet.medium == "air" else places.trip_ends
        return FleetPlan(fleet, vehicle.battery(), travel, trip_ends, links, depot, rests)

    def _usable(self, plan: FleetPlan) -> FleetPlan:
        least = self._scenario.scheduling.min_efficiency
        links, rests = (
            [k for k in each if is_usable(k, least)] for each in (plan.links, plan.rests)
        )
        return replace(plan, links=links, rests=rests)

    def _empty_lanes(self) -> Iterator[Problem]:
        for index, station in enumerate(self._scenario.stations):
            ends = [self.places.entry[index], self.places.exit[index]]
            if isinstance(station, WirelessRoad) and len(set(self.places.nodes[ends])) == 1:
                yield Problem(f"stations.{index}.to", "is the same point of the road as its start")

    def _problems(self, plans: list[FleetPlan]) -> Iterator[Problem]:
        least = self._scenario.scheduling.min_efficiency
        for index, station in enumerate(self._scenario.stations):
            links = [link for plan in plans for link in plan.links if link.station == index]
            yield from link_problems(station, links, least, f"stations.{index}")
        for index, plan in enumerate(self.plans):
            if not plan.links:
                yield Problem(f"fleets.{index}", "gains nothing at any station")
