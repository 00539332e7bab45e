"""Every request has an outcome, and energy, bills and messages add up."""

from collections.abc import Iterator

import numpy as np

from simcore.arrays import Floats
from simcore.charging.engine.log import Flow
from simcore.charging.engine.protocol import State
from simcore.charging.engine.visits import Ending
from simcore.charging.results.audit.rules import TOLERANCE, each, equal
from simcore.charging.results.records import Records, rows_by
from simcore.charging.scenario import ChargingScenario


def outcomes(records: Records) -> Iterator[str]:
    requests, visits, names = records.requests, records.visits, records.names
    yield from each(requests.ending != Ending.OPEN, names, "has a request with no outcome")
    yield from each(visits.ending != Ending.OPEN, names[visits.request], "never left a station")
    met = equal(requests.delivered_kwh, requests.energy_kwh)
    yield from each(met | (requests.ending != Ending.CHARGED), names, "is not charged as stated")
    if (replayed := np.count_nonzero(requests.vehicle < 0)) != records.logged_sessions:
        yield f"{replayed} sessions were replayed of {records.logged_sessions} in the log"


def energy(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    requests, visits, names = records.requests, records.visits, records.names
    visitors = names[visits.request]
    pooled_kwh, within = _pooled(records, len(scenario.stations))
    metered_kwh = pooled_kwh + np.bincount(
        records.meter.visit, records.charging.energy_kwh(), len(visitors)
    )
    yield from each(within, visitors, "drew more power than its port or battery allows")
    yield from each(equal(visits.energy_kwh, metered_kwh), visitors, "got other than was metered")
    yield from each(
        visits.energy_kwh <= visits.wanted_kwh + TOLERANCE, visitors, "got more than was reserved"
    )
    visited_kwh = np.bincount(visits.request, visits.energy_kwh, len(names))
    yield from each(
        equal(requests.delivered_kwh, visited_kwh), names, "has energy that no session gave"
    )
    yield from each(
        visited_kwh <= requests.energy_kwh + TOLERANCE, names, "got more than it asked for"
    )
    due = (visits.energy_kwh > 0) * visits.fee + metered_kwh * visits.price_per_kwh
    yield from each(equal(visits.bill, due), visitors, "has a bill that does not match its meter")


def _pooled(records: Records, stations: int) -> tuple[Floats, np.ndarray]:
    """Each visit's share of what its station metered for all, and whether its port allows it."""
    flows, visits = records.flows, records.visits
    energy_kwh, within = np.zeros(len(visits.port)), np.ones(len(visits.port), bool)
    pool, held = np.flatnonzero(flows.kind == Flow.POOL), np.flatnonzero(visits.port >= 0)
    groups = rows_by(flows.station[pool], stations), rows_by(visits.station[held], stations)
    for rows, own in (
        (pool[a], held[b]) for a, b in zip(*groups, strict=True) if len(a) and len(b)
    ):
        start_s, full_s, from_s = visits.start_s[own], visits.full_s[own], flows.from_s[rows]
        sharing = np.searchsorted(np.sort(start_s), from_s, "right") - np.searchsorted(
            np.sort(full_s), from_s, "right"
        )
        each_kw = flows.power_kw[rows] * visits.efficiency[own[0]] / np.maximum(sharing, 1e-9)
        total_kwh = np.cumsum(np.append(0, each_kw * (flows.until_s[rows] - from_s) / 3600))
        before, after = np.searchsorted(from_s, start_s), np.searchsorted(from_s, full_s)
        energy_kwh[own] = total_kwh[after] - total_kwh[before]
        within[own] = each_kw.max() <= visits.link_kw[own] + TOLERANCE
    return energy_kwh, within


def handshakes(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    if scenario.handshake is None:
        return
    visits, messages = records.visits, records.messages
    names, held = records.names[visits.request], visits.port >= 0

    def reached_s(state: State) -> Floats:
        times_s, rows = np.full(len(names), np.inf), messages.state == state
        times_s[messages.visit[rows]] = messages.received_s[rows]
        return times_s

    yield from each(
        ~held | (reached_s(State.VERIFIED) <= visits.start_s), names, "charged unverified"
    )
    yield from each(
        held == (reached_s(State.SETTLED) < np.inf), names, "was not settled as it charged"
    )
    issued = messages.anonymous_id[messages.state == State.BOOKED]
    if len(np.unique(issued)) != len(names):
        yield "a credential was issued twice, or not at all"
