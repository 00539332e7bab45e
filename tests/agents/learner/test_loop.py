from itertools import islice

import pytest

from agents.evaluation import VALIDATION_SEEDS, evaluate
from agents.learner.loop import learn
from agents.presets import PAPER, TUNED
from simcore.errors import InputError
from tests.agents.toys import Cheapest, Homing, toy_card, trained

LEARNERS = {
    "ddpg": (Homing, TUNED["corridor", "ddpg"]),
    "td3": (Homing, TUNED["corridor", "ea-td3"]),
    "sac": (Homing, TUNED["escort", "sac-shield"]),
    "ddpg over slots": (Cheapest, TUNED["charging", "ddpg"]),
    "safe-ddpg": (Cheapest, TUNED["charging", "safe-ddpg"]),
    "safe-ddpg with the paper's layers": (Cheapest, PAPER["charging", "safe-ddpg"]),
}
TD3 = LEARNERS["td3"][1]


@pytest.mark.parametrize("name", LEARNERS)
def test_learner_closes_most_of_the_gap_from_random_to_the_best(name):
    scores = trained(*LEARNERS[name]).card.held_out
    assert scores["policy"]["reward"] > 0.2 * scores["random"]["reward"]


@pytest.mark.parametrize("name", LEARNERS)
def test_one_seed_gives_one_file_and_another_seed_other_weights(name):
    first, again, other = (trained(*LEARNERS[name], seed, steps=120) for seed in (3, 3, 4))
    assert first.to_bytes() == again.to_bytes()
    assert (first.policy.layers[0][0] != other.policy.layers[0][0]).any()


def test_a_resumed_training_carries_its_curve_on_to_the_end():
    *_, stopped = islice(learn(toy_card(Homing, TD3, steps=300), Homing), 2)
    *_, finished = learn(stopped.card, Homing, stopped)
    assert [point.steps for point in finished.card.curve] == [0, 100, 200, 300]
    assert finished.card.curve[:2] == stopped.card.curve


def test_training_that_only_does_harm_keeps_the_policy_it_started_from():
    class Perverse(Homing):
        def step(self, action):
            observation, reward, *rest = super().step(action)
            return observation, reward if self.np_random_seed < 3_000_000 else -reward, *rest

    good = trained(Homing, TD3)
    *_, harmed = learn(toy_card(Homing, TD3, steps=3000, evaluations=1), Perverse, good)
    assert harmed.card.curve[-1].validation["reward"] < 2 * good.card.best.validation["reward"]
    assert harmed.policy is good.policy


def test_a_short_further_training_still_moves_the_actor():
    start = trained(Homing, TD3, steps=8)
    *_, further = learn(toy_card(Homing, TD3, steps=400), Homing, start)
    actors = [name for name in start.state if name.startswith("actor")]
    assert any((further.state[name] != start.state[name]).any() for name in actors)


@pytest.mark.parametrize(("steps", "episodes"), [(1, 3), (10**6, 6)])
def test_long_episodes_are_scored_in_fewer_but_at_least_three(steps, episodes):
    card = toy_card(Homing, TD3, steps=8, evaluation_episodes=6, evaluation_steps=steps)
    first = next(learn(card, Homing))
    assert first.card.settings.evaluation_episodes == episodes
    seeds = range(VALIDATION_SEEDS, VALIDATION_SEEDS + episodes)
    assert first.card.curve[0].validation == evaluate(Homing(), first.policy, seeds)


def test_weights_of_another_width_cannot_be_trained_further():
    narrow = trained(Homing, TD3, steps=8, hidden=(8,))
    with pytest.raises(InputError, match="another shape"):
        next(learn(toy_card(Homing, TD3), Homing, narrow))
