import math

import numpy as np
import pytest
import shapely
from numba import njit

from simcore import InputError
from simcore.site.clearance import clearances, is_clear, point_clearance, segment_clearance
from simcore.site.prisms import Prisms

SAMPLES = 1001


def random_prisms(rng, count, spread_m):
    """Stars, some with a courtyard, and cylinders; standing or raised."""
    footprints, radius_m = [], rng.uniform(1, 10, count) * (rng.random(count) < 0.3)
    for radius in radius_m:
        centre = rng.uniform(-spread_m, spread_m, 2)
        corners = rng.integers(5, 12)
        angles = (np.arange(corners) + rng.uniform(0, 0.6, corners)) * 2 * np.pi / corners
        rays = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(3, 15, (corners, 1))
        star = shapely.Polygon(centre + rays, [centre + rays * 0.4] if rng.random() < 0.5 else [])
        footprints.append(shapely.Point(centre).buffer(radius) if radius else star)
    base_m = rng.uniform(0, 20, count) * (rng.random(count) < 0.5)
    top_m, no = base_m + rng.uniform(0.2, 30, count), np.zeros(count, dtype=bool)
    names, zeros = np.full(count, "", dtype=object), np.zeros(count)
    return Prisms(np.array(footprints), base_m, top_m, zeros, no, no, radius_m, zeros, *[names] * 3)


def by_shapely(prisms, points):
    """[point, solid]: the signed distance."""
    flat = shapely.points(points[:, :2])[:, None]
    sign = np.where(shapely.contains(prisms.footprints, flat), -1, 1)
    aside = np.where(
        prisms.radius_m > 0,
        shapely.distance(flat, shapely.centroid(prisms.footprints)) - prisms.radius_m,
        sign * shapely.distance(flat, shapely.boundary(prisms.footprints)),
    )
    beyond = abs(points[:, 2:] - (prisms.base_m + prisms.top_m) / 2)
    beyond -= (prisms.top_m - prisms.base_m) / 2
    return np.hypot(aside.clip(0), beyond.clip(0)) + np.maximum(aside, beyond).clip(None, 0)


def random_points(rng, count, spread_m):
    return rng.uniform((-spread_m, -spread_m, -5), (spread_m, spread_m, 55), (count, 3))


@pytest.mark.parametrize("count", [1, 2, 7, 64, 100])
def test_points_agree_with_shapely(count):
    rng = np.random.default_rng(count)
    spread_m = 8 * math.sqrt(count)
    prisms, points = random_prisms(rng, count, spread_m), random_points(rng, 400, spread_m + 10)
    expected = by_shapely(prisms, points)
    found_m, rows = clearances(prisms.solids, points)
    assert found_m == pytest.approx(expected.min(axis=1), abs=1e-9)
    assert expected[np.arange(400), rows] == pytest.approx(found_m, abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_a_segment_has_the_least_clearance_of_its_points(seed):
    rng = np.random.default_rng(seed)
    prisms = random_prisms(rng, 1 + seed * 3, 5 * seed)
    a = random_points(rng, 150, 5 * seed + 15)
    b = a + rng.normal(0, 20, a.shape)
    b[:25, 2], b[25:50, :2] = a[:25, 2], a[25:50, :2]
    found_m, _ = clearances(prisms.solids, a, b)
    sampled_m = clearances(prisms.solids, np.linspace(a, b, SAMPLES))[0].reshape(SAMPLES, -1).min(0)
    half_step_m = np.linalg.norm(b - a, axis=1) / (SAMPLES - 1) / 2
    assert (found_m <= sampled_m + 1e-6).all()
    assert (found_m >= sampled_m - half_step_m).all()
    for margin_m in (-1.0, 0.0, 3.0):
        ends = zip(map(tuple, a), map(tuple, b), strict=True)
        clear = [is_clear(prisms.solids, *pair, margin_m, 0.0) for pair in ends]
        assert clear == list(found_m >= margin_m)
        capped_m, rows = clearances(prisms.solids, a, b, cap_m=margin_m)
        assert capped_m == pytest.approx(np.minimum(found_m, margin_m), abs=1e-6)
        assert list(rows < 0) == clear


def test_level_segments_beside_tall_prisms_agree_with_shapely(make_site):
    rng = np.random.default_rng(0)
    outlines = [shapely.get_exterior_ring(p) for p in random_prisms(rng, 40, 300).footprints]
    site = make_site(obstacles=[{"points_m": ring.coords[:], "height_m": 99} for ring in outlines])
    ends = rng.uniform(-300, 300, (2, 500, 2))
    expected = shapely.distance(
        shapely.linestrings(ends.swapaxes(0, 1)), shapely.union_all(site.obstacles.footprints)
    )
    found_m, _ = clearances(site.obstacles.solids, *np.insert(ends, 2, 10, axis=2))
    assert found_m.clip(0) == pytest.approx(expected, abs=1e-9)


def test_segments_along_walls_and_through_corners_are_exact(make_site):
    ell = [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)]
    solids = make_site(obstacles=[{"points_m": ell, "base_m": 2, "height_m": 6}]).obstacles.solids
    rng = np.random.default_rng(0)
    a, b = rng.integers((-1, -1, 1), (6, 6, 8), (2, 1500, 3)).astype(float)
    sampled_m = clearances(solids, np.linspace(a, b, 401))[0].reshape(401, -1).min(axis=0)
    found_m, _ = clearances(solids, a, b)
    assert (found_m <= sampled_m + 1e-6).all()
    assert found_m == pytest.approx(sampled_m, abs=0.014)


def test_a_thin_pole_that_64_samples_miss_blocks_the_line(make_site):
    site = make_site(obstacles=[{"at_m": (50, 0), "radius_m": 0.1, "height_m": 30}])
    a, b = (0, 0, 2), (100, 0, 20)
    assert clearances(site.obstacles.solids, np.linspace(a, b, 64))[0].min() > 0.5
    assert clearances(site.obstacles.solids, a, b)[0] == pytest.approx([-0.1])


def test_a_leg_with_both_ends_outside_a_zone_still_crosses_it(make_site):
    zone = {"at_m": (0, 0), "size_m": (20, 200), "floor_m": 30, "ceiling_m": 90}
    site = make_site(zones=[zone])
    a, b = ([(x, 0, z) for z in (20, 60, 95)] for x in (-500, 500))
    assert clearances(site.zones.solids, a, b)[0] == pytest.approx([10, -10, 5])
    assert clearances(site.obstacles.solids, a, b)[0].tolist() == [math.inf] * 3


def test_a_zone_reaches_from_the_ground_to_any_height_by_default(make_site):
    site = make_site(origin=(8, 47), zones=[{"at": (8, 47), "radius_m": 100}])
    assert clearances(site.zones.solids, [(0, 0, 0), (0, 40, 3000)])[0] == pytest.approx(
        [-100, -60]
    )


def test_a_pad_inside_a_building_is_inside_and_one_on_its_roof_touches_it(make_site):
    site = make_site(obstacles=[{"at_m": (0, 0), "size_m": (20, 30), "height_m": 40}])
    assert clearances(site.obstacles.solids, [(0, 0, 0), (0, 0, 40)])[0] == pytest.approx([-10, 0])


def test_a_rectangle_turns_clockwise(make_site):
    box = {"at_m": (0, 0), "size_m": (2, 100), "turn_deg": 45, "height_m": 40}
    found_m, _ = clearances(
        make_site(obstacles=[box]).obstacles.solids, [(20, 20, 5), (-20, 20, 5)]
    )
    assert found_m == pytest.approx([-1, 20 * math.sqrt(2) - 1])


def test_inflation_widens_a_cylinder_and_grows_a_box_all_round(make_site):
    pole = {"at_m": (0, 0), "radius_m": 1, "height_m": 10}
    box = {"at_m": (100, 0), "size_m": (2, 2), "height_m": 10}
    solids = make_site(obstacles=[pole, box]).obstacles.inflated(0.5)
    points = np.array([(3, 0, 5), (0, 0, 12), (103, 0, 5), (100, 0, 12), (100, 0, 5)])
    for ends in (None, points + np.array([0, 0.1, 0])):
        found_m, _ = clearances(solids, points, ends, cap_m=2.1)
        assert found_m == pytest.approx([1.5, 2, 1.5, 1.5, -1.5])


def test_an_obstacle_counts_from_when_it_appears(make_site):
    crane = {"name": "Crane", "at_m": (0, 0), "radius_m": 2, "height_m": 30, "appears_s": 60}
    obstacles = make_site(obstacles=[crane]).obstacles
    found_m, rows = clearances(obstacles.solids, [(5, 0, 10)] * 2, t_s=[59, 60])
    assert found_m.tolist() == [math.inf, 3]
    assert obstacles.label(rows[1]) == "Crane (obstacle 1)"


def test_compiled_code_can_ask(make_site):
    @njit
    def ask(solids):
        a, b = (5.0, -9.0, 1.0), (5.0, 9.0, 1.0)
        return point_clearance(solids, a, 4.0, 0.0), segment_clearance(solids, a, b, 4.0, 0.0)

    site = make_site(obstacles=[{"at_m": (0, 0), "radius_m": 2, "height_m": 30}])
    assert ask(site.obstacles.solids) == ((4, -1), (3, 0))


def test_each_building_near_a_path_has_the_height_at_which_it_breaks_it(make_site):
    boxes = [{"at_m": (50, y), "size_m": (10, 10), "height_m": 9} for y in (0, 11, -16)]
    path = np.array([(0, 0, 60), (100, 0, 60.0)])
    rows, heights_m = make_site(obstacles=boxes).obstacles.breaking_heights(path, 10)
    assert rows.tolist() == [0, 1]
    assert heights_m == pytest.approx([60 - 10, 60 - math.sqrt(10**2 - 6**2)], abs=1e-4)


@pytest.mark.parametrize(
    ("obstacle", "message"),
    [
        ({"at_m": (0, 0)}, "exactly one of"),
        ({"radius_m": 1}, "its centre"),
        ({"at_m": (0, 0), "radius_m": 1, "base_m": 9}, "above base_m"),
        ({"points_m": [(0, 0), (1, 1), (1, 0), (0, 1)]}, "sides cross"),
        ({"points_m": [(0, 0), (1, 1), (2, 2)]}, "encloses nothing"),
    ],
)
def test_an_impossible_shape_is_refused(make_site, obstacle, message):
    with pytest.raises(InputError, match=rf"obstacles\.0: .*{message}"):
        make_site(obstacles=[{"height_m": 5} | obstacle]).obstacles  # noqa: B018
