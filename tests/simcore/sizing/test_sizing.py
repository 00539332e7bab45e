from functools import partial
from itertools import product

import numpy as np
import pytest

import simcore
from simcore.errors import InputError
from simcore.sizing.findings import frame_of
from simcore.sizing.sizing import size
from simcore.sizing.workers import local_workers
from tests.simcore.charging.builders import at, replay, station, town
from tests.simcore.sizing.questions import ask, ports, question

AT_ONCE = [(0, 60)] * 3
"""Each takes an hour at a 60 kW port."""


def random_log(seed, chargers, count=60):
    random = np.random.default_rng(seed)
    arrivals = np.sort(random.integers(0, 900, count))
    return [
        (int(minute), int(random.integers(5, 40)), None, random.choice(chargers))
        for minute in arrivals
    ]


def means(document, replications=1):
    result = simcore.simulate(document, "nearest", replications=replications)
    figures = result.replications
    figures["delivered_pct"] = 100 - 100 * figures.unmet_kwh / figures.requested_kwh
    return figures.mean(numeric_only=True)


def cheapest_by_brute_force(document, networks, wait_min, replications=1):
    """By plain runs, which share nothing with the search."""
    runs = (means(document | {"stations": list(each)}, replications) for each in networks)
    return min(r.capital_cost for r in runs if r.wait_p95_min <= wait_min and r.delivered_pct >= 95)


def test_three_cars_at_once_need_three_ports(tmp_path):
    findings = ask(size, replay(tmp_path, AT_ONCE))
    assert ports(findings) == {"Depot": 3}
    options = findings.tables["options"]
    assert list(options.columns[:6]) == [
        *("ports", "cost", "wait_p95_min", "served", "unmet_kwh", "meets_target")
    ]
    # The waits are 0, 60 and 120 minutes on one port, and 0, 0 and 60 on two.
    assert options.wait_p95_min.tolist() == pytest.approx([114, 54, 0])
    assert options.meets_target.tolist() == [0, 0, 1]


@pytest.mark.parametrize("seed", range(2))
def test_ports_and_powers_of_logged_stations_equal_exhaustive_search(tmp_path, seed):
    stations = [station(name, power_kw=22, logged_as=[name]) for name in "AB"]
    costs = {"per_port": 3000, "per_port_kw": 150}
    document = replay(tmp_path, random_log(seed, ["A", "A", "B"], 30), stations)
    document["finance"] = {"costs": costs}
    findings = ask(size, document, powers_kw=[60], max_ports=3, target={"wait_p95_min": 20})
    menus = [
        [each | {"ports": n, "power_kw": kw} for n, kw in product((1, 2, 3), (22, 60))]
        for each in stations
    ]
    assert findings.details["exact"]
    assert means(findings.chosen).capital_cost == cheapest_by_brute_force(
        document, product(*menus), 20
    )


def test_ports_and_grid_of_shared_stations_equal_exhaustive_search(tmp_path):
    stations = [station("A", grid_limit_kw=150), station("B", power_kw=22, grid_limit_kw=150)]
    document = replay(tmp_path, random_log(5, ["A"], 30), stations)
    document["finance"] = {"costs": {"per_port": 3000, "per_grid_kw": 40}}
    findings = ask(size, document, grid_limits_kw=[60], max_ports=3, target={"wait_p95_min": 10})
    menus = [
        [each | {"ports": n, "grid_limit_kw": kw} for n, kw in product((1, 2, 3), (60, 150))]
        for each in stations
    ]
    assert means(findings.chosen).capital_cost == cheapest_by_brute_force(
        document, product(*menus), 10
    )


def test_places_for_a_fleet_equal_exhaustive_search():
    own = station("West", at=at(-3, 0))
    places = [
        {"name": "East", "at": at(3, 0), "power_kw": 60, "costs": {"fixed": 5, "per_port": 10}},
        {"name": "Middle", "at": at(0, 0), "power_kw": 60, "costs": {"fixed": 27, "per_port": 10}},
    ]
    document = town({"count": 12}, [own], finance={"costs": {"per_port": 10}})
    target = {"wait_p95_min": 8, "stranded_pct": 100}
    findings = ask(size, document, replications=2, candidates=places, max_ports=2, target=target)
    networks = (
        [each | {"ports": n} for each, n in zip([own, *places], counts, strict=True) if n]
        for counts in product((1, 2), (0, 1, 2), (0, 1, 2))
    )
    (confirmation,) = (e for e in findings.exhibits if e.title == "Confirmation")
    options = findings.tables["options"]
    winners = options[options.remark.str.contains("chosen|fresh")]
    assert len(winners) == len(confirmation.rows)
    assert winners.cost.min() == cheapest_by_brute_force(document, networks, 8, replications=2)


def test_the_figures_of_an_option_are_those_of_a_run_of_it():
    more = {"candidates": [{"name": "North", "at": at(0.5, 3)}], "powers_kw": [22, 40]}
    findings = ask(size, town({"count": 12}), replications=2, max_ports=3, may_close=True, **more)
    options, run = findings.tables["options"], means(findings.chosen, 2)
    (chosen,) = options[options.remark.str.contains("chosen")].to_dict("records")
    for name in ("wait_p95_min", "served", "unmet_kwh", "requests", "delay_mean_min"):
        assert chosen[name] == pytest.approx(run[name])


def test_turning_vehicles_away_does_not_meet_a_wait_target(tmp_path):
    # On one port, nobody waits over a minute, and those who give up wanted 3% of the energy.
    document = replay(tmp_path, [(0, 60), (1, 1), (1, 1)], log={"patience_min": 1})
    assert means(document).wait_p95_min <= 1
    assert means(document).delivered_pct > 95
    findings = ask(size, document, target={"wait_p95_min": 5})
    assert means(findings.chosen).served == 3


def test_by_default_95_percent_of_the_energy_must_be_delivered(tmp_path):
    document = replay(tmp_path, [(0, 60, 60)] * 2, [station(ports=2, grid_limit_kw=240)])
    findings = ask(size, document, grid_limits_kw=[30, 60, 110, 115, 120])
    assert findings.chosen["stations"][0]["grid_limit_kw"] == 115


def test_a_quiet_station_gets_its_own_ports_where_each_must_keep_the_wait(tmp_path):
    busy = [(30 * number, 10, None, "Busy") for number in range(60)]
    stations = [station(name, logged_as=[name]) for name in ("Busy", "Quiet")]
    document = replay(tmp_path, [*busy, *[(0, 60, None, "Quiet")] * 2], stations)
    overall = ask(size, document)
    assert ports(overall) == {"Busy": 1, "Quiet": 1}
    assert "At 1 station, taken alone, the wait is over 5 min" in overall.answer
    each = ask(size, document, target={"each_station": True})
    assert ports(each) == {"Busy": 1, "Quiet": 2}
    # With one port the quiet station's two wait 0 and 60 min, of which the 95th percentile is 57.
    (table,) = (exhibit for exhibit in each.exhibits if exhibit.title == "Options")
    shown = frame_of(table).set_index("ports")
    assert shown.loc[2, ["meets_target", "wait_p95_min"]].tolist() == [0, 0]
    assert shown.worst_station_wait_p95_min[2] == pytest.approx(57)


def test_the_answer_tells_what_is_new_from_the_whole_and_names_the_demand(tmp_path):
    findings = ask(size, replay(tmp_path, AT_ONCE, finance={"costs": {"per_port": 6000}}))
    yearly = 365.25 * 0.15 * sum(session[1] for session in AT_ONCE)
    assert "What is new costs 12,000 to build (18,000 in all)" in findings.answer
    assert f"electricity costs {yearly:,.0f} a year" in findings.answer
    assert "the log's from 2025-06-05 to 2025-06-05" in findings.basis


def test_existing_ports_can_be_kept(tmp_path):
    document = replay(tmp_path, AT_ONCE, [station(ports=5)])
    assert ports(ask(size, document)) == {"Depot": 3}
    assert ports(ask(size, document, keep_ports=True)) == {"Depot": 5}


def test_a_depot_is_sized_for_its_vehicles_to_be_ready():
    fleet = {"count": 4, "depot": "Yard", "shifts": [{"start": "08:00", "end": "12:00"}]}
    document = town(fleet | {"trips_per_day": 5}, [station("Yard", at=at(0, 0))], hours=40)
    target = {"wait_p95_min": None, "delivered_pct": 0, "ready_pct": 99}
    # Each keeps its port until its shift.
    assert ports(ask(size, document, replications=1, target=target)) == {"Yard": 4}


@pytest.mark.parametrize(
    ("settings", "sizing", "limit"),
    [
        ({"grid_limit_kw": 60}, {}, "grid"),
        ({}, {"max_ports": 2}, "ports"),
        ({"power_kw": 30}, {}, "power"),
        ({"grid_limit_kw": 60}, {"max_ports": 2}, "ports and grid"),
    ],
)
def test_where_nothing_meets_the_target_its_limit_is_named(tmp_path, settings, sizing, limit):
    findings = ask(size, replay(tmp_path, [(0, 60, 60)] * 3, [station(**settings)]), **sizing)
    assert findings.chosen is None
    assert findings.details["bottleneck"] == limit
    assert not findings.tables["options"].meets_target.any()
    assert "scenario.json" not in findings.files()


def test_a_winner_that_fails_on_fresh_draws_gives_way_to_a_dearer_one():
    asked = question(town({"count": 12}), replications=1, target={"wait_p95_min": 15})
    lab, confirmed = asked.lab(), []

    def unlucky_at_first(order):
        filled = lab.fill(order)
        if order.get("whole"):
            confirmed.extend(order["replications"])
            if len(confirmed) <= 30:
                for own in filled["readings"][0]["stations"]:
                    own["totals"][6] = own["totals"][5]  # All of the energy goes unmet.
        return filled

    findings = size(asked, partial(map, unlucky_at_first))
    options = findings.tables["options"]
    failed = options[options.remark.str.contains("missed on fresh draws")]
    (chosen_ports,) = options[options.remark.str.contains("chosen")].ports
    assert len(failed)
    assert not failed.meets_target.any()
    assert chosen_ports > failed.ports.max()
    assert confirmed == list(range(1, len(confirmed) + 1))
    assert not findings.details["exact"]


def test_several_workers_give_the_same_files_as_one(tmp_path, monkeypatch):
    monkeypatch.setattr("simcore.cores._WORTH_SPREADING_S", 0)
    stations = [station(name, logged_as=[name]) for name in "AB"]
    asked = question(replay(tmp_path, random_log(0, ["A", "B"]), stations))
    files = []
    for workers in (1, 2):
        with local_workers(asked, workers) as spread:
            files.append(size(asked, spread).files())
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("sizing", "where"),
    [
        ({"target": {"ready_pct": 90}}, "sizing.target.ready_pct"),
        ({"target": {"wait_p95_min": -1}}, "sizing.target.wait_p95_min"),
        ({"candidates": [{"name": "New", "at": [0, 0]}]}, "sizing.candidates"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(tmp_path, sizing, where):
    with pytest.raises(InputError) as refusal:
        ask(size, replay(tmp_path, AT_ONCE), **sizing)
    assert [problem.where for problem in refusal.value.problems] == [where]


def test_a_candidate_far_from_any_road_is_named():
    with pytest.raises(InputError, match=r"sizing.candidates.0.at: no road reaches it"):
        ask(size, town(), candidates=[{"name": "At sea", "at": at(50, 0)}])


def test_cancelling_flights_does_not_meet_a_target():
    ends = [
        {"name": name, "type": "vertiport", "at": at(east_km, 0), "power_kw": 100, "ports": 1}
        for name, east_km in (("A", 0), ("B", 8))
    ]
    service = {"name": "Hop", "origin": "A", "destination": "B", "count": 1, "every_min": 60}
    document = {"kind": "charging", "stations": ends, "air_services": [service], "hours": 24}
    # On 5 kW nobody queues and all the energy comes in the end, but the timetable falls apart.
    findings = ask(size, document, powers_kw=[5], target={"delivered_pct": 0})
    run = means(findings.chosen)
    assert run.flights_delayed + run.flights_cancelled <= 0.05 * run.flights
    assert max(station["power_kw"] for station in findings.chosen["stations"]) == 100


def test_a_cramped_candidate_that_would_only_make_queues_stays_closed():
    cramped = {"name": "Lane", "at": at(0, 0), "power_kw": 3, "max_ports": 1}
    document = town({"count": 12}, [station("Edge", at=at(-3, 0))])
    findings = ask(
        size, document, replications=1, candidates=[cramped], target={"stranded_pct": 99}
    )
    assert list(ports(findings)) == ["Edge"]
