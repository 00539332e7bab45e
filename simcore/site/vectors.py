"""Arithmetic on tuples of three floats, which compiled code keeps in registers."""

import math
from typing import Any

from simcore.arrays import Floats
from simcore.kernels import unchecked_kernel

Point = tuple[float, float, float]

STILL = (0.0, 0.0, 0.0)


@unchecked_kernel
def place(record: Any) -> Point:
    """Of a record with the fields x, y and z."""
    return record.x, record.y, record.z


@unchecked_kernel
def point_of(rows: Floats, row: int) -> Point:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@unchecked_kernel
def put_point(rows: Floats, row: int, p: Point) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2] = p


@unchecked_kernel
def plus(a: Point, b: Point, times: float) -> Point:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@unchecked_kernel
def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@unchecked_kernel
def between(a: Point, b: Point, share: float) -> Point:
    return plus(a, minus(b, a), share)


@unchecked_kernel
def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@unchecked_kernel
def square(a: Point) -> float:
    return dot(a, a)


@unchecked_kernel
def distance_m(a: Point, b: Point) -> float:
    return math.sqrt(square(minus(a, b)))
