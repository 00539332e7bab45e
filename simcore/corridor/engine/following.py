"""Flying a planned path: the autopilot holds its line and, as the wind allows, its speeds."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.corridor.engine.motion import NO_PAD, move, write
from simcore.corridor.engine.physics import best_speed, energy_j, rate, speed_range_m_s, wind_there
from simcore.corridor.engine.world import Ending, Vehicle, World
from simcore.flight.corners import bend_rad, kink_speed_m_s
from simcore.kernels import kernel, lean_kernel
from simcore.site.ground import Ground
from simcore.site.vectors import STILL, Point, between, distance_m, point_of, put_point
from simcore.site.wind import Wind

_MOST_STEPS = 20_000


@kernel
def schedule(vehicle: Vehicle, ground: Ground, forecast: Wind, corners: Floats) -> Floats:
    """Cut a path into steps: rows of x, y, z, and the speed and the leg that lead there.

    Each has its cheapest speed in the forecast, slowed for corners and by the acceleration limit.
    """
    limits, legs = vehicle.limits, len(corners) - 1
    lengths_m, times_s = np.empty(legs), np.empty(legs)
    for leg in range(legs):
        a, b = point_of(corners, leg), point_of(corners, leg + 1)
        lengths_m[leg] = distance_m(a, b)
        times_s[leg] = lengths_m[leg] / _cheapest_m_s(vehicle, ground, forecast, a, b)
    step_s = max(limits.step_s, times_s.sum() / _MOST_STEPS)
    steps = np.zeros((int(times_s.sum() / step_s) + 2 * legs + 2, 5))
    at_most_m_s = np.zeros(len(steps))
    put_point(steps, 0, point_of(corners, 0))
    row = 0
    for leg in range(legs):
        a, b = point_of(corners, leg), point_of(corners, leg + 1)
        pieces = max(math.ceil(times_s[leg] / step_s), 1)
        for piece in range(1, pieces + 1):
            row += 1
            p = between(a, b, piece / pieces) if piece < pieces else b
            put_point(steps, row, p)
            steps[row, 3] = _cheapest_m_s(vehicle, ground, forecast, point_of(steps, row - 1), p)
            steps[row, 4], at_most_m_s[row] = leg, steps[row, 3]
            at_most_m_s[row - 1] = min(at_most_m_s[row - 1], steps[row, 3])
        if leg + 1 < legs:
            angle = bend_rad(a, b, point_of(corners, leg + 2))
            room_m = (lengths_m[leg] + lengths_m[leg + 1]) / 2
            turn_m_s = kink_speed_m_s(limits.acceleration_m_s2, limits.step_s, angle, room_m)
            at_most_m_s[row] = min(at_most_m_s[row], turn_m_s)
    steps, at_most_m_s[row] = steps[: row + 1], 0.0

    gains = np.zeros(len(steps))
    for row in range(1, len(steps)):
        length_m = distance_m(point_of(steps, row - 1), point_of(steps, row))
        gains[row] = 2 * limits.acceleration_m_s2 * length_m
        at_most_m_s[row] = min(at_most_m_s[row], math.sqrt(at_most_m_s[row - 1] ** 2 + gains[row]))
    for row in range(len(steps) - 1, 0, -1):
        first = min(at_most_m_s[row - 1], math.sqrt(at_most_m_s[row] ** 2 + gains[row]))
        at_most_m_s[row - 1] = first
        steps[row, 3] = _mean_m_s(first, at_most_m_s[row], steps[row, 3], gains[row])
    return steps


@lean_kernel
def _cheapest_m_s(vehicle: Vehicle, ground: Ground, forecast: Wind, a: Point, b: Point) -> float:
    air = wind_there(forecast, ground, between(a, b, 0.5), 0.0)
    return best_speed(vehicle, rate(a, b, distance_m(a, b)), air)[0]


@lean_kernel
def _mean_m_s(first: float, last: float, cruise: float, gain: float) -> float:
    """Over a step that speeds up, cruises and slows. `gain` is twice acceleration times length."""
    peak = min(cruise, math.sqrt((gain + first**2 + last**2) / 2))
    return min(gain * peak / (gain + (peak - first) ** 2 + (peak - last) ** 2), cruise)


@lean_kernel
def _duration_s(
    vehicle: Vehicle, before: Point, a: Point, b: Point, planned_m_s: float, air: Point
) -> float:
    """Infinite where the wind is too strong for the aircraft to hold the line."""
    length_m = distance_m(a, b)
    # A gust may have slowed it, and it regains speed no faster than it can.
    gain = 2 * vehicle.limits.acceleration_m_s2 * length_m
    planned_m_s = min(planned_m_s, math.sqrt(distance_m(STILL, before) ** 2 + gain))
    low, high = speed_range_m_s(vehicle, rate(a, b, length_m), air, vehicle.limits.airspeed_m_s)
    return length_m / min(max(planned_m_s, low), high) if high > 0 else math.inf


@lean_kernel
def follow(
    world: World, states: np.ndarray, targets: Floats, log: Floats, steps: Floats, pads: Floats
) -> None:
    """Fly the one flight in `states` along a schedule. `pads` are the start and the goal."""
    state = states[0]
    write(state, log, True)
    for row in range(1, len(steps)):
        a, b, pad_z = point_of(steps, row - 1), point_of(steps, row), NO_PAD
        for pad in range(len(pads)):
            if a[:2] == b[:2] == point_of(pads, pad)[:2] and min(a[2], b[2]) >= pads[pad, 2]:
                pad_z = pads[pad, 2]
        air = wind_there(world.wind, world.ground, a, state.t_s)
        dt_s = _duration_s(world.vehicle, (state.vx, state.vy, state.vz), a, b, steps[row, 3], air)
        if dt_s == math.inf:
            state.ending = Ending.WIND.value
        else:
            move(world, state, targets, log, b, dt_s, pad_z)
        if state.ending != Ending.FLYING.value:
            return
    landed = point_of(steps, len(steps) - 1) == point_of(pads, len(pads) - 1)
    state.ending = (
        Ending.ARRIVED if landed and state.target == state.targets else Ending.SHORT
    ).value


@lean_kernel
def dry_run_j(vehicle: Vehicle, ground: Ground, wind: Wind, steps: Floats, t_s: float) -> float:
    """What `follow` spends on a schedule known to be clear; infinite if the wind is too strong."""
    spent_j, before = 0.0, STILL
    for row in range(1, len(steps)):
        a, b = point_of(steps, row - 1), point_of(steps, row)
        air = wind_there(wind, ground, a, t_s)
        dt_s = _duration_s(vehicle, before, a, b, steps[row, 3], air)
        if dt_s == math.inf:
            return math.inf
        velocity = rate(a, b, dt_s)
        spent_j += energy_j(vehicle, before, velocity, air, dt_s)
        before, t_s = velocity, t_s + dt_s
    return spent_j
