"""Variants of a scenario side by side, under the same algorithms and on the same random draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcore.comparison_result import ComparisonResult, Entry, distinct
from simcore.errors import InputError, Problem
from simcore.experiment import Experiment
from simcore.palette import colour_of
from simcore.result import Result, Trial
from simcore.scenarios import load_scenario
from simcore.schema import Files, Scenario
from simcore.streams import Streams
from simcore.study import Json, Mark, Model, Outcome, Progress

if TYPE_CHECKING:
    from simcore.site import Site

MAX_SCENARIOS = 6
_SHADES = ((0, 0.0), (0, 0.55), (255, 0.5), (128, 0.6), (0, 0.85), (255, 0.72))
"""An algorithm keeps its hue. For each variant: the grey mixed in, and how much of it."""


def entries_of(names: Sequence[str], algorithms: Sequence[str]) -> dict[str, Entry]:
    """By the labels that tables and legends show, each variant next to its baseline."""
    return {
        name if len(algorithms) == 1 else f"{name} · {algorithm}": Entry(index, algorithm)
        for algorithm in algorithms
        for index, name in enumerate(distinct(["Baseline", *names[1:]]))
    }


def colours_of(kind: str, entries: Mapping[str, Entry]) -> dict[str, str]:
    def shaded(entry: Entry) -> str:
        rgb = bytes.fromhex(colour_of(kind, entry.algorithm)[1:])
        grey, share = _SHADES[entry.scenario] if any(rgb) else (255, entry.scenario / 7)
        return "#" + bytes(round(part + share * (grey - part)) for part in rgb).hex()

    return {label: shaded(entry) for label, entry in entries.items()}


def check_comparable(scenarios: Sequence[Scenario]) -> None:
    if not 2 <= len(scenarios) <= MAX_SCENARIOS:
        raise InputError.at("scenarios", f"choose 2 to {MAX_SCENARIOS} scenarios to compare")
    if len({scenario.kind for scenario in scenarios}) > 1:
        raise InputError.at("scenarios", "should all belong to one study")


class Comparison(Experiment):
    """An experiment whose "algorithms" are the entries. The first scenario is the baseline."""

    def __init__(
        self,
        scenarios: Sequence[tuple[Scenario, Files]],
        algorithms: Sequence[str | tuple[str, type]] = (),
        replications: int | None = None,
        seed: int = 0,
    ) -> None:
        check_comparable([scenario for scenario, _ in scenarios])
        self.experiments = []
        for scenario, files in scenarios:
            try:
                self.experiments.append(Experiment(scenario, files, algorithms, replications, seed))
            except InputError as error:
                named = (Problem(scenario.name, str(problem)) for problem in error.problems)
                raise InputError(*named) from None
        first = self.experiments[0]
        self.given = [scenario for scenario, _ in scenarios]
        self.entries = entries_of([each.name for each in self.given], list(first.algorithms))
        self.algorithms = {n: first.algorithms[e.algorithm] for n, e in self.entries.items()}
        self.model = _Together([experiment.model for experiment in self.experiments])
        self.study, self.scenario, self.seed = first.study, first.scenario, seed
        self.replications = max(experiment.replications for experiment in self.experiments)

    def trial(self, algorithm: str, replication: int, progress: Progress) -> tuple[Trial, Outcome]:
        entry = self.entries[algorithm]
        experiment = self.experiments[entry.scenario]
        trial, outcome = experiment.trial(entry.algorithm, replication, progress)
        return replace(trial, algorithm=algorithm), outcome

    def result(self, trials: Sequence[Trial], shown: Mapping[str, Outcome]) -> ComparisonResult:
        shared = _shared(trials)
        return ComparisonResult(
            self.study,
            self.scenario,
            self.model,
            self.seed,
            shared,
            shown,
            self.entries,
            self.given,
        )


def _shared(trials: Sequence[Trial]) -> list[Trial]:
    """With only those figures, tables and columns that every variant has."""
    firsts = [trial for trial in trials if trial.replication == 0]
    metrics = [m for m in firsts[0].metrics if all(m in trial.metrics for trial in firsts)]
    columns = {
        name: [column for column in table if all(column in t.tables[name] for t in firsts)]
        for name, table in firsts[0].tables.items()
        if all(name in trial.tables for trial in firsts)
    }
    return [
        replace(
            trial,
            metrics={metric: trial.metrics[metric] for metric in metrics},
            tables={n: {c: trial.tables[n][c] for c in kept} for n, kept in columns.items()},
        )
        for trial in trials
    ]


@dataclass(frozen=True)
class _Together:
    """The variants' models as one, on the baseline's site."""

    models: Sequence[Model]

    @property
    def scenario(self) -> Scenario:
        return self.models[0].scenario

    @property
    def site(self) -> "Site | None":
        return self.models[0].site

    @property
    def is_random(self) -> bool:
        return any(model.is_random for model in self.models)

    @property
    def notes(self) -> list[str]:
        notes = (
            note if all(note in m.notes for m in self.models) else f"{model.scenario.name}: {note}"
            for model in self.models
            for note in model.notes
        )
        return list(dict.fromkeys(notes))

    def marks(self) -> list[Mark]:
        marks: dict[tuple[str, bytes], Mark] = {}
        for index, model in enumerate(self.models):
            for mark in model.marks():
                own = replace(mark, name=f"{mark.name} ({model.scenario.name})") if index else mark
                marks.setdefault((mark.name, mark.points.tobytes()), own)
        return list(marks.values())

    def scene(self) -> Json:
        return {"scenes": [model.scene() for model in self.models]}

    def simulate(self, algorithm: Any, streams: Streams, progress: Progress) -> Outcome:
        return self.models[0].simulate(algorithm, streams, progress)


def compare(
    baseline: str | Path,
    *variants: str | Path | Scenario,
    algorithms: Sequence[str] = (),
    replications: int | None = None,
    seed: int = 0,
    workers: int = 1,
) -> Result:
    """Compare scenario files or examples. A variant made in Python uses the baseline's files."""
    first = load_scenario(baseline)
    others = [(v, first[1]) if isinstance(v, Scenario) else load_scenario(v) for v in variants]
    return Comparison([first, *others], algorithms, replications, seed).run(workers=workers)
