"""The tables, charts and heat maps that a study supplies, whatever they are about."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from planner.reports.charts import HALF_WIDTH_MM
from planner.reports.drawing import DASHES, INK, MUTED, Drawing, span_of
from planner.reports.tables import MAX_ROWS, number, titled
from simcore.outline import wording
from simcore.study import Json

_GREYS = (INK, "#66727e", "#a0aab4")
_GOOD_TO_BAD = np.array([(222, 235, 247), (107, 174, 214), (8, 48, 107)])
_MARKED_POINTS = 30
_HEAT_MAP_COLUMNS = 12


def exhibit_blocks(exhibits: Sequence[Json], colours: Mapping[str, str]) -> list[Json]:
    """Charts take half the page, so neighbouring ones share a block."""
    blocks: list[Json] = []
    for exhibit in exhibits:
        words = {key: exhibit[key] for key in ("type", "title", "caption")}
        if exhibit["type"] != "chart":
            blocks.append(words | (_table if exhibit["type"] == "table" else _heat_map)(exhibit))
            continue
        if not blocks or blocks[-1]["type"] != "charts":
            blocks.append({"type": "charts", "charts": []})
        blocks[-1]["charts"].append(words | _chart(exhibit, colours))
    return blocks


def _label(metric: Json) -> str:
    return titled(metric["label"], metric["unit"])


def _table(table: Json) -> Json:
    columns, rows = table["columns"], table["rows"]
    return {
        "columns": [
            {
                "label": column["label"],
                "unit": column["unit"],
                "words": any(isinstance(row[index], str) for row in rows),
            }
            for index, column in enumerate(columns)
        ],
        "rows": [
            [
                cell if isinstance(cell, str) else number(cell, column["digits"])
                for cell, column in zip(row, columns, strict=True)
            ]
            for row in rows[:MAX_ROWS]
        ],
        "rest": f"{len(rows) - MAX_ROWS:,} more rows are left out." if len(rows) > MAX_ROWS else "",
    }


def _chart(chart: Json, colours: Mapping[str, str]) -> Json:
    legend = []
    x = [series["x"] for series in chart["series"]]
    y = [series[key] for series in chart["series"] for key in ("y", "low", "high")]
    limits = [] if chart["limit"] is None else [chart["limit"]]
    drawing = Drawing((HALF_WIDTH_MM, 46), span_of(x), span_of([*y, limits]), 13, 4.5, 4)
    drawing.x_axis(5, whole=chart["x"]["digits"] == 0)
    drawing.y_axis(6)
    for index, series in enumerate(chart["series"]):
        own = series["name"] in colours
        colour = colours[series["name"]] if own else _GREYS[index % len(_GREYS)]
        dash = list(DASHES)[0 if own else index % len(DASHES)]
        if len(series["low"]):
            drawing.band(series["x"], series["low"], series["high"], f"{colour}26")
        width_pt = 1 + min(1.2, 0.5 * (len(chart["series"]) - 1 - index))
        drawing.line(series["x"], series["y"], colour, width_pt, dash)
        if len(set(series["x"])) == len(series["x"]) <= _MARKED_POINTS:
            drawing.discs(series["x"], series["y"], colour, 1.8)
        legend.append({"name": series["name"], "colour": colour, "dash": dash})
    for limit in limits:
        drawing.limit(limit)
        legend.append({"name": "Limit", "colour": MUTED, "dash": "dashed"})
    labels = {axis: _label(chart[axis]) for axis in "xy"}
    return {"drawing": drawing.finished(), **labels, "legend": legend}


def _shade(share: float) -> str:
    stops = np.linspace(0, 1, len(_GOOD_TO_BAD))
    return "#" + bytes(round(np.interp(share, stops, part)) for part in _GOOD_TO_BAD.T).hex()


def _heat_map(heat_map: Json) -> Json:
    """As a table of shaded cells, in parts where it is too wide for the page."""
    values, digits = np.array(heat_map["values"], float), heat_map["z"]["digits"]
    margins = np.array(heat_map.get("margins") or np.full(values.shape, np.nan), float)
    known = values[np.isfinite(values)]
    low, reach = (known.min(), np.ptp(known) or 1) if len(known) else (0, 1)

    def cell(value: float, margin: float) -> Json:
        share = (value - low) / reach if math.isfinite(value) else math.nan
        share = 1 - share if heat_map["z"]["better"] == "higher" else share
        return {
            "mean": number(value, digits),
            "margin": "" if math.isnan(margin) else f"± {number(margin, digits)}",
            "fill": "#ffffff" if math.isnan(share) else _shade(share),
            "ink": "#ffffff" if share > 0.62 else INK,
        }

    count = len(heat_map["x_values"])
    parts = np.array_split(np.arange(count), max(1, math.ceil(count / _HEAT_MAP_COLUMNS)))
    return {
        **{axis: _label(heat_map[axis]) for axis in "xyz"},
        "parts": [
            {
                "columns": [wording(heat_map["x_values"][column]) for column in part],
                # The first row is lowest, as on an axis.
                "rows": [
                    {
                        "label": wording(y),
                        "cells": list(map(cell, values[r, part], margins[r, part])),
                    }
                    for r, y in reversed(list(enumerate(heat_map["y_values"])))
                ],
            }
            for part in parts
        ],
    }
