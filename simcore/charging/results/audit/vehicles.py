"""Every vehicle's times and charge join up, and donors keep their side of the bargain."""

from collections.abc import Iterator

import numpy as np

from simcore.charging.engine.log import Leg
from simcore.charging.results.audit.rules import TOLERANCE, each, equal, in_turn
from simcore.charging.results.records import Records
from simcore.charging.scenario import ChargingScenario


def lives(records: Records) -> Iterator[str]:
    """Lay each vehicle's legs and visits end to end."""
    legs, visits, vehicles = records.legs, records.visits, records.vehicles
    visitor = records.requests.vehicle[visits.request]
    stops = visits.arrived & (visitor >= 0)
    vehicle = np.concatenate([legs.vehicle, visitor[stops]])
    start_s = np.concatenate([legs.start_s, visits.arrival_s[stops]])
    end_s = np.concatenate([legs.end_s, visits.end_s[stops]])
    order = in_turn(vehicle, start_s, end_s)
    vehicle, start_s, end_s = vehicle[order], start_s[order], end_s[order]
    soc = np.concatenate([legs.start_soc, visits.arrival_soc[stops]])[order]
    gain_kwh = np.concatenate([-legs.energy_kwh, visits.energy_kwh[stops]])[order]
    end_soc = soc + gain_kwh / vehicles.capacity_kwh[vehicle]
    names, first = vehicles.name[vehicle], np.diff(vehicle, prepend=-1) != 0

    apart = first | (start_s >= np.roll(end_s, 1) - TOLERANCE)
    yield from each(apart & (end_s >= start_s), names, "was in two places at once")
    carried_soc = np.where(first, records.days.start_soc[vehicle], np.roll(end_soc, 1))
    yield from each(equal(soc, carried_soc), names, "gained or lost energy unaccounted for")
    yield from each(np.abs(end_soc - 0.5) <= 0.5 + TOLERANCE, names, "has an SoC outside 0 to 1")


def donors(scenario: ChargingScenario, records: Records) -> Iterator[str]:
    sorties, visits, legs = records.sorties, records.visits, records.legs
    unsent = (visits.port >= 0) & ~records.on_grid[visits.station]
    unsent[sorties.visit] = False
    yield from each(
        ~unsent, records.names[visits.request], "was charged by a donor that never came"
    )

    visit, names = sorties.visit, records.vehicles.name[sorties.vehicle]
    needed_kwh = visits.energy_kwh[visit] / visits.efficiency[visit]
    yield from each(sorties.given_kwh >= needed_kwh - TOLERANCE, names, "gave more than it spent")
    station = visits.station[visit]
    sync_s = np.array([getattr(s, "sync_s", 0) for s in scenario.stations])[station] + TOLERANCE
    start_s = visits.start_s[visit]
    met = (sorties.there_s - sorties.agreed_s <= sync_s) & (
        np.abs(start_s - sorties.there_s - sync_s / 2) <= sync_s / 2 + TOLERANCE
    )
    yield from each(met | (visits.port[visit] < 0), names, "charged outside its rendezvous window")

    reserve_soc = np.zeros(len(records.vehicles.name))
    reserve_soc[sorties.vehicle] = np.array(
        [getattr(s, "reserve_soc", 0) for s in scenario.stations]
    )[station]
    home = legs.kind == Leg.REFILL
    kept = legs.start_soc[home] >= reserve_soc[legs.vehicle[home]] - TOLERANCE
    yield from each(kept, records.vehicles.name[legs.vehicle[home]], "came home under its reserve")
