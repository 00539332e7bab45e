import numpy as np
import pytest

import simcore
from simcore.escort.controllers import Controller
from simcore.escort.results.exhibits import endurance_gain
from tests.simcore.escort.builders import CORNER, box, document, run


@pytest.mark.parametrize(
    ("example", "most_pct"),
    [
        ("paper-escort-open", 3),
        ("paper-escort-blocked", 3),
        ("paper-escort-clutter", 3),
        ("helsinki-escort", 8),
    ],
)
def test_the_examples_succeed_and_least_energy_comes_near_the_floor(example, most_pct):
    result = simcore.simulate(example, ["fast", "vme", "least-energy"])
    rows = result.replications
    assert result.violations == []
    assert rows["success"].all()
    assert rows["energy_j"].is_monotonic_decreasing
    assert 0 < rows["above_floor_pct"].iloc[-1] < most_pct
    assert (rows["los_lost_s"] > 0).all() == (example == "paper-escort-blocked")
    assert result.answer.startswith("Yes: under least-energy")


def test_the_tracks_add_up_to_the_energy_and_end_at_the_antenna():
    result = simcore.simulate("paper-escort-open", "vme")
    tracks = dict(list(result.table("tracks").groupby("vehicle")))
    drone, energy_j = tracks["uav"], result.mean("vme", "energy_j")
    assert (drone["power_w"].to_numpy()[:-1] * np.diff(drone["t_s"])).sum() == pytest.approx(
        energy_j
    )
    assert (1 - drone["soc"].iloc[-1]) * 360_000 == pytest.approx(energy_j)
    assert list(tracks["ugv"][["x_m", "y_m", "z_m"]].iloc[-1]) == pytest.approx([200, 0, 2])


def test_savings_are_aligned_by_progress_and_turned_into_endurance():
    assert [endurance_gain(s) for s in (0.135, 0.119)] == pytest.approx([0.156, 0.135], abs=5e-4)
    result = simcore.simulate("paper-escort-open", ["fast", "vme"])
    chart, table = result.exhibits
    fast_j, vme_j = (result.mean(name, "energy_j") for name in result.algorithms)
    assert (chart.series[1].x[-1], chart.series[1].y[-1]) == pytest.approx((200, vme_j))
    assert table.rows[1][-1] == pytest.approx(100 * (fast_j / vme_j - 1))


def test_a_disturbed_run_repeats_under_its_seed_and_varies_between_replications():
    first, again = (
        simcore.simulate(document(disturbance="strong"), "least-energy", replications=2)
        for _ in "12"
    )
    assert first.files()["tracks.csv"] == again.files()["tracks.csv"]
    assert first.replications["energy_j"].nunique() == 2


class Steady(Controller):
    def command(self):
        return 8, 0, 0


def test_a_users_own_controller_runs_behind_the_shield():
    result = simcore.simulate(document(response={"instant": True}), Steady)
    assert result.mean("Steady", "power_mean_w") == pytest.approx(129.01, abs=0.01)


def test_playback_shows_every_step_and_marks_a_blind_stretch():
    playback = run(obstacles=[box(80, -40, 120, 40, 12)]).playback()
    (chunk,) = playback.chunks
    assert (chunk["ending"], len(chunk["samples"]["t_s"])) == ("arrived", 251)
    assert chunk["samples"]["blind"][125]
    assert [mark.name[:10] for mark in playback.marks[:3]] == ["Drone", "Blind", "Blind at 7"]
    assert playback.curves[0].limit == 1


def test_the_answer_names_the_longest_stretch_of_the_gravest_kind():
    blocks = [box(80, -40, 90, 40, 12), box(300, -40, 380, 40, 12, name="Depot")]
    result = simcore.simulate(document(blocks, ground_route_m=[[0, 0], [500, 0]]), "vme")
    assert "on 2 blind stretches. It is hardest 29" in result.answer
    assert "m along the route, where Depot (obstacle 2) hides the vehicle" in result.answer


def test_a_failure_is_answered_with_its_reason():
    result = simcore.simulate(document(**CORNER, shield={"look_ahead_s": 0}), "fast")
    assert result.answer.startswith("No: under fast, the drone ")
    assert np.isnan(result.mean("fast", "energy_j"))
