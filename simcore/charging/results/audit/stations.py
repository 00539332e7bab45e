"""No port is booked twice, and no station passes a limit."""

from collections.abc import Iterator

import numpy as np

from simcore.charging.engine.log import Flow
from simcore.charging.results.audit.rules import TOLERANCE, each, follow_on
from simcore.charging.results.records import Records, rows_by
from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.stations import DonorStation, GridStation, Vertiport, grid_limit_kw
from simcore.charging.settings.windows import WEEKDAYS, Window
from simcore.period import Period


def ports(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    visits, stations = records.visits, scenario.stations
    held = visits.port >= 0
    request, station, port = visits.request[held], visits.station[held], visits.port[held]
    start_s, end_s, names = visits.start_s[held], visits.end_s[held], records.names[request]
    counts = np.array([settings.ports for settings in stations])
    yield from each(port < counts[station], names, "used a port that does not exist")
    serves = np.array(
        [("road" in s.priority, "air" in s.priority or isinstance(s, Vertiport)) for s in stations]
    )
    eligible = serves[station, records.requests.flies[request].astype(int)]
    yield from each(eligible, names, "used a station that does not serve its kind")
    latest_s = np.minimum(records.requests.departure_s[request], records.end_s)
    in_order = (visits.arrival_s[held] <= start_s) & (start_s <= end_s) & (end_s <= latest_s)
    yield from each(in_order, names, "held a port outside its stay")
    changeover_s = np.array([60 * settings.changeover_min for settings in stations])[station]
    alone = follow_on(station * (counts.max() + 1) + port, start_s, end_s + changeover_s)
    yield from each(alone, names, "took a port that was in use")


def power(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    visits, meter, stations = records.visits, records.meter, scenario.stations
    request = visits.request[meter.visit]
    names = records.names[request]
    plugged = (meter.from_s >= visits.start_s[meter.visit]) & (
        meter.until_s <= visits.end_s[meter.visit]
    )
    once = follow_on(meter.visit, meter.from_s, meter.until_s)
    yield from each(plugged & once, names, "drew power with no port")
    rated_kw = np.array([max(s.power_kw, getattr(s, "laser_kw", 0)) for s in stations])
    port_kw = np.minimum(visits.link_kw, rated_kw[visits.station])[meter.visit]
    accepted_kw = np.append(records.vehicles.max_power_kw, np.inf)[
        records.requests.vehicle[request]
    ]
    most_kw = np.minimum(port_kw, accepted_kw) + TOLERANCE
    within = (meter.power_kw >= 0) & (records.charging.highest_kw() <= most_kw)
    yield from each(within, names, "drew more power than its port or battery allows")
    powered_s = np.bincount(meter.visit, meter.until_s - meter.from_s, len(visits.port))
    aligned = (visits.port < 0) | (
        powered_s + visits.stopped_s <= visits.full_s - visits.start_s + 1e-3
    )
    yield from each(aligned, records.names[visits.request], "drew power while out of alignment")
    for station, load in zip(stations, records.connection_loads, strict=True):
        if (limit_kw := grid_limit_kw(station)) and not load.peak_kw <= limit_kw + TOLERANCE:
            yield f"{station.name} drew {load.peak_kw:.1f} kW, over its grid limit"


def downtime(scenario: ChargingScenario, period: Period, records: Records) -> Iterator[str]:
    visits, failures, count = records.visits, records.failures, len(scenario.stations)
    held = np.flatnonzero(visits.port >= 0)
    groups = rows_by(visits.station[held], count), rows_by(failures.station, count)
    for station, own, broken in zip(scenario.stations, *groups, strict=True):
        rows = held[own]
        names, port = records.names[visits.request[rows]], visits.port[rows]
        start_s, full_s = visits.start_s[rows], visits.full_s[rows]
        downs = [
            (period.seconds(o.start), period.seconds(o.end), port < (o.ports or station.ports))
            for o in station.outages
        ]
        downs += [
            (failures.start_s[i], failures.end_s[i], port == failures.port[i]) for i in broken
        ]
        for from_s, until_s, hit in downs:
            clear = ~hit | (np.minimum(full_s, until_s) <= np.maximum(start_s, from_s))
            yield from each(clear, names, "charged at a port that was out")
        # Donors set off in opening hours, and may meet their vehicle after them.
        if station.opening_hours and not isinstance(station, DonorStation):
            is_open = [any(_within(w, period, t) for w in station.opening_hours) for t in start_s]
            yield from each(np.array(is_open, bool), names, "began to charge at a closed station")


def _within(window: Window, period: Period, time_s: float) -> bool:
    local = period.local(time_s + 1e-3)
    begun, over = local.time() >= window.start, local.time() >= window.end
    in_hours = begun and not over if window.start < window.end else begun or not over
    return in_hours and WEEKDAYS[local.weekday()] in window.days and local.month in window.months


def plant(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    flows = records.flows
    for station, rows in zip(
        scenario.stations, rows_by(flows.station, len(scenario.stations)), strict=True
    ):
        on_grid = station if isinstance(station, GridStation) else None
        solar_kw = -flows.power_kw[rows[flows.kind[rows] == Flow.SOLAR]]
        if not (solar_kw <= (on_grid.solar_kw if on_grid else 0) + TOLERANCE).all():
            yield f"{station.name} took more from its panels than they give"
        rows = rows[flows.kind[rows] == Flow.STORAGE]
        if not len(rows):
            continue
        storage, power_kw = on_grid and on_grid.storage, flows.power_kw[rows]
        if not (storage and (np.abs(power_kw) <= storage.power_kw + TOLERANCE).all()):
            yield f"{station.name} passed its storage's power"
            continue
        kept_kw = power_kw * np.where(power_kw > 0, storage.efficiency, 1)
        gained_kwh = np.cumsum(kept_kw * (flows.until_s[rows] - flows.from_s[rows]) / 3600)
        soc = storage.start_soc + gained_kwh / storage.capacity_kwh
        if not (np.abs(soc - 0.5) <= 0.5 + TOLERANCE).all():
            yield f"{station.name} has storage with an SoC outside 0 to 1"


def pads(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    flights = records.flights
    flown = ~np.isnan(flights.take_off_s)
    if not flown.any():
        return
    names = records.vehicles.name[flights.vehicle[flown]]
    yield from each((flights.take_off_s >= flights.planned_s)[flown], names, "took off early")
    reserve_soc = np.array([service.reserve_soc for service in scenario.air_services])
    kept = flights.landing_soc >= reserve_soc[flights.service] - TOLERANCE
    yield from each(kept[flown], names, "landed under its reserve")
    station = np.append(flights.origin[flown], flights.destination[flown])
    pad = np.append(flights.origin_pad[flown], flights.destination_pad[flown])
    start_s = np.append(flights.take_off_s[flown], flights.landing_s[flown])
    count, pad_min = np.array(
        [(s.pads, s.pad_min) if isinstance(s, Vertiport) else (0, 0) for s in scenario.stations]
    )[station].T
    alone = follow_on(station * (pad.max() + 1) + pad, start_s, start_s + 60 * pad_min)
    yield from each(alone & (pad < count), np.tile(names, 2), "used a pad that was not free")
