import numpy as np
import pytest

from simcore.errors import InputError
from simcore.escort.controllers import Fast, LeastEnergy, Vme, fly
from simcore.escort.course import places
from simcore.escort.engine.world import Phase
from simcore.escort.flight import Ending, Flight
from simcore.escort.random_missions import random_mission
from simcore.escort.results.outcome import EscortOutcome
from simcore.scenarios import files_in
from simcore.site import SiteSettings, load_site
from simcore.streams import Streams
from tests.simcore.escort.builders import CORNER, box, cylinder, mission_of, model_of, run

LONG = {"ground_route_m": [[0, 0], [3000, 0]], "aircraft": {"like": "scout", "battery_kwh": 0.008}}
"""375 s of driving, on a battery that lasts 180 s to its reserve."""


def kinds(outcome):
    return list(outcome.stretches["kind"])


@pytest.mark.parametrize(("controller", "speed_m_s"), [(Fast, 15), (Vme, 10.21)])
def test_a_baseline_either_flies_at_its_speed_or_hovers(controller, speed_m_s):
    settings = {"response": {"instant": True}, "shield": {"change_weight": 0}}
    outcome = run(controller, **settings)
    flies = outcome.flight.log["vx"][1:] > 0
    assert outcome.flight.log["vx"][1:][flies] == pytest.approx(speed_m_s, abs=0.01)
    assert flies.mean() == pytest.approx(8 / speed_m_s, abs=0.01)
    cruise_w = {Fast: 138.55, Vme: 126.01}[controller]
    expected_w = flies.mean() * cruise_w + (1 - flies.mean()) * 168.49
    assert outcome.metrics()["energy_j"] == pytest.approx(25 * expected_w, rel=1e-3)


@pytest.mark.parametrize("model", ["paper", "gao", "yang"])
def test_least_energy_lies_between_the_floor_and_the_baselines(model):
    least_w, vme_w = (
        run(c, power_model=model).metrics()["power_mean_w"] for c in (LeastEnergy, Vme)
    )
    assert 126.01 < least_w < min(vme_w, 1.04 * 126.01)


@pytest.mark.parametrize("controller", [Fast, LeastEnergy])
def test_a_u_turn_in_a_narrow_street_is_flown_in_sight(controller):
    walls = [box(-20, 6, 200, 30, 150), box(-20, -30, 200, -6, 150)]
    outcome = run(controller, obstacles=walls, ground_route_m=[[0, 0], [150, 0], [0, 0]])
    assert outcome.metrics()["success"]
    assert outcome.flight.log["x"][-1] < 0


def test_the_drone_waits_ahead_of_a_vehicle_that_stops():
    route, stops = [[0, 0], [100, 0], [200, 0]], [{"point": 2, "wait_s": 30}]
    outcome = run(ground_route_m=route, stops=stops)
    assert outcome.metrics()["lead_kept_pct"] == 100
    assert outcome.flight.log["power_w"][300:400] == pytest.approx(168.49, abs=0.1)


def test_a_vehicle_faster_than_the_drone_leaves_it_behind_and_the_result_says_so():
    settings = {"ground_speed_m_s": 20, "ground_route_m": [[0, 0], [1500, 0]]}
    outcome = run(**settings)
    assert outcome.flight.ending is Ending.ARRIVED
    assert outcome.metrics()["lead_kept_pct"] < 5
    assert outcome.metrics()["covered_pct"] < 15
    assert outcome.flight.log["x"][-1] == pytest.approx(30 + 15 * 75, rel=0.08)
    assert kinds(outcome) == ["short lead"]
    assert "faster than the drone" in " ".join(model_of(**settings).notes)


def test_a_drone_left_behind_at_a_corner_loses_sight_and_fails_without_colliding():
    figures = run(**CORNER, ground_speed_m_s=30, vehicle={"turn_speed_m_s": 30}).metrics()
    assert (figures["success"], figures["collided"]) == (0, 0)
    assert figures["los_lost_s"] > 1


def test_a_start_inside_an_obstacle_is_refused_with_its_name():
    with pytest.raises(InputError, match=r"start: is inside Silo \(obstacle 1\)"):
        model_of(
            obstacles=[cylinder(30, 10, 5, 20, name="Silo")], start={"ahead_m": 30, "left_m": 9}
        )


def test_a_vehicle_that_starts_inside_a_building_is_picked_up_when_it_comes_out():
    outcome = run(obstacles=[box(-20, -20, 40, 20, 25)])
    assert outcome.metrics()["success"]
    assert outcome.stretches["from_m"][kinds(outcome).index("blind")] == 0


@pytest.mark.parametrize("height_m", [12, 200])
def test_a_passage_is_marked_and_scored_apart_and_the_drone_meets_the_vehicle_after_it(height_m):
    hall = box(150, -50, 230, 50, height_m, name="Hall")
    outcome = run(obstacles=[hall], ground_route_m=[[0, 0], [500, 0]])
    figures, row = outcome.metrics(), kinds(outcome).index("blind")
    assert (figures["success"], figures["los_lost_s"]) == (1, 0)
    assert 10 <= figures["blind_s"] < 22
    assert 50 < figures["covered_pct"] < 100.5 - figures["blind_s"] * 8 / 5
    assert outcome.stretches["from_m"][row] <= 150 < 230 <= outcome.stretches["to_m"][row]
    assert outcome.stretches["cause"][row].startswith("Hall")
    assert outcome.flight.log["lead_m"][-1] > 10


def test_a_wide_no_fly_zone_across_the_route_is_flown_round():
    zones = [{"at_m": [150, 0], "size_m": [60, 160]}]
    outcome = run(site={"zones": zones}, ground_route_m=[[0, 0], [700, 0]])
    assert abs(outcome.flight.log["y"]).max() > 80
    assert outcome.flight.log["lead_m"][-1] > 10


def test_an_obstacle_that_appears_is_unknown_before_and_avoided_after():
    free = run().flight.log
    outcome = run(obstacles=[cylinder(130, 0, 6, 40, base_m=8, appears_s=8)])
    assert np.array_equal(places(outcome.flight.log[:80]), places(free[:80]))
    assert outcome.metrics()["success"]
    assert outcome.metrics()["clearance_min_m"] < 5


def test_an_obstacle_that_appears_around_the_drone_is_a_collision_with_a_cause():
    outcome = run(obstacles=[cylinder(110, 0, 15, 40, base_m=8, appears_s=10, name="Crane")])
    figures = outcome.metrics()
    assert (figures["success"], figures["collided"], figures["time_s"]) == (0, 1, 10)
    assert (kinds(outcome)[0], outcome.stretches["cause"][0][:5]) == ("collided", "Crane")


@pytest.mark.parametrize("controller", [Fast, LeastEnergy])
@pytest.mark.parametrize("disturbance", ["ideal", "strong"])
def test_a_low_battery_is_swapped_on_the_vehicle_with_the_reserve_kept(controller, disturbance):
    outcome = run(controller, **LONG, disturbance=disturbance, battery={"swap_s": 40})
    figures, log = outcome.metrics(), outcome.flight.log
    docked = log["phase"] == Phase.DOCKED
    assert figures["success"]
    assert 20 <= figures["soc_min_pct"] < 40
    assert figures["landings"] >= 1
    assert docked.sum() <= 400 * figures["landings"]
    assert log["x"][docked] == pytest.approx(outcome.flight.mission.course.drive["x"][docked])
    assert figures["covered_pct"] == pytest.approx(100 * (log["phase"] == 0).mean(), abs=0.1)
    assert log["soc"][np.flatnonzero(docked)[399]] == 1


def test_recharging_takes_the_missing_energy_over_the_chargers_power():
    log = run(**LONG, battery={"when_low": "recharge", "charger_w": 150}).flight.log
    docked = np.flatnonzero(log["phase"] == Phase.DOCKED)
    assert len(docked) / 10 == pytest.approx((1 - log["soc"].min()) * 28_800 / 150, abs=0.11)


def test_a_drone_that_cannot_catch_its_vehicle_runs_empty_and_fails():
    outcome = run(**LONG | {"ground_route_m": [[0, 0], [6000, 0]]}, ground_speed_m_s=18)
    assert outcome.flight.ending is Ending.EMPTY
    assert not outcome.metrics()["success"]


def test_a_wind_faster_than_the_drone_blows_it_away_and_the_result_says_so():
    gale = {"wind": {"speed_m_s": 20, "from_deg": 90, "gustiness": 0}}
    assert run(**gale).flight.log["x"][-1] < -50
    assert "wind is faster than the drone" in " ".join(model_of(**gale).notes)


def test_from_a_yard_that_the_road_leaves_through_a_building_it_climbs_out_and_catches_up():
    yard = [box(-30, -40, -8, 40, 45), box(-8, 8, 8, 40, 45), box(-8, -40, 8, -8, 45)]
    outcome = run(
        obstacles=[*yard, box(8, -40, 60, 40, 45)],
        ground_route_m=[[0, 0], [600, 0]],
        start={"ahead_m": 0, "height_m": 10},
    )
    guide = outcome.flight.mission.guide
    assert np.diff(guide["z"]).max() * 10 <= 4.01, "the scout climbs at 4 m/s"
    assert outcome.metrics()["success"]
    assert outcome.flight.log["lead_m"][-1] > 0


def test_replications_share_a_guide_only_where_they_share_a_forecast():
    for settings, shared in (({"wind": {"speed_m_s": 4}}, True), ({"disturbance": "mild"}, False)):
        model = model_of(**settings)
        first, second = (model.mission(Streams(0, replication)) for replication in (0, 1))
        assert (first.guide is second.guide) == shared
        assert first.first_row["wind_x"] != second.first_row["wind_x"]


def test_a_command_that_is_no_number_is_refused():
    with pytest.raises(ValueError, match="finite"):
        Flight(mission_of()).step((np.nan, 0, 0))


def test_monacos_hills_and_tunnels_are_flown_in_sight(shared_data):
    settings = SiteSettings(file="osm/monaco.osm.pbf", terrain={"file": "terrain/N43E007.hgt.zip"})
    site = load_site(settings, files_in(shared_data))
    flights = [fly(random_mission(seed, site), Vme) for seed in (28, 29)]
    outcomes = [EscortOutcome(flight) for flight in flights]
    assert [outcome.audit() for outcome in outcomes] == [[], []]
    assert all(outcome.metrics()["success"] for outcome in outcomes)
    assert any(outcome.metrics()["blind_s"] > 10 for outcome in outcomes)
    assert any(np.ptp(flight.log["z"] - flight.log["height_m"]) > 5 for flight in flights)
