"""The learner beside Stable-Baselines3.

Both have the same network, batch, rates, noise and number of environments for each update.
Stable-Baselines3 gets a time, and AirGround then takes as many steps.
"""

import importlib
import time
from functools import partial
from typing import Any

import numpy as np

from agents.evaluation import HELD_OUT_SEEDS, evaluate
from agents.policy import Act
from agents.presets import TUNED
from agents.training import Order, environment_for, plan, train
from benchmarks.meter import Row, Rows

SCORED_EPISODES, PEER_S, PEER_POINTS = 100, 60, 2


def score(act: Act) -> Row:
    seeds = range(HELD_OUT_SEEDS, HELD_OUT_SEEDS + SCORED_EPISODES)
    scores = evaluate(environment_for("corridor", "ea-td3"), act, seeds)
    error = scores["reward_sd"] / SCORED_EPISODES**0.5
    return {"reward": scores["reward"], "+/-": 2 * error, "success": scores["success"]}


def stable_baselines() -> Rows:
    """TD3 on the corridor environment, on one thread, beside Stable-Baselines3."""
    import torch

    baselines: Any = importlib.import_module("stable_baselines3")
    settings = TUNED["corridor", "ea-td3"]
    environments = settings.environments
    torch.set_num_threads(1)
    make = partial(environment_for, "corridor", "ea-td3", practice=True)
    # Compiles the simulator and builds nearly all the cities that both will practise in.
    warm = make()
    for seed in range(4000):
        warm.reset(seed=seed)
    score(lambda _: np.zeros(3, np.float32))
    noise = baselines.common.noise.NormalActionNoise(np.zeros(3), np.full(3, settings.noise))
    theirs = baselines.TD3(
        "MlpPolicy",
        baselines.common.vec_env.DummyVecEnv([make] * environments),
        learning_starts=settings.warm_up_steps,
        gamma=settings.discount,
        tau=settings.target_rate,
        n_steps=settings.return_steps,
        action_noise=noise,
        target_policy_noise=settings.target_noise,
        policy_kwargs={"net_arch": list(settings.hidden)},
        seed=0,
    )
    spent_s = 0.0
    for point in range(1, PEER_POINTS + 1):
        while spent_s < PEER_S * point / PEER_POINTS:
            started_s = time.process_time()
            theirs.learn(500 * environments, reset_num_timesteps=False)
            spent_s += time.process_time() - started_s
        result = score(lambda seen: theirs.predict(seen, deterministic=True)[0])
        spent: Row = {"cpu_s": spent_s, "steps": theirs.num_timesteps}
        yield {"learner": "Stable-Baselines3", **spent, **result}

    steps = theirs.num_timesteps
    card = plan(Order("corridor", "ea-td3", steps=steps, changes={"evaluations": 1}))
    weights = train(card.model_copy(update={"settings": card.settings.but(evaluation_episodes=5)}))
    next(weights)
    started_s = time.process_time()
    ours, spent_s = next(weights).policy, time.process_time() - started_s
    yield {"learner": "AirGround", "cpu_s": spent_s, "steps": steps, **score(ours)}
