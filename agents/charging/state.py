"""What a charging policy sees: the charging paper's (51), with candidates in place of names."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from agents.policy import Singles, as_inputs
from agents.settings import Shape
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Option, Request
from simcore.charging.schedulers.booking import DynamicHeuristic

SLOTS = 8
_TYPES = ("cabled", "wireless", "wireless-road", "laser", "aerial-donors", "ground-donors")
_SHARED_INPUTS, _SLOT_INPUTS = 10, 15 + len(_TYPES)
SHAPE = Shape(_SHARED_INPUTS + SLOTS * _SLOT_INPUTS, SLOTS, _SLOT_INPUTS)
_TYPE_INPUTS = {own: [float(own == name) for name in _TYPES] for own in (*_TYPES, "vertiport")}
_DAY_S = 86_400


class Candidate(NamedTuple):
    """An option, and what the bookings predict of it."""

    option: Option
    wait_s: float
    stop_s: float
    """What it adds to the trip without any wait. A rest counts at the quickest static station."""
    hold_s: float
    booked: float
    """The share of the ports that others have booked for its arrival."""


def candidates(
    scheduler: DynamicHeuristic, request: Request, options: Sequence[Option]
) -> list[Candidate]:
    """The options that would delay the vehicle least, at most one for each slot."""
    static_kw = max((o.link.power_kw for o in options if not o.station.dynamic), default=0)
    found = []
    for option in options:
        station, link = option.station, option.link
        rest_s = 3600 * option.rest_kwh / (static_kw or link.power_kw)
        found.append(
            Candidate(
                option,
                min(scheduler.wait_s(request, option), _DAY_S),
                min(
                    option.detour_s + rest_s + (0 if link.lane_s else option.charge_s(request)),
                    _DAY_S,
                ),
                min(station.hold_s(request, option), _DAY_S),
                scheduler.calendars[station.index].booked_at(option.arrival_s) / station.ports,
            )
        )
    return sorted(found, key=lambda candidate: candidate.wait_s + candidate.stop_s)[:SLOTS]


def _span(time_s: float, scale_min: float) -> float:
    """Tells seconds apart as well as hours."""
    return math.asinh(time_s / 60 / scale_min) / 2


def observe(
    scheduler: DynamicHeuristic,
    request: Request,
    slots: Sequence[Candidate],
    used: Callable[[LiveStation], float],
) -> Singles:
    """`used` is a station's booked time for each port so far, as a share of the highest."""
    network, ports = scheduler.network, scheduler.network.ports
    least_wait_s, least_stop_s = min(c.wait_s for c in slots), min(c.stop_s for c in slots)
    battery = request.battery
    values = [
        request.soc if battery else 0.0,
        request.energy_kwh / battery.capacity_kwh if battery else 0.0,
        float(request.flies),
        _span(least_wait_s, 5),
        _span(least_stop_s, 20),
        len(slots) / SLOTS,
        _span(60 * len(scheduler.slots) / ports, 0.5),
        _span(60 * network.queuing / ports, 0.5),
        network.plugged / ports,
        2 * network.scenario.traffic.scatter,
    ]
    for option, wait_s, stop_s, hold_s, booked in slots:
        station = option.station
        values += [
            1.0,
            _span(wait_s, 1),
            _span(wait_s - least_wait_s, 10),
            _span(stop_s - least_stop_s, 5),
            _span(option.travel_s, 5),
            _span(option.detour_s, 5),
            _span(hold_s, 20),
            option.rest_kwh / (option.rest_kwh + option.energy_kwh or 1),
            4 * option.arrival_soc if battery else 0.0,
            booked,
            1 - len(station.free_ports) / station.ports,
            _span(60 * len(station.queue) / station.ports, 0.5),
            1 / station.ports,
            min(station.limit_kw / station.ports / option.link.power_kw, 1.0),
            used(station),
            *_TYPE_INPUTS[station.settings.type],
        ]
    return as_inputs(values + [0.0] * (SHAPE.inputs - len(values)))
