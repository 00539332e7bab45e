"""From a request to train to a card, and from a card to weights. The first step needs no torch."""

import hashlib
import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import gymnasium

from agents.evaluation import Environment
from agents.learned import learned_class
from agents.presets import PRESETS, TUNED
from agents.settings import LearnerSettings
from agents.weights import SUFFIX, Card, Weights
from simcore.errors import InputError
from simcore.experiment import MAX_SEED
from simcore.schema import Scenario, validate
from simcore.studies import study_of
from simcore.study import Model, Progress

_ARCHITECTURE = {"hidden", "activation", "batch_norm", "critics", "stochastic"}
_LEAST_STEPS_PER_POINT = 2000
_EVALUATION_STEPS = 2000
"""A user's scenario may be so large that scoring it would take longer than learning it."""
_FINE_TUNING_RATE_SHARE = 0.3


@dataclass(frozen=True)
class Order:
    """What a user asks for. `scenario` and `start` are only named here, for the record."""

    study: str
    algorithm: str
    scenario: str | None = None
    start: str | None = None
    steps: int | None = None
    seed: int = 0
    preset: str = "tuned"
    changes: Mapping[str, object] = field(default_factory=dict)

    @classmethod
    def of(
        cls, algorithm: str, study: str | None, scenario_kind: str | None, **rest: Any
    ) -> "Order":
        """The study need be given only for `ddpg` with no scenario, as two studies have one."""
        if study and scenario_kind not in (None, study):
            raise InputError.at("study", f"the scenario is for {scenario_kind}, not for {study}")
        if given := study or scenario_kind:
            studies = [study_of(given).kind]
        else:
            studies = [kind for kind, name in TUNED if name == algorithm]
        if not studies:
            names = ", ".join(dict.fromkeys(name for _, name in TUNED))
            raise InputError.at("algorithm", f"{algorithm!r} cannot be trained; choose {names}")
        if len(studies) > 1:
            message = f"{' and '.join(studies)} both have {algorithm}; give a study or a scenario"
            raise InputError.at("algorithm", message)
        learned_class(studies[0], algorithm)
        return cls(studies[0], algorithm, **rest)

    def command(self, steps: int) -> str:
        words = ["airground", "train", self.algorithm, "--study", self.study]
        words += ["--scenario", self.scenario] if self.scenario else []
        words += ["--from", self.start] if self.start else []
        words += ["--preset", self.preset, "--steps", str(steps), "--seed", str(self.seed)]
        for name, value in self.changes.items():
            words += ["--set", f"{name}={json.dumps(value)}"]
        return shlex.join([*words, "--out", f"{self.study}-{self.algorithm}{SUFFIX}"])


def plan(order: Order, scenario: Scenario | None = None, start: Weights | None = None) -> Card:
    """Raises `InputError` for an order that cannot be trained."""
    shape = learned_class(order.study, order.algorithm).shape
    if not 0 <= order.seed <= MAX_SEED:
        raise InputError.at("seed", f"should be from 0 to {MAX_SEED}")
    preset = PRESETS[order.preset][order.study, order.algorithm]
    chosen = preset.model_dump()
    if order.steps is not None:
        points = min(max(order.steps // _LEAST_STEPS_PER_POINT, 1), preset.evaluations)
        chosen |= {"steps": order.steps, "evaluations": points}
    if scenario and "evaluation_episodes" not in order.changes:
        chosen["evaluation_steps"] = _EVALUATION_STEPS
    if start:
        if (start.card.study, start.card.algorithm) != (order.study, order.algorithm):
            theirs = f"{start.card.study} {start.card.algorithm}"
            raise InputError.at("from", f"these weights are for {theirs}, not {order.algorithm}")
        chosen |= start.card.settings.model_dump(include=_ARCHITECTURE)
        chosen["actor_rate"] *= _FINE_TUNING_RATE_SHARE
    settings = validate(LearnerSettings, chosen | dict(order.changes))
    document = scenario.model_dump_json(exclude={"name", "description"}) if scenario else ""
    return Card(
        study=order.study,
        algorithm=order.algorithm,
        command=order.command(settings.steps),
        seed=order.seed,
        scenario=document and hashlib.sha256(document.encode()).hexdigest(),
        shape=shape,
        settings=settings,
    )


def environment_for(
    study: str, algorithm: str, model: Model | None = None, practice: bool = False
) -> Environment:
    name = f"AirGround/{study.capitalize()}-v0"
    return gymnasium.make(name, algorithm=algorithm, scenario=model, practice=practice).unwrapped


def train(
    card: Card,
    model: Model | None = None,
    start: Weights | None = None,
    progress: Progress = lambda _: None,
) -> Iterator[Weights]:
    """Train on replications of `model`, or with none on a new random scenario each episode."""
    from agents.learner.loop import learn

    if model and not model.is_random and card.settings.evaluation_steps:
        # All its episodes are alike.
        card = card.model_copy(update={"settings": card.settings.but(evaluation_episodes=1)})
    make = partial(environment_for, card.study, card.algorithm, model)
    return learn(card, partial(make, practice=True), start, progress, judge=make())
