"""Turn a finished simulation into records."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import starmap
from operator import attrgetter
from struct import Struct
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from simcore.arrays import Bools, Floats, Ints
from simcore.charging.engine.simulation import Simulation
from simcore.charging.results.records import (
    AIRCRAFT,
    DONOR,
    Days,
    Failures,
    Flights,
    Flows,
    Legs,
    Messages,
    Meter,
    Records,
    Requests,
    Sorties,
    Vehicles,
    Visits,
)

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    from simcore.charging.model import ChargingModel

Table = TypeVar("Table", bound="DataclassInstance")


_VISIT_PATHS = {
    "request": "request.index",
    "station": "station.index",
    "link_kw": "option.link.power_kw",
    "efficiency": "option.link.efficiency",
}


def gather(model: "ChargingModel", simulation: Simulation) -> Records:
    network, log = simulation.network, simulation.network.log
    visits = _from_objects(Visits, network.visits, _VISIT_PATHS)
    donors = model.geography.donors if model.geography else {}
    return Records(
        float(visits.end_s.max(initial=model.period.duration_s)),
        len(arrivals.arrival_s) if (arrivals := simulation.draws.arrivals) else 0,
        np.array([request.name for request in network.requests], dtype=object),
        _from_objects(Requests, network.requests, {}),
        visits,
        _from_rows(Meter, log.meter.table()),
        _from_rows(Flows, log.flows.table()),
        _from_rows(Legs, log.legs.table()),
        _from_rows(Sorties, log.sorties.table()),
        _from_rows(Messages, network.protocol.messages() if network.protocol else np.zeros(0)),
        _from_rows(Failures, log.failures.table()),
        _from_rows(Flights, log.flights.table()),
        model.vehicles,
        _days(model, simulation),
        np.array([index not in donors for index in range(len(network.stations))]),
        np.array(network.connections),
        [(v.option.reason, v.option.choices, v.option.travel_s) for v in network.visits],
        log.detours,
        log.reroutes,
        network.scheduler.fallbacks,
    )


def list_vehicles(model: "ChargingModel") -> Vehicles:
    groups: list[tuple[str, int, int, bool, float, float]] = []
    for index, plan in enumerate(model.geography.plans if model.geography else ()):
        fleet, size = plan.settings, (plan.battery.capacity_kwh, plan.battery.max_power_kw)
        groups.append((fleet.name, fleet.count, index, fleet.medium == "air", *size))
    for index, donor in model.geography.donors.items() if model.geography else ():
        base, size = model.scenario.stations[index], (donor.capacity_kwh, donor.refill_kw)
        groups.append((f"{base.name} donor", base.ports, DONOR, donor.travel.hover_kw > 0, *size))
    for airway in model.airways:
        service, size = airway.settings, (airway.battery.capacity_kwh, airway.battery.max_power_kw)
        groups.append((service.name, service.count, AIRCRAFT, True, *size))
    rows = [
        (f"{group} {n + 1}", group, *rest) for group, count, *rest in groups for n in range(count)
    ]
    columns = np.array(rows, dtype=object).reshape(-1, 6).T
    types = object, object, int, bool, float, float
    return Vehicles(*(column.astype(own) for column, own in zip(columns, types, strict=True)))


def _days(model: "ChargingModel", simulation: Simulation) -> Days:
    rows: list[float] = []
    drivers = iter(simulation.drivers)
    for trips in simulation.draws.trips:
        planned = np.isfinite(trips.table["depart_s"]).sum(axis=1)
        columns = (column.tolist() for column in (trips.home, trips.start_soc, planned))
        for home, soc, count, driver in zip(*columns, drivers, strict=False):
            rows += home, soc, count, driver.trips_done, trips.departures, driver.departures_ready
    if geography := model.geography:
        for index in geography.donors:
            ports = model.scenario.stations[index].ports
            rows += [geography.places.entry[index], 1, 0, 0, 0, 0] * ports
    homes = [airway.ends[0] for airway in model.airways for _ in range(airway.settings.count)]
    for station, pilot in zip(homes, simulation.pilots, strict=True):
        rows += -1 - station, pilot.start_soc, 0, 0, 0, 0
    return _from_rows(Days, np.array(rows, dtype=float))


def _from_objects(table: type[Table], objects: Sequence[Any], paths: dict[str, str]) -> Table:
    names = [paths.get(column.name, column.name) for column in fields(table)]
    rows = starmap(Struct(f"{len(names)}d").pack, map(attrgetter(*names), objects))
    return _from_rows(table, np.frombuffer(b"".join(rows)))


def _from_rows(table: type[Table], values: Floats) -> Table:
    columns = fields(table)
    rows = values.reshape(-1, len(columns))
    dtypes: dict[object, type] = {Ints: np.int64, Bools: np.bool_, Floats: np.float64}
    return table(*(rows[:, i].astype(dtypes[column.type]) for i, column in enumerate(columns)))
