"""Simulating on request, in whichever process. Orders and readings are JSON values and arrays."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from simcore.charging.model import ChargingModel
from simcore.charging.scenario import ChargingScenario
from simcore.errors import InputError
from simcore.experiment import Experiment
from simcore.scenarios import parse_scenario
from simcore.schema import Files, validate
from simcore.sizing.reuse import with_stations
from simcore.sizing.service import read_records
from simcore.streams import Streams
from simcore.studies import find_algorithm, study_of
from simcore.study import Json, Progress

if TYPE_CHECKING:
    from simcore.charging.results.outcome import ChargingOutcome

Spread = Callable[[Sequence[Json]], Iterable[Json]]
"""Has `Lab.fill` called for each order, on as many workers as there are, and keeps their order."""

_MODELS_KEPT = 6


class Lab:
    """An order has a `document` and the numbers of its `replications`.

    A `whole` order is simulated just as a run would be, and gives all metrics. Others reuse a model
    that differs only in ports and grid limits. They may name a `template` with more stations and
    other powers to take it from, and may ask for the logged sessions of `only` some stations.
    A flight's order that says `explain` also gets the `answer` of its run.
    """

    def __init__(self, files: Files, algorithm: str | tuple[str, type], seed: int) -> None:
        self._files, self._algorithm, self._seed = files, algorithm, seed
        self._models: dict[str, ChargingModel] = {}

    def fill(self, order: Json, progress: Progress = lambda _: None) -> Json:
        """`readings`, one for each replication; or the `problem` that rules the scenario out."""
        try:
            scenario = parse_scenario(order["document"])
            if not isinstance(scenario, ChargingScenario):
                return self._fly(
                    Experiment(scenario, self._files, [self._algorithm]), order, progress
                )
            model = self._model(scenario, order)
        except InputError as error:
            where, message = error.problems[0]
            return {"problem": message, "where": where}
        named = self._algorithm
        scheduler = (
            find_algorithm(study_of("charging"), named) if isinstance(named, str) else named[1]
        )
        outcomes = (
            model.simulate(scheduler, Streams(self._seed, replication), progress)
            for replication in order["replications"]
        )
        return {"readings": [_reading(outcome, bool(order.get("whole"))) for outcome in outcomes]}

    def _fly(self, experiment: Experiment, order: Json, progress: Progress) -> Json:
        experiment.seed, (name,) = self._seed, experiment.algorithms
        numbers = order["replications"] if experiment.model.is_random else [0]
        trials, outcomes = zip(*(experiment.trial(name, n, progress) for n in numbers), strict=True)
        filled: Json = {
            "readings": [{"metrics": t.metrics, "violations": t.violations} for t in trials]
        }
        if order.get("explain"):
            filled["answer"] = experiment.result(trials, {name: outcomes[0]}).answer
        return filled

    def _model(self, scenario: ChargingScenario, order: Json) -> ChargingModel:
        document: Json = order.get("template") or order["document"]
        free = set() if order.get("whole") else {"ports", "grid_limit_kw"}
        if free and not scenario.simulates_vehicles:
            free |= {"power_kw", "outages"}
        stations = [{k: v for k, v in s.items() if k not in free} for s in document["stations"]]
        key = json.dumps(document | {"stations": stations, "sizing": None}, sort_keys=True)
        if (model := self._models.pop(key, None)) is None:
            # No answer here reads the lower bound, which takes far longer than a simulation.
            template = validate(ChargingScenario, document | {"lower_bound": False})
            model = ChargingModel(template, self._files)
        self._models[key] = model
        if len(self._models) > _MODELS_KEPT:
            del self._models[next(iter(self._models))]
        return with_stations(model, scenario.stations, order.get("only")) if free else model


def _reading(outcome: "ChargingOutcome", whole: bool) -> Json:
    scenario = outcome.model.scenario
    has_timetable = scenario.air_services or any(fleet.depot for fleet in scenario.fleets)
    return {
        "stations": read_records(outcome.records, len(scenario.stations)),
        "metrics": outcome.metrics() if whole or has_timetable else {},
        "bills": outcome.tables()["stations"]["cost"] if whole else [],
        "violations": outcome.audit(),
    }
