"""Run a scenario under several algorithms, over replications on common random numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from simcore.compiling import work_time_s
from simcore.cores import spread_over
from simcore.errors import InputError, Problem, refuse
from simcore.result import Result, Trial
from simcore.scenarios import files_in, load_scenario, parse_scenario
from simcore.schema import Files, Scenario
from simcore.streams import Streams
from simcore.studies import (
    algorithm_in_file,
    checked_algorithm,
    find_algorithm,
    import_algorithm,
    study_of,
)
from simcore.study import Outcome, Progress

DEFAULT_REPLICATIONS = 10
MAX_REPLICATIONS = 1000
MAX_SEED = 2**31 - 1


class Experiment:
    """A scenario that is ready to run. Building one reads its files and may raise `InputError`.

    An algorithm is a registered name, or a pair of a name and a class. `replications` defaults to
    ten, or to one where nothing is random.
    """

    def __init__(
        self,
        scenario: Scenario,
        files: Files,
        algorithms: Sequence[str | tuple[str, type]] = (),
        replications: int | None = None,
        seed: int = 0,
    ) -> None:
        refuse(_range_problems(replications, seed))
        self.study = study_of(scenario.kind)
        self.algorithms = dict(
            (entry, find_algorithm(self.study, entry)) if isinstance(entry, str) else entry
            for entry in algorithms or self.study.default_algorithms
        )
        self.model = self.study.prepare(scenario, files)
        self.scenario = self.model.scenario
        self.replications = replications or (DEFAULT_REPLICATIONS if self.model.is_random else 1)
        self.seed = seed

    def trial(self, algorithm: str, replication: int, progress: Progress) -> tuple[Trial, Outcome]:
        """Simulate and audit one algorithm in one replication."""
        started_s = work_time_s()
        streams = Streams(self.seed, replication)
        outcome = self.model.simulate(self.algorithms[algorithm], streams, progress)
        metrics, violations, tables = outcome.metrics(), outcome.audit(), outcome.tables()
        cpu_s = work_time_s() - started_s
        trial = Trial(algorithm, replication, metrics, violations, tables, cpu_s)
        if replication == 0:
            exports = {name: export(outcome) for name, export in self.study.exports.items()}
            trial = replace(trial, exports={name: data for name, data in exports.items() if data})
        return trial, outcome

    def trials(self, progress: Progress = lambda _: None) -> Iterator[tuple[Trial, Outcome]]:
        """Every trial, replication by replication, so that early results already compare."""
        order = [(name, index) for index in range(self.replications) for name in self.algorithms]
        for done, (name, replication) in enumerate(order):
            yield self.trial(name, replication, _part_of(progress, done, len(order)))
            progress((done + 1) / len(order))

    def replication(self, number: int, progress: Progress = lambda _: None) -> list[Trial]:
        """Every algorithm's trial of one replication, without the outcomes."""
        return [self.trial(name, number, progress)[0] for name in self.algorithms]

    def run(self, progress: Progress = lambda _: None, workers: int = 1) -> Result:
        """The result is the same for any number of worker processes."""
        shown: dict[str, Outcome] = {}

        def replicate(replication: int) -> list[Trial]:
            if replication:
                return self.replication(replication)
            first = list(islice(self.trials(progress), len(self.algorithms)))
            shown.update((trial.algorithm, outcome) for trial, outcome in first)
            return [trial for trial, _ in first]

        trials: list[Trial] = []
        with spread_over(workers, replicate) as spread:
            for done, more in enumerate(spread(range(self.replications)), 1):
                trials += more
                progress(done / self.replications)
        return self.result(trials, shown)

    def result(self, trials: Sequence[Trial], shown: Mapping[str, Outcome]) -> Result:
        """Gather whole replications. `shown` holds each algorithm's first outcome."""
        return Result(self.study, self.scenario, self.model, self.seed, trials, shown)


def _part_of(progress: Progress, done: int, total: int) -> Callable[[float], None]:
    return lambda share: progress((done + share) / total)


def _range_problems(replications: int | None, seed: int) -> Iterator[Problem]:
    if replications is not None and not 1 <= replications <= MAX_REPLICATIONS:
        yield Problem("replications", f"should be from 1 to {MAX_REPLICATIONS}")
    if not 0 <= seed <= MAX_SEED:
        yield Problem("seed", f"should be from 0 to {MAX_SEED}")


def simulate(
    scenario: str | Path | Mapping[str, Any] | Scenario,
    algorithms: str | type | Sequence[str | type] = (),
    *,
    replications: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    workers: int = 1,
    progress: Progress = lambda _: None,
) -> Result:
    """Do what `airground run` does, and write the result files to `out` if it is given.

    `scenario` is a file, an example's name, or a document whose files lie in the working folder.
    An algorithm is a name, a trained policy's file, `module:Class` or a class. On Linux,
    `workers` forked processes share the replications.
    """
    if isinstance(scenario, str | Path):
        scenario, files = load_scenario(scenario)
    else:
        files = files_in(Path.cwd())
        scenario = scenario if isinstance(scenario, Scenario) else parse_scenario(scenario)
    study = study_of(scenario.kind)
    chosen: list[str | tuple[str, type]] = []
    for entry in [algorithms] if isinstance(algorithms, str | type) else algorithms:
        if not isinstance(entry, str):
            chosen.append((checked_algorithm(study, entry).__name__, entry))
        elif in_file := algorithm_in_file(study, Path(entry)):
            chosen.append((Path(entry).name, in_file))
        else:
            chosen.append((entry, import_algorithm(study, entry)) if ":" in entry else entry)
    experiment = Experiment(scenario, files, chosen, replications, seed)
    if out is None:
        return experiment.run(progress, workers)
    try:
        # Before the run, so that a wrong folder costs no waiting.
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError.at(str(out), f"cannot be the output folder: {error.strerror}") from None
    result = experiment.run(progress, workers)
    result.write(out)
    return result
