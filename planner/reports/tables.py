"""A result's figures as rows of ready text."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from simcore.prose import is_count
from simcore.study import Json, Metric

MAX_ROWS = 150
MAX_COLUMNS = 6
_EXTRA_DIGITS = 3

T = TypeVar("T")


def number(value: float | None, digits: int, signed: bool = False) -> str:
    """A difference gets more digits where it would otherwise look like none."""
    if value is None or not math.isfinite(value):
        return "–"
    if signed:
        digits = next((d for d in range(digits, digits + _EXTRA_DIGITS) if round(value, d)), digits)
    rounded = round(value, digits) + 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{digits}f}".replace("-", "−")


def titled(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def in_parts(columns: Sequence[T]) -> Iterator[Sequence[T]]:
    """Even parts, each narrow enough for a page."""
    parts = math.ceil(len(columns) / MAX_COLUMNS)
    for part in range(parts):
        yield columns[part * len(columns) // parts : (part + 1) * len(columns) // parts]


def as_shown(overview: Json) -> Json:
    """Without figures that nothing has. A count has decimals only as a mean of unlike counts."""

    def whole(metric: Json, rows: Iterable[Json]) -> Json:
        figures = (float(row[key]) for row in rows for key in ("mean", "low"))
        is_whole = all(math.isnan(figure) or figure.is_integer() for figure in figures)
        return metric | {"digits": 0} if is_count(Metric(**metric)) and is_whole else metric

    def metrics_of(breakdown: Json) -> list[Json]:
        values = [row["values"] for row in breakdown["rows"]]
        return [whole(m, (each[m["name"]] for each in values)) for m in breakdown["metrics"]]

    measured = {row["metric"] for row in overview["summary"] if not math.isnan(row["mean"])}
    metrics = [metric for metric in overview["metrics"] if metric["name"] in measured]
    return overview | {
        "metrics": [whole(metric, rows_of(overview, metric)) for metric in metrics],
        "breakdowns": [each | {"metrics": metrics_of(each)} for each in overview["breakdowns"]],
    }


def rows_of(overview: Json, metric: Json) -> list[Json]:
    return [row for row in overview["summary"] if row["metric"] == metric["name"]]


def _interval(low: float, high: float, digits: int, signed: bool = False) -> str:
    if math.isnan(low):
        return ""
    return f"{number(low, digits, signed)} to {number(high, digits, signed)}"


def _margin(estimate: Json, digits: int) -> str:
    margin = estimate["high"] - estimate["mean"]
    return "" if math.isnan(margin) else f"± {number(margin, digits)}"


def headline_table(overview: Json) -> list[Json]:
    """The headline metrics, as one table or several, with a column for each algorithm."""

    def cell(row: Json, digits: int) -> Json:
        mean, margin = number(row["mean"], digits), _margin(row, digits)
        return {"mean": mean, "margin": margin, "verdict": row["verdict"]}

    def line(metric: Json, algorithms: Sequence[str]) -> Json:
        rows = [row for row in rows_of(overview, metric) if row["algorithm"] in algorithms]
        cells = [cell(row, metric["digits"]) for row in rows]
        return {"label": titled(metric["label"], metric["unit"]), "cells": cells}

    metrics = [metric for metric in overview["metrics"] if metric["headline"]]
    return [
        {"algorithms": part, "rows": [line(metric, part) for metric in metrics]}
        for part in in_parts(overview["algorithms"])
    ]


def comparison_table(overview: Json) -> list[Json]:
    """Every metric, with each algorithm's mean and its paired difference from the baseline."""

    def line(row: Json, digits: int) -> Json:
        return {
            "algorithm": row["algorithm"],
            "mean": number(row["mean"], digits),
            "interval": _interval(row["low"], row["high"], digits),
            "diff": "" if math.isnan(row["diff"]) else number(row["diff"], digits, signed=True),
            "diff_interval": _interval(row["diff_low"], row["diff_high"], digits, signed=True),
            "verdict": row["verdict"],
        }

    return [
        {
            "label": titled(metric["label"], metric["unit"]),
            "rows": [line(row, metric["digits"]) for row in rows_of(overview, metric)],
        }
        for metric in overview["metrics"]
    ]


def breakdown_tables(breakdown: Json) -> list[Json]:
    """A breakdown with each key's algorithms side by side, in as many tables as its width needs."""
    groups: dict[str, list[Json]] = {}
    for row in breakdown["rows"]:
        groups.setdefault(str(row["key"]), []).append(row)
    shown = list(groups)[: max(1, MAX_ROWS * len(groups) // max(1, len(breakdown["rows"])))]
    rest = f"{len(groups) - len(shown):,} more are in {breakdown['name']}.csv."

    def line(row: Json, metrics: Sequence[Json]) -> Json:
        values = [(row["values"][metric["name"]], metric["digits"]) for metric in metrics]
        cells = [{"mean": number(v["mean"], d), "margin": _margin(v, d)} for v, d in values]
        return {"algorithm": row["algorithm"], "cells": cells}

    return [
        {
            "title": "" if part else breakdown["label"],
            "key": breakdown["key"].capitalize(),
            "columns": [{"label": metric["label"], "unit": metric["unit"]} for metric in metrics],
            "groups": [
                {"label": key, "rows": [line(row, metrics) for row in groups[key]]} for key in shown
            ],
            "rest": rest if len(shown) < len(groups) else "",
        }
        for part, metrics in enumerate(in_parts(breakdown["metrics"]))
    ]
