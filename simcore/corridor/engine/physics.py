"""What a stretch of flight costs, and the speeds at which it can be flown."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.corridor.engine.world import Vehicle
from simcore.energy.rotorcraft import power_w
from simcore.flight.aircraft import GRAVITY_M_S2
from simcore.kernels import kernel, lean_kernel
from simcore.site.ground import Ground, ground_m
from simcore.site.vectors import STILL, Point, distance_m, dot, point_of
from simcore.site.wind import Wind, wind_at

_CRAWL = 0.01
"""Less than this share of the top speed is no progress."""
_CANDIDATES = 12


@lean_kernel
def wind_there(wind: Wind, ground: Ground, p: Point, t_s: float) -> Point:
    return wind_at(wind, p[0], p[1], p[2] - ground_m(ground, p[0], p[1]), t_s)


@lean_kernel
def rate(a: Point, b: Point, over: float) -> Point:
    """The velocity of ab over a time, or its direction over its length."""
    return (b[0] - a[0]) / over, (b[1] - a[1]) / over, (b[2] - a[2]) / over


@lean_kernel
def energy_j(vehicle: Vehicle, before: Point, velocity: Point, air: Point, dt_s: float) -> float:
    """Of flying at `velocity` over the ground for `dt_s`, having flown at `before`."""
    limits, craft, phases = vehicle
    vx, vy, vz = velocity
    speed_m_s = distance_m(STILL, velocity)
    if phases.in_use:  # The corridor paper's (7) and (23), with rise, fall and run priced apart.
        both = speed_m_s * distance_m(STILL, air)
        cosine = dot(velocity, air) / both if both > 0 else 0.0
        per_s = phases.cruise_j_m * math.hypot(vx, vy) + phases.path_j_m * speed_m_s
        per_s += phases.climb_j_m * max(vz, 0.0) + phases.descent_j_m * max(-vz, 0.0)
        return (1 - phases.wind_sensitivity * cosine) * per_s * dt_s
    acceleration = min(distance_m(before, velocity) / dt_s, limits.acceleration_m_s2)
    thrust_ratio = math.sqrt(1 + (acceleration / GRAVITY_M_S2) ** 2)
    airspeed_m_s = math.sqrt((vx - air[0]) ** 2 + (vy - air[1]) ** 2)
    drawn_w: float = power_w(craft, airspeed_m_s, vz - air[2], thrust_ratio)
    # Gaining speed costs its kinetic energy, and braking earns nothing back.
    gained_m2_s2 = max(speed_m_s**2 - distance_m(STILL, before) ** 2, 0.0)
    kinetic_j = craft.weight_n / GRAVITY_M_S2 * gained_m2_s2 / 2
    return drawn_w * dt_s + kinetic_j / craft.drive_efficiency


@lean_kernel
def speed_range_m_s(
    vehicle: Vehicle, direction: Point, air: Point, airspeed_m_s: float
) -> tuple[float, float]:
    """The speeds along a line that need no more than `airspeed_m_s`. High is -1 if none does."""
    limits = vehicle.limits
    low, high = 0.0, limits.ground_speed_m_s
    if direction[2] != 0:
        most_m_s = limits.climb_m_s if direction[2] > 0 else limits.descent_m_s
        high = min(high, most_m_s / abs(direction[2]))
    if vehicle.phases.in_use:
        return low, min(high, airspeed_m_s)
    run2, along = (
        direction[0] ** 2 + direction[1] ** 2,
        direction[0] * air[0] + direction[1] * air[1],
    )
    spare = airspeed_m_s**2 - air[0] ** 2 - air[1] ** 2
    if run2 < 1e-12:
        return low, high if spare >= 0 else -1.0
    root2 = along**2 + run2 * spare
    if root2 < 0 or along + math.sqrt(root2) < _CRAWL * airspeed_m_s * run2:
        return low, -1.0
    low = max(low, (along - math.sqrt(root2)) / run2)
    high = min(high, (along + math.sqrt(root2)) / run2)
    return low, high if high >= low else -1.0


@lean_kernel
def best_speed(vehicle: Vehicle, direction: Point, air: Point) -> tuple[float, float]:
    """The speed along a line that takes least energy, and its joules for a metre, or infinity."""
    limits = vehicle.limits
    low, high = speed_range_m_s(vehicle, direction, air, limits.fastest_cruise_m_s)
    if high < 0:
        return min(limits.climb_m_s, limits.descent_m_s, limits.ground_speed_m_s), math.inf
    if vehicle.phases.in_use:  # Its energy is the same at any speed.
        return high, _per_metre_j(vehicle, direction, air, high)
    if limits.slowest_cruise_m_s:
        low = max(low, speed_range_m_s(vehicle, direction, air, limits.slowest_cruise_m_s)[1])
    best_m_s, best_j = high, _per_metre_j(vehicle, direction, air, high)
    for _ in range(3):
        gap_m_s = (high - low) / _CANDIDATES
        for candidate in range(_CANDIDATES):
            speed_m_s = low + (candidate + 0.5) * gap_m_s
            found_j = _per_metre_j(vehicle, direction, air, speed_m_s)
            if found_j < best_j:
                best_m_s, best_j = speed_m_s, found_j
        low, high = max(best_m_s - gap_m_s, low), min(best_m_s + gap_m_s, high)
    return best_m_s, best_j


@lean_kernel
def _per_metre_j(vehicle: Vehicle, direction: Point, air: Point, speed_m_s: float) -> float:
    velocity = (direction[0] * speed_m_s, direction[1] * speed_m_s, direction[2] * speed_m_s)
    return energy_j(vehicle, velocity, velocity, air, 1 / speed_m_s)


@kernel
def leg_energies_j(vehicle: Vehicle, legs: Floats, winds: Floats) -> Floats:
    """[wind, leg]: what each leg takes at its best speed in each wind."""
    energies_j = np.empty((len(winds), len(legs)))
    for wind in range(len(winds)):
        for leg in range(len(legs)):
            length_m = distance_m(STILL, point_of(legs, leg))
            direction = rate(STILL, point_of(legs, leg), length_m)
            energies_j[wind, leg] = (
                length_m * best_speed(vehicle, direction, point_of(winds, wind))[1]
            )
    return energies_j
