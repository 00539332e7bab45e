import pytest

from simcore import InputError, simulate
from simcore.scenarios import example_names, load_scenario
from simcore.sweepable import sweepable
from simcore.sweeps import Sweep, sweep
from simcore.variants import with_values
from tests.simcore.depots import three_cars, town


def exhibit(result, title):
    return next(each for each in result.overview()["exhibits"] if each["title"] == title)


def test_one_setting_gives_the_curve_worked_out_by_hand(tmp_path):
    result = sweep(three_cars(tmp_path), {"stations.0.ports": [3, 1, 2]})
    (line,) = exhibit(result, "Mean wait")["series"]
    assert (line["x"], line["y"]) == ([1, 2, 3], pytest.approx([60, 20, 0]))
    assert "ports of Yard from 1 to 3, under nearest, mean wait falls from 60.0 to" in result.answer


def test_two_settings_give_a_heat_map_with_a_row_for_each_value_of_the_second(tmp_path):
    settings = {"stations.0.ports": [1, 2, 3], "stations.0.power_kw": [25, 50]}
    heat_map = exhibit(sweep(three_cars(tmp_path), settings), "Mean wait under nearest")
    assert heat_map["values"] == [pytest.approx([120, 40, 0]), pytest.approx([60, 20, 0])]


def test_a_point_has_the_mean_and_interval_of_a_run_on_the_same_draws(tmp_path):
    path, options = town(tmp_path), {"replications": 3, "seed": 4}
    result = sweep(path, {"fleets.0.count": [6, 12]}, ["nearest"], **options)
    run = simulate(path, "nearest", **options).summary.set_index("metric").loc["delay_mean_min"]
    assert run["low"] < run["high"]
    assert result.estimate(1, "nearest", "delay_mean_min") == tuple(run[["mean", "low", "high"]])


def test_a_choice_is_swept_by_name(tmp_path):
    result = sweep(town(tmp_path), {"fleets.0.vehicle": ["car", "van"]}, replications=2)
    assert exhibit(result, "Mean wait")["x_values"] == ["car", "van"]
    assert b"\nvan,nearest," in result.files()["summary.csv"]


def test_a_point_that_cannot_be_simulated_is_named_and_spoils_no_other(tmp_path):
    scenario, files = load_scenario(three_cars(tmp_path))
    plan = Sweep(scenario, {"stations.0.ports": [1, 2, 3]})
    result = plan.result([plan.measure(0, files), {"problem": "no road"}, plan.measure(2, files)])
    assert "ports of Yard at 2: no road" in result.overview()["notes"][0]
    assert set(result.summary["stations.0.ports"]) == {1, 3}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "one or two"),
        ({"name": ["a", "b"]}, "can be swept"),
        ({"stations.0.ports": [2, 2]}, "2 to 50 different"),
        ({"stations.0.ports": ["a", None]}, "should be given numbers"),
        ({"stations.0.ports": [0, 1]}, "with Ports of Yard 0: stations.0.ports: should be"),
        ({"stations.0.ports": range(1, 31), "hours": range(1, 31)}, "900 points"),
    ],
)
def test_a_bad_sweep_is_refused_before_it_runs(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        sweep(three_cars(tmp_path), settings)


@pytest.mark.parametrize("example", example_names())
def test_every_offered_setting_can_be_reached_by_its_path(example):
    scenario, _ = load_scenario(example)
    offered = [each for each in sweepable(scenario).values() if "*" not in each.path]
    assert offered
    for setting in offered[:: len(offered) // 15 + 1]:
        changed = with_values(scenario, {setting.path: setting.value})
        assert sweepable(changed)[setting.path].value == setting.value
