"""One or two settings swept over ranges. Every point meets the same random draws."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simcore.cores import spread_over
from simcore.errors import InputError, Problem, refuse
from simcore.experiment import Experiment
from simcore.outline import wording
from simcore.scenarios import load_scenario
from simcore.schema import Files, Scenario
from simcore.studies import study_of
from simcore.study import Json, Metric, Progress
from simcore.sweep_result import Axis, SweepResult, Value
from simcore.sweepable import Sweepable, sweepable
from simcore.variants import EVERY, for_every_item, with_values

MAX_VALUES = 50
MAX_POINTS = 400


class Sweep:
    """The scenario at every combination of the values, the last setting changing fastest."""

    def __init__(
        self,
        scenario: Scenario,
        settings: Mapping[str, Sequence[Value]],
        algorithms: Sequence[str | tuple[str, type]] = (),
        replications: int | None = None,
        seed: int = 0,
    ) -> None:
        known = sweepable(scenario)
        refuse(_problems(settings, known))
        self.scenario, self.study = scenario, study_of(scenario.kind)
        self.algorithms = algorithms or self.study.default_algorithms[:1]
        self.names = [entry if isinstance(entry, str) else entry[0] for entry in self.algorithms]
        self.replications, self.seed = replications, seed
        self.axes = [_axis(known[path], values) for path, values in settings.items()]
        self.points = list(itertools.product(*(axis.values for axis in self.axes)))

    def check(self) -> None:
        for index in range(len(self.points)):
            self.scenario_at(index)

    def scenario_at(self, index: int) -> Scenario:
        point = list(zip(self.axes, self.points[index], strict=True))
        try:
            return with_values(self.scenario, {a.metric.name: value for a, value in point})
        except InputError as error:
            where = " and ".join(f"{a.metric.label} {wording(v, a.metric.unit)}" for a, v in point)
            raise InputError.at("settings", f"with {where}: {error.problems[0]}") from None

    def measure(self, index: int, files: Files, progress: Progress = lambda _: None) -> Json:
        """One point's figures. One that cannot be simulated says why, and spoils no other."""
        try:
            experiment = Experiment(
                self.scenario_at(index), files, self.algorithms, self.replications, self.seed
            )
            trials = [replace(trial, tables={}) for trial, _ in experiment.trials(progress)]
        except InputError as error:
            return {"problem": str(error)}
        result = experiment.result(trials, {})
        return {
            "samples": {
                name: {metric: result.sample(name, metric).tolist() for metric in result.metrics}
                for name in result.algorithms
            },
            "is_random": experiment.model.is_random,
            "violations": result.violations,
            "notes": list(experiment.model.notes),
        }

    def result(self, measures: Sequence[Json]) -> SweepResult:
        """Of the first points, in their order; those still to come have no figures."""
        if len(measures) == len(self.points) and all("problem" in each for each in measures):
            raise InputError.at("", measures[0]["problem"])
        return SweepResult(self.study, self.scenario, self.axes, self.names, self.seed, measures)


def _problems(settings: Mapping[str, Sequence[Any]], known: Mapping[str, Any]) -> Iterator[Problem]:
    if not 1 <= len(settings) <= 2:
        yield Problem("settings", "choose one or two different settings")
    elif len(settings) == 2 and any(
        for_every_item(a) == b for a, b in itertools.permutations(settings)
    ):
        yield Problem("settings", "one of the two settings includes the other")
    for path, values in settings.items():
        if path not in known:
            yield Problem(path, "is no setting of this scenario that can be swept")
        elif not all(isinstance(v, str | int | float) for v in values) or (
            not known[path].choices and any(isinstance(v, str | bool) for v in values)
        ):
            yield Problem(
                path, "should be given " + ("choices" if known[path].choices else "numbers")
            )
        elif not 2 <= len(set(values)) <= MAX_VALUES:
            yield Problem(path, f"should be given 2 to {MAX_VALUES} different values")
    if (count := math.prod(map(len, settings.values()))) > MAX_POINTS:
        yield Problem("settings", f"make {count:,} points; the limit is {MAX_POINTS}")


def _axis(setting: Sweepable, values: Sequence[Value]) -> Axis:
    unique, label = list(dict.fromkeys(values)), _short_label(setting)
    if setting.choices:
        return Axis(Metric(setting.path, label, setting.unit), unique, numeric=False)
    numbers = sorted(map(float, unique))
    digits = next((d for d in range(6) if all(round(n, d) == n for n in numbers)), 6)
    metric = Metric(setting.path, label, setting.unit, digits=digits)
    return Axis(metric, [n if digits else int(n) for n in numbers], numeric=True)


def _short_label(setting: Sweepable) -> str:
    """Such as `Ports of Kamppi`, `Ports of all stations` or `Payload of the aircraft`."""
    *steps, _ = setting.path.split(".")
    *groups, title = setting.label.split(" › ")
    if not steps:
        return title
    if EVERY in steps:
        return f"{title} of all {groups[steps.index(EVERY) - 1].lower()}"
    items = [group for step, group in zip(steps, groups, strict=False) if step.isdigit()]
    return f"{title} of {items[-1] if items else 'the ' + groups[-1].lower()}"


def sweep(
    scenario: str | Path,
    settings: Mapping[str, Sequence[Value]],
    algorithms: Sequence[str] = (),
    *,
    replications: int | None = None,
    seed: int = 0,
    workers: int = 1,
) -> SweepResult:
    """Sweep a scenario file or an example, as in `{"stations.*.ports": [1, 2, 3]}`."""
    loaded, files = load_scenario(scenario)
    plan = Sweep(loaded, settings, algorithms, replications, seed)
    plan.check()
    with spread_over(workers, partial(plan.measure, files=files)) as spread:
        return plan.result(list(spread(range(len(plan.points)))))
