"""Flying step by step: an autopilot carries out each action within the aircraft's limits.

An action is three numbers from -1 to 1: the speed, from a hover to the top speed; the turn to the
left, as a share of the turn limit; and the climb, as a share of the rate of climb or descent.
The autopilot also takes off, brakes for the goal, lands, and keeps between floor and ceiling.
"""

import math

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.corridor.engine.motion import NO_PAD, State, move, write
from simcore.corridor.engine.physics import speed_range_m_s, wind_there
from simcore.corridor.engine.world import HIGH, LOW, Ending, World
from simcore.kernels import lean_kernel
from simcore.site.ground import ground_m
from simcore.site.vectors import STILL, Point, between, distance_m, place, point_of

_FENCE = 0.15
"""Over terrain the autopilot keeps this share of the band of heights away from its edges."""


@lean_kernel
def take_off(world: World, states: np.ndarray, targets: Floats, logs: Floats, rows: Ints) -> None:
    """Lift these flights from their pads to their first targets."""
    for row in rows:
        state = states[row]
        write(state, logs[row], True)
        _straight_up_or_down(world, state, targets[row], logs[row], targets[row, 0, 2], state.z)


@lean_kernel
def step(world: World, states: np.ndarray, targets: Floats, logs: Floats, actions: Floats) -> None:
    """Advance each flight that has not ended."""
    dt_s = world.vehicle.limits.step_s
    for row in range(len(states)):
        state = states[row]
        if state.ending != Ending.FLYING.value:
            continue
        state.steps += 1
        air = wind_there(world.wind, world.ground, place(state), state.t_s)
        if _is_blown_away(world, air):
            state.ending = Ending.WIND.value
            continue
        vx, vy, vz = _velocity(world, state, point_of(actions, row), air)
        b = (state.x + vx * dt_s, state.y + vy * dt_s, state.z + vz * dt_s)
        move(world, state, targets[row], logs[row], b, dt_s, NO_PAD)
        if state.ending == Ending.FLYING.value and state.target == state.targets:
            _land(world, state, targets[row], logs[row])
        if state.ending == Ending.FLYING.value and state.steps >= state.max_steps:
            state.ending = Ending.OUT_OF_STEPS.value


@lean_kernel
def _is_blown_away(world: World, air: Point) -> bool:
    vehicle = world.vehicle
    return speed_range_m_s(vehicle, (0.0, 0.0, 1.0), air, vehicle.limits.airspeed_m_s)[1] < 0


@lean_kernel
def _velocity(world: World, state: State, action: Point, air: Point) -> Point:
    limits = world.vehicle.limits
    dt_s, change_m_s = limits.step_s, limits.acceleration_m_s2 * limits.step_s
    heading = state.heading_rad + action[1] * limits.turn_rad
    east, north = math.cos(heading), math.sin(heading)
    top_m_s = speed_range_m_s(world.vehicle, (east, north, 0.0), air, limits.airspeed_m_s)[1]
    speed_m_s = (action[0] + 1) / 2 * max(top_m_s, 0.0)
    if limits.lands:
        speed_m_s = min(speed_m_s, math.sqrt(limits.acceleration_m_s2 * state.remaining_m))
    climb_m_s = action[2] * (limits.climb_m_s if action[2] > 0 else limits.descent_m_s)
    wanted, before = (
        (east * speed_m_s, north * speed_m_s, climb_m_s),
        (state.vx, state.vy, state.vz),
    )
    if world.vehicle.phases.in_use and distance_m(STILL, wanted) > top_m_s:
        wanted = between(STILL, wanted, top_m_s / distance_m(STILL, wanted))
    vx, vy, vz = between(before, wanted, min(change_m_s / max(distance_m(before, wanted), 1e-9), 1))

    inset_m = _FENCE * (limits.ceiling_m - limits.floor_m) if world.ground.least_cosine < 1 else 0.0
    height_m = state.z - ground_m(world.ground, state.x + vx * dt_s, state.y + vy * dt_s)
    fenced_m_s = max(vz, (limits.floor_m + inset_m - height_m) / dt_s)
    fenced_m_s = min(fenced_m_s, (limits.ceiling_m - inset_m - height_m) / dt_s)
    state.corrected += abs(fenced_m_s - vz) > 1e-9
    vz = fenced_m_s
    run_m_s = math.hypot(vx, vy)
    steepest_m_s = run_m_s * math.tan(limits.climb_rad) if limits.climb_rad < 1.57 else math.inf
    vz = min(max(vz, -limits.descent_m_s, -steepest_m_s), limits.climb_m_s, steepest_m_s)
    state.heading_rad = math.atan2(vy, vx) if run_m_s > 1e-9 else heading
    return vx, vy, vz


@lean_kernel
def _land(world: World, state: State, targets: Floats, log: Floats) -> None:
    limits, goal = world.vehicle.limits, targets[state.targets - 1]
    top = (goal[0], goal[1], min(max(state.z, goal[LOW]), goal[HIGH]))
    speed_m_s, gap_m = (
        distance_m(STILL, (state.vx, state.vy, state.vz)),
        distance_m(place(state), top),
    )
    dt_s = max(
        speed_m_s / limits.acceleration_m_s2,
        math.sqrt(2 * gap_m / limits.acceleration_m_s2),
        gap_m / min(limits.airspeed_m_s, limits.ground_speed_m_s),
        abs(top[2] - state.z) / min(limits.climb_m_s, limits.descent_m_s),
        limits.step_s,
    )
    move(world, state, targets, log, top, dt_s, NO_PAD)
    _straight_up_or_down(world, state, targets, log, state.goal_z, state.goal_z)
    if state.ending == Ending.FLYING.value:
        state.ending = Ending.ARRIVED.value


@lean_kernel
def _straight_up_or_down(
    world: World, state: State, targets: Floats, log: Floats, to_z: float, pad_z: float
) -> None:
    limits, from_z = world.vehicle.limits, state.z
    rate_m_s = limits.climb_m_s if to_z > from_z else limits.descent_m_s
    # Starting and stopping take as long again as reaching that rate.
    time_s = abs(to_z - from_z) / rate_m_s + rate_m_s / limits.acceleration_m_s2
    pieces = math.ceil(time_s / limits.step_s) if to_z != from_z else 0
    for piece in range(1, pieces + 1):
        if state.ending != Ending.FLYING.value:
            return
        if _is_blown_away(world, wind_there(world.wind, world.ground, place(state), state.t_s)):
            state.ending = Ending.WIND.value
            return
        z = to_z + (from_z - to_z) * (1 - piece / pieces)
        move(world, state, targets, log, (state.x, state.y, z), time_s / pieces, pad_z)
    state.vz = 0.0
