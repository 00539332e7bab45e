"""The places that a plan may pass: stations along the route, each with its sides and heights."""

import math

import numpy as np

from simcore.arrays import Floats
from simcore.escort.course import Course
from simcore.escort.guide.costs import SPEED_SHARE
from simcore.escort.guide.lattice import STRIDE, WINDOW, Lattice
from simcore.site.wind import Wind, winds_at

_ABOVE_M = 42.0
_MOST_LEVELS, _MOST_BELOW = 24, 6
_EDGE_M = 0.2
_SIDES = np.array([-7, -5.5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5.5, 7]) / 7


def lay_lattice(course: Course, forecast: Wind, line: Floats) -> Lattice:
    """Stations are as far apart as the drone flies in a `STRIDE`th of a second, in this wind."""
    rules = course.rules
    spine = _stations(course, forecast, line[:, :3], line[:, 3])
    rise_m = SPEED_SHARE * (rules.climb_m_s + rules.descent_m_s) / 2
    below = min(math.ceil((rules.height_m - rules.floor_m) / rise_m), _MOST_BELOW)
    heights_m = rules.height_m + rise_m * np.arange(-below, _ABOVE_M / rise_m)
    heights_m[0] = max(heights_m[0], rules.floor_m + _EDGE_M)
    heights_m = heights_m[heights_m <= rules.ceiling_m][:_MOST_LEVELS]
    return Lattice(spine, _SIDES * min(0.9 * rules.side_m, 2 * rules.speed_m_s), heights_m)


def _stations(course: Course, forecast: Wind, line: Floats, along_m: Floats) -> Floats:
    rules, moves = course.rules, np.diff(line, axis=0)
    run_m = np.linalg.norm(moves[:, :2], axis=1)
    ways = moves[:, :2] / np.maximum(run_m, 1e-9)[:, None]
    winds = winds_at(forecast, np.column_stack([line[1:, :2], np.full(len(moves), rules.height_m)]))
    tail_m_s = (winds[:, :2] * ways).sum(axis=1)
    cross_m2_s2 = (winds[:, :2] ** 2).sum(axis=1) - tail_m_s**2
    top_m_s = tail_m_s + np.sqrt(np.maximum((SPEED_SHARE * rules.speed_m_s) ** 2 - cross_m2_s2, 0))
    rise_s = np.maximum(moves[:, 2] / rules.climb_m_s, -moves[:, 2] / rules.descent_m_s)
    t_s = np.append(0, np.cumsum(np.maximum(run_m / np.maximum(top_m_s, 1), rise_s) + 1e-9))
    at_s = np.arange(0, max(t_s[-1], WINDOW / STRIDE), 1 / STRIDE)
    x, y, z, along_m = (np.interp(at_s, t_s, column) for column in (*line.T, along_m))
    ahead, behind = (np.clip(np.arange(len(x)) + shift, 0, len(x) - 1) for shift in (2, -2))
    east, north = x[ahead] - x[behind], y[ahead] - y[behind]
    chord_m = np.maximum(np.hypot(east, north), 1e-9)
    return np.column_stack([x, y, z, -north / chord_m, east / chord_m, along_m])
