"""The job that sweeps a scenario. Each point is a part, so all workers share them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from planner.algorithms import freeze, thaw
from planner.inputs import inputs_of
from planner.jobs.reporting import Overviews, store_report
from planner.jobs.submission import start
from planner.jobs.work import PartWork, Work
from planner.library import document_of, needed_inputs
from planner.models import Job, Project, Scenario
from planner.workbench.models import Sweep
from simcore import sweeps
from simcore.errors import InputError
from simcore.prose import in_sentence, listed
from simcore.scenarios import parse_scenario
from simcore.study import Json
from simcore.sweep_result import SweepResult, Value


def submit_sweep(
    project: Project,
    author: Any,
    scenario: Scenario,
    settings: Mapping[str, Sequence[Value]],
    document: object = None,
    algorithms: Sequence[str] = (),
    replications: int | None = None,
    seed: int = 0,
) -> Sweep:
    """Sweep a stored scenario, or an edited document with that scenario's files."""
    parsed = parse_scenario(scenario.document if document is None else document)
    plan = sweeps.Sweep(parsed, settings, list(dict.fromkeys(algorithms)))
    plan.check()
    inputs = freeze(project, parsed.kind, plan.names) | needed_inputs(parsed, inputs_of(scenario))
    swept = listed([in_sentence(axis.metric) for axis in plan.axes])
    job = Sweep(
        project=project,
        author=author,
        name=f"{parsed.name} by {swept}"[:200],
        scenario=scenario,
        kind=parsed.kind,
        arguments={
            "document": document_of(parsed),
            # A list, since PostgreSQL does not keep the order of an object's keys.
            "settings": [{"path": a.metric.name, "values": a.values} for a in plan.axes],
            "algorithms": plan.names,
            "replications": replications,
            "seed": seed,
        },
    )
    return start(sweep, job, Job.Queue.BATCH, inputs)


def plan_of(job: Job, algorithms: Sequence[str | tuple[str, type]] = ()) -> sweeps.Sweep:
    asked = job.arguments
    settings = {setting["path"]: setting["values"] for setting in asked["settings"]}
    scenario = parse_scenario(asked["document"])
    return sweeps.Sweep(scenario, settings, algorithms, asked["replications"], asked["seed"])


def _plan(work: PartWork) -> sweeps.Sweep:
    def build() -> sweeps.Sweep:
        asked = work.job.arguments
        algorithms = thaw(asked["document"]["kind"], asked["algorithms"], inputs_of(work.job))
        return plan_of(work.job, algorithms)

    return work.kept("plan", build)


def measure(work: PartWork, point: int) -> Json:
    return _plan(work).measure(point, work.files, work.check)


def sweep(work: Work) -> Json:
    plan = _plan(work)
    measures: list[Json] = []
    overviews = Overviews(work)
    work.emit("progress", progress=0)
    for each in work.map(measure, range(len(plan.points))):
        measures.append(each)
        work.progress(len(measures) / len(plan.points))
        if 1 < len(measures) < len(plan.points):
            overviews.send_if_due(lambda: plan.result(measures).overview())
    result = plan.result(measures)
    overview = result.overview()
    store_report(work, overview, result.files, lambda: _pdf(work, result))
    return overview


def _pdf(work: Work, result: SweepResult) -> bytes:
    from planner.reports import sweep_pdf

    model = None
    with suppress(InputError):  # The scenario may be possible only at the swept values.
        model = result.study.prepare(result.scenario, work.files)
    return sweep_pdf(result, model)
