"""A run's figures: tables, comparisons and the files that users download."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from simcore.arrays import Columns, Floats
from simcore.deliverable import VIOLATIONS_SHOWN, Deliverable, audit_of, files_of
from simcore.schema import Scenario
from simcore.statistics import Estimate, estimate, paired_difference
from simcore.study import Breakdown, Exhibit, Json, Metric, Model, Outcome, Study

_NO_ESTIMATE = Estimate(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Trial:
    """The audited figures and records of one algorithm in one replication."""

    algorithm: str
    replication: int
    metrics: dict[str, float]
    violations: list[str]
    tables: dict[str, Columns]
    cpu_s: float
    exports: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Result(Deliverable):
    """Trials side by side. The first algorithm is the baseline of every difference."""

    study: Study
    scenario: Scenario
    model: Model
    seed: int
    trials: Sequence[Trial]
    shown: Mapping[str, Outcome]
    """Each algorithm's first replication, which maps and curves show."""

    @cached_property
    def _trials_of(self) -> dict[str, list[Trial]]:
        grouped: dict[str, list[Trial]] = {trial.algorithm: [] for trial in self.trials}
        for trial in sorted(self.trials, key=lambda trial: trial.replication):
            grouped[trial.algorithm].append(trial)
        return grouped

    @property
    def algorithms(self) -> list[str]:
        return list(self._trials_of)

    @property
    def replication_count(self) -> int:
        return len(self.trials) // len(self.algorithms)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """The study's metrics that apply to this scenario."""
        return {m.name: m for m in self.study.metrics if m.name in self.trials[0].metrics}

    def sample(self, algorithm: str, metric: str) -> Floats:
        """One value for each replication; NaN where the metric does not count."""
        given = self.metrics[metric].given
        values = [
            trial.metrics[metric] if given is None or trial.metrics[given] else math.nan
            for trial in self._trials_of[algorithm]
        ]
        return np.array(values, dtype=float)

    def mean(self, algorithm: str, metric: str) -> float:
        return estimate(self.sample(algorithm, metric)).mean

    def difference(self, algorithm: str, metric: str) -> Estimate:
        """The paired difference from the baseline."""
        baseline = self.algorithms[0]
        if algorithm == baseline:
            return _NO_ESTIMATE
        return paired_difference(self.sample(algorithm, metric), self.sample(baseline, metric))

    def verdict(self, algorithm: str, metric: str) -> str:
        """`better`, `worse`, `higher`, `lower`, `no clear difference`, or empty."""
        mean, low, high = self.difference(algorithm, metric)
        if math.isnan(mean):
            return ""
        if not self.model.is_random:
            low = high = mean
        if not (low > 0 or high < 0):
            return "no clear difference"
        direction, better = "higher" if mean > 0 else "lower", self.metrics[metric].better
        return direction if better is None else "better" if direction == better else "worse"

    @property
    def answer(self) -> str:
        return self.study.answer(self)

    @property
    def violations(self) -> list[str]:
        return [
            f"{trial.algorithm}, replication {trial.replication}: {violation}"
            for trial in self.trials
            for violation in trial.violations
        ]

    @cached_property
    def summary(self) -> pd.DataFrame:
        rows = [
            (name, metric, *estimate(self.sample(name, metric)), *self.difference(name, metric))
            for name in self.algorithms
            for metric in self.metrics
        ]
        columns = ["algorithm", "metric", "mean", "low", "high", "diff", "diff_low", "diff_high"]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def replications(self) -> pd.DataFrame:
        rows = [
            (name, t.replication, len(t.violations), *(t.metrics[m] for m in self.metrics))
            for name, trials in self._trials_of.items()
            for t in trials
        ]
        return pd.DataFrame(rows, columns=["algorithm", "replication", "violations", *self.metrics])

    def table(self, name: str) -> pd.DataFrame:
        """One of the study's record tables, such as `sessions`, over all trials."""
        trials = [trial for trials in self._trials_of.values() for trial in trials]
        parts = [trial.tables[name] for trial in trials]
        rows = [len(next(iter(part.values()))) for part in parts]
        return pd.DataFrame(
            {
                "algorithm": np.repeat(np.array([t.algorithm for t in trials], object), rows),
                "replication": np.repeat([trial.replication for trial in trials], rows),
                **{column: np.concatenate([part[column] for part in parts]) for column in parts[0]},
            }
        )

    def _breakdown(self, breakdown: Breakdown) -> Json:
        rows = []
        for name, trials in self._trials_of.items():
            parts = [trial.tables[breakdown.name] for trial in trials]
            metrics = [metric for metric in breakdown.metrics if metric.name in parts[0]]
            samples = {m.name: np.array([part[m.name] for part in parts], float) for m in metrics}
            for index, key in enumerate(parts[0][breakdown.key]):
                values = {m: estimate(sample[:, index])._asdict() for m, sample in samples.items()}
                rows.append({"algorithm": name, "key": key, "values": values})
        if breakdown.sparse:
            used = {row["key"] for row in rows if any(v["mean"] for v in row["values"].values())}
            rows = [row for row in rows if row["key"] in used]
        return {**asdict(breakdown), "metrics": [asdict(m) for m in metrics], "rows": rows}

    @cached_property
    def exhibits(self) -> Sequence[Exhibit]:
        return self.study.exhibits(self.model, self.shown)

    def overview(self) -> Json:
        """All that a results page or a report says in words and tables."""
        return {
            "answer": self.answer,
            "algorithms": self.algorithms,
            "replications": self.replication_count,
            "metrics": [asdict(metric) for metric in self.metrics.values()],
            "summary": [
                {**row, "verdict": self.verdict(row["algorithm"], row["metric"])}
                for row in self.summary.to_dict("records")
            ],
            "breakdowns": [
                shown
                for breakdown in self.study.breakdowns
                if breakdown.name in self.trials[0].tables
                if (shown := self._breakdown(breakdown))["rows"]
            ],
            "exhibits": [asdict(exhibit) for exhibit in self.exhibits],
            "audit": audit_of(self.violations),
            "notes": list(self.model.notes),
        }

    def _tables(self) -> dict[str, pd.DataFrame]:
        records = {name: self.table(name) for name in self.trials[0].tables}
        return {"summary": self.summary, "replications": self.replications, **records}

    def files(self) -> dict[str, bytes]:
        """Only `run.json` holds timings."""
        record = {
            "seed": self.seed,
            "replications": self.replication_count,
            "scenario": self.scenario.model_dump(mode="json"),
            "cpu_s": {a: sum(t.cpu_s for t in trials) for a, trials in self._trials_of.items()},
            "notes": list(self.model.notes),
            "violations": self.violations[:VIOLATIONS_SHOWN],
        }
        exports = {
            re.sub(r"[^\w.-]", "-", f"{trial.algorithm}-{name}"): content
            for trial in self.trials
            for name, content in trial.exports.items()
        }
        return files_of(self._tables(), record) | exports
