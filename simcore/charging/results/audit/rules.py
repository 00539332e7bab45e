"""How the audit states a rule: as what must hold, so that a NaN breaks it."""

from collections.abc import Iterator

import numpy as np

from simcore.arrays import Bools, Floats, Ints, Texts

TOLERANCE = 1e-6


def each(holds: np.ndarray, names: Texts, fault: str) -> Iterator[str]:
    return (f"{name} {fault}" for name in names[~holds])


def equal(left: np.ndarray, right: np.ndarray) -> Bools:
    return np.asarray(np.abs(left - right) <= TOLERANCE * (1 + np.abs(right)))


def in_turn(group: Ints, start_s: Floats, end_s: Floats) -> Ints:
    """The order of some spans: by group, then by their middles.

    Complex numbers sort by one part and then the other in a single pass, which is quick for
    records that are mostly in order.
    """
    key = np.empty(len(group), complex)
    key.real, key.imag = group, start_s + end_s
    return np.argsort(key, kind="stable")


def follow_on(group: Ints, start_s: Floats, end_s: Floats) -> Bools:
    """Whether each span starts no sooner than the end of the one before it in its group."""
    order = in_turn(group, start_s, end_s)
    before, after = order[:-1], order[1:]
    holds = np.ones(len(group), bool)
    holds[after] = (group[after] != group[before]) | (start_s[after] >= end_s[before] - TOLERANCE)
    return holds
