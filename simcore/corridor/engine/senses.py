"""What a policy sees. Every input is free of scale, so that one policy fits any city."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.corridor.engine.motion import State
from simcore.corridor.engine.physics import best_speed, wind_there
from simcore.corridor.engine.world import HIGH, LOW, RADIUS, Ending, World
from simcore.kernels import lean_kernel
from simcore.site.clearance import is_clear, point_clearance
from simcore.site.ground import ground_m
from simcore.site.vectors import STILL, Point, between, distance_m, place, point_of

_FROM_HEADING, _FROM_BEARING, _FROM_LINE = range(3)
"""A ray is aimed from the heading, from the target's bearing, or from the line to the target."""
_RAYS_DEG = (
    *((_FROM_HEADING, left, 0) for left in (0, 30, -30)),
    *((_FROM_BEARING, left, 0) for left in (0, 45, -45, 90, -90)),
    *((_FROM_BEARING, 0, up) for up in (45, -45, -90)),
    *((_FROM_LINE, left, 0) for left in (15, -15, 35, -35)),
    *((_FROM_LINE, 0, up) for up in (20, -20)),
)
_RAYS = np.array([(frame, *np.radians(angles)) for frame, *angles in _RAYS_DEG])
_NUDGE_M = 1e-3
_HALVINGS = 5

_FLIGHT = (
    "target_distance",  # The paper's (10), first four inputs.
    "target_left",
    "target_up",
    "obstacle_distance",
    "target_ahead",
    "target_rise",
    "target_radius",
    "next_left",
    "next_ahead",
    "next_up",
    "goal_distance",
    "is_last_target",
    "speed",
    "climb",
    "height",
    "agility",
    "climb_ability",
    "step_length",
    "open_ahead",
    "open_left",
    "open_up",
    *(f"range_{frame}_{left}_{up}" for frame, left, up in _RAYS_DEG),
    "range_to_target",
)
ENERGY_INPUTS = ("soc", "wind_cosine", "wind_ahead", "wind_left", "wind_up", "need", "phase_model")
"""The last of the `INPUTS`, which a policy that is blind to energy leaves out."""
INPUTS = (*_FLIGHT, *ENERGY_INPUTS)
"""Distances d are given as d / (d + sight); ranges are the root of the free share of the sight."""


@lean_kernel
def sight_m(world: World) -> float:
    """How far the range readings reach: three steps, or what it takes to stop from top speed."""
    limits = world.vehicle.limits
    top_m_s = min(limits.airspeed_m_s, limits.ground_speed_m_s)
    return max(3 * top_m_s * limits.step_s, top_m_s**2 / (2 * limits.acceleration_m_s2))


@lean_kernel
def observe(world: World, states: np.ndarray, targets: Floats, seen: np.ndarray) -> None:
    """Fill a row of `seen` for each flight, and bring its `remaining_m` and `need_j` up to date."""
    vehicle, sight = world.vehicle, sight_m(world)
    limits = vehicle.limits
    top_m_s = min(limits.airspeed_m_s, limits.ground_speed_m_s)
    cruise_j_m = best_speed(vehicle, (1.0, 0.0, 0.0), STILL)[1]
    climb_j_m = best_speed(vehicle, (0.0, 0.0, 1.0), STILL)[1]
    descent_j_m = best_speed(vehicle, (0.0, 0.0, -1.0), STILL)[1]
    for row in range(len(states)):
        state, out = states[row], seen[row]
        here, last = place(state), state.targets - 1
        target = min(state.target, last)
        aim = _aim(targets[row], target, here)
        after = _aim(targets[row], min(target + 1, last), aim)
        away_m, onward_m = max(distance_m(here, aim), 1e-9), max(distance_m(aim, after), 1e-9)

        remaining_m, need_j, a = 0.0, 0.0, here
        for index in range(target, last + 1):
            b = _aim(targets[row], index, a)
            remaining_m += distance_m(a, b)
            need_j += cruise_j_m * math.hypot(b[0] - a[0], b[1] - a[1])
            need_j += (b[2] - a[2]) * (climb_j_m if b[2] > a[2] else -descent_j_m)
            a = b
        need_j += descent_j_m * max(a[2] - state.goal_z, 0.0)
        arrived = state.ending == Ending.ARRIVED.value
        state.remaining_m, state.need_j = (0.0, 0.0) if arrived else (remaining_m, need_j)

        ahead, left, up = _in_body(state, here, aim)
        run_m = max(math.hypot(ahead, left), 1e-9)
        bearing, slope = state.heading_rad + math.atan2(left, ahead), math.atan2(up, run_m)
        near_m = _nearest_m(world, here, sight, state.t_s)
        opens = _opening(world, here, bearing, near_m, sight, state.t_s)
        height_m = state.z - ground_m(world.ground, state.x, state.y)
        next_ahead, next_left, next_up = _in_body(state, aim, after)
        flight = (
            away_m / (away_m + sight),
            math.atan2(left, ahead) / math.pi,
            slope / (math.pi / 2),
            math.sqrt(max(near_m - limits.collision_m, 0.0) / sight),
            ahead / run_m,
            math.tanh(up / (3 * limits.climb_m_s * limits.step_s)),
            min(targets[row, target, RADIUS] / away_m, 1.0),
            next_left / onward_m,
            next_ahead / onward_m,
            next_up / onward_m,
            remaining_m / (remaining_m + sight),
            1.0 if target == last else 0.0,
            math.hypot(state.vx, state.vy) / top_m_s,
            state.vz / max(limits.climb_m_s, limits.descent_m_s),
            (height_m - limits.floor_m) / max(limits.ceiling_m - limits.floor_m, 1e-9),
            min(limits.acceleration_m_s2 * limits.step_s / top_m_s, 1.0),
            min(limits.climb_m_s / top_m_s, 1.0),
            top_m_s * limits.step_s / sight,
            opens[0],
            opens[1],
            opens[2],
        )
        for index in range(len(flight)):
            out[index] = flight[index]
        for ray in range(len(_RAYS)):
            frame, left_rad, up_rad = point_of(_RAYS, ray)
            heading = left_rad + (state.heading_rad if frame == _FROM_HEADING else bearing)
            up_rad += slope if frame == _FROM_LINE else 0.0
            run, z = sight * math.cos(up_rad), state.z + sight * math.sin(up_rad)
            end = (state.x + run * math.cos(heading), state.y + run * math.sin(heading), z)
            out[len(flight) + ray] = _range(world, here, end, state.t_s)
        towards = between(here, aim, min(sight / away_m, 1.0))
        out[len(flight) + len(_RAYS)] = _range(world, here, towards, state.t_s)

        soc = state.start_soc - state.spent_j / state.battery_j
        air = wind_there(world.wind, world.ground, here, state.t_s)
        wind_ahead, wind_left, wind_up = _in_body(state, STILL, air)
        wind_m_s = max(distance_m(STILL, air), 1e-9)
        # The phase model minds only the wind's direction.
        scale_m_s = wind_m_s if vehicle.phases.in_use else limits.airspeed_m_s
        spare_j = max((soc - limits.reserve_soc) * state.battery_j, 1e-9)
        energy = (
            soc,
            wind_ahead / wind_m_s,
            wind_ahead / scale_m_s,
            wind_left / scale_m_s,
            wind_up / scale_m_s,
            min(need_j / spare_j, 2.0),
            1.0 if vehicle.phases.in_use else 0.0,
        )
        for index in range(len(energy)):
            out[len(out) - len(energy) + index] = energy[index]


@lean_kernel
def _nearest_m(world: World, p: Point, sight: float, t_s: float) -> float:
    near_m = point_clearance(world.obstacles, p, sight, t_s)[0]
    return point_clearance(world.zones, p, near_m, t_s)[0]


@lean_kernel
def _opening(
    world: World, p: Point, bearing: float, near_m: float, sight: float, t_s: float
) -> Point:
    """Away from the nearest obstacle: along the bearing, left of it and up. Longer when nearer."""
    if near_m >= sight:
        return STILL
    east, north = _NUDGE_M * math.cos(bearing), _NUDGE_M * math.sin(bearing)
    x, y, z = p
    weight = (1 - near_m / sight) ** 2 / _NUDGE_M
    return (
        weight * (_nearest_m(world, (x + east, y + north, z), sight, t_s) - near_m),
        weight * (_nearest_m(world, (x - north, y + east, z), sight, t_s) - near_m),
        weight * (_nearest_m(world, (x, y, z + _NUDGE_M), sight, t_s) - near_m),
    )


@lean_kernel
def _aim(targets: Floats, target: int, start: Point) -> Point:
    """A target whose height is NaN is aimed at level, as far as it reaches."""
    x, y, z = point_of(targets, target)
    if math.isnan(z):
        z = min(max(start[2], targets[target, LOW]), targets[target, HIGH])
    return x, y, z


@lean_kernel
def _in_body(state: State, a: Point, b: Point) -> Point:
    """ab as ahead, to the left and up."""
    east, north = math.cos(state.heading_rad), math.sin(state.heading_rad)
    dx, dy = b[0] - a[0], b[1] - a[1]
    return dx * east + dy * north, dy * east - dx * north, b[2] - a[2]


@lean_kernel
def _range(world: World, a: Point, b: Point, t_s: float) -> float:
    """The root of the share of ab that the aircraft could fly, so that near readings are finer."""
    margin_m, low, high, trial = world.vehicle.limits.collision_m, 0.0, 1.0, 1.0
    for _ in range(_HALVINGS + 1):
        p, q = between(a, b, low**2), between(a, b, trial**2)
        if is_clear(world.obstacles, p, q, margin_m, t_s) and is_clear(
            world.zones, p, q, margin_m, t_s
        ):
            low = trial
        else:
            high = trial
        if low == 1:
            break
        trial = (low + high) / 2
    return low
