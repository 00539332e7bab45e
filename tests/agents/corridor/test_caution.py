import numpy as np
import pytest

from agents.corridor.caution import nearness_cost, rashness_cost
from simcore.corridor.engine.senses import INPUTS

FULL_SPEED, HALF_SPEED = np.float32([1, 0, 0]), np.float32([0, 0, 0])


def seen(gap_m=324, away_m=1000, turn_deg=0, **more):
    """By an air taxi that flies 36 m a step, brakes at 2 m/s², and so sees 324 m."""
    inputs = dict.fromkeys(INPUTS, 0.0) | {
        "step_length": 36 / 324,
        "agility": 2 / 36,
        "obstacle_distance": (gap_m / 324) ** 0.5,
        "target_distance": away_m / (away_m + 324),
        "next_ahead": np.cos(np.radians(turn_deg)),
        "next_left": np.sin(np.radians(turn_deg)),
        "range_to_target": 1,
        **more,
    }
    return np.float32([*inputs.values()])


def test_full_speed_straight_at_the_guide_costs_nothing_in_open_air():
    assert rashness_cost(seen(), FULL_SPEED) == nearness_cost(seen()) == 0


@pytest.mark.parametrize("place", [{"gap_m": 17}, {"away_m": 140, "turn_deg": 90}])
def test_it_pays_for_speed_that_it_could_not_shed_beside_a_wall_or_before_a_corner(place):
    # Either leaves about 85 m, and stopping from 18 m/s takes 81.
    assert rashness_cost(seen(**place), HALF_SPEED) == 0
    assert rashness_cost(seen(**place), FULL_SPEED) < -0.4


def test_swerving_is_free_only_where_the_line_to_the_guide_is_blocked():
    swerve = np.float32([0, 0.5, 0])
    assert rashness_cost(seen(), swerve) < 0
    assert rashness_cost(seen(range_to_target=0.5), swerve) == 0
