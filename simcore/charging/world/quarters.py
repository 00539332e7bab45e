"""Prices, temperature and sun for each quarter hour of a run."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from simcore.arrays import Bools, Floats, Ints
from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.operation import MILD_C
from simcore.charging.settings.windows import Window
from simcore.period import Period
from simcore.schema import LonLat

if TYPE_CHECKING:
    from simcore.files.weather import Conditions, Weather

QUARTER_S = 900
OVERRUN_S = 31 * 86_400
"""A log's last sessions may run on after its period. Beyond this the last quarter's values hold."""

Step = tuple[float, float, float]
"""The price, start and end of a stretch with one price."""


class Quarters:
    """Each quarter of elapsed time is looked up on the local clock, so clock changes are right."""

    def __init__(
        self, scenario: ChargingScenario, period: Period, weather: "Weather | None"
    ) -> None:
        self._scenario, self._period, self._weather = scenario, period, weather
        first = math.floor(period.start_unix_s / QUARTER_S)
        overrun_s = OVERRUN_S if scenario.sessions else 8 * 86_400
        last = math.ceil((period.start_unix_s + period.duration_s + overrun_s) / QUARTER_S)
        self._unix_s = np.arange(first, last + 1) * float(QUARTER_S)
        self.edges_s: Floats = self._unix_s - period.start_unix_s
        self._first_s, self._last = float(self.edges_s[0]), last - first - 1

    def index(self, time_s: float) -> int:
        index = int((time_s - self._first_s) // QUARTER_S)
        return index if index < self._last else self._last

    def indexes(self, times_s: Floats) -> Ints:
        return np.searchsorted(self.edges_s[1:-1], times_s, side="right")

    def next_s(self, time_s: float) -> float:
        """When the next quarter begins; never, in the last."""
        index = self.index(time_s)
        return self._first_s + (index + 1) * QUARTER_S if index < self._last else math.inf

    @cached_property
    def _local(self) -> pd.DatetimeIndex:
        moments = pd.to_datetime(self._unix_s[:-1].astype(np.int64), unit="s", utc=True)
        return moments.tz_convert(self._period.zone).tz_localize(None)

    @cached_property
    def _cells(self) -> tuple[np.ndarray, ...]:
        local = self._local
        cells = (local.month - 1, local.day_of_week, local.hour * 4 + local.minute // 15)
        return tuple(np.asarray(cell) for cell in cells)

    @property
    def hour(self) -> Ints:
        return np.asarray(self._cells[2] // 4)

    @cached_property
    def month(self) -> Ints:
        """Calendar months from the first. What runs on after the period is billed with its last."""
        months = np.asarray(self._local.year * 12 + self._local.month, dtype=np.int64)
        return np.asarray(
            np.minimum(months, months[self.index(self._period.duration_s - 1e-3)]) - months[0]
        )

    @cached_property
    def price_per_kwh(self) -> Floats:
        tariff = self._scenario.tariff
        if not tariff.periods:
            return np.full(self._last + 1, float(tariff.base_price_per_kwh))
        return np.asarray(tariff.table()[self._cells])

    @cached_property
    def _price_steps(self) -> tuple[list[float], list[float]]:
        """When the price changes, and what it is before the first change and after each."""
        changes = np.flatnonzero(np.diff(self.price_per_kwh)) + 1
        return self.edges_s[changes].tolist(), self.price_per_kwh[np.append(0, changes)].tolist()

    def price_steps(self, from_s: float, until_s: float) -> list[Step]:
        changes_s, prices = self._price_steps
        low, high = bisect_right(changes_s, from_s), bisect_right(changes_s, until_s)
        edges_s = [from_s, *changes_s[low:high], until_s]
        return list(zip(prices[low : max(low, high) + 1], edges_s, edges_s[1:], strict=False))

    def spans_outside(self, windows: Iterable[Window]) -> list[tuple[float, float]]:
        within: Bools = np.any([window.table() for window in windows], axis=0)[self._cells]
        edges_s = self.edges_s[np.flatnonzero(np.diff(within, prepend=True, append=True))]
        return list(zip(edges_s[::2].tolist(), edges_s[1::2].tolist(), strict=True))

    @cached_property
    def _conditions(self) -> "Conditions | None":
        return self._weather.at(self._unix_s[:-1] + QUARTER_S / 2) if self._weather else None

    @cached_property
    def cold_c(self) -> Floats:
        """Degrees below mild."""
        given = (
            self._conditions.temperature_c
            if self._conditions
            else self._scenario.weather.temperature_c
        )
        return np.maximum(MILD_C - given, np.zeros(self._last + 1))

    def sun(self, at: LonLat | None) -> Floats:
        """Sunshine on level ground, as a share of the 1 kW/m² at which panels are rated."""
        if self._conditions:
            return np.minimum(self._conditions.irradiance_w_m2 / 1000, 1)
        assert at is not None
        clear_w_m2 = clear_sky_w_m2(self._unix_s[:-1] + QUARTER_S / 2, at)
        return np.minimum(self._scenario.weather.clearness * clear_w_m2 / 1000, 1)


def clear_sky_w_m2(unix_s: Floats, at: LonLat) -> Floats:
    """Haurwitz's model, with the sun's place to within a degree."""
    year = 2 * np.pi * (unix_s / 86_400 - 79.5) / 365.2422  # From the March equinox.
    declination = np.radians(23.44) * np.sin(year)
    sundial_min = 9.87 * np.sin(2 * year) - 7.53 * np.cos(year) - 1.5 * np.sin(year)
    hour_angle = np.radians((unix_s % 86_400 / 60 + sundial_min) / 4 + at[0] - 180)
    latitude = np.radians(at[1])
    height = np.sin(latitude) * np.sin(declination)
    height += np.cos(latitude) * np.cos(declination) * np.cos(hour_angle)
    return np.where(height > 0, 1098 * height * np.exp(-0.059 / np.maximum(height, 1e-3)), 0.0)
