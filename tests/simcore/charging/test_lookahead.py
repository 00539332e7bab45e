from itertools import permutations, product
from math import inf

import numpy as np
import pytest
from scipy.special import pdtrc

import simcore
from simcore.charging.bound import least_total_wait_s
from simcore.charging.bound.jobs import Job, Way
from simcore.charging.bound.programs import relaxed_wait_s
from simcore.charging.schedulers import Lookahead
from simcore.charging.schedulers.lookahead import at_least
from tests.simcore.charging.builders import (
    ALGORITHMS,
    at,
    figures,
    poisson_sessions,
    replay,
    run,
    station,
    town,
)
from tests.simcore.charging.test_random_networks import random_scenario
from tests.simcore.charging.test_schedulers import starts_min


def test_it_beats_both_heuristics_on_wait_with_no_more_delay():
    stations = [station(f"S{i}", at=at(2 * i - 3, i % 2), ports=1 + i % 2) for i in range(4)]
    result = simcore.simulate(
        town({"count": 150}, stations), ["dh-csp", "lookahead"], replications=5
    )
    assert result.verdict("lookahead", "wait_mean_min") == "better"
    assert result.verdict("lookahead", "delay_mean_min") != "worse"
    assert result.verdict("lookahead", "unmet_kwh") != "worse"


def test_no_port_idles_for_a_booking_and_a_short_charge_goes_first():
    assert starts_min(Lookahead, [(20, 0, 30), (0, 1, 50), (5, 2, 5)]) == pytest.approx([0, 35, 30])


def test_changing_the_future_changes_no_earlier_decision(tmp_path):
    noon_s = 12 * 3600
    stations = [station(f"S{i}", at=at(i - 1, 0)) for i in range(3)]
    morning = [(round(m), kwh) for m, kwh in poisson_sessions(12, 1.2, 15, 0) if m < 720]
    jam = {"at": at(0, 0), "radius_m": 900, "start": "2025-06-05T12:00", "end": "2025-06-05T18:00"}

    def decisions(afternoon, incidents):
        scenario = town(
            {"count": 70}, stations, start="2025-06-05T00:00", traffic={"incidents": incidents}
        )
        scenario["sessions"] = replay(tmp_path, morning + afternoon)["sessions"]
        records = run(scenario, "lookahead").shown["lookahead"].records
        visits, made_s = records.visits, records.requests.made_s[records.visits.request]
        chosen = np.column_stack(
            [made_s, visits.station, np.where(visits.start_s < noon_s, visits.start_s, 0)]
        )
        first = np.unique(visits.request, return_index=True)[1]
        return chosen[first][made_s[first] < noon_s].tolist(), records.wait_s[
            ~np.isnan(records.wait_s)
        ].sum()

    calm, stormy = decisions([], []), decisions([(721 + i, 40) for i in range(30)], [jam])
    assert len(calm[0]) > 20
    assert calm[0] == stormy[0]
    assert calm[1] < stormy[1]


def random_jobs(seed):
    random = np.random.default_rng(seed)
    jobs = []
    for _ in range(4):
        departure_s = random.choice([inf, random.uniform(4000, 6000)])
        ways = [
            Way(s, random.uniform(0, 1800), random.uniform(600, 4000), departure_s)
            for s in range(2)
        ]
        jobs.append(Job(ways[: random.integers(1, 3)], departure_s, 8000, 0))
    return jobs


def exhaustive_wait_s(jobs):
    """Every order, and every choice of station or none, at one port a station."""
    best_s = inf
    for order in permutations(jobs):
        for ways in product(*([*job.ways, None] for job in order)):
            free_s, total_s = [0, 0], 0
            for job, way in zip(order, ways, strict=True):
                if way is None:
                    total_s += min(each.gone_s - each.arrival_s for each in job.ways)
                    continue
                start_s = max(way.arrival_s, free_s[way.station])
                total_s += start_s - way.arrival_s if start_s <= way.gone_s else inf
                free_s[way.station] = min(start_s + way.hold_s, job.departure_s)
            best_s = min(best_s, total_s)
    return best_s


@pytest.mark.parametrize("seed", range(8))
def test_the_bound_is_exact_on_small_cases_and_its_relaxation_stays_below(seed):
    jobs = random_jobs(seed)
    best_s = exhaustive_wait_s(jobs)
    assert least_total_wait_s(jobs, [1, 1]) == pytest.approx(best_s, abs=0.01)
    assert relaxed_wait_s(jobs, [1, 1]) <= best_s + 1e-6


def test_foresight_lets_a_short_charge_go_before_a_long_one(tmp_path):
    got = figures(replay(tmp_path, [(0, 60), (1, 2)], lower_bound=True))
    assert (got["wait_mean_min"], got["wait_bound_min"]) == pytest.approx((59 / 2, 3 / 2), abs=1e-3)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_scheduler_beats_the_bound(tmp_path, algorithm):
    sessions = [(round(m), kwh + 5) for m, kwh in poisson_sessions(25, 9, 15, 1)]
    crowded = figures(replay(tmp_path, sessions, [station(ports=2)], lower_bound=True), algorithm)
    assert 15 < crowded["wait_bound_min"] <= crowded["wait_mean_min"]
    for scenario in (town({"count": 120}, hours=12), random_scenario(3, tmp_path)):
        got = figures({**scenario, "lower_bound": True}, algorithm)
        assert got["wait_bound_min"] <= got["wait_mean_min"] + 1e-6


@pytest.mark.parametrize("count", [1, 5, 30, 31, 200, 2000])
def test_the_chance_of_so_many_strangers_is_poissons(count):
    means = count * np.array([0, 0.5, 0.9, 1, 1.1, 2])
    chances = [at_least(count, mean) for mean in means]
    assert chances == pytest.approx(pdtrc(count - 1, means), abs=1e-3)


def test_long_queues_are_shared_out_by_the_stations_speed(tmp_path):
    sessions = [(minute / 10, 10) for minute in range(900)]
    stations = [station("Slow"), station("Quick", ports=2)]
    sessions = run(replay(tmp_path, sessions, stations), "lookahead").table("stations").sessions
    assert sessions.tolist() == pytest.approx([300, 600], abs=10)
