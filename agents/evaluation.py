"""Scores of a policy over whole episodes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np

from agents.policy import Act, Singles
from agents.weights import Scores

Environment = gymnasium.Env[Singles, Singles]
"""The `info` of an episode's last step may hold its `figures` by name, and `hindsight`: a further
reward for each of its steps, known only now."""

# An episode's seed decides its scenario, so these ranges keep the three uses apart.
VALIDATION_SEEDS, HELD_OUT_SEEDS, TRAINING_SEEDS = 1_000_000, 2_000_000, 3_000_000
_LEAST_EPISODES = 3


def play(environment: Environment, act: Act, seed: int) -> Scores:
    observation, _ = environment.reset(seed=seed)
    total = 0.0
    while True:
        observation, reward, terminated, truncated, info = environment.step(act(observation))
        total += float(reward)
        if terminated or truncated:
            return scores_of(total, info)


def scores_of(reward: float, info: Mapping[str, Any]) -> Scores:
    return {"reward": reward + float(np.sum(info.get("hindsight", 0))), **info.get("figures", {})}


def evaluate(environment: Environment, act: Act, seeds: Iterable[int]) -> Scores:
    return summarise([play(environment, act, seed) for seed in seeds])


def play_within(environment: Environment, act: Act, seeds: range, steps: float) -> list[Scores]:
    """The first three of these episodes, and more until they have taken so many steps."""
    taken, episodes = 0, list[Scores]()

    def counted(observation: Singles) -> Singles:
        nonlocal taken
        taken += 1
        return act(observation)

    for seed in seeds:
        if taken >= steps and len(episodes) >= _LEAST_EPISODES:
            break
        episodes.append(play(environment, counted, seed))
    return episodes


def summarise(episodes: Sequence[Mapping[str, float]]) -> Scores:
    """Each figure's mean and standard deviation over the episodes in which it has a value."""
    scores = {}
    for name in episodes[0] if episodes else ():
        if values := [e[name] for e in episodes if math.isfinite(e[name])]:
            scores[name] = round(float(np.mean(values)), 5)
            scores[f"{name}_sd"] = round(float(np.std(values)), 5)
    return scores
