"""A drawing for the report: shapes as SVG, and labels that the document sets in its own fonts.

A plotting library would take several times as long as all the rest of the report.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Bools, Floats
from simcore.study import Json

INK = "#1b2733"
MUTED = "#5b6875"
PAGE_WIDTH_MM = 174
DASHES = {"solid": "none", "dashed": "24 14", "dotted": "6 10", "dash-dotted": "30 10 6 10"}

_GRID = "#e6eaee"
_AXIS = "#b6bfc8"
_DOTS_PER_MM = 20
_DOTS_PER_PT = _DOTS_PER_MM * 25.4 / 72
_COLUMN_DOTS = 2

Span = tuple[float, float]


class Drawing:
    """Shows the spans `x` and `y`, inside margins that leave room for the labels."""

    def __init__(
        self,
        size_mm: tuple[float, float],
        x: Span,
        y: Span,
        left_mm: float = 0,
        bottom_mm: float = 0,
        pad_mm: float = 0,
    ) -> None:
        self.size_mm, self.x, self.y = size_mm, x, y
        far_mm = np.array([size_mm[0] - pad_mm, pad_mm / 2])
        self._origin_mm = np.array([left_mm, size_mm[1] - bottom_mm])
        self._scale_mm = (far_mm - self._origin_mm) / (x[1] - x[0], y[1] - y[0])
        self._shapes: list[str] = []
        self._labels: list[Json] = []

    def finished(self) -> Json:
        width, height = (round(mm * _DOTS_PER_MM) for mm in self.size_mm)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" fill="none" '
            'fill-rule="nonzero" stroke-linejoin="round">'
        )
        svg = "".join([opening, *self._shapes, "</svg>"])
        return {"size_mm": self.size_mm, "svg": svg, "labels": self._labels}

    def lines(
        self, xy: Floats, starts: Bools, colour: str, width_pt: float, dash: str = "solid"
    ) -> None:
        """Several at once: a new one begins at each of the `starts`."""
        stroke = f'stroke-width="{width_pt * _DOTS_PER_PT:.1f}" stroke-dasharray="{DASHES[dash]}"'
        self._add_path(xy, starts, f'stroke="{colour}" {stroke}')

    def fill(self, xy: Floats, starts: Bools, colour: str) -> None:
        """Rings that run against the others are holes."""
        self._add_path(xy, starts, f'fill="{colour}"')

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width_pt: float, dash: str = "solid"
    ) -> None:
        """It breaks off where a value is missing."""
        xy = np.column_stack([x, y]).astype(float)
        known = np.isfinite(xy).all(axis=1)
        self.lines(xy[known], np.append(True, ~known)[:-1][known], colour, width_pt, dash)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        rows = np.column_stack(np.broadcast_arrays(x, low, high)).astype(float)
        rows = rows[np.isfinite(rows).all(axis=1)]
        ring = np.vstack([rows[:, [0, 1]], rows[::-1][:, [0, 2]]])
        self.fill(ring, np.arange(len(ring)) == 0, colour)

    def discs(self, x: ArrayLike, y: ArrayLike, colour: str, radius_pt: float) -> None:
        radius = radius_pt * _DOTS_PER_PT
        xy = np.column_stack([x, y]).astype(float)
        looks = f'r="{radius:.1f}" fill="{colour}" stroke="#fff" stroke-width="{radius / 9:.1f}"'
        for left, top in self._dots(xy[np.isfinite(xy).all(axis=1)]).tolist():
            self._shapes.append(f'<circle cx="{left}" cy="{top}" {looks}/>')

    def label(self, x: float, y: float, text: str, side: str = "on", colour: str = MUTED) -> None:
        """`side` is `on` the place, or to its `left`, `above` or `below` it."""
        at_mm = self._millimetres(np.array([x, y])).round(2).tolist()
        self._labels.append({"at_mm": at_mm, "text": text, "side": side, "colour": colour})

    def x_axis(self, intervals: int, whole: bool = False, ruled: bool = True) -> None:
        for tick in ticks(self.x, intervals, whole):
            if ruled:
                self.line([tick, tick], self.y, _GRID, 0.5)
            self.label(tick, self.y[0], tick_text(tick), "below")
        self.line(self.x, [self.y[0]] * 2, _AXIS, 0.5)

    def y_axis(self, intervals: int) -> None:
        for tick in ticks(self.y, intervals):
            self.level(tick, tick_text(tick))

    def level(self, y: float, text: str) -> None:
        self.line(self.x, [y, y], _GRID, 0.5)
        self.label(self.x[0], y, text, "left")

    def limit(self, y: float) -> None:
        self.line(self.x, [y, y], MUTED, 0.7, "dashed")

    def thinned(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Of a curve that runs left to right, the ends and extremes in each printable column."""
        column = (x - self.x[0]) * self._scale_mm[0] * _DOTS_PER_MM // _COLUMN_DOTS
        first = np.flatnonzero(np.diff(column, prepend=-np.inf))
        last = np.append(first[1:], len(x)) - 1
        by_height = np.lexsort((y, column))
        kept = np.unique(np.concatenate([first, last, by_height[first], by_height[last]]))
        return x[kept], y[kept]

    def _millimetres(self, xy: Floats) -> Floats:
        found: Floats = self._origin_mm + (xy - (self.x[0], self.y[0])) * self._scale_mm
        return found

    def _dots(self, xy: Floats) -> np.ndarray:
        dots: np.ndarray = (self._millimetres(xy) * _DOTS_PER_MM).round().astype(np.int64)
        return dots

    def _add_path(self, xy: Floats, starts: Bools, looks: str) -> None:
        steps = np.diff(self._dots(xy), axis=0, prepend=[[0, 0]])
        kept = starts | steps.any(axis=1)
        if kept.any():
            template = "".join(np.where(starts[kept], "m%d %d", " %d %d").tolist())
            path = template % tuple(steps[kept].ravel().tolist())
            self._shapes.append(f'<path d="{path}" {looks}/>')


def span_of(values: Sequence[ArrayLike], margin: float = 0.05) -> Span:
    """Holds all that are known with a share to spare, and is never empty."""
    known = np.concatenate([np.ravel(np.asarray(each, float)) for each in [*values, ()]])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    if math.isclose(low, high, abs_tol=1e-12):
        return (low - 0.05 * abs(low), high + (0.05 * abs(high) or 1))
    spare = margin * (high - low)
    return (low - spare if low else 0, high + spare)


def round_step(length: float) -> float:
    """The least of 1, 2, 5, 10, 20 and so on that is no shorter."""
    power = 10.0 ** math.floor(math.log10(length))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= length * (1 - 1e-9))


def ticks(span: Span, intervals: int, whole: bool = False) -> list[float]:
    step = max(round_step((span[1] - span[0]) / intervals), whole)
    first, last = math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9)
    return [count * step for count in range(first, last + 1)]


def tick_text(value: float) -> str:
    return f"{value:,.10g}".replace("-", "−")
