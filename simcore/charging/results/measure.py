"""Read the metrics from a replication's records."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from simcore.arrays import Bools, Columns, Floats, Ints, Texts
from simcore.charging.engine.log import Flow, Leg
from simcore.charging.engine.visits import SERVED_SHARE, UNFINISHED, Ending
from simcore.charging.results.money import bill, investment
from simcore.charging.results.records import AIRCRAFT, DONOR, Records, rows_by
from simcore.charging.settings.stations import Cabled, Vertiport

if TYPE_CHECKING:
    from simcore.charging.model import ChargingModel

_ENDINGS = [ending.name.lower().replace("_", " ") for ending in Ending]
# These say more closely why a vehicle departed while charging.
_SHORT_OF = ["stay too short for its port", "waited too long", "held back by the power supply"]
OUTCOMES = np.array([*_ENDINGS, *_SHORT_OF], dtype=object)
LATE_S = 300.0


def _mean_min(times_s: Floats) -> float:
    known = times_s[~np.isnan(times_s)]
    return float(known.sum()) / len(known) / 60 if len(known) else 0.0


def _p95_min(times_s: Floats) -> float:
    """As `numpy.quantile` gives it, which takes twenty times as long for a station's few."""
    known = np.sort(times_s[~np.isnan(times_s)])
    if not len(known):
        return 0.0
    below, share = divmod((len(known) - 1) * 0.95, 1)
    low_s, high_s = known[[int(below), min(int(below) + 1, len(known) - 1)]].tolist()
    step_s = high_s - low_s
    return float(low_s + step_s * share if share < 0.5 else high_s - step_s * (1 - share)) / 60


def _percent(part: float, whole: float) -> float:
    return 100 * float(part) / float(whole) if whole else np.nan


def _totals(group: Ints, values: np.ndarray, groups: int) -> Floats:
    return np.bincount(group, np.where(np.isnan(values), 0, values), groups).astype(float)


def jain_index(values: Floats) -> float:
    """1 where all are equal, and 1 / n where one has everything."""
    return float(values.sum() ** 2 / (len(values) * (values**2).sum())) if values.any() else 1.0


class Measures:
    """A figure that does not apply to the scenario is left out, so nobody meets what they lack."""

    def __init__(self, model: "ChargingModel", records: Records) -> None:
        self._scenario, self._records, self._quarters = model.scenario, records, model.quarters
        self._airways = model.airways
        tariff = model.scenario.tariff
        self._bills = np.array(
            [bill(load, tariff, model.quarters, records.end_s) for load in records.connection_loads]
        )

    @cached_property
    def stations(self) -> Columns:
        records, stations, visits = self._records, self._scenario.stations, self._records.visits

        def total(values: np.ndarray) -> Floats:
            return _totals(visits.station, values, len(stations))

        held_s = visits.end_s - visits.start_s
        sorties = records.sorties
        held_s[sorties.visit] = np.minimum(sorties.ready_s, records.end_s) - sorties.left_s
        wait_s = visits.wait_s
        waits_s = [wait_s[rows] for rows in rows_by(visits.station, len(stations))]
        port_s = np.array([station.ports for station in stations]) * records.end_s
        return {
            "station": np.array([station.name for station in stations], dtype=object),
            "arrivals": total(visits.arrived).astype(int),
            "sessions": total(visits.port >= 0).astype(int),
            "sessions_per_day": total(visits.port >= 0) * 86_400 / records.end_s,
            "wait_mean_min": np.array([_mean_min(own) for own in waits_s]),
            "wait_p95_min": np.array([_p95_min(own) for own in waits_s]),
            "utilisation_pct": 100 * total(held_s) / port_s,
            "reserved_kwh": total(visits.reserved_kwh),
            "delivered_kwh": total(visits.energy_kwh),
            "peak_kw": np.array([load.peak_kw for load in records.station_loads]),
            "idle_hours": total(visits.end_s - visits.full_s) / 3600,
            "cost": self._bills[:, 1] + self._bills[:, 2],
            **({"revenue": total(visits.bill)} if self._scenario.sells else {}),
        }

    @cached_property
    def outcomes(self) -> Texts:
        """How each request ended, in words."""
        records, requests, visits = self._records, self._records.requests, self._records.visits
        count, enough_kwh = len(records.names), SERVED_SHARE * requests.energy_kwh
        kw_of_s = (
            np.fmin(
                visits.link_kw,
                np.append(records.vehicles.max_power_kw, np.inf)[requests.vehicle[visits.request]],
            )
            / 3600
        )
        in_stay_kwh = _totals(visits.request, kw_of_s * (visits.end_s - visits.arrival_s), count)
        on_port_kwh = _totals(visits.request, kw_of_s * (visits.end_s - visits.start_s), count)
        cause = len(Ending) + (in_stay_kwh >= enough_kwh).astype(int) + (on_port_kwh >= enough_kwh)
        short = (requests.ending == Ending.DEPARTED_WHILE_CHARGING) & ~records.served
        outcomes: Texts = OUTCOMES[np.where(short, cause, requests.ending)]
        return outcomes

    def unserved(self) -> Columns:
        requests, unserved = self._records.requests, ~self._records.served
        reasons = OUTCOMES[Ending.DEPARTED_WHILE_QUEUING :]
        rows = [np.flatnonzero(unserved)[self.outcomes[unserved] == reason] for reason in reasons]
        unmet_kwh = requests.energy_kwh - requests.delivered_kwh
        return {
            "reason": reasons,
            "requests": np.array([len(own) for own in rows]),
            "unmet_kwh": np.array([unmet_kwh[own].sum() for own in rows]),
        }

    @cached_property
    def fleets(self) -> Columns:
        records, fleets = self._records, self._scenario.fleets
        legs, days, fleet = records.legs, records.days, np.maximum(records.vehicles.fleet + 1, 0)

        def total(vehicle: Ints, values: np.ndarray) -> Floats:
            return _totals(fleet[vehicle], values, len(fleets) + 1)[1:]

        everyone, asker = np.arange(len(fleet)), np.append(fleet, 0)[records.requests.vehicle]
        asked = rows_by(asker, len(fleets) + 1)[1:]
        return {
            "fleet": np.array([settings.name for settings in fleets], dtype=object),
            "requests": np.array([len(own) for own in asked]),
            "wait_mean_min": np.array([_mean_min(records.wait_s[own]) for own in asked]),
            "trips_done": total(everyone, days.trips_done).astype(int),
            "trips_missed": total(everyone, days.trips_planned - days.trips_done).astype(int),
            "distance_km": total(legs.vehicle, legs.length_m) / 1000,
            "travel_hours": total(legs.vehicle, legs.moving_s) / 3600,
            "travel_kwh": total(legs.vehicle, legs.energy_kwh),
        }

    def figures(self) -> dict[str, float]:
        records, requests, stations = self._records, self._records.requests, self.stations
        count = len(records.names)
        return {
            "requests": count,
            "served": int(records.served.sum()),
            "stranded": int((requests.ending == Ending.STRANDED).sum()),
            "wait_mean_min": _mean_min(records.wait_s),
            "wait_p95_min": _p95_min(records.wait_s),
            "delay_mean_min": _mean_min(records.delay_s),
            "requested_kwh": float(requests.energy_kwh.sum()),
            "delivered_kwh": float(requests.delivered_kwh.sum()),
            "unmet_kwh": float(np.maximum(requests.energy_kwh - requests.delivered_kwh, 0).sum()),
            "peak_kw": records.load.peak_kw,
            "fairness": jain_index(stations["utilisation_pct"]),
            **{
                name: float(stations[name].sum()) for name in ("cost", "idle_hours", "reserved_kwh")
            },
            "fallback_pct": 100 * records.fallbacks / max(count, 1),
            **self._money(),
            **self._fleet_figures(),
            **self._link_figures(),
            **self._flight_figures(),
            "served_pct": _percent(records.served.sum(), count) if count else 100.0,
        }

    @cached_property
    def _flight_delays_s(self) -> list[Floats]:
        """By service, for flights not cancelled. One still on the ground counts until the end."""
        flights, end_s, delays_s = self._records.flights, self._records.end_s, []
        first = np.flatnonzero(self._records.vehicles.fleet == AIRCRAFT)[0]
        handled = iter(
            np.bincount(flights.vehicle - first, minlength=len(self._records.vehicles.name))
        )
        for service, airway in enumerate(self._airways):
            own = (flights.service == service) & ~np.isnan(flights.take_off_s)
            stuck_s = [
                end_s - time_s for legs in airway.timetable for time_s, _ in legs[next(handled) :]
            ]
            delays_s.append(np.append((flights.take_off_s - flights.planned_s)[own], stuck_s))
        return delays_s

    @cached_property
    def services(self) -> Columns:
        flights, delays_s, count = self._records.flights, self._flight_delays_s, len(self._airways)
        return {
            "service": np.array([airway.settings.name for airway in self._airways], dtype=object),
            "flights": np.array([sum(map(len, airway.timetable)) for airway in self._airways]),
            "flights_delayed": np.array([np.count_nonzero(own > LATE_S) for own in delays_s]),
            "flights_cancelled": _totals(
                flights.service, np.isnan(flights.take_off_s), count
            ).astype(int),
            "flight_delay_mean_min": np.array([_mean_min(own) for own in delays_s]),
        }

    def _flight_figures(self) -> dict[str, float]:
        if not self._airways:
            return {}
        records = self._records
        on_ground = np.append(records.vehicles.fleet, 0)[records.requests.vehicle] != AIRCRAFT
        return {
            **{
                name: int(self.services[name].sum())
                for name in ("flights", "flights_delayed", "flights_cancelled")
            },
            "flight_delay_mean_min": _mean_min(np.concatenate(self._flight_delays_s)),
            "ground_wait_mean_min": _mean_min(records.wait_s[on_ground]),
        }

    def _money(self) -> dict[str, float]:
        scenario, records, flows = self._scenario, self._records, self._records.flows
        grid_kwh, energy_cost, demand_cost = self._bills.sum(axis=0).tolist()
        revenue, months = float(records.visits.bill.sum()), int(self._quarters.month[-1]) + 1
        figures = {"grid_kwh": grid_kwh}
        figures |= investment(scenario, energy_cost, demand_cost / months, revenue, records.end_s)
        if scenario.tariff.demand_charge_per_kw:
            figures |= {"energy_cost": energy_cost, "demand_cost": demand_cost}
        if scenario.sells:
            figures["revenue"] = revenue
        flow_kwh = (
            -flows.power_kw
            * np.maximum(np.minimum(flows.until_s, records.end_s) - flows.from_s, 0)
            / 3600
        )
        if any(getattr(station, "solar_kw", 0) for station in scenario.stations):
            figures["solar_kwh"] = float(flow_kwh[flows.kind == Flow.SOLAR].sum())
        if any(getattr(station, "storage", None) for station in scenario.stations):
            figures["storage_kwh"] = float(flow_kwh[flows.kind == Flow.STORAGE].clip(0).sum())
        return figures

    def _fleet_figures(self) -> dict[str, float]:
        scenario, records, days = self._scenario, self._records, self._records.days
        if not scenario.fleets:
            return {}
        summed = ("trips_done", "trips_missed", "distance_km", "travel_hours", "travel_kwh")
        figures = {name: self.fleets[name].sum().item() for name in summed}
        if any(fleet.depot for fleet in scenario.fleets):
            figures["ready_pct"] = _percent(days.departures_ready.sum(), days.departures.sum())
        if scenario.traffic.incidents:
            figures["reroutes"] = records.reroutes
        return figures

    def _link_figures(self) -> dict[str, float]:
        records, scenario, visits = self._records, self._scenario, self._records.visits
        if all(isinstance(station, Cabled | Vertiport) for station in scenario.stations):
            return {}
        over, flies = ~np.isin(visits.ending, UNFINISHED), records.requests.flies[visits.request]

        def kept_pct(rows: Bools) -> float:
            return _percent(
                visits.energy_kwh[over & rows].sum(), visits.reserved_kwh[over & rows].sum()
            )

        figures = {"misaligned_min": float(visits.stopped_s.sum()) / 60}
        if scenario.sessions or any(fleet.medium == "road" for fleet in scenario.fleets):
            figures["road_kept_pct"] = kept_pct(~flies)
        if any(fleet.medium == "air" for fleet in scenario.fleets):
            figures["air_kept_pct"] = kept_pct(flies)
        if not records.on_grid.all():
            legs = records.legs
            spent = (records.vehicles.fleet[legs.vehicle] == DONOR) & (legs.kind != Leg.REFILL)
            figures["donor_kwh"] = float(legs.energy_kwh[spent].sum())
            figures["missed_rendezvous"] = int((visits.ending == Ending.MISSED_ITS_DONOR).sum())
        return figures
