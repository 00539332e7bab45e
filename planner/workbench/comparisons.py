"""Comparing stored scenarios. The job is a run's, over scenarios as well as algorithms."""

from collections.abc import Sequence
from typing import Any

from planner.algorithms import freeze, thaw
from planner.inputs import Inputs, inputs_of, stored_files
from planner.jobs.runs import present
from planner.jobs.submission import queue_for, start
from planner.jobs.work import PartWork, Work
from planner.models import Project, Scenario
from planner.workbench.models import Comparison
from simcore import comparison
from simcore.prose import listed
from simcore.scenarios import parse_scenario
from simcore.studies import study_of
from simcore.study import Json


def submit_comparison(
    project: Project,
    author: Any,
    scenarios: Sequence[Scenario],
    algorithms: Sequence[str] = (),
    replications: int | None = None,
    seed: int = 0,
) -> Comparison:
    """The first scenario is the baseline."""
    scenarios = list(dict.fromkeys(scenarios))
    comparison.check_comparable([parse_scenario(row.document) for row in scenarios])
    baseline, *variants = scenarios
    algorithms = list(dict.fromkeys(algorithms or study_of(baseline.kind).default_algorithms[:1]))
    inputs = freeze(project, baseline.kind, algorithms)
    for index, row in enumerate(scenarios):
        inputs |= {f"{index}/{key}": sha256 for key, sha256 in inputs_of(row).items()}
    job = Comparison(
        project=project,
        author=author,
        name=f"{listed([row.name for row in variants])} against {baseline.name}"[:200],
        scenario=baseline,
        kind=baseline.kind,
        arguments={
            "documents": [row.document for row in scenarios],
            "algorithms": algorithms,
            "replications": replications,
            "seed": seed,
        },
    )
    return start(compare, job, queue_for(len(scenarios) * len(algorithms), replications), inputs)


def inputs_at(inputs: Inputs, index: int) -> dict[str, str]:
    """One scenario's files. Two scenarios may give different files the same name."""
    prefix = f"{index}/"
    return {k.removeprefix(prefix): sha for k, sha in inputs.items() if k.startswith(prefix)}


def experiment_of_comparison(work: PartWork) -> comparison.Comparison:
    asked, inputs = work.job.arguments, inputs_of(work.job)
    scenarios = [
        (parse_scenario(document), stored_files(inputs_at(inputs, index)))
        for index, document in enumerate(asked["documents"])
    ]
    algorithms = thaw(scenarios[0][0].kind, asked["algorithms"], inputs)
    return comparison.Comparison(scenarios, algorithms, asked["replications"], asked["seed"])


def compare(work: Work) -> Json:
    return present(work, experiment_of_comparison)
