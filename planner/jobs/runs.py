"""The task that simulates a run. Its replications after the first are parts."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial

import orjson
from django.utils.module_loading import import_string

from planner.algorithms import thaw
from planner.inputs import inputs_of
from planner.jobs.packing import encode
from planner.jobs.reporting import Overviews, store_report
from planner.jobs.roster import dotted_name
from planner.jobs.work import PartWork, Work
from planner.models import Run
from simcore.experiment import Experiment
from simcore.result import Result, Trial
from simcore.scenarios import parse_scenario
from simcore.study import Json, Outcome
from simcore.tails import distributions, worst_trial

Build = Callable[[PartWork], Experiment]
"""A module-level function, with which any worker makes the job's experiment."""


def simulate_run(work: Work) -> Json:
    replications = _experiment(work, dotted_name(experiment_of_run)).replications
    Run.objects.filter(pk=work.job.pk).update(replications=replications)
    return present(work, experiment_of_run)


def experiment_of_run(work: PartWork) -> Experiment:
    run = Run.objects.get(pk=work.job.pk)
    algorithms = thaw(run.kind, run.algorithms, inputs_of(run))
    scenario = parse_scenario(run.document)
    return Experiment(scenario, work.files, algorithms, run.replications, run.seed)


def present(work: Work, build: Build) -> Json:
    """Simulate, stream and store an experiment."""
    builder = dotted_name(build)
    experiment = _experiment(work, builder)
    scene, algorithms = experiment.model.scene(), list(experiment.algorithms)
    work.emit("scene", scene=scene, algorithms=algorithms, replications=experiment.replications)
    work.flush()

    later = work.map(replicate, [(builder, n) for n in range(1, experiment.replications)])
    result = _stream_trials(experiment, work, later)
    worst = worst_trial(result)
    # Now, so that it shows these very figures whichever version later serves the page.
    again = [(builder, name, worst.replication) for name in algorithms if worst.replication]
    playbacks = work.map(replay, again)
    which = {"replication": worst.replication, "algorithm": worst.algorithm}
    overview = result.overview() | {
        "distributions": [asdict(exhibit) for exhibit in distributions(result)],
        "worst": which if experiment.replications > 1 and experiment.model.is_random else None,
    }
    store_report(work, overview, result.files, lambda: _pdf(result))
    if again:
        kept = which | {"playbacks": list(map(orjson.Fragment, playbacks))}
        work.store({"worst-replication.json": encode(kept)})
    return overview


def _experiment(work: PartWork, builder: str) -> Experiment:
    build: Build = import_string(builder)
    return work.kept("experiment", partial(build, work))


def replicate(work: PartWork, item: tuple[str, int]) -> list[Json]:
    builder, replication = item
    trials = _experiment(work, builder).replication(replication, work.check)
    return [vars(trial) for trial in trials]


def replay(work: PartWork, item: tuple[str, str, int]) -> bytes:
    builder, algorithm, replication = item
    playback = _experiment(work, builder).trial(algorithm, replication, work.check)[1].playback()
    curves = [asdict(curve) for curve in playback.curves]
    return encode({"algorithm": algorithm, "curves": curves, "chunks": list(playback.chunks)})


def _stream_trials(experiment: Experiment, work: Work, later: Iterator[list[Json]]) -> Result:
    total = experiment.replications * len(experiment.algorithms)
    trials: list[Trial] = []
    shown: dict[str, Outcome] = {}

    def progress(share: float) -> None:
        work.progress((len(trials) + share) / total)

    for algorithm in experiment.algorithms:
        trial, shown[algorithm] = experiment.trial(algorithm, 0, progress)
        trials.append(trial)
        _stream_playback(algorithm, shown[algorithm], work)
    overviews = Overviews(work)
    while len(trials) < total:
        progress(0)
        overviews.send_if_due(lambda: experiment.result(trials, shown).overview())
        trials.extend(Trial(**fields) for fields in next(later))
    progress(0)
    return experiment.result(trials, shown)


def _stream_playback(algorithm: str, outcome: Outcome, work: Work) -> None:
    playback = outcome.playback()
    work.emit("curves", algorithm=algorithm, curves=[asdict(curve) for curve in playback.curves])
    for index, chunk in enumerate(playback.chunks):
        work.emit("chunk", algorithm=algorithm, chunk=chunk)
        if index == 0:
            work.flush()
    work.flush()


def _pdf(result: Result) -> bytes:
    from planner.reports import report_pdf  # The web server never needs it.

    return report_pdf(result)
