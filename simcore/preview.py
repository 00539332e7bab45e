"""A quick look at a scenario while it is edited: one replication under its baseline algorithm."""

from dataclasses import asdict

import numpy as np

from simcore.compiling import work_time_s
from simcore.experiment import Experiment
from simcore.schema import Files, Scenario
from simcore.streams import Streams
from simcore.study import Curve, Json, Mark

BUDGET_S = 5.0
_CURVE_POINTS = 160
_PATH_POINTS = 500


class _OverBudgetError(Exception):
    pass


def preview(scenario: Scenario, files: Files, budget_s: float = BUDGET_S) -> Json:
    """The figures are those of a run's first replication with seed 0. Raises `InputError`.

    A simulation that takes more CPU time than the budget is given up, and has no figures.
    """
    experiment = Experiment(scenario, files)
    study, model, glance = experiment.study, experiment.model, experiment.study.glance
    name, algorithm = next(iter(experiment.algorithms.items()))
    nothing: Json = {"algorithm": name, "figures": [], "paths": [], "curve": None}
    ends_s = work_time_s() + budget_s

    def keep_to_budget(_share: float) -> None:
        if work_time_s() > ends_s:
            raise _OverBudgetError

    try:
        outcome = model.simulate(algorithm, Streams(0, 0), keep_to_budget)
    except _OverBudgetError:
        return nothing | {"trouble": "This scenario is too large for a preview. Run it instead."}
    values, playback = outcome.metrics(), outcome.playback()
    metrics = {metric.name: metric for metric in study.metrics}
    curve = next((curve for curve in playback.curves if curve.chart == glance.chart), None)
    return nothing | {
        "trouble": glance.trouble(outcome),
        "figures": [
            {**asdict(metrics[key]), "value": float(values[key])}
            for key in glance.metrics
            if np.isfinite(values.get(key, np.nan))
        ],
        "paths": [
            {"name": mark.name, "points": _thinned(mark.points)}
            for mark in (*filter(_leads_somewhere, model.marks()), *playback.marks)
            if len(mark.points) > 1
        ],
        "curve": _outline(curve) if curve and len(curve.t_s) > 1 else None,
    }


def _leads_somewhere(mark: Mark) -> bool:
    """A place or an outline does not, and the editor draws those itself."""
    return bool((mark.points[0] != mark.points[-1]).any())


def _thinned(points: np.ndarray) -> object:
    rows = np.linspace(0, len(points) - 1, min(len(points), _PATH_POINTS)).round().astype(int)
    return points[rows].round(7).tolist()


def _outline(curve: Curve) -> Json:
    """The highest value in each of equal stretches of time, so that no peak is lost."""
    edges_s = np.linspace(curve.t_s[0], curve.t_s[-1], _CURVE_POINTS + 1)[:-1]
    if curve.steps:
        values = curve.values[np.searchsorted(curve.t_s, edges_s, side="right") - 1].astype(float)
    else:
        values = np.interp(edges_s, curve.t_s, curve.values)
    np.fmax.at(values, np.searchsorted(edges_s, curve.t_s, side="right") - 1, curve.values)
    return {
        "chart": curve.chart,
        "unit": curve.unit,
        "duration_s": float(curve.t_s[-1] - curve.t_s[0]),
        "values": np.nan_to_num(values).round(3).tolist(),
    }
