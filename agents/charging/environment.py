"""Charging requests as a Gymnasium environment: one step for each choice of a station."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from agents.charging.scenarios import random_model
from agents.charging.schedulers import Ddpg
from agents.charging.state import SHAPE, candidates
from agents.environment import Step, StudyEnvironment
from agents.policy import Singles
from simcore.charging.engine.simulation import Simulation
from simcore.charging.engine.visits import Option, Request
from simcore.charging.results.measure import Measures
from simcore.charging.schedulers.booking import DynamicHeuristic
from simcore.errors import InputError
from simcore.streams import Streams

_TRIES = 10
_WAIT_WEIGHT, _SCALE_S = 5.0, 20 * 60
# Charging paper, Table 6: the weights of load in (53), and those of (54).
_DYNAMIC_LOAD, _STATIC_LOAD, _LOW_LOAD_BONUS, _FALLBACK = 0.3, 0.1, 0.02, 0.3
_UTILISATION, _WAIT, _IDLE, _TRAVEL, _BATTERY = 1.0, 0.8, 0.3, 0.3, 0.3
_GLOBAL_SHARE = 0.1


class _Choice(NamedTuple):
    request: Request
    least_stop_s: float
    predicted: float
    reward: float


def _time_reward(wait_s: float, needless_s: float) -> float:
    """Stands for the distances in (53). Flattened, or rare queues of hours would drown the rest."""
    return -math.asinh((_WAIT_WEIGHT * wait_s + needless_s) / _SCALE_S)


class _Coached(Ddpg):
    """Takes the choice that it is told.

    The simulator pauses only for a request's first choice. In training, DH-CSP stands in for the
    later ones: a rest after a lane or donor, and a new booking after a setback.
    """

    told: Option | None = None

    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        option, self.told = self.told, None
        return option or DynamicHeuristic.choose(self, request, options)


class ChargingEnvironment(StudyEnvironment):
    """A step's reward rests on the predicted wait and delay; `hindsight` adds what came true."""

    study, usual_algorithm = "charging", "safe-ddpg"

    def begin(self, streams: Streams) -> Singles:
        self.choices: list[_Choice] = []
        for attempt in range(_TRIES):
            self.town = self.model or self._random_town()
            replication = replace(streams, replication=attempt)
            self.simulation = Simulation(self.town, _Coached, replication, pauses=True)
            scheduler = self.simulation.network.scheduler
            assert isinstance(scheduler, _Coached)
            self.scheduler, scheduler.is_safe = scheduler, self.algorithm.is_safe
            if (observation := self._next_choice()) is not None:
                return observation
        message = (
            "there is nothing to learn: no fleet's vehicle ever has two stations to choose from"
        )
        raise InputError.at("scenario", message)

    def _random_town(self) -> Any:
        while True:
            # Such as a lane whose ends snap to one junction.
            with suppress(InputError):
                return random_model(self.np_random)

    def _next_choice(self) -> Singles | None:
        while decision := self.simulation.run():
            if len(decision.options) > 1:
                self.request, self.slots = decision.request, candidates(self.scheduler, *decision)
                return self.scheduler.observe(self.request, self.slots)
        return None

    def step(self, action: Singles) -> Step:
        """The reward is the charging paper's (53)."""
        scheduler, fallbacks = self.scheduler, self.scheduler.fallbacks
        used = {slot.option.station: scheduler.used(slot.option.station) for slot in self.slots}
        chosen = scheduler.carry_out(self.request, self.slots, action)
        scheduler.told, station = chosen.option, chosen.option.station
        least_stop_s = min(slot.stop_s for slot in self.slots)
        predicted = _time_reward(chosen.wait_s, chosen.wait_s + chosen.stop_s - least_stop_s)
        reward = (
            predicted
            - (_DYNAMIC_LOAD if station.settings.dynamic else _STATIC_LOAD) * min(chosen.booked, 1)
            + _LOW_LOAD_BONUS * (1 - used[station])
            - _FALLBACK * (scheduler.fallbacks - fallbacks)
        )
        self.choices.append(_Choice(self.request, least_stop_s, predicted, reward))
        if (observation := self._next_choice()) is not None:
            return observation, reward, False, False, {}
        return np.zeros(SHAPE.inputs, np.float32), reward, True, False, self._hindsight()

    def _hindsight(self) -> dict[str, Any]:
        records = self.town.outcome(self.simulation).records
        measures = Measures(self.town, records)
        metrics = measures.figures()
        hindsight = np.zeros(len(self.choices))
        for step, (request, least_stop_s, predicted, _) in enumerate(self.choices):
            # The end of the day cuts the last ones short, and their predictions stand.
            if request.finished_s <= records.end_s:
                wait_s, delay_s = records.wait_s[request.index], records.delay_s[request.index]
                unmet = max(1 - request.delivered_kwh / (request.energy_kwh or math.inf), 0)
                hindsight[step] = _time_reward(wait_s, delay_s - least_stop_s) - predicted - unmet
        figures = {
            "wait_mean_min": metrics["wait_mean_min"],
            "delay_mean_min": metrics["delay_mean_min"],
            "served_share": metrics["served"] / metrics["requests"],
            "fallback_share": self.scheduler.fallbacks / len(self.choices),
        }
        if self.scheduler.is_safe:
            scale = _GLOBAL_SHARE * np.mean([abs(choice.reward) for choice in self.choices])
            hindsight += scale * _global_reward(measures, metrics | figures, records.end_s)
        return {"figures": figures, "hindsight": np.nan_to_num(hindsight)}


def _global_reward(measures: Measures, metrics: dict[str, float], day_s: float) -> float:
    """The charging paper's (54), with each term from 0 to 1."""
    stations, wait_min = measures.stations, metrics["wait_mean_min"]
    hours = metrics["idle_hours"] + day_s / 3600
    return float(
        _UTILISATION * stations["utilisation_pct"].mean() / 100
        - _WAIT * wait_min / (wait_min + 10)
        - _IDLE * metrics["idle_hours"] / hours
        - _TRAVEL * math.tanh(metrics["delay_mean_min"] / 60)
        - _BATTERY * math.tanh(metrics["travel_kwh"] / (metrics["delivered_kwh"] or math.inf))
        - math.sqrt(metrics["fallback_share"])
    )
