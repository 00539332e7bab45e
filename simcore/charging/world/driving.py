"""Routes and energy on the roads, with their grades, closures and jams."""

from bisect import bisect_right
from functools import partial
from math import inf

import numpy as np
import shapely

from simcore.arrays import Floats
from simcore.charging.settings.fleets import Incident
from simcore.charging.settings.operation import MILD_C
from simcore.charging.settings.vehicles import RoadVehicle
from simcore.charging.world.places import Places
from simcore.charging.world.travel import Costs, Travel, Way
from simcore.energy.car import GRAVITY_M_S2
from simcore.energy.stop_and_go import STOPS_PER_KM, consumption_j_per_m, pace_s_per_m
from simcore.errors import InputError
from simcore.period import Period
from simcore.site import Site
from simcore.site.roads import ROAD_CLASSES, Roads
from simcore.site.routing import RouteTable

_GRADES = np.linspace(-0.12, 0.12, 25)
_J_PER_KWH = 3.6e6
# Mixed roads, in about the shares of the WLTC's four phases: km/h, stops a km, share of distance.
_RATING_MIX = np.array([(50, 3.5, 0.13), (60, 1.5, 0.2), (90, 0.3, 0.31), (120, 0.02, 0.36)]).T


class Driving:
    """The fastest routes among the places, for each set of incidents that is ever in force."""

    def __init__(
        self, site: Site, places: Places, incidents: tuple[Incident, ...], period: Period
    ) -> None:
        self._places, self._roads = places, places.roads
        roads = places.roads
        stops_per_km = np.array([STOPS_PER_KM[name] for name in ROAD_CLASSES])
        traffic = roads.speed_m_s + 1j * stops_per_km[roads.road_class]
        kinds, self._kind = np.unique(traffic, return_inverse=True)
        self._limit_m_s, self._stops_per_km = kinds.real, kinds.imag
        pace = pace_s_per_m(self._limit_m_s, self._stops_per_km)
        self.edge_time_s: Floats = roads.length_m * pace[self._kind]
        height_m = _node_heights_m(site, roads)
        self._rise_m = height_m[roads.target] - height_m[roads.source]

        spans_s = [(period.seconds(each.start), period.seconds(each.end)) for each in incidents]
        factors = [_slowdown(site, roads, each, index) for index, each in enumerate(incidents)]
        self._changes_s = [*sorted({edge_s for span_s in spans_s for edge_s in span_s}), inf]
        tables: dict[tuple[int, ...], tuple[Floats, RouteTable]] = {}
        self._epochs = []
        for from_s in [-inf, *self._changes_s[:-1]]:
            active = tuple(
                i for i, (start_s, end_s) in enumerate(spans_s) if start_s <= from_s < end_s
            )
            if active not in tables:
                factor = np.max([np.ones(len(roads)), *(factors[i] for i in active)], axis=0)
                time_s = np.maximum(self.edge_time_s, 1e-9) * factor
                tables[active] = time_s, RouteTable(roads, places.nodes, time_s)
            self._epochs.append(tables[active])

    def route(self, origin: int, destination: int, time_s: float = -inf) -> list[int]:
        _, table = self._epochs[bisect_right(self._changes_s, time_s)]
        return list(table.edges(origin, destination).tolist())

    def travel(self, vehicle: RoadVehicle, cold_c: float, where: str) -> Travel:
        """`cold_c` is the mean of the run: colder air is denser."""
        denser = (273.15 + MILD_C) / (273.15 + MILD_C - cold_c)
        car = vehicle.model_copy(update={"drag_coefficient": vehicle.drag_coefficient * denser})
        edge_kwh = self._edge_j(car) * _rating_scale(vehicle) / _J_PER_KWH
        if np.isnan(edge_kwh).any():
            raise InputError.at(where, "its battery's voltage is too low for its resistance")
        delay_kw = vehicle.auxiliary_w / 1000
        on_road = np.arange(len(self._places.nodes))
        costs, energies = {}, []
        for time_s, table in self._epochs:
            jammed_s = np.nan_to_num(time_s - self.edge_time_s, posinf=0)
            energies.append(edge_kwh + delay_kw * jammed_s / 3600)
            if table not in costs:
                totals = table.time_s, table.total(self._roads.length_m), table.total(energies[-1])
                costs[table] = Costs(len(self._places.xy), on_road, *totals)
        return Travel(
            [costs[table] for _, table in self._epochs],
            self._changes_s,
            delay_kw,
            heating_kw_per_c=vehicle.heating_w_per_c / 1000,
            way=partial(self._way, energies),
        )

    def lane_kwh(
        self, vehicle: RoadVehicle, origin: int, destination: int, speed_m_s: float
    ) -> float:
        """At a steady speed along a wireless road."""
        edges = self.route(origin, destination)
        length_m = self._roads.length_m[edges].sum()
        grade = float(np.clip(self._rise_m[edges].sum() / length_m, _GRADES[0], _GRADES[-1]))
        j_per_m = consumption_j_per_m(vehicle, np.array([speed_m_s]), np.array([1e-9]), grade)[0]
        return float(j_per_m * length_m * _rating_scale(vehicle) / _J_PER_KWH)

    def _edge_j(self, car: RoadVehicle) -> Floats:
        length_m, traffic = self._roads.length_m, (self._limit_m_s, self._stops_per_km)
        if not self._rise_m.any():
            return length_m * consumption_j_per_m(car, *traffic)[self._kind]
        table = np.array([consumption_j_per_m(car, *traffic, grade) for grade in _GRADES])
        grade = np.clip(self._rise_m / np.maximum(length_m, 1e-9), _GRADES[0], _GRADES[-1])
        step = np.interp(grade, _GRADES, np.arange(len(_GRADES)))
        low = np.minimum(step.astype(int), len(_GRADES) - 2)
        below, above = table[low, self._kind], table[low + 1, self._kind]
        j_per_m = (low + 1 - step) * below + (step - low) * above
        # What is steeper is mostly the terrain model's noise, and counts as plain lifting.
        rest_j = car.mass_kg * GRAVITY_M_S2 * (self._rise_m - grade * length_m)
        return np.asarray(length_m * j_per_m + rest_j)

    def _way(
        self, energies: list[Floats], origin: int, destination: int, time_s: float, slowdown: float
    ) -> Way:
        """Algorithm 2: at the first junction after each change, take what is then fastest."""
        node, goal = self._places.nodes[[origin, destination]]
        edges: list[int] = []
        free_s = held_s = energy_kwh = 0.0
        planned = None
        while node != goal:
            epoch = bisect_right(self._changes_s, time_s)
            edge_time_s, until_s = self._epochs[epoch][0], self._changes_s[epoch]
            table = RouteTable(self._roads, [node, goal], edge_time_s)
            if table.time_s[0, 1] == inf:
                held_s, time_s = held_s + until_s - time_s, until_s
                continue
            ahead = table.edges(0, 1)
            planned = planned or ahead.tolist()
            reached_s = time_s + slowdown * np.cumsum(edge_time_s[ahead])
            driven = ahead[: np.searchsorted(reached_s, until_s) + 1]
            edges += driven.tolist()
            free_s += edge_time_s[driven].sum()
            energy_kwh += energies[epoch][driven].sum()
            node, time_s = self._roads.target[driven[-1]], reached_s[len(driven) - 1]
        length_m = self._roads.length_m[edges].sum()
        return Way(
            edges,
            float(free_s),
            float(held_s),
            float(length_m),
            float(energy_kwh),
            edges != (planned or []),
        )


def _rating_scale(vehicle: RoadVehicle) -> float:
    if vehicle.consumption_kwh_100km is None:
        return 1.0
    km_h, stops_per_km, shares = _RATING_MIX
    j_per_m = consumption_j_per_m(vehicle, km_h / 3.6, stops_per_km) @ shares
    return float(vehicle.consumption_kwh_100km * _J_PER_KWH / 100_000 / j_per_m)


def _node_heights_m(site: Site, roads: Roads) -> Floats:
    """Junctions inside tunnels and on bridges lie level with their ends, not on the ground."""
    height_m = site.ground_m(roads.node_xy)
    if site.terrain is None:
        return height_m
    node = np.concatenate([roads.source, roads.target])
    other = np.concatenate([roads.target, roads.source])
    raised = np.tile(roads.covered | roads.bridge, 2)
    free = ~np.isin(node, node[~raised])
    node, other, weight = node[free], other[free], 1 / np.tile(roads.length_m, 2)[free].clip(1)
    total = np.bincount(node, weight, len(height_m))
    for _ in range(2000):
        height_m[node] = (
            np.bincount(node, weight * height_m[other], len(height_m))[node] / total[node]
        )
    return height_m


def _slowdown(site: Site, roads: Roads, incident: Incident, index: int) -> Floats:
    middle = shapely.Point(site.projection.to_local(np.array([incident.at]))[0])
    hit = shapely.dwithin(roads.lines(), middle, incident.radius_m)
    if not hit.any():
        raise InputError.at(f"traffic.incidents.{index}", "no road lies within its radius")
    return np.where(hit, incident.slowdown or inf, 1.0)
