"""Targets and service, in sentences and tables."""

import math
from collections.abc import Sequence

import numpy as np

from simcore.prose import listed
from simcore.sizing.bench import Assessment, Bench
from simcore.sizing.service import (
    DELAY,
    DELIVERED,
    ON_TIME,
    READY,
    SERVED,
    STRANDED,
    TURNED_AWAY,
    WAIT,
    WORST_WAIT,
    Goal,
)
from simcore.study import Metric, Table

MEETS = Metric("meets_target", "Target")
MET = "Met"

_PHRASES = {
    WAIT: "a 95th-percentile wait of {} min",
    DELIVERED: "{}% of the energy delivered",
    SERVED: "{}% of the requests served",
    READY: "{}% of the vehicles ready by departure",
    ON_TIME: "{}% of the flights on time",
    DELAY: "a mean delay of {} min",
    STRANDED: "{}% of the requests stranded",
    TURNED_AWAY: "{}% leaving without a port",
}


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'s' * (round(count) != 1)}"


def target_words(bench: Bench) -> str:
    phrases = []
    for goal in bench.goals:
        if goal.metric is not STRANDED or bench.space.scenario.fleets:
            bound = "at most" if goal.metric.better == "lower" else "at least"
            where = " at each station" * (goal.metric is WAIT and bench.target.each_station)
            phrases.append(_PHRASES[goal.metric].format(f"{bound} {goal.limit:g}") + where)
    return listed(phrases)


def missed_goals(bench: Bench, assessment: Assessment) -> list[Goal]:
    strains = np.mean(assessment.strains, axis=0)
    return [goal for goal, strain in zip(bench.goals, strains, strict=False) if strain > 1]


def service_words(bench: Bench, assessment: Assessment) -> str:
    """Never the wait alone, and always whatever misses the target."""
    missed = [goal.metric for goal in missed_goals(bench, assessment)]
    asked = [goal.metric for goal in bench.goals if goal.metric is not STRANDED]
    away = [TURNED_AWAY] * (assessment.mean(TURNED_AWAY.name) >= 0.05)
    metrics = dict.fromkeys([WAIT, *asked, *missed, *away])
    words = listed([_PHRASES[m].format(f"{assessment.mean(m.name):,.1f}") for m in metrics])
    if bench.judges_each_station and (worst_min := assessment.mean(WORST_WAIT.name)):
        name = bench.space.places[assessment.worst_place].station.name
        words += f"; the worst station's wait is {worst_min:,.1f} min, at {name}"
    return words


def service_metrics(bench: Bench, assessments: Sequence[Assessment]) -> list[Metric]:
    """Those that say something here."""
    scenario = bench.space.scenario
    occurs = [m for m in (TURNED_AWAY, STRANDED) if any(a.mean(m.name) > 0 for a in assessments)]
    flights = [ON_TIME] if scenario.air_services else []
    has_depot = any(fleet.depot for fleet in scenario.fleets)
    worst = [WORST_WAIT] * bench.judges_each_station
    return [WAIT, *worst, DELIVERED, SERVED, *occurs, *[READY] * has_depot, *flights, DELAY]


def verdict(assessment: Assessment) -> str:
    return MET if assessment.meets else "Missed"


def service_table(
    bench: Bench, title: str, heading: str, rows: Sequence[tuple[str, Assessment]], caption: str
) -> Table:
    metrics = service_metrics(bench, [each for _, each in rows])
    cells: list[list[str | float]] = [
        [label, verdict(each), *(each.mean(m.name) if each.figures else math.nan for m in metrics)]
        for label, each in rows
    ]
    return Table(title, (Metric("case", heading), MEETS, *metrics), cells, caption)
