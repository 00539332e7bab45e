"""How a place stands to the ground vehicle: in sight of it, and ahead of it."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.escort.engine.world import World
from simcore.kernels import kernel_with, unchecked_kernel
from simcore.site.clearance import nearest, segment_clearance
from simcore.site.ground import ground_clearance
from simcore.site.vectors import Point, between, distance_m, place, point_of

COVERED_M = -1.0
"""The margin is at most this in a tunnel, whose roof no map gives."""
FRESNEL_SHARE = 0.6
_FRESNEL_LEVELS = 8
_DOUBT = 0.3
"""Where a route passes a place twice, the pass nearer the reference counts, by this weight."""


@unchecked_kernel
def sight_margin_m(world: World, drone: Point, step: int, cap_m: float, t_s: float) -> float:
    """The least signed distance along the whole sight line: the paper's (33) without samples.

    For a radio, it is from the part of the Fresnel zone that must stay free, and no more than
    what is left of the range. Obstacles count if they have appeared by `t_s`.
    """
    return sight_margin_above_m(world, drone, step, cap_m, t_s, -math.inf)


@unchecked_kernel
def sight_margin_above_m(
    world: World, drone: Point, step: int, cap_m: float, t_s: float, enough_m: float
) -> float:
    """Exact only above `enough_m`, since how deep a blocked line goes is dear to find."""
    rules, vehicle = world.rules, world.drive[step]
    antenna = place(vehicle)
    length_m = distance_m(drone, antenna)
    cap_m = min(cap_m, rules.range_m - length_m, COVERED_M if vehicle.covered else cap_m)
    widest_m = FRESNEL_SHARE * math.sqrt(rules.wavelength_m * length_m) / 2
    # The zone is a stack of capsules, each as wide as the zone's widest within it. The first is
    # the whole line, which settles most cases.
    margin_m, at_most_m = cap_m, cap_m + widest_m
    for level in range(_FRESNEL_LEVELS):
        end = (1 - math.sqrt(1 - (level / _FRESNEL_LEVELS) ** 2)) / 2
        a, b = between(drone, antenna, end), between(antenna, drone, end)
        found_m = nearest(world.blocks_sight, a, b, at_most_m, t_s, enough_m)[0]
        if widest_m > 0 or world.ground.least_cosine < 1:
            found_m = ground_clearance(world.ground, a, b, found_m)
        margin_m = min(margin_m, found_m - widest_m * (level + 1) / _FRESNEL_LEVELS)
        if found_m - widest_m >= margin_m:
            break
    return margin_m


@unchecked_kernel
def clearance_m(world: World, a: Point, b: Point, cap_m: float, t_s: float) -> float:
    """From all that the drone must keep off. Flat ground is left to the floor."""
    found_m = segment_clearance(world.blocks_flight, a, b, cap_m, t_s)[0]
    if world.ground.least_cosine < 1:
        return ground_clearance(world.ground, a, b, found_m)
    return found_m


@unchecked_kernel
def station_m(world: World, drone: Point, step: int) -> tuple[float, float]:
    """The lead, which is the paper's (4) along the route, and the distance from the route."""
    route, vehicle, wanted_m = world.route, world.drive[step], world.rules.lead_m
    first, last = int(vehicle.segment), len(route) - 2
    best, lead_m, side_m, was_past = math.inf, 0.0, 0.0, False
    for index in range(first, last + 1):
        length_m = route[index + 1, 2] - route[index, 2]
        east = (route[index + 1, 0] - route[index, 0]) / length_m
        north = (route[index + 1, 1] - route[index, 1]) / length_m
        x, y = drone[0] - route[index, 0], drone[1] - route[index, 1]
        along_m = x * east + y * north
        is_last = index == last or route[index + 1, 2] > vehicle.progress_m + 3 * wanted_m
        is_before, is_past = along_m < 0 and index > first, along_m > length_m and not is_last
        # Only where the route is nearest: abreast of a segment, or outside a corner.
        if not is_past and (was_past or not is_before):
            foot_m = 0.0 if is_before else along_m
            aside_m = math.sqrt((x - foot_m * east) ** 2 + (y - foot_m * north) ** 2)
            ahead_m = route[index, 2] + foot_m - vehicle.progress_m
            score = aside_m + _DOUBT * abs(ahead_m - wanted_m)
            if score < best:
                best, lead_m, side_m = score, ahead_m, aside_m
        if is_last:
            break
        was_past = is_past
    return lead_m, side_m


@unchecked_kernel
def on_route(route: Floats, along_m: float) -> tuple[float, float, float, float]:
    """x, y and the direction's east and north. Beyond its ends, the route runs straight on."""
    low, high = 0, len(route) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if route[middle, 2] <= along_m else (low, middle)
    length_m, past_m = route[high, 2] - route[low, 2], along_m - route[low, 2]
    east = (route[high, 0] - route[low, 0]) / length_m
    north = (route[high, 1] - route[low, 1]) / length_m
    return route[low, 0] + past_m * east, route[low, 1] + past_m * north, east, north


@kernel_with(error_model="numpy")
def sight_margins_m(world: World, places: Floats, step: int, t_s: float) -> Floats:
    """The margin from each of many places, up to ten metres, or -inf where none may be flown."""
    margins_m, needed_m = np.empty(len(places)), world.rules.clearance_m + 0.5
    for index in range(len(places)):
        drone = point_of(places, index)
        is_clear = clearance_m(world, drone, drone, needed_m, t_s) >= needed_m
        margins_m[index] = sight_margin_m(world, drone, step, 10.0, t_s) if is_clear else -math.inf
    return margins_m
