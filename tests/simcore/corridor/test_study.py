import math

import numpy as np
import pytest
import shapely

import simcore
from simcore import InputError
from simcore.corridor.algorithms import Planner
from simcore.scenarios import load_scenario

BOUND_J = 32.13
TOWER = {"name": "Tower", "at_m": [0, 0], "size_m": [60, 60], "height_m": 300}


def paper(**changes):
    return load_scenario("paper-corridor")[0].model_dump(mode="json") | changes


def steady(speed_m_s, from_deg, **more):
    return {
        "speed_m_s": speed_m_s,
        "from_deg": from_deg,
        "gustiness": 0,
        "shear_exponent": 0,
        **more,
    }


def given(*points):
    class Given(Planner):
        def path(self):
            return points

    return Given


@pytest.mark.parametrize("weight", [0, 0.4])
def test_the_papers_flight_in_still_air_costs_the_bound_and_at_most_two_percent_more(weight):
    result = simcore.simulate(paper(wind={}, length_weight=weight))
    assert result.violations == []
    assert BOUND_J <= result.mean("least-energy", "energy_j") <= 1.02 * BOUND_J
    assert result.mean("least-energy", "energy_j") < result.mean("shortest", "energy_j")
    assert result.mean("shortest", "clearance_min_m") >= 0.35


@pytest.mark.parametrize(("budget_j", "success"), [(42, 1), (40, 0)])
def test_the_red_line_binds_near_a_budget_of_40_j(budget_j, success):
    result = simcore.simulate(paper(wind={}, phase_energy={"budget_j": budget_j}), "least-energy")
    assert result.mean("least-energy", "success") == success
    assert ("under the red line of 20%" in result.answer) != success


def test_each_lower_level_leaves_out_what_the_papers_table_15_does():
    flights = {
        level: simcore.simulate(paper(level=level), "shortest", replications=1)
        .shown["shortest"]
        .flight
        for level in (1, 2, 3, 4)
    }
    assert [len(f.conditions.site.obstacles) for f in flights.values()] == [3, 3, 3, 6]
    assert [len(f.mission.points) for f in flights.values()] == [3, 3, 3, 4]
    assert [f.conditions.scenario.wind.is_random for f in flights.values()] == [0, 0, 1, 1]
    # A joule a metre, less half a joule for each metre made good with the west wind.
    uniform = flights[1]
    assert uniform.log[-1, 4] == pytest.approx(uniform.length_m - 0.5 * uniform.points[-1, 0])


@pytest.mark.parametrize(("from_deg", "factor"), [(270, 0.5), (90, 1.5), (0, 1)])
def test_a_wind_from_the_west_helps_a_flight_to_the_east_by_the_papers_factor(
    fly, from_deg, factor
):
    path = given((-500, 0, 30), (500, 0, 30))
    flight = fly(path, wind=steady(1, from_deg), phase_energy={"budget_j": 999}).flight
    assert flight.log[-1, 4] == pytest.approx(30 * (1.018 + 2.032) + 25 * factor)


@pytest.mark.parametrize(("from_deg", "ground_m_s"), [(270, 20), (90, 10)])
def test_the_scout_cruises_at_its_top_airspeed_for_138_55_w_with_or_against_the_wind(
    fly, from_deg, ground_m_s
):
    flight = fly("shortest", wind=steady(5, from_deg)).flight
    middle = np.abs(flight.points[:-1, 0]).argmin()
    assert np.diff(flight.points[:, 0])[middle] / np.diff(flight.t_s)[middle] == pytest.approx(
        ground_m_s
    )
    assert flight.power_w[middle] == pytest.approx(138.55, abs=0.01)


@pytest.mark.parametrize(
    ("changes", "speed_m_s"),
    [({}, 18.3), ({"measured_m_s": [2, 12]}, 12), ({"measured_m_s": [22, 25]}, 22)],
)
def test_it_cruises_at_the_speed_of_least_energy_for_a_metre_within_those_measured(
    fly, changes, speed_m_s
):
    plan = fly("shortest", aircraft={"like": "scout", "max_speed_m_s": 30, **changes}).flight.plan
    assert plan.steps[:, 3].max() == pytest.approx(speed_m_s, abs=0.05)


def test_least_energy_climbs_into_a_tailwind_and_stays_under_a_headwind(fly):
    route = [{"at_m": [-3000, 0]}, {"at_m": [3000, 0]}]
    tail, head = (
        fly(route=route, wind=steady(5, from_deg, shear_exponent=0.3)).flight
        for from_deg in (270, 90)
    )
    assert tail.heights_m.max() > 100
    assert head.heights_m.max() == pytest.approx(30)


def test_the_weight_of_length_leads_from_the_cheap_path_to_the_short_one(fly):
    wall = {"obstacles": [{"at_m": [0, 0], "size_m": [5, 600], "height_m": 80}]}
    cheap, short = (
        fly(site=wall, phase_energy={"budget_j": 999}, length_weight=weight).flight
        for weight in (0, 1)
    )
    assert cheap.heights_m.max() == pytest.approx(30, abs=0.1)
    assert short.heights_m.max() > 90
    assert short.length_m < cheap.length_m
    assert cheap.log[-1, 4] < short.log[-1, 4]


@pytest.mark.parametrize("from_deg", [90, 270, 0])
def test_a_wind_stronger_than_the_aircraft_is_a_no_go_with_no_plan_file(experiment, from_deg):
    result = experiment(wind=steady(16, from_deg)).run()
    assert result.answer.startswith("No go. The wind")
    assert "top speed of 15 m/s" in result.answer
    assert all(name.endswith((".csv", "run.json")) for name in result.files())


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"aircraft": {"like": "scout", "battery_kwh": 0.001}}, "battery is empty"),
        ({"start_soc": 0.5, "reserve_soc": 0.49}, "under the reserve of 49%"),
        ({"site": {"obstacles": [TOWER | {"at_m": [500, 0]}]}}, "The goal is inside Tower"),
        ({"site": {"zones": [{"at_m": [-500, 0], "radius_m": 9}]}}, "inside no-fly zone 1"),
        ({"ceiling_m": 8}, "above the ceiling"),
    ],
)
def test_a_mission_that_cannot_be_flown_is_a_result_with_its_reason(experiment, changes, reason):
    result = experiment(**changes).run()
    assert result.mean("least-energy", "success") == 0
    assert reason in result.answer
    assert reason in result.files()["flights.csv"].decode()
    assert result.overview()["audit"]["violations"] == 0
    assert result.shown["least-energy"].playback().chunks[0]["tubes"] == []


@pytest.mark.parametrize(
    ("points", "reason"),
    [
        ([(-500, 0, 50), (0, 99, 50), (470, 0, 50)], "without having reached"),
        # Both ends of a leg are clear, and it clips the tower's corner by half a metre.
        ([(-500, 0, 50), (-81, -22, 50), (21, 80, 50), (500, 0, 50)], "It hits Tower"),
        ([(-500, 0, 50), (0, -200, 50), (500, 0, 50)], "enters Strip (no-fly zone 1)"),
        ([(-500, 0, 50), (0, 99, 121), (500, 0, 50)], "between floor and ceiling"),
    ],
)
def test_the_simulator_takes_no_planners_word(fly, points, reason):
    strip = {"name": "Strip", "at_m": [-203, -120], "size_m": [0.01, 30]}
    flight = fly(given(*points), site={"obstacles": [TOWER], "zones": [strip]}).flight
    assert not flight.succeeded
    assert reason in flight.reason


@pytest.mark.parametrize("off_m", [1e-9, 9e-8, 1.5e-7, 1e-5])
@pytest.mark.parametrize("pad_m", [0, 30])
def test_a_path_that_ends_a_hair_from_above_its_pad_lands_on_it(fly, off_m, pad_m):
    route = [{"at_m": [-500, 0]}, {"at_m": [500, 0], "height_m": pad_m}]
    path = given((-500, off_m, 30), (500, off_m, 30 + off_m), (500, 0, 30))
    flight = fly(path, route=route).flight
    assert flight.succeeded
    assert flight.points[-1].tolist() == [500, 0, pad_m]


def test_a_path_that_skips_a_waypoint_has_not_arrived(fly):
    route = [{"at_m": [-500, 0]}, {"at_m": [0, 50]}, {"at_m": [500, 0]}]
    assert not fly(given((-500, 0, 50), (500, 0, 50)), route=route).flight.succeeded
    assert fly(route=route).flight.succeeded


def test_it_flies_from_roof_to_roof(fly):
    roofs = [TOWER | {"at_m": [x, 0], "height_m": z} for x, z in ((-500, 60), (500, 25))]
    route = [{"at_m": roof["at_m"], "height_m": roof["height_m"]} for roof in roofs]
    outcome = fly(site={"obstacles": roofs}, route=route)
    assert outcome.flight.succeeded
    assert outcome.flight.points[[0, -1], 2].tolist() == [60, 25]
    assert outcome.metrics()["clearance_min_m"] >= 10
    assert outcome.metrics()["buildings_overflown"] == 2


def test_the_whole_width_of_a_corridor_is_clear(fly):
    flight = fly(site={"obstacles": [TOWER]}, corridor_width_m=100).flight
    gap_m = shapely.LineString(flight.points[:, :2]).distance(shapely.box(-30, -30, 30, 30))
    assert 50 <= gap_m < 60


def test_it_keeps_its_limits_on_turn_climb_and_speed(fly):
    route = [{"at_m": [-500, 0]}, {"at_m": [0, 400], "height_m": 100}, {"at_m": [500, 0]}]
    limits = {"max_turn_deg": 8, "min_turn_radius_m": 80, "max_climb_deg": 5, "max_speed_m_s": 9}
    flight = fly(route=route, arrival_m=30, **limits).flight
    velocities = np.diff(flight.points, axis=0) / np.diff(flight.t_s)[:, None]
    a, b, c = (flight.plan.route[start : len(flight.plan.route) - 2 + start] for start in range(3))
    sides_m = np.linalg.norm([a - b, b - c, c - a], axis=2)
    radii_m = sides_m.prod(axis=0) / (2 * np.linalg.norm(np.cross(b - a, c - a), axis=1))
    assert flight.succeeded
    assert np.linalg.norm(velocities, axis=1).max() == pytest.approx(9)
    assert radii_m.min() >= 79.9


def test_over_a_ridge_it_keeps_its_height_above_the_ground(fly, ridge):
    flight = fly(site=ridge).flight
    x, _, z = flight.route_points.T
    east_m = np.linspace(-499, 499, 2000)
    heights_m = np.interp(east_m, x, z) + 150 - 150 * np.exp(-((east_m / 180) ** 2))
    assert flight.succeeded
    assert 29.7 < heights_m.min() < heights_m.max() < 120.3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"route": [[47, 9], [47.01, 9]]}, r"route.0: is .* km from the site"),
        ({"route": [[9, 47], [9, 47]]}, "route.1: is at the same position"),
        ({"route": [[9, 47], [9.1]]}, r"route.1: should be \[lon, lat\]"),
        ({"floor_m": 130}, "floor_m: is above the ceiling"),
        ({"reserve_soc": 0.1}, "reserve_soc"),
        ({"aircraft": "zeppelin"}, "aircraft: .*eh216-s"),
    ],
)
def test_bad_input_names_its_setting(experiment, changes, message):
    with pytest.raises(InputError, match=message):
        experiment(**changes)


def test_a_pad_beyond_the_terrain_is_refused(experiment, ridge):
    with pytest.raises(InputError, match=r"route\.1: lies outside the terrain"):
        experiment(site=ridge, route=[{"at_m": [0, 0]}, {"at_m": [3000, 0]}])


def test_a_seed_gives_the_same_files_and_tracks_that_add_up(experiment):
    first, second = (
        experiment(replications=2, site={"obstacles": [TOWER]}, wind={"speed_m_s": 4}).run()
        for _ in range(2)
    )
    assert first.files() | {"run.json": 0} == second.files() | {"run.json": 0}
    track = first.table("tracks").query("replication == 1")
    energy_j = first.sample("least-energy", "energy_j")
    assert energy_j[0] != energy_j[1]
    assert track.power_w[:-1] @ np.diff(track.t_s) == pytest.approx(energy_j[1])
    assert track.soc.iloc[-1] == pytest.approx(1 - energy_j[1] / 360_000)


def test_table_13s_figures_of_a_square_turn_are_as_counted_by_hand(fly):
    aircraft = {"like": "scout", "max_speed_m_s": 10, "max_acceleration_m_s2": 50}
    path = given((-500, 0, 30), (0, 500, 30), (500, 0, 30))
    metrics = fly(path, aircraft=aircraft).metrics()
    assert metrics["heading_change_deg"] == pytest.approx(90)
    assert metrics["bending_deg"] == pytest.approx(270)
    assert metrics["length_m"] == pytest.approx(60 + 1000 * math.sqrt(2))
    assert metrics["height_max_m"] == 30
    counts = [metrics[f"{phase}_steps"] for phase in ("climb", "cruise", "descent")]
    assert counts == pytest.approx([30 / 4, 141.4, 30 / 3], abs=1.5)
    assert metrics["steps"] == sum(counts)


def test_the_helsinki_example_is_a_go_that_lists_buildings_of_unknown_height():
    result = simcore.simulate("helsinki-corridor", replications=2)
    assert result.answer.startswith("Go")
    assert result.table("tracks").power_w.max() < 3000, "it hovers on 1,280 W"
    assert result.violations == []
    assert any("no airspace approval" in note for note in result.model.notes)
    assert any("unknown height" in exhibit.title for exhibit in result.exhibits)


def test_the_eh216_crosses_midtown(shared_data):
    document = {
        "kind": "corridor",
        "site": {"file": str(shared_data / "osm/manhattan_midtown.osm.pbf")},
        "aircraft": "eh216-s",
        "route": [[-74.0072, 40.7545], [-73.9722, 40.7428]],
        "clearance_m": 15,
    }
    result = simcore.simulate(document)
    assert result.violations == []
    assert result.mean("least-energy", "energy_j") <= result.mean("shortest", "energy_j")
    assert result.mean("least-energy", "clearance_min_m") >= 15
