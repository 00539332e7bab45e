"""A fleet's trips: random through the day, or within shifts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from simcore.arrays import Floats, Ints
from simcore.charging.settings.fleets import Fleet, Traffic
from simcore.charging.world.links import FleetPlan
from simcore.charging.world.quarters import Quarters
from simcore.errors import Problem
from simcore.period import Period
from simcore.streams import Streams


@dataclass(frozen=True)
class Itinerary:
    """One row for each vehicle, in order of time. A vehicle with fewer trips has infinite ones."""

    home: Ints
    depart_s: Floats
    destination: Ints
    latest_s: Floats
    """A trip that has not begun by then is dropped."""
    leave_s: Floats
    """For a trip back to the depot, when the next shift starts; else NaN."""


TRIP = np.dtype(
    [
        ("depart_s", float),
        ("destination", int),
        ("latest_s", float),
        ("leave_s", float),
        ("expected_slowdown", float),
        ("slowdown", float),
        ("cold_c", float),
    ]
)
"""As in `Itinerary`; travel time over that in free flow, as predicted and as it comes; the cold."""


@dataclass(frozen=True)
class Trips:
    """An itinerary, and the luck that one replication has with it."""

    home: Ints
    start_soc: Floats
    table: NDArray[np.void]
    """A row of `TRIP` for each vehicle."""
    first_leave_s: float
    """For a fleet that starts at its depot between shifts, when the next begins; else NaN."""
    departures: int
    """Shifts that begin during the run, after a stay at the depot."""


def draw_trips(
    plan: FleetPlan,
    traffic: Traffic,
    period: Period,
    quarters: Quarters,
    streams: Streams,
    logged: Itinerary | None = None,
) -> Trips:
    """Each day has its streams and each vehicle its row, so a larger fleet only adds rows."""
    fleet = plan.settings
    first = streams.of("start", fleet.name).random((fleet.count, 2))
    if logged:
        itinerary = logged
        noise = streams.of("delays", fleet.name).standard_normal(logged.depart_s.shape)
    else:
        itinerary, noise = _draw_itinerary(plan, period, streams, first[:, 0])
    expected = np.ones_like(noise)
    if fleet.medium == "road":
        marks_s = [mark_s for day in period.days() for mark_s in period.hour_marks_s(day)[:-1]]
        hour = np.searchsorted(
            np.minimum.accumulate(marks_s[::-1])[::-1], itinerary.depart_s, "right"
        )
        expected = np.array(traffic.slowdown_by_hour)[(hour - 1) % 24]
    low, high = fleet.start_range
    starts_s = [start_s for start_s, *_ in shifts_of(fleet, period)] if fleet.shifts else []
    first_leave_s = min(starts_s, default=math.inf) if fleet.shifts else 0.0
    table = np.empty(noise.shape, TRIP)
    table["depart_s"], table["destination"] = itinerary.depart_s, itinerary.destination
    table["latest_s"], table["leave_s"] = itinerary.latest_s, itinerary.leave_s
    table["expected_slowdown"] = expected
    table["slowdown"] = expected * scatter(traffic.scatter, noise)
    table["cold_c"] = quarters.cold_c[quarters.indexes(itinerary.depart_s)]
    return Trips(
        itinerary.home,
        low + (high - low) * first[:, 1],
        table,
        first_leave_s if first_leave_s > 0 else math.nan,
        sum(0 < start_s <= period.duration_s for start_s in starts_s),
    )


def scatter(spread: float, noise: Floats) -> Floats:
    """Log-normal factors with a mean of 1, from standard normal draws."""
    sigma = math.sqrt(math.log1p(spread**2))
    return np.exp(sigma * noise - sigma**2 / 2)


def _draw_itinerary(
    plan: FleetPlan, period: Period, streams: Streams, where: Floats
) -> tuple[Itinerary, Floats]:
    fleet, places = plan.settings, len(plan.trip_ends)
    blocks = (
        _shift_trips(fleet, period, streams) if plan.depot else _daily_trips(fleet, period, streams)
    )
    columns = np.concatenate([np.zeros((5, fleet.count, 0)), *blocks], axis=2)
    columns[0, (columns[0] < 0) | (columns[0] >= period.duration_s)] = math.inf
    order = np.argsort(columns[0], axis=1, kind="stable")
    depart_s, hop, noise, latest_s, leave_s = np.take_along_axis(columns, order[None], axis=2)
    # Drones start one to a tower (charging paper, Figure 8).
    home = (
        np.arange(fleet.count) % places if fleet.medium == "air" else (where * places).astype(int)
    )
    # Stepping 1 to places - 1 onwards reaches every place but the present one equally often.
    steps = np.cumsum(1 + (hop * (places - 1)).astype(int), axis=1)
    destination, home = plan.trip_ends[(home[:, None] + steps) % places], plan.trip_ends[home]
    if plan.depot:
        home[:] = destination[~np.isnan(leave_s)] = plan.depot.entry
    return Itinerary(home, depart_s, destination, latest_s, leave_s), noise


def _block(fleet: Fleet, streams: Streams, trips: float, *key: str | int) -> Floats:
    """Departure as a share of the day or shift, hop, noise, latest start and next shift."""
    slots = math.ceil(trips)
    draws = streams.of("trips", fleet.name, *key).random((fleet.count, slots, 3))
    share = np.where(draws[..., 1] < trips - np.arange(slots), draws[..., 0], math.inf)
    noise = streams.of("delays", fleet.name, *key).standard_normal(share.shape)
    return np.array([share, draws[..., 2], noise, noise + math.inf, noise + math.nan])


def _daily_trips(fleet: Fleet, period: Period, streams: Streams) -> Iterator[Floats]:
    profile = np.cumsum([0, *fleet.daily_profile]) / sum(fleet.daily_profile)
    for number, day in enumerate(period.days()):
        block = _block(fleet, streams, fleet.trips_per_day, number)
        block[0] = np.interp(block[0], profile, period.hour_marks_s(day), right=math.inf)
        yield block


def _shift_trips(fleet: Fleet, period: Period, streams: Streams) -> Iterator[Floats]:
    shifts = shifts_of(fleet, period)
    leaves_s = [*(start_s for start_s, *_ in shifts[1:]), math.inf]
    for (start_s, end_s, share), leave_s in zip(shifts, leaves_s, strict=False):
        if start_s >= period.duration_s:
            break
        out = _block(fleet, streams, fleet.trips_per_day * share, round(start_s))
        first = out[0] == out[0].min(axis=1, keepdims=True)
        out[0] = start_s + (end_s - start_s) * np.where(first & (out[0] < 1), 0, out[0])
        out[3] = end_s
        back = _block(fleet, streams, 1, round(start_s), "back")
        back[0], back[4] = end_s, leave_s
        # The way back comes before the next shift's first trip, even with no break between them.
        yield np.concatenate([out, back], axis=2)


def shifts_of(fleet: Fleet, period: Period) -> list[tuple[float, float, float]]:
    """Start, end and share of its day's trips, for each shift that ends after the period starts."""
    shifts = []
    for day in period.days(before=1, after=8):
        worked = [span_s for shift in fleet.shifts if (span_s := shift.on(day, period))]
        shifts += [(*span_s, 1 / len(worked)) for span_s in worked if span_s[1] > max(span_s[0], 0)]
    return sorted(shifts)


def shift_problems(fleet: Fleet, period: Period, where: str) -> Iterator[Problem]:
    for (_, end_s, _), (start_s, *_) in pairwise(shifts_of(fleet, period)):
        if start_s < end_s:
            yield Problem(f"{where}.shifts", f"overlap on {period.local(start_s):%A at %H:%M}")
            return
