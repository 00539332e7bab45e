"""Charts of intervals and of curves."""

from collections.abc import Mapping, Sequence

import numpy as np

from planner.reports.drawing import PAGE_WIDTH_MM, Drawing, span_of, tick_text, ticks
from planner.reports.tables import rows_of, titled
from simcore.arrays import Floats
from simcore.study import Curve, Json

MAX_PANELS = 5
HALF_WIDTH_MM = PAGE_WIDTH_MM / 2 - 3
_THIRD_WIDTH_MM = (PAGE_WIDTH_MM - 8) / 3
_NAME_LETTERS = 14
_TIME_UNITS = ((4 * 86_400, 86_400, "Days"), (3 * 3600, 3600, "Hours"), (600, 60, "Minutes"))


def interval_charts(overview: Json, colours: Mapping[str, str]) -> list[Json]:
    """Each headline metric's means and intervals, unless there is only one number to show."""
    if len(colours) == 1 and overview["replications"] == 1:
        return []
    return [
        {
            "title": titled(metric["label"], metric["unit"]),
            "hint": f"{metric['better']} is better" if metric["better"] else "",
            "drawing": _intervals(rows_of(overview, metric), colours),
        }
        for metric in overview["metrics"]
        if metric["headline"]
    ]


def _intervals(rows: Sequence[Json], colours: Mapping[str, str]) -> Json:
    names = [row["algorithm"] for row in rows]
    end = _NAME_LETTERS // 2
    names = [n if len(n) <= _NAME_LETTERS + 1 else f"{n[:end]}…{n[-end:]}" for n in names]
    # From zero, so that a small gap looks small.
    x = span_of([0, *([row["mean"], row["high"]] for row in rows)])
    if x[0] < 0:
        x = span_of([x, [row["low"] for row in rows]], 0)
    size_mm = (_THIRD_WIDTH_MM, 6 + 4.5 * len(rows))
    drawing = Drawing(size_mm, x, (len(rows) - 0.4, -0.6), 3 + 1.5 * max(map(len, names)), 5, 4)
    drawing.x_axis(3)
    for place, (row, name) in enumerate(zip(rows, names, strict=True)):
        colour = colours[row["algorithm"]]
        drawing.line(np.clip([row["low"], row["high"]], *x), [place] * 2, f"{colour}73", 3)
        drawing.discs([row["mean"]], [place], colour, 2.8)
        drawing.label(x[0], place, name, "left")
    return drawing.finished()


def curve_charts(curves: Mapping[str, Sequence[Curve]], colours: Mapping[str, str]) -> list[Json]:
    """A panel for each quantity, with each algorithm in its own colour."""
    charts: dict[str, dict[str, list[tuple[Curve, str]]]] = {}
    for algorithm, own in curves.items():
        for curve in own:
            if len(curve.t_s):
                panels = charts.setdefault(titled(curve.chart, curve.unit), {})
                panels.setdefault(curve.name, []).append((curve, colours[algorithm]))
    return [_curve_chart(title, panels) for title, panels in charts.items()]


def _curve_chart(title: str, panels: Mapping[str, Sequence[tuple[Curve, str]]]) -> Json:
    names = list(panels)[:MAX_PANELS]
    wide = [len(names) % 2 == 1 and name == names[0] for name in names]
    return {
        "title": title,
        "hint": f"the first {len(names)} of {len(panels):,}" if len(names) < len(panels) else "",
        "limit": any(curve.limit is not None for name in names for curve, _ in panels[name]),
        "panels": [
            {"title": name, "wide": is_wide, **_curves(panels[name], is_wide)}
            for name, is_wide in zip(names, wide, strict=True)
        ],
    }


def _curves(curves: Sequence[tuple[Curve, str]], wide: bool) -> Json:
    end_s = max(float(curve.t_s[-1]) for curve, _ in curves)
    unit_s, unit = next(((s, u) for least, s, u in _TIME_UNITS if end_s >= least), (1, "Seconds"))
    x = span_of([0, end_s / unit_s], 0)
    low, top = span_of([0, *(v for curve, _ in curves for v in (curve.values, curve.limit or 0))])
    # Loads and queues jump between a few levels, so over each other the last would hide the rest.
    in_lanes = low >= 0 and all(curve.steps for curve, _ in curves)
    floors = in_lanes * 1.4 * top * np.arange(len(curves))[::-1]
    height_mm = max(26, 6 + (11 if wide else 8) * len(curves)) if in_lanes else 32
    size_mm = (PAGE_WIDTH_MM if wide else HALF_WIDTH_MM, height_mm)
    drawing = Drawing(size_mm, x, (low, floors[0] + top), 13, 4.5, 3)
    drawing.x_axis(10 if wide else 6, ruled=False)
    if not in_lanes:
        drawing.y_axis(5)
    for place, (floor, (curve, colour)) in enumerate(zip(floors, curves, strict=True)):
        time, heights = drawing.thinned(*_corners(curve, unit_s))
        if in_lanes:
            for level in (0, ticks((0, top), 5)[-1]):
                drawing.level(floor + level, tick_text(level))
            drawing.band(time, floor, floor + heights, colour)
        # A lane's outline keeps a peak visible that is narrower than a printer's dot. Elsewhere
        # earlier lines are wider, so that equal ones still show each colour.
        width_pt = 0.25 if in_lanes else 0.7 + 0.3 * (len(curves) - 1 - place)
        drawing.line(time, floor + heights, colour, width_pt)
        if curve.limit is not None:
            drawing.limit(floor + curve.limit)
    return {"drawing": drawing.finished(), "x": f"{unit} from the start"}


def _corners(curve: Curve, unit_s: float) -> tuple[Floats, Floats]:
    time, values = curve.t_s / unit_s, np.asarray(curve.values, float)
    return (time.repeat(2)[1:], values.repeat(2)[:-1]) if curve.steps else (time, values)
