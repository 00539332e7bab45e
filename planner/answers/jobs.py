"""The jobs that size and stress a scenario. All workers share their simulations."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from planner.algorithms import freeze, thaw
from planner.answers.models import Sizing
from planner.inputs import inputs_of
from planner.jobs.reporting import store_report
from planner.jobs.submission import start
from planner.jobs.work import PartWork, Work
from planner.library import document_of, needed_inputs
from planner.models import Job, Project, Run, Scenario
from simcore.charging.scenario import ChargingScenario
from simcore.errors import InputError, refuse
from simcore.scenarios import parse_scenario
from simcore.sizing.findings import Findings
from simcore.sizing.question import DEFAULT_ALGORITHMS, Question, settings_for
from simcore.sizing.sizing import check_sizable, size
from simcore.sizing.space import sizing_problems
from simcore.stress.stress import stress
from simcore.study import Json

Answer = TypeVar("Answer", bound=Job)


def submit_question(
    model: type[Answer],
    project: Project,
    author: Any,
    source: Scenario | Run,
    document: object = None,
    sizing: Json | None = None,
    algorithm: str = "",
    replications: int | None = None,
    seed: int = 0,
) -> Answer:
    """Of a stored scenario, of a run's frozen one, or of an edited document with their files."""
    parsed = parse_scenario(source.document if document is None else document)
    settings = settings_for(parsed, sizing)
    if model is Sizing or isinstance(parsed, ChargingScenario):
        refuse(sizing_problems(check_sizable(parsed), settings))
    elif sizing:
        raise InputError.at("sizing", "is for charging; a flight's target is success")
    algorithm = algorithm or _algorithm_for(source, parsed.kind)
    inputs = freeze(project, parsed.kind, [algorithm]) | needed_inputs(parsed, inputs_of(source))
    job = model(
        project=project,
        author=author,
        name=parsed.name,
        scenario=source.scenario if isinstance(source, Run) else source,
        kind=parsed.kind,
        arguments={
            "document": document_of(parsed),
            "sizing": settings.model_dump(mode="json"),
            "algorithm": algorithm,
            "replications": replications,
            "seed": seed,
        },
    )
    return start(size_network if model is Sizing else stress_scenario, job, Job.Queue.BATCH, inputs)


def _algorithm_for(source: Scenario | Run, kind: str) -> str:
    """A run is stressed under one of its own algorithms."""
    default = DEFAULT_ALGORITHMS[kind]
    if isinstance(source, Run) and default not in source.algorithms:
        return str(source.algorithms[0])
    return default


def _question(work: PartWork) -> Question:
    asked = work.job.arguments
    scenario = parse_scenario(asked["document"])
    (algorithm,) = thaw(scenario.kind, [asked["algorithm"]], inputs_of(work.job))
    settings = settings_for(scenario, asked["sizing"])
    return Question(scenario, work.files, settings, algorithm, asked["replications"], asked["seed"])


def fill(work: PartWork, order: Json) -> Json:
    return work.kept("lab", lambda: _question(work).lab()).fill(order, work.check)


def size_network(work: Work) -> Json:
    return _answer(work, size)


def stress_scenario(work: Work) -> Json:
    return _answer(work, stress)


def _answer(work: Work, find: Callable[..., Findings]) -> Json:
    work.emit("progress", progress=0)
    findings = find(_question(work), partial(work.map, fill), work.progress)
    overview = findings.overview()
    store_report(work, overview, findings.files, partial(_pdf, findings))
    return overview


def _pdf(findings: Findings) -> bytes:
    from planner.answers.report import findings_pdf  # The web server never needs it.

    return findings_pdf(findings)
