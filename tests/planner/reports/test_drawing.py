import re

import numpy as np
import pytest

from planner.reports.drawing import Drawing, span_of, ticks


def square():
    """10 mm, or 200 dots, for 100 units each way."""
    return Drawing((10, 10), (0, 100), (0, 100))


def test_a_line_is_drawn_upright_and_breaks_off_at_a_missing_value():
    drawing = square()
    drawing.line([0, 10, 20, 30, 40], [0, 50, np.nan, 100, 100], "#000", 1)
    assert re.findall(' d="(.*?)"', drawing.finished()["svg"]) == ["m0 200 20 -100m40 -100 20 0"]


def test_a_label_stands_at_its_place_inside_the_margins():
    drawing = Drawing((50, 30), (0, 4), (10, 20), left_mm=10, bottom_mm=10)
    drawing.label(1, 15, "here")
    assert drawing.finished()["labels"][0]["at_mm"] == [20, 10]


def test_a_long_curve_is_thinned_but_keeps_its_narrowest_peak_and_dip():
    x, y = np.linspace(0, 100, 100_000), np.full(100_000, 50.0)
    y[[12_345, 67_891]] = 99, 1
    _, thinned = square().thinned(x, y)
    assert (len(thinned) < 500, thinned.max(), thinned.min()) == (True, 99, 1)


@pytest.mark.parametrize(
    ("span", "whole", "expected"),
    [
        ((0, 105), False, [0, 50, 100]),
        ((-0.25, 0.1), False, [-0.2, -0.1, 0, 0.1]),
        ((1, 2), True, [1, 2]),
    ],
)
def test_ticks_are_round_and_inside_their_span(span, whole, expected):
    assert ticks(span, 4, whole) == pytest.approx(expected)


@pytest.mark.parametrize("values", [[], [[np.nan]], [[0, 0]], [[-3], [-3, None]], [[1e9, 1e9]]])
def test_a_span_is_never_empty(values):
    low, high = span_of(values)
    assert low < high
