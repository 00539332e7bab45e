import itertools

import pytest

from simcore.stress.limits import last_holding, last_holding_all
from simcore.stress.stress import stress
from tests.simcore.charging.builders import at, replay, station, town
from tests.simcore.sizing.questions import ask

TWO_STATIONS = [station(name, ports=2, logged_as=[name]) for name in "AB"]


@pytest.mark.parametrize("length", [0, 1, 2, 7, 30])
def test_the_last_value_that_holds_is_found(length):
    for last in range(-1, length):
        assert last_holding(range(length), lambda own, n=last: [v <= n for v in own]) == last


@pytest.mark.parametrize(("first", "stride"), [(0, 1), (4, 5), (11, 5)])
def test_the_last_row_in_which_all_hold_is_found(first, stride):
    for limits in itertools.product([-1, 3, 4, 8, 11], repeat=3):
        rows = [[row <= limit for limit in limits] for row in range(12)]
        first_to_fail = [i for i, limit in enumerate(limits) if limit == min(limits) < 11]
        assert last_holding_all(rows, list, first, stride) == (min(limits), first_to_fail)


def test_the_station_that_gives_most_energy_is_missed_most(tmp_path):
    sessions = [(0, 10, 60, "A"), (0, 30, None, "B"), (100, 60, 200, "B")]
    cases = ask(stress, replay(tmp_path, sessions, TWO_STATIONS)).tables["stress"]
    assert cases.case.tolist()[:2] == ["B out", "A out"]
    assert cases.delivered_pct.tolist()[:2] == pytest.approx([10, 90])
    assert cases.meets_target.tolist()[:2] == [0, 0]


def test_demand_grows_until_the_target_breaks(tmp_path):
    # Each day's worth is one car at midnight, so two ports carry twice the demand, and no more.
    days = [(1440 * day, 60) for day in range(28)]
    document = replay(tmp_path, days, [station(ports=2)])
    findings = ask(stress, document, replications=2, target={"wait_p95_min": 0})
    assert findings.details["demand_holds_pct"] == 200
    assert findings.details["demand_breaks_pct"] == 220
    assert findings.details["bottleneck"] == "ports"
    assert "with up to 100% more demand" in findings.answer


@pytest.mark.parametrize(
    ("chargers", "settings", "bottleneck"),
    [("AABB", {"grid_limit_kw": 60}, "grid"), ("AAAB", {}, "place"), ("AAABBB", {}, "ports")],
)
def test_the_bottleneck_is_the_limit_whose_lifting_helps(tmp_path, chargers, settings, bottleneck):
    stations = [each | settings for each in TWO_STATIONS]
    document = replay(tmp_path, [(0, 60, 60, charger) for charger in chargers], stations)
    findings = ask(stress, document, replications=1)
    assert findings.details["bottleneck"] == bottleneck
    assert f"The bottleneck is the {bottleneck}" in findings.answer


def test_a_fleet_meets_each_outage_and_a_cold_day():
    stations = [station("Small", at=at(0, 0)), station("Large", at=at(0, 1), ports=8)]
    findings = ask(stress, town({"count": 15}, stations), replications=1)
    cases = findings.tables["stress"].set_index("case")
    assert cases.wait_p95_min["Large out"] > 0
    assert cases.wait_p95_min["Small out"] == 0
    assert cases.delay_mean_min["A cold day, −15 °C"] > cases.delay_mean_min["As it is"]


FLIGHT = {
    "kind": "corridor",
    "site": {"origin": [0, 0]},
    "route": [at(0, 0), at(3, 0)],
    "wind": {"gustiness": 0},
}


def test_a_flight_to_the_east_is_hurt_most_by_wind_from_the_east():
    findings = ask(stress, FLIGHT)
    landing = findings.tables["stress"].set_index("case").landing_soc_pct
    winds = landing.filter(like="A wind")
    assert winds.index[0].endswith("the east")
    assert winds.index[-1].endswith("the west")
    assert landing["A payload of 3 kg"] < landing["As it is"]
    used_pct = 100 - landing["As it is"]
    assert 100 - landing["A battery worn to 80%"] == pytest.approx(used_pct / 0.8, rel=0.01)
    # It lands on its reserve of 20% once the battery is down to the energy used, over 0.8.
    capacity_pct = findings.details["capacity_holds_pct"]
    assert capacity_pct - 5 < used_pct / 0.8 <= capacity_pct


def test_a_flight_that_fails_as_it_is_has_no_margin():
    findings = ask(stress, FLIGHT | {"aircraft": {"battery_kwh": 0.01}})
    assert not findings.details["meets_target"]
    assert "has no margin" in findings.answer


def test_an_escort_is_ranked_by_its_endurance():
    route = {"site": {"origin": [0, 0]}, "ground_route_m": [[0, 0], [60, 0]]}
    findings = ask(stress, {"kind": "escort", **route}, replications=1)
    endurance = findings.tables["stress"].set_index("case").endurance_min
    assert endurance["A battery worn to 80%"] == pytest.approx(0.8 * endurance["As it is"])
    assert endurance["A payload of 0.5 kg"] < endurance["As it is"]


@pytest.mark.parametrize(
    ("end_m", "west_wind_m_s", "ahead"), [([600, 0], 9, "east"), ([-420, 420], 0, "north-west")]
)
def test_an_escort_bears_no_more_headwind_than_it_can_outfly(end_m, west_wind_m_s, ahead):
    # The scout flies 15 m/s, so behind a vehicle at 8 it has 7 to spare. Weak winds cost it most
    # from behind, where it would bear 23.
    route = {"site": {"origin": [0, 0]}, "ground_route_m": [[0, 0], end_m]}
    wind = {"speed_m_s": west_wind_m_s, "from_deg": 270, "gustiness": 0, "shear_exponent": 0}
    findings = ask(stress, {"kind": "escort", **route, "wind": wind})
    assert findings.details["wind_holds_m_s"] == 7
    assert findings.details["wind_fails_from"] == [ahead]
    assert "up to 7 m/s of wind" in findings.answer
