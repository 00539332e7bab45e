import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import agents  # noqa: F401
from agents.evaluation import play
from agents.learned import shipped
from agents.presets import TUNED
from agents.training import environment_for
from simcore.errors import InputError
from simcore.scenarios import load_scenario
from simcore.streams import Streams
from simcore.studies import study_of

STUDIES = ("Charging", "Corridor", "Escort")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("study", STUDIES)
def test_a_registered_environment_passes_gymnasiums_checker(study):
    check_env(gymnasium.make(f"AirGround/{study}-v0").unwrapped)


@pytest.mark.parametrize(
    ("study", "trait"),
    [
        ("Charging", lambda e: len(e.town.scenario.stations)),
        ("Charging", lambda e: e.town.scenario.fleets[0].count),
        ("Corridor", lambda e: float(e.state["battery_j"] / e.least_j)),
        ("Escort", lambda e: len(e.flight.mission.course.site.obstacles)),
    ],
)
def test_each_episode_draws_another_scenario(study, trait):
    environment, seen = gymnasium.make(f"AirGround/{study}-v0").unwrapped, set()
    for seed in (0, None, None, None, None):
        environment.reset(seed=seed)
        seen.add(trait(environment))
    assert len(seen) >= 3


@pytest.mark.parametrize(
    ("study", "algorithm", "example", "spent_j"),
    [
        ("corridor", "ea-td3", "paper-corridor", lambda e: e.state["spent_j"]),
        (
            "escort",
            "sac-shield",
            "paper-escort-clutter",
            lambda e: e.flight.log["power_w"][1:].sum() / 10,
        ),
    ],
)
def test_a_policy_flies_in_training_as_it_does_in_a_run(study, algorithm, example, spent_j):
    model = study_of(study).prepare(*load_scenario(example))
    environment, streams = environment_for(study, algorithm, model), Streams(5, 0)
    environment.reset(seed=0)
    observation, over = environment.begin(streams), False
    while not over:
        observation, _, *ends, _ = environment.step(shipped(study, algorithm).policy(observation))
        over = any(ends)
    outcome = model.simulate(environment.algorithm, streams, lambda _: None)
    assert spent_j(environment) == pytest.approx(outcome.metrics()["energy_j"])


def test_only_ea_td3_sees_its_charge_and_is_stopped_at_the_red_line():
    scenario, files = load_scenario("paper-corridor")
    tight = scenario.phase_energy.model_copy(update={"budget_j": 10})
    model = study_of("corridor").prepare(scenario.model_copy(update={"phase_energy": tight}), files)
    left, first = {}, {}
    for name in ("td3", "ea-td3"):
        environment = environment_for("corridor", name, model)
        first[name] = environment.reset(seed=0)[0]
        scores = play(environment, lambda _: np.float32([-1, 0, 1]), seed=0)
        left[name] = (scores["success"], round(environment.flights.soc[0], 6))
    assert left == {"td3": (0, 0), "ea-td3": (0, 0.2)}
    assert 0.8 < first["ea-td3"][len(first["td3"])] < 1


def test_a_scenario_without_choices_cannot_be_trained_on():
    with pytest.raises(InputError, match="nothing to learn"):
        gymnasium.make("AirGround/Charging-v0", scenario="depot").reset()


@pytest.mark.parametrize(("study", "algorithm"), TUNED)
def test_a_shipped_policy_beats_random_actions_on_new_episodes(study, algorithm):
    environment, rng = environment_for(study, algorithm), np.random.default_rng(0)
    actions = environment.action_space.shape
    rivals = shipped(study, algorithm).policy, lambda _: np.float32(rng.uniform(-1, 1, actions))
    policy, random = (sum(play(environment, act, s)["reward"] for s in range(2)) for act in rivals)
    assert policy > random
