"""What happened in one replication, as columns. Metrics and the audit read nothing else."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from simcore.arrays import Bools, Floats, Ints, Texts
from simcore.charging.engine.visits import SERVED_SHARE, Ending
from simcore.charging.results.load import Load


@dataclass(frozen=True)
class Requests:
    vehicle: Ints
    """-1 for a replayed session."""
    flies: Bools
    made_s: Floats
    soc: Floats
    departure_s: Floats
    energy_kwh: Floats
    delivered_kwh: Floats
    due_s: Floats
    finished_s: Floats
    ending: Ints


@dataclass(frozen=True)
class Visits:
    request: Ints
    station: Ints
    port: Ints
    arrival_s: Floats
    start_s: Floats
    full_s: Floats
    end_s: Floats
    stopped_s: Floats
    arrival_soc: Floats
    wanted_kwh: Floats
    energy_kwh: Floats
    link_kw: Floats
    efficiency: Floats
    price_per_kwh: Floats
    fee: Floats
    bill: Floats
    ending: Ints

    @cached_property
    def arrived(self) -> Bools:
        return ~np.isnan(self.arrival_s)

    @property
    def wait_s(self) -> Floats:
        """One that left without a port counts with its wait so far; NaN if it never came."""
        return np.where(self.port >= 0, self.start_s, self.end_s) - self.arrival_s

    @cached_property
    def reserved_kwh(self) -> Floats:
        """A booking that another replaced counts only for what it gave."""
        fell_through = (Ending.PORT_WENT_OUT, Ending.CREDENTIAL_REFUSED, Ending.MISSED_ITS_DONOR)
        last = np.zeros(self.request.max(initial=-1) + 1, int)
        last[self.request] = np.arange(len(self.request))
        replaced = np.isin(self.ending, fell_through) & (
            np.arange(len(self.request)) < last[self.request]
        )
        return np.where(
            replaced | (self.ending == Ending.CANCELLED), self.energy_kwh, self.wanted_kwh
        )


@dataclass(frozen=True)
class Meter:
    """Stretches of power into vehicles."""

    visit: Ints
    from_s: Floats
    until_s: Floats
    power_kw: Floats
    growth_per_s: Floats


@dataclass(frozen=True)
class Flows:
    """Positive where it adds to a station's draw from the grid."""

    station: Ints
    from_s: Floats
    until_s: Floats
    power_kw: Floats
    kind: Ints


@dataclass(frozen=True)
class Legs:
    vehicle: Ints
    start_s: Floats
    end_s: Floats
    origin: Ints
    destination: Ints
    start_soc: Floats
    energy_kwh: Floats
    length_m: Floats
    moving_s: Floats
    """Up to its end. A lane is driven during a visit, and booked in the instant that ends it."""
    share: Floats
    """Of the way, before the battery ran out."""
    kind: Ints


@dataclass(frozen=True)
class Sorties:
    visit: Ints
    vehicle: Ints
    left_s: Floats
    agreed_s: Floats
    there_s: Floats
    given_kwh: Floats
    ready_s: Floats


@dataclass(frozen=True)
class Messages:
    visit: Ints
    anonymous_id: Ints
    state: Ints
    sent_s: Floats
    received_s: Floats


@dataclass(frozen=True)
class Failures:
    station: Ints
    port: Ints
    start_s: Floats
    end_s: Floats


@dataclass(frozen=True)
class Flights:
    """Of air services. One that was cancelled has no take-off."""

    service: Ints
    vehicle: Ints
    origin: Ints
    destination: Ints
    planned_s: Floats
    take_off_s: Floats
    landing_s: Floats
    origin_pad: Ints
    destination_pad: Ints
    landing_soc: Floats


DONOR, AIRCRAFT = -1, -2


@dataclass(frozen=True)
class Vehicles:
    """The fleets' vehicles, then those whose `fleet` is `DONOR`, then `AIRCRAFT`."""

    name: Texts
    group: Texts
    fleet: Ints
    flies: Bools
    capacity_kwh: Floats
    max_power_kw: Floats


@dataclass(frozen=True)
class Days:
    """How each vehicle's run went. Donors have no trips or shifts."""

    home: Ints
    """A place; for an aircraft, -1 less its vertiport's number."""
    start_soc: Floats
    trips_planned: Ints
    trips_done: Ints
    departures: Ints
    departures_ready: Ints


@dataclass(frozen=True)
class Records:
    end_s: float
    logged_sessions: int
    names: Texts
    """Of each request's vehicle."""
    requests: Requests
    visits: Visits
    meter: Meter
    flows: Flows
    legs: Legs
    sorties: Sorties
    messages: Messages
    failures: Failures
    flights: Flights
    vehicles: Vehicles
    days: Days
    on_grid: Bools
    """For each station: its ports draw from the grid, not from donors' batteries."""
    connections: Ints
    choices: list[tuple[str, int, float]]
    """For each visit: the scheduler's reason, the number of options, and the predicted travel."""
    detours: dict[tuple[int, float], list[int]]
    reroutes: int
    fallbacks: int

    @cached_property
    def charging(self) -> Load:
        """Power into batteries, row for row as in `meter`."""
        meter = self.meter
        return Load(meter.from_s, meter.until_s, meter.power_kw, meter.growth_per_s)

    @cached_property
    def _grid_rows(self) -> tuple[Ints, Load]:
        meter, flows = self.meter, self.flows
        station = self.visits.station[meter.visit]
        drawn_kw = self.on_grid[station] * meter.power_kw / self.visits.efficiency[meter.visit]
        return np.concatenate([station, flows.station]), Load(
            np.concatenate([meter.from_s, np.minimum(flows.from_s, self.end_s)]),
            np.concatenate([meter.until_s, np.minimum(flows.until_s, self.end_s)]),
            np.concatenate([drawn_kw, flows.power_kw]),
            np.concatenate([meter.growth_per_s, np.zeros(len(flows.kind))]),
        )

    @property
    def load(self) -> Load:
        """On the grid, over all stations."""
        return self._grid_rows[1]

    @cached_property
    def station_loads(self) -> list[Load]:
        return [self.load[rows] for rows in rows_by(self._grid_rows[0], len(self.on_grid))]

    @cached_property
    def connection_loads(self) -> list[Load]:
        """Each station's load with that of those who share its connection, who then have none."""
        if (self.connections == np.arange(len(self.connections))).all():
            return self.station_loads
        groups = rows_by(self.connections[self._grid_rows[0]], len(self.on_grid))
        return [self.load[rows] for rows in groups]

    @cached_property
    def served(self) -> Bools:
        requests = self.requests
        enough = requests.delivered_kwh >= SERVED_SHARE * requests.energy_kwh - 1e-9
        return enough & ~np.isnan(self.wait_s)

    @cached_property
    def wait_s(self) -> Floats:
        """Of each request, over all its visits; NaN if it never reached a station."""
        visits, count = self.visits, len(self.names)
        request = visits.request[visits.arrived]
        total_s = np.bincount(request, visits.wait_s[visits.arrived], count)
        return np.where(np.bincount(request, minlength=count) > 0, total_s, np.nan)

    @property
    def delay_s(self) -> Floats:
        """One that has not finished counts with its delay so far."""
        finished_s = np.fmin(self.requests.finished_s, self.end_s)
        return np.maximum(finished_s - self.requests.due_s, 0)


def rows_by(group: Ints, groups: int) -> list[Ints]:
    """The rows of each group, in their order."""
    order = np.argsort(group, kind="stable")
    cuts = np.searchsorted(group[order], np.arange(1, groups)).tolist()
    return [order[start:end] for start, end in pairwise([0, *cuts, len(order)])]
