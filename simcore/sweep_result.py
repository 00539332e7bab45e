"""A sweep's figures: curves or heat maps with intervals, and its files."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from simcore.arrays import Floats
from simcore.deliverable import Deliverable, audit_of, files_of
from simcore.outline import wording
from simcore.prose import from_to, in_sentence, is_count, listed
from simcore.schema import Scenario
from simcore.statistics import Estimate, estimate, paired_difference
from simcore.study import Chart, Exhibit, HeatMap, Json, Metric, Series, Study, Table

Value = float | str
_NOTES_SHOWN = 20
_ALGORITHM = Metric("algorithm", "Algorithm")


@dataclass(frozen=True)
class Axis:
    """A swept setting, whose path is the metric's name."""

    metric: Metric
    values: Sequence[Value]
    numeric: bool

    @property
    def ticks(self) -> list[Value]:
        return [value if self.numeric else wording(value) for value in self.values]


@dataclass(frozen=True)
class MeanMap(HeatMap):
    margins: Sequence[Sequence[float]] = ()
    """Half of each mean's 95% interval."""


@dataclass(frozen=True)
class SweepResult(Deliverable):
    """`measures` holds what `Sweep.measure` gave for each point."""

    study: Study
    scenario: Scenario
    axes: Sequence[Axis]
    algorithms: Sequence[str]
    seed: int
    measures: Sequence[Json]

    @cached_property
    def points(self) -> list[tuple[Value, ...]]:
        return list(itertools.product(*(axis.values for axis in self.axes)))

    @cached_property
    def _measured(self) -> dict[int, Json]:
        return {index: each for index, each in enumerate(self.measures) if "samples" in each}

    @cached_property
    def metrics(self) -> list[Metric]:
        found = {m for each in self._measured.values() for m in each["samples"][self.algorithms[0]]}
        return [metric for metric in self.study.metrics if metric.name in found]

    @cached_property
    def replications(self) -> int:
        samples = (each["samples"][self.algorithms[0]] for each in self._measured.values())
        return max((len(next(iter(each.values()))) for each in samples), default=1)

    def sample(self, point: int, algorithm: str, metric: str) -> Floats:
        """A point at which nothing is random ran once, and is the same in every replication."""
        samples = self._measured[point]["samples"][algorithm] if point in self._measured else {}
        return np.resize(np.array(samples.get(metric, [math.nan]), float), self.replications)

    def estimate(self, point: int, algorithm: str, metric: str) -> Estimate:
        return estimate(self.sample(point, algorithm, metric))

    def _difference(self, point: int, algorithm: str, metric: str) -> Estimate:
        first = self.sample(min(self._measured), algorithm, metric)
        return paired_difference(self.sample(point, algorithm, metric), first)

    def _place(self, point: int) -> str:
        pairs = zip(self.axes, self.points[point], strict=True)
        return listed(
            [f"{in_sentence(axis.metric)} at {wording(v, axis.metric.unit)}" for axis, v in pairs]
        )

    @property
    def answer(self) -> str:
        """What clearly differs between the first point and the last, under the first algorithm."""
        if len(self._measured) < 2:
            return "Too few points have figures to show a trend."
        first, last, algorithm = min(self._measured), max(self._measured), self.algorithms[0]
        is_random = any(each["is_random"] for each in self._measured.values())
        trends = []
        for metric in (metric for metric in self.metrics if metric.headline):
            mean, low, high = self._difference(last, algorithm, metric.name)
            if (low > 0 or high < 0) if is_random else abs(mean) > 0:
                means = (self.estimate(p, algorithm, metric.name).mean for p in (first, last))
                verb = "rises" if mean > 0 else "falls"
                trends.append(f"{in_sentence(metric)} {verb} {from_to(metric, *means)}")
        spans = [
            f"{in_sentence(axis.metric)} from {wording(start)} to {wording(end, axis.metric.unit)}"
            for axis, start, end in zip(
                self.axes, self.points[first], self.points[last], strict=True
            )
        ]
        outcome = listed(trends) or "no main figure differs clearly between the two ends"
        return f"With {listed(spans)}, under {algorithm}, {outcome}."

    def exhibits(self, metric: Metric) -> Iterator[Exhibit]:
        """Curves over one range of numbers; otherwise heat maps."""
        x, *more = self.axes
        figures = np.array(
            [
                [self.estimate(point, name, metric.name) for point in range(len(self.points))]
                for name in self.algorithms
            ]
        )
        if not more and x.numeric:
            lines = [
                Series(name, list(map(float, x.values)), *own.T.tolist())
                for name, own in zip(self.algorithms, figures, strict=True)
            ]
            yield Chart(metric.label, x.metric, metric, lines)
        elif not more:
            yield _mean_map(
                metric.label, x, Axis(_ALGORITHM, self.algorithms, False), metric, figures
            )
        else:
            for name, own in zip(self.algorithms, figures, strict=True):
                grid = own.reshape(len(x.values), -1, 3).swapaxes(0, 1)
                yield _mean_map(f"{metric.label} under {name}", x, more[0], metric, grid)

    def _table(self, metrics: Sequence[Metric]) -> Table:
        ticks = list(itertools.product(*(axis.ticks for axis in self.axes)))
        rows: list[list[Value]] = [
            [*ticks[point], name, *(self.estimate(point, name, m.name).mean for m in metrics)]
            for point in self._measured
            for name in self.algorithms
        ]
        columns = (*(axis.metric for axis in self.axes), _ALGORITHM, *metrics)
        return Table("Means at every point", columns, rows)

    def _counted(self, metric: Metric) -> Metric:
        """A count has decimals only as a mean of counts that differ."""
        samples = (self.sample(p, a, metric.name) for p in self._measured for a in self.algorithms)
        is_whole = is_count(metric) and all((s == s[0].round()).all() for s in samples)
        return replace(metric, digits=0) if is_whole else metric

    def overview(self) -> Json:
        """All that the sweep's page or report says."""
        metrics = list(map(self._counted, self.metrics))
        headline = [metric for metric in metrics if metric.headline]
        violations = [
            f"{self._place(point)}, {violation}"
            for point, each in self._measured.items()
            for violation in each["violations"]
        ]
        notes = [note for each in self._measured.values() for note in each["notes"]]
        refused = [
            f"There are no figures for {self._place(point)}: {each['problem']}"
            for point, each in enumerate(self.measures)
            if "problem" in each
        ]
        shown = [*(e for metric in headline for e in self.exhibits(metric)), self._table(headline)]
        further = (e for metric in metrics if not metric.headline for e in self.exhibits(metric))
        return {
            "answer": self.answer,
            "algorithms": list(self.algorithms),
            "replications": self.replications,
            "points": len(self._measured),
            "metrics": [asdict(metric) for metric in metrics],
            "exhibits": [asdict(exhibit) for exhibit in shown],
            "further_exhibits": [asdict(exhibit) for exhibit in further],
            "audit": audit_of(violations),
            "notes": list(dict.fromkeys(refused + notes))[:_NOTES_SHOWN],
        }

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Differences are from the first point, paired by replication."""
        rows = [
            (*self.points[p], name, m, *self.estimate(p, name, m), *self._difference(p, name, m))
            for p in self._measured
            for name in self.algorithms
            for m in (metric.name for metric in self.metrics)
        ]
        figures = ["mean", "low", "high", "diff", "diff_low", "diff_high"]
        return pd.DataFrame(rows, columns=[*self._paths, "algorithm", "metric", *figures])

    @property
    def _paths(self) -> list[str]:
        return [axis.metric.name for axis in self.axes]

    def files(self) -> dict[str, bytes]:
        names = [metric.name for metric in self.metrics]
        rows = [
            (*self.points[point], algorithm, replication, *figures)
            for point in self._measured
            for algorithm in self.algorithms
            for replication, figures in enumerate(
                zip(*(self.sample(point, algorithm, name) for name in names), strict=True)
            )
        ]
        table = pd.DataFrame(rows, columns=[*self._paths, "algorithm", "replication", *names])
        record = {
            "seed": self.seed,
            "replications": self.replications,
            "settings": {axis.metric.name: axis.values for axis in self.axes},
            "scenario": self.scenario.model_dump(mode="json"),
        }
        return files_of({"summary": self.summary, "replications": table}, record)


def _mean_map(title: str, x: Axis, y: Axis, metric: Metric, figures: Floats) -> MeanMap:
    means, margins = figures[..., 0], figures[..., 2] - figures[..., 0]
    return MeanMap(
        title,
        x.metric,
        y.metric,
        metric,
        x.ticks,
        y.ticks,
        means.tolist(),
        margins=margins.tolist(),
    )
