"""Queueing jobs, and freezing a scenario into a run."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from rest_framework.exceptions import Throttled

from planner.algorithms import freeze
from planner.inputs import Inputs, inputs_of
from planner.jobs.broker import PARTS, wake
from planner.jobs.roster import dotted_name, may_lend_a_worker
from planner.jobs.runs import simulate_run
from planner.jobs.work import Work
from planner.library import document_of, needed_inputs
from planner.models import Job, JobFile, Project, Run, Scenario
from simcore.experiment import DEFAULT_REPLICATIONS
from simcore.scenarios import parse_scenario
from simcore.studies import study_of
from simcore.variants import changes

MAX_UNFINISHED_JOBS = 200
MAX_INTERACTIVE_TRIALS = 200
# One user's jobs stand this far apart in a queue, so that another's can go between them.
_SPACING = timedelta(seconds=5)

J = TypeVar("J", bound=Job)


@transaction.atomic
def start(
    task: Callable[[Work], object],
    job: J,
    queue: Job.Queue = Job.Queue.INTERACTIVE,
    inputs: Inputs | None = None,
) -> J:
    """Save a new job, and have a worker call `task`, a module-level function, with it."""
    unfinished = Job.objects.filter(author=job.author_id, state__in=Job.UNFINISHED)
    if unfinished.count() >= MAX_UNFINISHED_JOBS:
        raise Throttled(
            detail=f"You have {MAX_UNFINISHED_JOBS} jobs queued or running, which is the limit. "
            "Wait for some to finish, or cancel them."
        )
    last = unfinished.filter(queue=queue).aggregate(turn=Max("turn"))["turn"]
    job.task, job.queue = dotted_name(task), queue
    job.turn = max(timezone.now(), last + _SPACING) if last else timezone.now()
    job.save(force_insert=True)
    JobFile.objects.bulk_create(
        JobFile(job=job, name=name, blob_id=sha256) for name, sha256 in (inputs or {}).items()
    )
    is_lent = queue == Job.Queue.BATCH and may_lend_a_worker()
    transaction.on_commit(partial(wake, PARTS if is_lent else queue))
    return job


def submit(
    project: Project,
    author: Any,
    scenario: Scenario,
    document: object = None,
    algorithms: Sequence[str] = (),
    replications: int | None = None,
    seed: int = 0,
) -> Run:
    """Queue a stored scenario, or an edited document with that scenario's files."""
    parsed = parse_scenario(scenario.document if document is None else document)
    algorithms = list(dict.fromkeys(algorithms or study_of(parsed.kind).default_algorithms))
    inputs = freeze(project, parsed.kind, algorithms) | needed_inputs(parsed, inputs_of(scenario))
    frozen = document_of(parsed)
    run = Run(
        project=project,
        author=author,
        scenario=scenario,
        name=parsed.name,
        kind=parsed.kind,
        document=frozen,
        changes=list(changes(scenario.document, frozen)),
        algorithms=algorithms,
        replications=replications,
        seed=seed,
    )
    return start(simulate_run, run, queue_for(len(algorithms), replications), inputs)


def queue_for(trials_each: int, replications: int | None) -> Job.Queue:
    is_long = trials_each * (replications or DEFAULT_REPLICATIONS) > MAX_INTERACTIVE_TRIALS
    return Job.Queue.BATCH if is_long else Job.Queue.INTERACTIVE
