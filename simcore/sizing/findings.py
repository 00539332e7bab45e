"""What a sizing or a stress test found, for pages, reports and files alike."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

import pandas as pd

from simcore.deliverable import Deliverable, audit_of, files_of, json_file
from simcore.schema import Scenario
from simcore.sizing.question import Question
from simcore.sizing.wording import MEETS, MET
from simcore.studies import study_of
from simcore.study import Chart, Json, Mark, Metric, Model, Study, Table


@dataclass(frozen=True)
class Findings(Deliverable):
    noun: str
    question: Question
    model: Model
    """Of the scenario as it was given."""
    replications: int
    simulations: int
    answer: str
    basis: str
    """What the figures rest on, in a sentence or two."""
    exhibits: Sequence[Table | Chart]
    tables: Mapping[str, pd.DataFrame]
    """Each becomes `<name>.csv`."""
    marks: Sequence[Mark]
    violations: Sequence[str]
    notes: Sequence[str]
    details: Json = field(default_factory=dict)
    """For programs: it joins the overview and `run.json`."""
    chosen: Json | None = None
    """The scenario with the network that a sizing chose."""

    @property
    def scenario(self) -> Scenario:
        return self.model.scenario

    @property
    def study(self) -> Study:
        return study_of(self.scenario.kind)

    @property
    def algorithms(self) -> list[str]:
        return [self.question.algorithm_name]

    @property
    def seed(self) -> int:
        return self.question.seed

    def overview(self) -> Json:
        columns: dict[str, Metric] = {
            column.label: column
            for exhibit in self.exhibits
            if isinstance(exhibit, Table)
            for column in exhibit.columns
        }
        return {
            **self._record(),
            "algorithms": self.algorithms,
            "basis": self.basis,
            "metrics": [asdict(metric) for metric in columns.values()],
            "exhibits": [asdict(exhibit) for exhibit in self.exhibits],
        }

    def files(self) -> dict[str, bytes]:
        record = {"seed": self.seed, "algorithm": self.algorithms[0], **self._record()}
        files = files_of(self.tables, record)
        if self.chosen:
            files["scenario.json"] = json_file(self.chosen)
        return files

    def _record(self) -> Json:
        return {
            "answer": self.answer,
            "replications": self.replications,
            "simulations": self.simulations,
            **self.details,
            "audit": audit_of(self.violations),
            "notes": list(dict.fromkeys([*self.notes, *self.model.notes])),
            "scenario": self.scenario.model_dump(mode="json"),
        }


def frame_of(table: Table) -> pd.DataFrame:
    frame = pd.DataFrame(list(table.rows), columns=[column.name for column in table.columns])
    if MEETS in table.columns:
        frame[MEETS.name] = (frame[MEETS.name] == MET).astype(int)
    return frame
