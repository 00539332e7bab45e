"""Sizing from start to end: search, confirm, and say what was found."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from simcore.charging.model import ChargingModel
from simcore.charging.scenario import ChargingScenario
from simcore.errors import InputError
from simcore.schema import Scenario
from simcore.sizing.answer import answer_of, basis_of, notes_of
from simcore.sizing.bench import Assessment, Bench
from simcore.sizing.bottleneck import find_bottleneck
from simcore.sizing.exhibits import (
    confirmation_table,
    cost_table,
    frontier_charts,
    options_table,
    stations_table,
)
from simcore.sizing.findings import Findings, frame_of
from simcore.sizing.frontier import Option, trace_frontier
from simcore.sizing.lab import Spread
from simcore.sizing.question import Question
from simcore.sizing.search import Search
from simcore.sizing.service import (
    DELAY,
    DELIVERED,
    ON_TIME,
    READY,
    SERVED,
    TURNED_AWAY,
    WAIT,
    WORST_WAIT,
)
from simcore.sizing.space import Design, Space, ports_of
from simcore.sizing.wording import counted, service_words
from simcore.study import Chart, Json, Mark, Progress, Table

_TYPICAL_SIMULATIONS = 400
_FIGURES = (DELIVERED, SERVED, TURNED_AWAY, DELAY, READY, ON_TIME)


def check_sizable(scenario: Scenario) -> ChargingScenario:
    if not isinstance(scenario, ChargingScenario):
        raise InputError.at("kind", "only a charging scenario can be sized")
    return scenario


def size(question: Question, spread: Spread, progress: Progress = lambda _: None) -> Findings:
    """Find the cheapest network that meets the target, or else what keeps every one from it."""
    model = ChargingModel(check_sizable(question.scenario), question.files)
    space = Space(model.scenario, question.settings)
    typical = _TYPICAL_SIMULATIONS / (10 if space.is_separable else 1)
    bench = Bench(space, spread, lambda done: progress(0.97 * (1 - math.exp(-done / typical))))
    search = Search(bench, model.is_random, question.replications)
    if not search.largest.mean("requests"):
        raise InputError.at(
            "", "no vehicle needs to charge in this time, so there is nothing to size"
        )
    winner = search.run()
    options = trace_frontier(search, winner)
    exhibits: list[Table | Chart] = [
        *frontier_charts(bench, options),
        options_table(bench, options),
    ]
    tables = {
        "options": _options_frame(space, options),
        "networks": _networks_frame(space, options),
    }
    details: Json = {"sizing": space.settings.model_dump(mode="json"), "exact": search.is_exact}
    if winner:
        fresh = search.confirmations[-1]
        answer, stations = answer_of(search, fresh), stations_table(search, fresh)
        tables["stations"] = frame_of(stations)
        exhibits = [stations, *cost_table(space, fresh), *exhibits]
        exhibits += [confirmation_table(search)] if model.is_random else []
    else:
        largest = [search.largest, *search.confirmations][-1]
        none = "No network" if search.is_exact else "No network that was tried"
        answer = f"{none} meets the target. The largest gives {service_words(bench, largest)}."
        if search.largest.meets:
            answer += " It met the target in the search, but not on fresh random draws."
        else:
            bottleneck = find_bottleneck(bench, search.largest)
            answer += f" The limit is {bottleneck.words}."
            exhibits.insert(0, bottleneck.evidence)
            details["bottleneck"] = bottleneck.kind
    shown = winner.design if winner else space.present
    return Findings(
        noun="sizing",
        question=question,
        model=model,
        replications=bench.replications,
        simulations=bench.simulations,
        answer=answer,
        basis=basis_of(search, question, model),
        exhibits=exhibits,
        tables=tables,
        marks=_marks(space, shown),
        violations=bench.violations,
        notes=list(notes_of(space)),
        details=details | {"options": [_described(space, option, winner) for option in options]},
        chosen=space.document(winner.design) if winner else None,
    )


def _marks(space: Space, design: Design) -> list[Mark]:
    return [
        Mark(f"{place.station.name} ({counted(build.ports, 'port')})", np.array([place.station.at]))
        for place, build in zip(space.places, design, strict=True)
        if build.ports and place.station.at
    ]


def _described(space: Space, option: Option, winner: Assessment | None) -> Json:
    each = option.assessment
    return {
        "design": [list(build) for build in each.design],
        "ports": ports_of(each.design),
        "cost": space.cost(each.design),
        "figures": {
            metric.name: each.mean(metric.name) for metric in (WAIT, WORST_WAIT, *_FIGURES)
        },
        "meets_target": each.meets,
        "chosen": each is winner,
        "on_frontier": option.on_frontier,
        "remark": option.remark,
    }


def _options_frame(space: Space, options: Sequence[Option]) -> pd.DataFrame:
    rows = [
        {
            "ports": ports_of(each.design),
            "cost": space.cost(each.design),
            **{name: each.mean(name) for name in (WAIT.name, "served", "unmet_kwh")},
            "meets_target": int(each.meets),
            **{name: each.mean(name) for name in ("requests", *(m.name for m in _FIGURES))},
            "option": number,
            "remark": option.remark,
            WORST_WAIT.name: each.mean(WORST_WAIT.name),
        }
        for number, option in enumerate(options, 1)
        for each in [option.assessment]
    ]
    return pd.DataFrame(rows)


def _networks_frame(space: Space, options: Sequence[Option]) -> pd.DataFrame:
    rows = [
        (number, place.station.name, *build[:2], build.grid_limit_kw or math.nan)
        for number, option in enumerate(options, 1)
        for place, build in zip(space.places, option.assessment.design, strict=True)
        if build.ports
    ]
    return pd.DataFrame(rows, columns=["option", "station", "ports", "power_kw", "grid_limit_kw"])
