"""Collect experience, learn from it, and keep the policy that validates best."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import torch

from agents.evaluation import (
    HELD_OUT_SEEDS,
    TRAINING_SEEDS,
    VALIDATION_SEEDS,
    Environment,
    evaluate,
    play_within,
    scores_of,
    summarise,
)
from agents.learner.learner import Learner
from agents.learner.noise import Noise
from agents.learner.replay import Replay
from agents.policy import Act, Singles, random_actions
from agents.weights import Card, Point, Scores, Weights
from simcore.errors import InputError
from simcore.study import Progress

_HELD_OUT_FACTOR = 4
_CRITIC_HEAD_START = 500


class Collector:
    """Steps all environments together, and stores what happens."""

    def __init__(self, environments: list[Environment], replay: Replay) -> None:
        self.environments, self.replay = environments, replay
        self.observations = np.array([self._reset(environment) for environment in environments])
        self.finished: list[Scores] = []
        self._totals = np.zeros(len(environments))

    def _reset(self, environment: Environment) -> Singles:
        return environment.reset(seed=int(self.replay.rng.integers(TRAINING_SEEDS, 2**62)))[0]

    def step(self, actions: Singles) -> None:
        steps = [e.step(action) for e, action in zip(self.environments, actions, strict=True)]
        *columns, infos = zip(*steps, strict=True)
        later, rewards, terminated, truncated = map(np.array, columns)
        ended = terminated | truncated
        self.replay.add(self.observations, actions, rewards, later, terminated, ended)
        self.observations = later
        self._totals += rewards
        for index in ended.nonzero()[0].tolist():
            if "hindsight" in infos[index]:
                self.replay.reward_episode(index, infos[index]["hindsight"])
            self.finished.append(scores_of(self._totals[index], infos[index]))
            self._totals[index] = 0
            self.observations[index] = self._reset(self.environments[index])


def learn(
    card: Card,
    make_environment: Callable[[], Environment],
    start: Weights | None = None,
    progress: Progress = lambda _: None,
    judge: Environment | None = None,
) -> Iterator[Weights]:
    """Train as `card` says, and yield the weights at each point of the curve.

    A card that has a curve already is carried on from `start`. The last weights have held-out
    scores. Training from `start` keeps its policy unless a better one is found. Scores are taken in
    `judge`, by default one more environment like the others.
    """
    # More threads slow products this small, and would change their rounding.
    torch.set_num_threads(1)
    settings, shape = card.settings, card.shape
    rng = np.random.default_rng([card.seed, card.steps])
    learner = Learner(shape, settings, int(rng.integers(2**62)))
    if start:
        _restore(learner, start)
    replay, noise = Replay(shape, settings, rng), Noise(shape.actions, settings, rng)
    collector = Collector([make_environment() for _ in range(settings.environments)], replay)
    judge = judge or make_environment()
    validation = range(VALIDATION_SEEDS, VALIDATION_SEEDS + settings.evaluation_episodes)
    best = start.policy if start else learner.policy()
    if not card.curve:
        played = play_within(judge, best, validation, settings.evaluation_steps or math.inf)
        validation = validation[: len(played)]
        fitted = settings.but(evaluation_episodes=len(played))
        first = Point(steps=0, episodes=0, exploring={}, validation=summarise(played))
        card = card.model_copy(update={"settings": fitted, "curve": (first,)})
        yield Weights(card, best, learner.state())

    steps, updates = card.steps, 0
    warm_up = min(settings.warm_up_steps, settings.steps // 4, replay.capacity)
    head_start = min(_CRITIC_HEAD_START, (settings.steps - warm_up) // settings.environments // 3)
    while steps < settings.steps:
        point = steps * settings.evaluations // settings.steps + 1
        while steps * settings.evaluations < point * settings.steps:
            warm = len(replay) >= warm_up
            if warm or start:
                actions = learner.act(collector.observations)
                if not settings.stochastic:
                    episodes = card.curve[-1].episodes + len(collector.finished)
                    actions = (actions + noise.draw(episodes)).clip(-1, 1)
            else:
                actions = rng.uniform(-1, 1, (settings.environments, shape.actions)).astype("f4")
            collector.step(actions.astype(np.float32))
            steps += settings.environments
            done = min(steps / settings.steps, 1.0)
            if warm:
                updates += 1
                places, batch = replay.sample(done)
                # A trained actor waits until the critics have caught up with the new experience.
                errors = learner.update(batch, done, not start or updates > head_start)
                if settings.priority_exponent:
                    replay.reprioritise(places, errors)
            progress(done)

        policy = learner.policy()
        latest = Point(
            steps=steps,
            episodes=card.curve[-1].episodes + len(collector.finished),
            exploring=summarise(collector.finished),
            validation=evaluate(judge, policy, validation),
        )
        collector.finished.clear()
        card = card.model_copy(update={"curve": (*card.curve, latest)})
        best = policy if card.best is latest else best
        yield Weights(card, best, learner.state())

    held_out = range(HELD_OUT_SEEDS, HELD_OUT_SEEDS + _HELD_OUT_FACTOR * len(validation))
    rivals: dict[str, Act] = {
        "policy": best,
        "random": random_actions(shape, np.random.default_rng(card.seed)),
    }
    scores = {name: evaluate(judge, act, held_out) for name, act in rivals.items()}
    yield Weights(card.model_copy(update={"held_out": scores}), best, learner.state())


def _restore(learner: Learner, start: Weights) -> None:
    expected = {name: array.shape for name, array in learner.state().items()}
    if {name: array.shape for name, array in start.state.items()} != expected:
        raise InputError.at("", "the weights to start from have networks of another shape")
    learner.restore(start.state)
