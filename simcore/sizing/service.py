"""The service that a network gave, kept by station, and how it stands against a target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from simcore.arrays import Bools, Floats, Ints
from simcore.charging.engine.visits import UNFINISHED, Ending
from simcore.charging.results.metrics import WAIT_P95
from simcore.charging.results.records import Records, rows_by
from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.sizing import Target
from simcore.study import Json, Metric

TURNED_AWAY_MIN = 1440.0
"""What a target counts as the wait of one who left without a port, however soon."""

WAIT = Metric(WAIT_P95.name, WAIT_P95.label, "min", "lower", help=WAIT_P95.help)
WORST_WAIT = Metric(
    "worst_station_wait_p95_min",
    "Wait at the worst station",
    "min",
    "lower",
    help="Its 95th percentile, with a day for each vehicle that left without a port.",
)
DELIVERED = Metric(
    "delivered_pct", "Energy delivered", "%", "higher", help="Of the energy asked for."
)
SERVED = Metric(
    "served_pct", "Served", "%", "higher", help="Requests that got 95% of their energy."
)
TURNED_AWAY = Metric(
    "turned_away_pct", "Left without a port", "%", "lower", help="Gave up, or had to depart."
)
STRANDED = Metric("stranded_pct", "Stranded", "%", "lower", help="Of the requests.")
DELAY = Metric("delay_mean_min", "Mean delay", "min", "lower", help="Detour, wait and charging.")
READY = Metric("ready_pct", "Ready by departure", "%", "higher")
ON_TIME = Metric(
    "on_time_pct", "Flights on time", "%", "higher", help="Neither delayed nor cancelled."
)
_STRICT_WAIT = "strict_wait_p95_min"

_TURNED_AWAY = (Ending.DEPARTED_WHILE_QUEUING, Ending.GAVE_UP_WAITING, Ending.NEVER_GIVEN_A_PORT)
_EXACTLY = 1e-6
"""Stands for a margin of nothing, so that a share of it can be taken."""


class Totals(NamedTuple):
    requests: float
    arrived: float
    served: float
    stranded: float
    turned_away: float
    requested_kwh: float
    unmet_kwh: float
    unfinished_kwh: float
    delay_min: float
    delayed: float


def read_records(records: Records, stations: int) -> list[Json]:
    """For each station, the requests that ended there; last, those that chose no station."""
    requests, visits = records.requests, records.visits
    station = np.full(len(records.names), stations)
    kept = visits.ending != Ending.CANCELLED
    station[visits.request[kept]] = visits.station[kept]
    wait_min, delay_min = records.wait_s / 60, records.delay_s / 60
    away = np.isin(requests.ending, _TURNED_AWAY) & ~records.served & ~np.isnan(wait_min)
    unmet_kwh = np.maximum(requests.energy_kwh - requests.delivered_kwh, 0)
    columns = np.array(
        [
            *(np.ones(len(station)), ~np.isnan(wait_min), records.served),
            *(requests.ending == Ending.STRANDED, away, requests.energy_kwh, unmet_kwh),
            unmet_kwh * np.isin(requests.ending, UNFINISHED),
            *(np.nan_to_num(delay_min), ~np.isnan(delay_min)),
        ]
    )
    held = visits.port >= 0
    ports = [visits.port[held][rows] for rows in rows_by(visits.station[held], stations + 1)]
    return [
        {
            "totals": columns[:, rows].sum(axis=1),
            "waits_min": wait_min[waited],
            "turned_away": away[waited],
            "port_visits": np.bincount(own_ports),
        }
        for rows, own_ports in zip(rows_by(station, stations + 1), ports, strict=True)
        for waited in [rows[(wait_min[rows] > 0) | away[rows]]]
    ]


@dataclass(frozen=True)
class StationService:
    """One station in one replication. Waits of zero are left out, as most are."""

    totals: Floats
    waits_min: Floats
    turned_away: Bools
    port_visits: Ints
    """How many vehicles each port took. The lowest free one is always taken first."""
    limit_min: float

    @cached_property
    def strict_waits_min(self) -> Floats:
        floor_min = self.turned_away * max(TURNED_AWAY_MIN, 2 * self.limit_min)
        waits_min: Floats = np.maximum(self.waits_min, floor_min)
        return waits_min

    @cached_property
    def counts(self) -> Totals:
        return Totals(*self.totals.tolist())

    @cached_property
    def late(self) -> int:
        return int((self.strict_waits_min > self.limit_min).sum())

    @cached_property
    def strict_p95_min(self) -> float:
        return _p95(self.strict_waits_min, self.counts.arrived)


def figures_of(stations: Sequence[StationService], metrics: Json) -> dict[str, float]:
    """Of some stations together, and of a run's `metrics`. A figure that a run has is the same."""
    disrupted = metrics.get("flights_delayed", 0) + metrics.get("flights_cancelled", 0)
    counts = Totals(
        *sum((each.totals for each in stations), np.zeros(len(Totals._fields))).tolist()
    )
    requests = counts.requests or 1
    return {
        WAIT.name: _p95(np.concatenate([each.waits_min for each in stations]), counts.arrived),
        _STRICT_WAIT: _p95(np.concatenate([s.strict_waits_min for s in stations]), counts.arrived),
        DELIVERED.name: max(100 - 100 * counts.unmet_kwh / (counts.requested_kwh or 1), 0.0),
        SERVED.name: 100 - 100 * (counts.requests - counts.served) / requests,
        TURNED_AWAY.name: 100 * counts.turned_away / requests,
        STRANDED.name: 100 * counts.stranded / requests,
        DELAY.name: counts.delay_min / (counts.delayed or 1),
        READY.name: metrics.get(READY.name, math.nan),
        ON_TIME.name: 100 - 100 * disrupted / (metrics.get("flights") or math.nan),
        **counts._asdict(),
    }


def _p95(waits_min: Floats, count: float) -> float:
    """Of those waits and as many zeros as make up the count, interpolated linearly."""
    rank = 0.95 * (count - 1) - (count - len(waits_min)) + 1
    if rank <= 0 or not len(waits_min):
        return 0.0
    ordered = np.concatenate([[0.0], np.sort(waits_min)])
    below = min(int(rank), len(waits_min) - 1)
    return float(ordered[below] + (rank - below) * (ordered[below + 1] - ordered[below]))


class Goal(NamedTuple):
    metric: Metric
    limit: float

    @property
    def margin(self) -> float:
        """How far from perfect the figure may be."""
        return max(self.limit if self.metric.better == "lower" else 100 - self.limit, _EXACTLY)

    def strain(self, figures: dict[str, float]) -> float:
        """The share of the margin that is used up: over 1, the goal is missed."""
        value = figures[_STRICT_WAIT if self.metric is WAIT else self.metric.name]
        shortfall = value if self.metric.better == "lower" else 100 - value
        return 0.0 if math.isnan(value) else shortfall / self.margin


def goals_of(target: Target, scenario: ChargingScenario) -> list[Goal]:
    flights = [ON_TIME] if scenario.air_services else []
    metrics = WAIT, DELIVERED, SERVED, READY, DELAY, *flights, STRANDED
    limits = ((metric, getattr(target, metric.name)) for metric in metrics)
    return [Goal(metric, limit) for metric, limit in limits if limit is not None]
