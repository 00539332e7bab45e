"""What legs do to a vehicle's charge, and the compiled loop over trips on which nothing happens.

A `register_jitable` function is plain Python to its Python callers, and compiled into the kernels.
"""

from math import inf, isnan

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from simcore.arrays import Floats
from simcore.charging.engine.log import Leg
from simcore.charging.world.habits import Habits
from simcore.kernels import lean_kernel

Row = tuple[float, float, float, float, float, float, float, float, float, float, float]
"""Of `results.records.Legs`."""
END_S, SHARE = 2, 9
State = tuple[int, int, float, float]
"""A vehicle's number, place, clock and SoC."""
_TIME, _LENGTH, _ENERGY = range(3)
_TRIP, _HOVER = float(Leg.TRIP), float(Leg.HOVER)


@register_jitable
def extra_kwh_per_s(habits: Habits, slowdown: float, cold_c: float) -> float:
    """What delay and heating add for each second that a way takes in free flow."""
    return (habits.delay_kw * (slowdown - 1) + habits.heating_kw_per_c * cold_c * slowdown) / 3600


@register_jitable
def extra_kwh(habits: Habits, free_s: float, moving_s: float, cold_c: float) -> float:
    """What they added to a way that has been travelled."""
    delay_kws = habits.delay_kw * (moving_s - free_s)
    return (delay_kws + habits.heating_kw_per_c * cold_c * moving_s) / 3600


@register_jitable
def needs_charge(
    habits: Habits, soc: float, trip_kwh: float, escape_kwh: float, homeward: bool
) -> bool:
    """Charging paper, equation 15, looking ahead to the end of the trip."""
    left_soc = soc - trip_kwh / habits.capacity_kwh
    if left_soc < habits.request_soc and not homeward:
        return True
    return left_soc < habits.reserve_soc + escape_kwh / habits.capacity_kwh


@register_jitable
def leg(
    state: State,
    capacity_kwh: float,
    used_kwh: float,
    time_s: float,
    moving_s: float,
    destination: int,
    length_m: float,
    kind: float,
) -> tuple[Row, State]:
    """A leg's record, and the vehicle after it. It ends early if the battery runs out."""
    index, origin, start_s, soc = state
    stored_kwh, share = soc * capacity_kwh, 1.0
    if used_kwh > stored_kwh:
        share, used_kwh = stored_kwh / used_kwh, stored_kwh
    elif used_kwh < stored_kwh - capacity_kwh:
        used_kwh = stored_kwh - capacity_kwh  # A full battery recovers nothing downhill.
    end_s = start_s + time_s * share
    way = float(index), start_s, end_s, float(origin), float(destination)
    row = way + (soc, used_kwh, length_m * share, moving_s * share, share, kind)  # noqa: RUF005
    return row, (index, destination, end_s, (stored_kwh - used_kwh) / capacity_kwh)


@lean_kernel
def make_quiet_trips(
    trips: NDArray[np.void],
    first: int,
    state: State,
    habits: Habits,
    costs: Floats,
    costs_until_s: float,
    escapes: Floats,
    end_s: float,
    legs: Floats,
) -> tuple[int, State, int, int]:
    """Go on until a trip needs a charge, meets a change of the roads, leads home or strands.

    Returns that trip, or -1 if none is left; the vehicle as it sets off on it; the rows of `legs`
    that are filled; and the trips that were done in time. It also stops when `legs` is full.
    """
    rows = done = 0
    for number in range(first, len(trips)):
        trip, (index, origin, time_s, soc) = trips[number], state
        time_s, goal = max(time_s, trip["depart_s"]), trip["destination"]
        state = index, origin, time_s, soc
        if time_s >= end_s:
            break
        if time_s >= trip["latest_s"]:
            continue
        free_s, free_kwh = costs[origin, goal, _TIME], costs[origin, goal, _ENERGY]
        length_m = costs[origin, goal, _LENGTH]
        extra = extra_kwh_per_s(habits, trip["expected_slowdown"], trip["cold_c"])
        escape_kwh = escapes[goal, 0] + extra * escapes[goal, 1]
        moving_s = free_s * trip["slowdown"]
        used_kwh = free_kwh + extra_kwh(habits, free_s, moving_s, trip["cold_c"])
        capacity_kwh, hover_s = habits.capacity_kwh, habits.hover_s
        way, after = leg(state, capacity_kwh, used_kwh, moving_s, moving_s, goal, length_m, _TRIP)
        work_kwh = habits.hover_kw * hover_s / 3600
        work, rested = leg(after, capacity_kwh, work_kwh, hover_s, 0.0, goal, 0.0, _HOVER)
        if (
            time_s + moving_s >= costs_until_s
            or not isnan(trip["leave_s"])
            or needs_charge(habits, soc, free_kwh + extra * free_s, escape_kwh, False)
            or way[SHARE] < 1
            or work[SHARE] < 1
            or rows + 2 > len(legs)
        ):
            return number, state, rows, done
        for column in range(len(way)):
            legs[rows, column], legs[rows + 1, column] = way[column], work[column]
        state, rows = (rested, rows + 2) if hover_s else (after, rows + 1)
        done += way[END_S] <= end_s
    return -1, state, rows, done


@lean_kernel
def meeting_place(
    own: Floats,
    theirs: Floats,
    escape_kwh: Floats,
    here: int,
    destination: int,
    base: int,
    slowdown: float,
    spare_kwh: float,
    most_round_kwh: float,
) -> int:
    """Of the places that a vehicle and a donor can reach, where the trip is done soonest; or -1.

    A rendezvous can fail, so the vehicle keeps enough to go on to a static station.
    """
    best, best_s = -1, inf
    for place in range(len(escape_kwh)):
        done_s = max(own[here, place, _TIME] * slowdown, theirs[base, place, _TIME])
        done_s += own[place, destination, _TIME] * slowdown
        if (
            done_s < best_s
            and (place == here or own[here, place, _ENERGY] + escape_kwh[place] <= spare_kwh)
            and theirs[base, place, _ENERGY] + theirs[place, base, _ENERGY] <= most_round_kwh
        ):
            best, best_s = place, done_s
    return best
