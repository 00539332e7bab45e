"""Arithmetic on tuples of three floats, which compiled code keeps in registers."""

import math
from typing import Any

from simcore.kernels import kernel_with
from simcore.site.distance import Point

STILL = (0.0, 0.0, 0.0)


@kernel_with(error_model="numpy")
def place(row: Any) -> Point:
    """Of a `DRIVE`, `GUIDE` or `LOG` row."""
    return row.x, row.y, row.z


@kernel_with(error_model="numpy")
def point(rows: Any, index: int) -> Point:
    return rows[index, 0], rows[index, 1], rows[index, 2]


@kernel_with(error_model="numpy")
def plus(a: Point, b: Point, times: float) -> Point:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@kernel_with(error_model="numpy")
def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel_with(error_model="numpy")
def square(a: Point) -> float:
    return a[0] * a[0] + a[1] * a[1] + a[2] * a[2]


@kernel_with(error_model="numpy")
def distance(a: Point, b: Point) -> float:
    return math.sqrt(square(minus(a, b)))
