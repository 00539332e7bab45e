import math

import numpy as np
import pytest
import shapely

from simcore.flight.airspace import Airspace
from simcore.flight.corners import Turning, turn_rad
from simcore.flight.gates import pad_gate, waypoint_gate
from simcore.flight.search import find_path, route_between
from simcore.site import SiteSettings, load_site

WEST, EAST = (-500, 0, 0), (500, 0, 0)


def airspace_of(obstacles=(), zones=(), **limits):
    settings = SiteSettings(origin=(0, 0), obstacles=obstacles, zones=zones)
    limits = {"floor_m": 20, "ceiling_m": 100, "clearance_m": 10, **limits}
    return Airspace(load_site(settings, None), **limits)


def box(x, y, east, north, height_m=500, **more):
    return {"at_m": (x, y), "size_m": (east, north), "height_m": height_m, **more}


def pen(x, half, height_m=500):
    """Four walls about a point."""
    return [
        box(x + dx * half, dy * half, 4 if dx else 2 * half, 4 if dy else 2 * half, height_m)
        | {"name": "Wall"}
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
    ]


def round_circle_m(away_m, radius_m):
    return 2 * math.sqrt(away_m**2 - radius_m**2) + 2 * radius_m * math.asin(radius_m / away_m)


def test_in_open_air_it_rises_to_the_floor_and_flies_straight():
    route = route_between(airspace_of(), WEST, EAST)
    assert route.points.tolist() == [[-500, 0, 0], [-500, 0, 20], [500, 0, 20], [500, 0, 0]]


def test_round_a_tower_it_is_as_short_as_the_tangents_and_the_arc():
    airspace = airspace_of([{"at_m": (0, 0), "radius_m": 140, "height_m": 500}])
    found_m = route_between(airspace, WEST, EAST, effort=1).length_m
    assert 0 <= found_m / (round_circle_m(500, 150) + 40) - 1 < 0.002


def test_it_crosses_a_long_low_wall_instead_of_going_round():
    route = route_between(airspace_of([box(0, 0, 2, 3000, 60)]), WEST, EAST, effort=1)
    assert route.length_m == pytest.approx(40 + 2 * math.hypot(500, 50), rel=0.001)


def test_a_leg_with_both_ends_outside_a_thin_zone_does_not_cross_it():
    zone = {"at_m": (3, 0), "size_m": (0.01, 400)}
    route = route_between(airspace_of(zones=[zone]), WEST, EAST)
    assert shapely.LineString(route.points[:, :2]).distance(shapely.box(3, -200, 3.01, 200)) > 9.99


def test_it_passes_under_a_zones_floor_and_over_its_ceiling():
    zones = [
        {"at_m": (-200, 0), "size_m": (50, 9000), "floor_m": 40},
        {"at_m": (200, 0), "size_m": (50, 9000), "ceiling_m": 70},
    ]
    x, _, z = route_between(airspace_of(zones=zones), WEST, EAST).points[1:-1].T
    assert np.interp(-200, x, z) <= 30
    assert np.interp(200, x, z) >= 80


@pytest.mark.parametrize("seed", range(6))
def test_among_random_towers_it_gets_to_the_goal_and_cuts_no_corner(seed):
    rng = np.random.default_rng(seed)
    towers = [
        box(*rng.uniform(-420, 420, 2), *rng.uniform(5, 70, 2), turn_deg=rng.uniform(0, 90))
        for _ in range(90)
    ]
    airspace = airspace_of(towers)
    gates = pad_gate(airspace, WEST), pad_gate(airspace, EAST)
    points = find_path(airspace, gates, turning=Turning(20.0, 3.0, 1.0, 0.3, 0.0, 40.0))
    line = shapely.LineString(points[:, :2])
    assert shapely.distance(line, airspace.site.obstacles.footprints).min() >= 10
    assert points[[0, -1], :2].tolist() == [[-500, 0], [500, 0]]
    assert max(turn_rad(*map(tuple, points[i : i + 3])) for i in range(len(points) - 2)) <= 0.3


def test_it_finds_a_gap_barely_wider_than_the_tube():
    walls = [*pen(500, 150)[::2], pen(500, 150)[3], box(350, 86, 4, 128), box(350, -76, 4, 148)]
    assert route_between(airspace_of(walls), WEST, EAST).found


def test_a_wide_flat_tube_needs_its_width_beside_a_tower_and_only_its_height_over_a_roof():
    airspace = airspace_of([box(0, 0, 10, 10, 50)], clearance_m=40, vertical_m=5)
    allowed = airspace.allows([(0, 0, 55.1), (0, 0, 54.9), (45.2, 0, 30), (44.9, 0, 30)])
    assert allowed.tolist() == [True, False, True, False]


@pytest.mark.parametrize("centre", [-500, 500])
def test_a_wall_higher_than_the_ceiling_ends_the_search_and_is_named(centre):
    route = route_between(airspace_of(pen(centre, 150, 101)), WEST, EAST)
    assert not len(route.points)
    assert "blocked by Wall (obstacle " in route.reason
    assert "101 m high" in route.reason


def test_it_rises_out_of_a_courtyard_too_narrow_for_the_tube():
    route = route_between(airspace_of(pen(-500, 6, 45)), WEST, EAST)
    assert route.points[1, :2].tolist() == [-500, 0]
    assert route.points[1, 2] > 54


def test_a_pad_inside_a_building_is_told_the_height_of_the_roof():
    airspace = airspace_of([box(-500, 0, 30, 30, 42.5, name="Depot")])
    reason = route_between(airspace, WEST, EAST).reason
    assert "The start is inside Depot" in reason
    assert "a height of 42.5 m" in reason
    on_roof = route_between(airspace, (-500, 0, 42.5), EAST)
    assert on_roof.points[0, 2] == 42.5
    assert on_roof.points[1, 2] >= 52.5


def test_a_pad_under_a_canopy_names_it():
    airspace = airspace_of([box(500, 0, 30, 30, 8, base_m=6, name="Canopy")])
    assert "to rise past Canopy" in route_between(airspace, WEST, EAST).reason


def test_no_leg_is_steeper_than_the_limit():
    airspace = airspace_of([box(-400, 0, 2, 3000, 80)], max_climb_deg=10)
    legs = np.diff(route_between(airspace, WEST, EAST).points[1:-1], axis=0)
    assert np.degrees(np.arctan2(abs(legs[:, 2]), np.hypot(*legs[:, :2].T))).max() <= 10.001


def test_it_touches_a_waypoints_radius_and_no_more():
    airspace = airspace_of()
    waypoint = waypoint_gate(airspace, (0, 300), 50)
    points = find_path(airspace, [pad_gate(airspace, WEST), waypoint, pad_gate(airspace, EAST)])
    assert points[:, 1].max() == pytest.approx(250, abs=0.3)
