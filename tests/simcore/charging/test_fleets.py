import gc
import pickle

import numpy as np
import pytest

import simcore
from simcore.charging.demand.trips import draw_trips
from simcore.charging.schedulers import Lookahead, Nearest
from simcore.streams import Streams
from tests.simcore.charging.builders import ALGORITHMS, at, figures, model_of, run, station, town


def trips_of(scenario):
    model = model_of(scenario)
    return draw_trips(
        model.geography.plans[0],
        model.scenario.traffic,
        model.period,
        model.quarters,
        Streams(0, 0),
    )


def test_the_car_uses_12_to_18_kwh_per_100_km_in_town():
    scenario = {
        "kind": "charging",
        "site": {"file": str(simcore.assets.ASSETS / "fixtures/sites/helsinki.osm.pbf")},
        "stations": [station(at=[24.94, 60.168])],
        "fleets": [{"name": "Cars", "vehicle": "car", "count": 50}],
    }
    got = figures(scenario)
    assert 12 < 100 * got["travel_kwh"] / got["distance_km"] < 18


def test_trips_follow_the_daily_profile_in_local_time_across_a_clock_change():
    profile = [0] * 8 + [3] + [0] * 8 + [1] + [0] * 6
    scenario = town(
        {"count": 400, "trips_per_day": 2.5, "daily_profile": profile},
        start="2025-03-30T00:00",
        hours=23,
    )
    scenario["site"]["timezone"] = "Europe/Helsinki"
    depart_s = trips_of(scenario).table["depart_s"]
    hours, counts = np.unique(depart_s[np.isfinite(depart_s)] // 3600, return_counts=True)
    assert hours.tolist() == [7, 16]
    assert counts == pytest.approx([750, 250], abs=50)


def test_travel_times_scatter_by_15_percent_about_the_prediction():
    trips = trips_of(town({"count": 1000}))
    ratio = trips.table["slowdown"] / trips.table["expected_slowdown"]
    assert (ratio.mean(), ratio.std()) == pytest.approx((1, 0.15), abs=0.005)


def test_every_trip_of_a_long_run_without_a_charge_is_made_in_turn():
    vehicle = {"battery_kwh": 1000}
    fleet = {"count": 1, "trips_per_day": 100, "vehicle": vehicle, "start_soc": 1}
    records = (
        run(town(fleet, [station(at=at(0, 0))], block_m=100, hours=168)).shown["nearest"].records
    )
    assert (len(records.legs.kind), len(records.names)) == (700, 0)
    assert np.array_equal(records.legs.origin[1:], records.legs.destination[:-1])


def test_a_result_does_not_depend_on_what_its_model_simulated_before():
    pads = [station("West", at=at(-2, 0), type="wireless"), station("East", at=at(2, 1))]
    used, fresh = model_of(town(stations=pads)), model_of(town(stations=pads))

    def metrics(model, scheduler, replication):
        return model.simulate(scheduler, Streams(0, replication), lambda _: None).metrics()

    earlier = [metrics(used, Nearest, replication) for replication in (0, 1)]
    copied = pickle.loads(pickle.dumps(used))
    later = [metrics(model, Lookahead, 0) for model in (used, copied, fresh)]
    assert earlier[0] != earlier[1]
    assert later[0] == later[1] == later[2]
    assert gc.isenabled()


def test_a_larger_fleet_leaves_the_first_vehicles_their_day():
    small, large = trips_of(town({"count": 5})), trips_of(town({"count": 9}))
    assert np.array_equal(small.home, large.home[:5])
    assert np.array_equal(small.start_soc, large.start_soc[:5])
    assert small.table.tobytes() == large.table[:5].tobytes()


def test_every_algorithm_and_network_meets_the_same_trips():
    full = {"vehicle": "car", "start_soc": 1.0, "trips_per_day": 5}
    moved = [station(at=at(0.3, 3))]
    driven = [figures(town(full), "nearest"), figures(town(full, moved), "dh-csp")]
    assert driven[0]["distance_km"] == pytest.approx(driven[1]["distance_km"])


def test_vehicles_charge_as_often_as_they_need():
    result = run(town({"count": 3, "trips_per_day": 40}, hours=72))
    assert result.table("sessions").groupby("vehicle").size().min() >= 8
    assert result.mean("nearest", "stranded") == 0


def test_a_trip_longer_than_the_range_takes_several_stops():
    stations = [
        station(f"S{x}{y}", at=at(x * 20, y * 20), ports=9)
        for x in range(-2, 3)
        for y in range(-2, 3)
    ]
    vehicle = {"battery_kwh": 8, "max_charge_kw": 50}
    fleet = {"count": 10, "trips_per_day": 1, "vehicle": vehicle, "start_soc": 0.9}
    got = figures(town(fleet, stations, block_m=10_000, hours=48))
    assert got["stranded"] == 0
    assert got["requests"] > 1.2 * (got["trips_done"] + got["trips_missed"])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_empty_battery_counts_as_stranded_with_unmet_energy(algorithm):
    corner = [station(at=at(0.5, 0))]
    result = run(town({"count": 4, "start_soc": 0.0}, corner), algorithm)
    got = result.trials[0].metrics
    assert (got["stranded"], got["served"], got["trips_done"]) == (4, 0, 0)
    assert got["unmet_kwh"] == pytest.approx(4 * 0.8 * 15)
    assert set(result.table("requests").outcome) == {"stranded"}


def test_a_station_that_no_road_reaches_is_refused():
    with pytest.raises(simcore.InputError, match=r"stations\.1\.at: no road reaches it"):
        run(town(stations=[station("A", at=at(0, 0)), station("B", at=at(30, 0))]))


def test_a_station_on_a_cut_off_road_is_not_treated_as_near(tmp_path):
    # The island road ends 11 m from the west end. Its station is reached by the east end.
    nodes = {
        1: (0, 0),
        2: (0.01, 0),
        3: (0.02, 0),
        4: (0, 0.0001),
        5: (0.02, 0.003),
        6: (0.01, -0.002),
    }
    text = "".join(f'<node id="{i}" lon="{x}" lat="{y}"/>' for i, (x, y) in nodes.items())
    for way, (a, b) in enumerate([(1, 2), (2, 3), (2, 6), (4, 5)], 1):
        text += f'<way id="{way}"><nd ref="{a}"/><nd ref="{b}"/>'
        text += '<tag k="highway" v="residential"/></way>'
    (tmp_path / "map.osm").write_text(f'<osm version="0.6">{text}</osm>')
    scenario = town(stations=[station(at=[0.02, 0.003])], site={"file": str(tmp_path / "map.osm")})
    lengths_m = [row[-1] for row in model_of(scenario).geography.plans[0].travel.costs[0].length_m]
    assert (min(lengths_m), max(lengths_m)) == pytest.approx((0, 2226), abs=2)


def test_delay_is_detour_plus_wait_plus_charging():
    result = run(town({"count": 40}))
    sessions = result.table("sessions").set_index("request")
    done = result.table("requests").query("outcome == 'charged' and made_s < 70_000")
    detour_s = done.delay_s - (sessions.end_s - sessions.arrival_s)[done.index]
    assert detour_s.min() == pytest.approx(0, abs=1e-6)
    assert 0 < detour_s.mean() < 900


def test_tapering_batteries_pass_on_what_they_cannot_take():
    fleet = {"count": 12, "start_soc": 0.21, "target_soc": 0.98}
    result = run(town(fleet, [station(at=at(0, 0), ports=6, grid_limit_kw=30)]))
    records = result.shown["nearest"].records
    times_s = np.arange(0, records.end_s, 10.0)
    visits = records.visits
    plugged = ((visits.start_s[:, None] < times_s) & (times_s < visits.full_s[:, None])).sum(0)
    assert records.load.power_at(times_s)[plugged >= 4].mean() > 29.3


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(10))
def test_random_towns_pass_the_audit(algorithm, seed):
    random = np.random.default_rng(seed)
    stations = [
        station(
            f"S{index}",
            at=at(*random.uniform(-4, 4, 2)),
            ports=int(random.integers(1, 4)),
            power_kw=random.uniform(7, 100),
            grid_limit_kw=random.uniform(10, 200),
        )
        for index in range(random.integers(1, 5))
    ]
    fleet = {
        "count": int(random.integers(5, 60)),
        "vehicle": {"battery_kwh": random.uniform(2, 20), "max_charge_kw": random.uniform(10, 80)},
        "target_soc": random.uniform(0.6, 1),
        "request_soc": random.uniform(0, 0.4),
    }
    result = run(
        town(fleet, stations, traffic={"scatter": random.uniform(0, 0.6)}), algorithm, seed
    )
    got, legs = result.trials[0].metrics, result.shown[algorithm].records.legs
    assert got["delivered_kwh"] + got["unmet_kwh"] == pytest.approx(got["requested_kwh"])
    assert got["delivered_kwh"] == pytest.approx(result.table("sessions").energy_kwh.sum())
    assert 0 <= legs.start_soc.min() <= legs.start_soc.max() <= 1


def test_playback_holds_every_leg_and_visit_on_joined_up_roads():
    result = run(town())
    outcome, roads = result.shown["nearest"], {}
    legs = visits = 0
    for chunk in outcome.playback().chunks:
        roads |= dict(zip(chunk["pieces"]["id"], chunk["pieces"]["points"], strict=True))
        for route in chunk["legs"]["pieces"]:
            assert [roads[i][-1] for i in route[:-1]] == [roads[i][0] for i in route[1:]]
        legs += len(chunk["legs"]["pieces"])
        visits += len(chunk["visits"]["name"])
    assert legs == np.count_nonzero(outcome.records.legs.length_m)
    assert visits == result.table("stations").arrivals.sum()


def test_the_city_scenario_runs_as_it_is(shared_data):
    got = figures(shared_data.parent / "scenarios" / "charging-city.json", "dh-csp")
    assert got["trips_done"] + got["trips_missed"] == 200 * 20 * 2
    assert got["stranded"] == 0
