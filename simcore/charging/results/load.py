"""Power over time, exactly: a sum of stretches that are constant or exponential."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simcore.arrays import Floats, Ints, counted_out

_PAIRS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Load:
    """A stretch draws `power_kw * exp(growth_per_s * (t - from_s))` from `from_s` to `until_s`."""

    from_s: Floats
    until_s: Floats
    power_kw: Floats
    growth_per_s: Floats

    def __getitem__(self, rows: np.ndarray) -> "Load":
        return Load(
            self.from_s[rows], self.until_s[rows], self.power_kw[rows], self.growth_per_s[rows]
        )

    def energy_kwh(self) -> Floats:
        """Of each stretch."""
        return self._energy_kwh(self.until_s - self.from_s)

    def highest_kw(self) -> Floats:
        """Of each stretch."""
        return self.power_kw * np.exp(
            np.maximum(self.growth_per_s, 0) * (self.until_s - self.from_s)
        )

    @cached_property
    def peak_kw(self) -> float:
        """A sum of exponentials is convex, so it peaks where a stretch starts or ends."""
        if not len(self.from_s):
            return 0.0
        peak_kw = self.power_at(np.unique(np.concatenate([self.from_s, self.until_s]))).max()
        if (self.growth_per_s > 0).any():
            peak_kw = max(peak_kw, self.power_at(np.unique(self.until_s), just_before=True).max())
        return max(round(float(peak_kw), 8), 0.0)

    def power_at(self, times_s: Floats, just_before: bool = False) -> Floats:
        """The total at each of some sorted times."""
        first, last = (
            np.searchsorted(times_s, edge_s, side="right" if just_before else "left")
            for edge_s in (self.from_s, self.until_s)
        )
        steady_kw = np.where(self.growth_per_s == 0, self.power_kw, 0.0)
        size = len(times_s) + 1
        steps_kw = np.bincount(first, steady_kw, size) - np.bincount(last, steady_kw, size)
        total_kw = np.cumsum(steps_kw, dtype=float)[:-1]
        for rows, at in _pairs(np.flatnonzero(self.growth_per_s), first, last):
            growth = np.exp(self.growth_per_s[rows] * (times_s[at] - self.from_s[rows]))
            total_kw += np.bincount(at, self.power_kw[rows] * growth, size - 1)
        return total_kw

    def energy_between(self, edges_s: Floats) -> Floats:
        """The total in each interval between some sorted times."""
        bins = len(edges_s) - 1
        first = np.maximum(np.searchsorted(edges_s, self.from_s, side="right") - 1, 0)
        last = np.minimum(np.searchsorted(edges_s, self.until_s), bins)
        total_kwh = np.zeros(bins)
        for rows, at in _pairs(np.flatnonzero(last > first), first, last):
            part = self[rows]
            before_s = np.maximum(edges_s[at] - part.from_s, 0)
            after_s = np.minimum(edges_s[at + 1], part.until_s) - part.from_s
            total_kwh += np.bincount(
                at, part._energy_kwh(after_s) - part._energy_kwh(before_s), bins
            )
        return total_kwh

    def _energy_kwh(self, elapsed_s: Floats) -> Floats:
        growth = self.growth_per_s
        weighted_s = np.divide(
            np.expm1(growth * elapsed_s), growth, elapsed_s.copy(), where=growth != 0
        )
        energy_kwh: Floats = self.power_kw * weighted_s / 3600
        return energy_kwh


def _pairs(rows: Ints, first: Ints, last: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Each row with each index from its `first` to before its `last`, in bounded batches."""
    counts = (last - first)[rows]
    before = np.cumsum(counts) - counts
    start = 0
    while start < len(rows):
        end = np.searchsorted(before, before[start] + _PAIRS_AT_ONCE)
        item, step = counted_out(counts[start:end])
        batch = rows[start:end][item]
        yield batch, first[batch] + step
        start = int(end)
