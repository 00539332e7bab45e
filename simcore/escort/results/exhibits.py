"""Tables and charts that set the algorithms' first flights side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from simcore.arrays import Floats
from simcore.escort.results.metrics import energy_j
from simcore.escort.results.outcome import EscortOutcome
from simcore.escort.results.stretches import hardest
from simcore.study import Chart, Exhibit, Metric, Series, Table

_STRETCHES_SHOWN = 6
_POINTS = 200
_ALGORITHM = Metric("algorithm", "Algorithm")
_PROGRESS = Metric("progress_m", "The ground vehicle's progress", "m", digits=0)
_ENERGY = Metric("energy_j", "Energy", "J", "lower", 0)
_STRETCH_COLUMNS = (
    Metric("kind", "Stretch"),
    Metric("from_m", "From", "m", digits=0),
    Metric("to_m", "To", "m", digits=0),
    Metric("from_s", "At", "s", digits=0),
    Metric("los_min_m", "Least margin", "m", digits=1),
    Metric("cause", "By"),
)


def endurance_gain(saving: float) -> float:
    """The paper's (48): how much longer a battery lasts for this share of energy saved."""
    return saving / (1 - saving)


def exhibits(_model: object, shown: Mapping[str, EscortOutcome]) -> list[Exhibit]:
    reached_m = min(_progress_m(outcome)[-1] for outcome in shown.values())
    along_m = np.linspace(0, reached_m, _POINTS)
    spent_j = {name: _energy_at(outcome, along_m) for name, outcome in shown.items()}
    found: list[Exhibit] = []
    if rows := [row for name, outcome in shown.items() for row in _hardest(name, outcome)]:
        caption = (
            f"In the first replication, the {_STRETCHES_SHOWN} hardest for each algorithm;"
            " stretches.csv has them all. No drone could keep sight on a blind stretch."
        )
        columns = (_ALGORITHM, *_STRETCH_COLUMNS, Metric("where", "Longitude, latitude"))
        found.append(Table("Where it is hard", columns, rows, caption))
    series = [Series(name, along_m.tolist(), joules.tolist()) for name, joules in spent_j.items()]
    found.append(
        Chart("Energy by progress", _PROGRESS, _ENERGY, series, None, "In the first replication.")
    )
    if len(shown) > 1 and reached_m > 0:
        found.append(_savings(shown, {name: joules[-1] for name, joules in spent_j.items()}))
    return found


def _progress_m(outcome: EscortOutcome) -> Floats:
    flight = outcome.flight
    return np.array(flight.mission.course.drive["progress_m"][: flight.index + 1])


def _energy_at(outcome: EscortOutcome, along_m: Floats) -> Floats:
    return np.interp(along_m, _progress_m(outcome), energy_j(outcome.flight))


def _hardest(name: str, outcome: EscortOutcome) -> list[list[str | float]]:
    return [
        [name, *(row[metric.name] for metric in _STRETCH_COLUMNS), _position(row)]
        for row in hardest(outcome.stretches, _STRETCHES_SHOWN)
    ]


def _position(row: Mapping[str, Any]) -> str:
    return f"{row['lon']:.5f}, {row['lat']:.5f}"


def _savings(shown: Mapping[str, EscortOutcome], spent_j: Mapping[str, float]) -> Table:
    baseline, rows = next(iter(shown)), []
    for name, joules in spent_j.items():
        saving, figures = 1 - joules / spent_j[baseline], shown[name].metrics()
        result = "succeeded" if figures["success"] else "failed"
        row: list[str | float] = [name, result, figures["covered_pct"], joules]
        rows.append([*row, 100 * saving, 100 * endurance_gain(saving)])
    columns = (
        _ALGORITHM,
        Metric("result", "Flight"),
        Metric("covered_pct", "Route covered", "%"),
        _ENERGY,
        Metric("saving_pct", "Saving", "%"),
        Metric("endurance_gain_pct", "Endurance gain", "%"),
    )
    caption = f"Against {baseline} in the first replication, as far as every flight came."
    return Table("Energy saved and endurance gained", columns, rows, caption)
