import subprocess
import sys

import numpy as np
import pytest

import simcore
from simcore.assets import ASSETS
from tests.simcore.charging.builders import (
    ALGORITHMS,
    figures,
    poisson_sessions,
    replay,
    run,
    station,
)

DAY = 24 * 60


def test_four_cars_on_two_ports_wait_as_worked_out_by_hand(tmp_path):
    sessions = [(480, 50), (490, 25), (500, 25), (510, 10)]
    result = run(replay(tmp_path, sessions, [station(ports=2, power_kw=50)]))
    assert result.table("requests").wait_s.tolist() == [0, 0, 1200, 1800]
    expected = {
        "wait_mean_min": 12.5,
        "wait_p95_min": 28.5,
        "delay_mean_min": (60 + 30 + 50 + 42) / 4,
        "delivered_kwh": 110,
        "peak_kw": 100,
        "cost": 16.5,
        "served": 4,
    }
    assert {name: result.mean("nearest", name) for name in expected} == pytest.approx(expected)


def test_poisson_arrivals_wait_as_erlang_c_says(tmp_path):
    sessions = poisson_sessions(150_000, per_hour=8, mean_kwh=10, seed=1)
    waited = figures(replay(tmp_path, sessions, [station(ports=10, power_kw=10)]))["wait_mean_min"]
    assert waited / 60 == pytest.approx(0.20459, rel=0.08)


def test_a_session_shorter_than_a_minute_is_simulated(tmp_path):
    got = figures(replay(tmp_path, [(10, 5, 10.5)]))
    assert (got["delivered_kwh"], got["peak_kw"]) == pytest.approx((0.5, 60))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_long_stay_gets_no_more_than_it_asked_and_idles(tmp_path, algorithm):
    got = figures(replay(tmp_path, [(0, 30, 600)]), algorithm)
    assert (got["delivered_kwh"], got["idle_hours"]) == (30, 9.5)


def test_time_in_the_queue_is_not_taken_out_of_charging_time(tmp_path):
    second = run(replay(tmp_path, [(0, 60), (1, 30)])).table("sessions").iloc[1]
    assert (second.start_s, second.end_s, second.energy_kwh) == (3600, 5400, 30)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_departure_frees_both_port_and_queue_place(tmp_path, algorithm):
    result = run(replay(tmp_path, [(0, 99, 30), (5, 10, 20), (10, 10, 90)]), algorithm)
    assert result.table("sessions")[["vehicle", "start_s"]].values.tolist() == [
        ["V0", 0],
        ["V2", 1800],
    ]
    assert result.table("requests").outcome.tolist() == [
        "stay too short for its port",
        "departed while queuing",
        "charged",
    ]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_car_that_leaves_while_queuing_counts_in_the_wait(tmp_path, algorithm):
    got = figures(replay(tmp_path, [(0, 10, 120), (10, 10, 50)]), algorithm)
    assert (got["wait_mean_min"], got["served"], got["unmet_kwh"]) == (20, 1, 10)


def test_one_still_queuing_at_the_end_counts_with_its_wait_so_far(tmp_path):
    result = run(replay(tmp_path, [(0, 600), (30, 10)], hours=1))
    requests = result.table("requests")
    assert requests.outcome.tolist() == ["still charging", "still queuing"]
    assert (requests.wait_s.tolist(), requests.delivered_kwh.tolist()) == ([0, 1800], [60, 0])


def test_moving_when_full_frees_the_port_early(tmp_path):
    got = figures(replay(tmp_path, [(0, 20, 120), (10, 10, 50)], log={"move_when_full": True}))
    assert (got["wait_mean_min"], got["served"], got["idle_hours"]) == (5, 2, 0)


def test_a_grid_limit_is_shared_equally_and_passed_on(tmp_path):
    # Alone for 10 minutes at 60 kW, then 40 kW each until the second has its 20 kWh.
    result = run(replay(tmp_path, [(0, 60), (10, 20)], [station(ports=2, grid_limit_kw=80)]))
    assert result.table("sessions").end_s.tolist() == pytest.approx([70 * 60, 40 * 60])
    assert result.mean("nearest", "peak_kw") == 80


def test_sessions_go_to_the_station_that_lists_their_charger(tmp_path):
    stations = [station("A"), station("Fast", logged_as=["dc"]), station("B")]
    sessions = [(0, 30, None, "ac"), (1, 30, None, "dc"), (2, 30, None, "dc"), (3, 30, None, "ac")]
    table = run(replay(tmp_path, sessions, stations)).table("sessions")
    assert table.station.tolist() == ["A", "Fast", "Fast", "B"]


@pytest.mark.parametrize(
    ("listed", "message"),
    [(["dc"], "none takes 1 of the sessions"), (["dc", "ac", "dd"], "no charger 'dd'")],
)
def test_a_charger_list_that_does_not_fit_the_log_is_refused(tmp_path, listed, message):
    scenario = replay(
        tmp_path, [(0, 3, None, "ac"), (1, 3, None, "dc")], [station(logged_as=listed)]
    )
    with pytest.raises(simcore.InputError, match=message):
        run(scenario)


def test_stations_derived_from_a_log_serve_it_with_no_wait(tmp_path):
    sessions = [(0, 7, 60, "a"), (30, 3, 300, "a"), (0, 20, 30, "b")]
    result = run(replay(tmp_path, sessions, stations=[]))
    assert [(s.name, s.ports, s.power_kw) for s in result.scenario.stations] == [
        ("a", 2, 7.4),
        ("b", 1, 50),
    ]
    assert (result.mean("nearest", "wait_mean_min"), result.mean("nearest", "served")) == (0, 3)


def test_the_date_window_is_in_local_days_and_inclusive(tmp_path):
    sessions = [(DAY - 1, 1), (DAY, 2), (3 * DAY - 1, 4), (3 * DAY, 8)]
    window = {"first_day": "2025-06-06", "last_day": "2025-06-07"}
    scenario = replay(tmp_path, sessions, log=window, site={"timezone": "Asia/Tokyo"})
    assert figures(scenario)["requested_kwh"] == 6


def test_an_empty_window_says_when_the_log_runs(tmp_path):
    with pytest.raises(simcore.InputError, match="runs from 2025-06-05 to 2025-06-05"):
        run(replay(tmp_path, [(0, 1)], log={"first_day": "2030-01-01"}))


def test_a_demand_factor_draws_days_of_the_same_weekday_at_the_same_local_time(tmp_path):
    # The energy tells the weekday. The log spans the end of summer time.
    sessions = [(day * DAY + 9 * 60, 1 + day % 7) for day in range(168)]
    scenario = replay(
        tmp_path, sessions, log={"demand_factor": 2.5}, site={"timezone": "Europe/Oslo"}
    )
    result = run(scenario)
    requests = result.table("requests")
    assert len(requests) == pytest.approx(2.5 * 168, abs=25)
    for made_s, kwh in zip(requests.made_s, requests.requested_kwh, strict=True):
        local = result.model.period.local(made_s)
        assert (local.hour, local.minute, (local.weekday() - 3) % 7 + 1) == (9, 0, kwh)
    assert requests.vehicle.is_unique


@pytest.mark.parametrize(("factor", "copies"), [(3, 1), (6, 2)])
def test_a_logged_day_comes_again_only_after_all_others_of_its_weekday(tmp_path, factor, copies):
    sessions = [(day * DAY + day, 1) for day in range(21)]  # The minute tells the day.
    requests = run(replay(tmp_path, sessions, log={"demand_factor": factor})).table("requests")
    assert requests.made_s.value_counts().tolist() == [copies] * 63


def test_a_higher_demand_factor_only_adds_sessions(tmp_path):
    sessions = poisson_sessions(600, per_hour=1, mean_kwh=5, seed=2)
    low, high = (
        set(run(replay(tmp_path, sessions, log={"demand_factor": factor})).table("requests").made_s)
        for factor in (1.2, 1.7)
    )
    assert low < high


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(8))
def test_random_logs_pass_the_audit_and_conserve_energy(tmp_path, algorithm, seed):
    random = np.random.default_rng(seed)
    sessions = [
        (
            round(minute),
            kwh,
            round(minute) + int(random.integers(1, 200)) if random.random() < 0.6 else None,
        )
        for minute, kwh in poisson_sessions(150, random.uniform(1, 12), 15, seed)
    ]
    stations = [
        station(f"S{i}", ports=int(random.integers(1, 5)), grid_limit_kw=random.uniform(20, 200))
        for i in range(2)
    ]
    got = figures(
        replay(tmp_path, sessions, stations, {"move_when_full": bool(seed % 2)}), algorithm
    )
    assert got["delivered_kwh"] + got["unmet_kwh"] == pytest.approx(sum(s[1] for s in sessions))
    assert got["served"] >= sum(s[2] is None for s in sessions)


def test_the_caltech_log_keeps_its_total_and_its_limit(shared_data):
    result = run(shared_data.parent / "scenarios" / "charging-caltech.json")
    assert result.mean("nearest", "requests") == 2114
    assert result.mean("nearest", "requested_kwh") == pytest.approx(26_217.1, abs=0.05)
    assert result.table("stations").peak_kw.tolist() == [25, 50]


def test_a_replay_loads_no_compiler(tmp_path):
    scenario = replay(tmp_path, [(0, 10)], [station(type="wireless")])
    code = f"import sys, simcore; simcore.simulate({scenario}); sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ASSETS)
