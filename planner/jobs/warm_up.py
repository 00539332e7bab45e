"""Pays for imports, compiled code and the examples' sites before a user is waiting."""

import gc
import operator
from collections.abc import Iterator

from planner.inputs import inputs_of, stored_files
from planner.map_cache import gzipped_map_of
from planner.models import Scenario
from simcore.experiment import Experiment
from simcore.precompile import is_compiled
from simcore.scenarios import parse_scenario
from simcore.studies import algorithms_of

EXAMPLES = ("helsinki-charging", "helsinki-escort", "helsinki-corridor")
_OUR_PACKAGES = ("simcore.", "agents.")


def can_warm_up() -> bool:
    """Before all is compiled, a step could take a minute, with nobody told why they wait."""
    return is_compiled() and Scenario.objects.filter(project=None, example__in=EXAMPLES).exists()


def warm_up_steps() -> Iterator[None]:
    """Each step is short, so that work can come between any two."""
    for wanted in EXAMPLES:
        example = Scenario.objects.get(project=None, example=wanted)
        scenario, inputs = parse_scenario(example.document), inputs_of(example)
        known = algorithms_of(scenario.kind).items()
        # Another package's algorithm may take any time.
        algorithms = [name for name, each in known if each.__module__.startswith(_OUR_PACKAGES)]
        yield
        experiment = Experiment(scenario, stored_files(inputs), algorithms, replications=1)
        yield
        for trial, outcome in experiment.trials():
            shown = {trial.algorithm: outcome}
            yield
        gzipped_map_of(example.document, inputs, read=operator.call)
        yield
        if wanted == EXAMPLES[0]:
            from planner.reports import report_pdf

            yield
            report_pdf(experiment.result([trial], shown))
            yield
    # What is loaded by now stays, and going through it would slow each later collection.
    gc.collect()
    gc.freeze()
