"""A comparison's figures: each variant against its baseline, in words and in files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple

import pandas as pd

from simcore.deliverable import files_of
from simcore.outline import wording
from simcore.prose import from_to, in_sentence, listed
from simcore.result import Result
from simcore.schema import Scenario
from simcore.statistics import Estimate, paired_difference
from simcore.study import Exhibit, Json
from simcore.variants import differences

_NAMED = 3
_VERBS = {"better": "improves", "worse": "worsens", "higher": "raises", "lower": "lowers"}


class Entry(NamedTuple):
    """One scenario, by its place in the comparison, under one algorithm."""

    scenario: int
    algorithm: str


def distinct(names: Sequence[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        numbered = chain([name], (f"{name} ({number})" for number in count(2)))
        found.append(next(each for each in numbered if each not in found))
    return found


@dataclass(frozen=True)
class ComparisonResult(Result):
    """A variant is judged against the baseline under the same algorithm.

    The baseline's own algorithms are judged against the first, as in any run.
    """

    entries: Mapping[str, Entry]
    scenarios: Sequence[Scenario]

    @cached_property
    def references(self) -> dict[str, str]:
        """For each entry but the first, the one that its differences are from."""
        labels = {entry: label for label, entry in self.entries.items()}
        first, *others = self.entries
        return {
            label: labels[Entry(0, entry.algorithm)] if entry.scenario else first
            for label, entry in ((label, self.entries[label]) for label in others)
        }

    def difference(self, algorithm: str, metric: str) -> Estimate:
        if algorithm not in self.references:
            return super().difference(algorithm, metric)
        reference = self.sample(self.references[algorithm], metric)
        return paired_difference(self.sample(algorithm, metric), reference)

    @cached_property
    def names(self) -> list[str]:
        return distinct([scenario.name for scenario in self.scenarios])

    @property
    def answer(self) -> str:
        """Of each variant under the first algorithm. What got worse is never left out."""
        algorithm = next(iter(self.entries.values())).algorithm
        labels = [n for n, e in self.entries.items() if e.scenario and e.algorithm == algorithm]
        verdicts = (f"“{self.names[self.entries[n].scenario]}” {self._judged(n)}" for n in labels)
        return f"Against “{self.names[0]}” under {algorithm}, {'; '.join(verdicts)}."

    def _judged(self, label: str) -> str:
        found: dict[str, list[str]] = {}
        for metric in (metric for metric in self.metrics.values() if metric.headline):
            means = (self.mean(name, metric.name) for name in (self.references[label], label))
            words = f"{in_sentence(metric)} ({from_to(metric, *means)})"
            found.setdefault(self.verdict(label, metric.name), []).append(words)
        parts = [f"{verb} {_few(found[word])}" for word, verb in _VERBS.items() if word in found]
        joint = ", but " if "better" in found and "worse" in found else ", and "
        main = joint.join(parts) or "makes no clear difference to the main figures"
        others = (metric for metric in self.metrics.values() if not metric.headline)
        worse = [in_sentence(m) for m in others if self.verdict(label, m.name) == "worse"]
        return main + (f" (further figures that worsen: {_few(worse)})" if worse else "")

    @cached_property
    def exhibits(self) -> Sequence[Exhibit]:
        """A study's own exhibits speak of one scenario, so they stay with its runs."""
        return ()

    @cached_property
    def variants(self) -> list[Json]:
        baseline, *others = self.scenarios
        return [
            {"name": name, "changes": differences(baseline, scenario)}
            for name, scenario in zip(self.names[1:], others, strict=True)
        ]

    def overview(self) -> Json:
        return super().overview() | {"references": self.references, "variants": self.variants}

    def files(self) -> dict[str, bytes]:
        """A run's tables with a `scenario` column in front, and what each variant changes."""
        tables = self._tables()
        against = self.summary["algorithm"].map(self.references)
        tables["summary"] = self.summary.assign(diff_from=against)
        tables = {name: self._by_scenario(table) for name, table in tables.items()}
        tables["changes"] = pd.DataFrame(
            [
                (variant["name"], c["path"], _cell(c["before"]), _cell(c["after"]), c["unit"])
                for variant in self.variants
                for c in variant["changes"]
            ],
            columns=["scenario", "setting", "before", "after", "unit"],
        )
        record = {
            "seed": self.seed,
            "replications": self.replication_count,
            "scenarios": [scenario.model_dump(mode="json") for scenario in self.scenarios],
        }
        return files_of(tables, record)

    def _by_scenario(self, table: pd.DataFrame) -> pd.DataFrame:
        labels = table["algorithm"]
        table = table.assign(
            algorithm=labels.map({n: e.algorithm for n, e in self.entries.items()})
        )
        names = {label: self.names[entry.scenario] for label, entry in self.entries.items()}
        table.insert(0, "scenario", labels.map(names))
        return table


def _few(parts: Sequence[str]) -> str:
    """A study declares its weightiest figures first."""
    if len(parts) <= _NAMED + 1:
        return listed(parts)
    return listed([*parts[:_NAMED], f"{len(parts) - _NAMED} more"])


def _cell(value: object) -> str:
    # A true minus sign, since a hyphen in front of text would be taken for a formula's.
    text = wording(value)
    return "−" + text[1:] if text[:1] == "-" and not isinstance(value, str) else text
