"""A session log as demand: as it was, or redrawn day by day to a demand factor."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from simcore.arrays import Floats, Ints, Texts, counted_out
from simcore.charging.demand.logged_stations import derive_stations, match_stations
from simcore.charging.settings.sessions import Sessions
from simcore.charging.settings.stations import Station, logged_as
from simcore.errors import InputError
from simcore.files.sessions import SessionLog
from simcore.period import Period, unix_s
from simcore.streams import Streams

MAX_SESSIONS = 5_000_000
_DAY_S = 86_400


@dataclass(frozen=True)
class Arrivals:
    """Sessions in order of arrival, in seconds from the scenario's start."""

    vehicle: Texts
    arrival_s: Floats
    departure_s: Floats
    """Infinite where the log has none."""
    energy_kwh: Floats
    station: Ints
    """-1 where any station without a `logged_as` list will do."""

    def __getitem__(self, rows: np.ndarray) -> "Arrivals":
        return Arrivals(*(getattr(self, column.name)[rows] for column in fields(self)))


class Replay:
    """The part of a log that a scenario uses, with the stations and period that follow from it."""

    def __init__(
        self,
        log: SessionLog,
        settings: Sessions,
        stations: Sequence[Station],
        zone: ZoneInfo,
        start: datetime | None,
        hours: float | None,
    ) -> None:
        self.settings = settings
        self._zone = zone
        rows = self._rows_in_window(log)
        self.stations = tuple(stations) or derive_stations(log, rows)
        self._first_day = settings.first_day or self._local(log.arrival_s[rows[0]]).date()
        self._last_day = settings.last_day or self._local(log.arrival_s[rows[-1]]).date()
        start = start or datetime.combine(self._first_day, time())
        self._start_unix_s = unix_s(start, zone)
        self._logged = Arrivals(
            log.vehicle[rows],
            log.arrival_s[rows] - self._start_unix_s,
            np.nan_to_num(log.departure_s[rows], nan=math.inf) - self._start_unix_s,
            log.energy_kwh[rows],
            match_stations(log, rows, self.stations),
        )
        midnight = datetime.combine(self._last_day + timedelta(days=1), time())
        length_s = hours * 3600 if hours else unix_s(midnight, zone) - self._start_unix_s
        self.period = Period(start, zone, max(length_s, 0))
        """In which sessions arrive."""
        self._as_logged = self._named(self._logged)
        if settings.demand_factor is not None and length_s > 0:
            self._index_days(settings.demand_factor)
        elif not len(self._as_logged.arrival_s):
            raise InputError.at("start", f"no session arrives after it. {self._span(log)}")
        self.notes = self._notes(log, derived=not stations)

    def arrivals(self, streams: Streams) -> Arrivals:
        factor = self.settings.demand_factor
        if factor is None:
            return self._as_logged
        # One stream for each whole day's worth, so that a higher factor only adds sessions.
        layers, weeks = [], np.zeros((0, len(self._days)), int)
        for layer in range(math.ceil(factor)):
            random = streams.of("sessions", layer)
            weeks = np.vstack([weeks, self._draw_weeks(random, weeks)])
            layers.append(self._draw_sessions(random, weeks[-1], factor - layer))
        rows, arrival_s = (np.concatenate(column) for column in zip(*layers, strict=True))
        order = np.argsort(arrival_s, kind="stable")
        drawn, arrival_s = self._logged[rows[order]], arrival_s[order]
        departure_s = arrival_s + (drawn.departure_s - drawn.arrival_s)
        return self._named(
            Arrivals(drawn.vehicle, arrival_s, departure_s, drawn.energy_kwh, drawn.station)
        )

    def describe(self) -> str:
        factor, days = self.settings.demand_factor, f"from {self._first_day} to {self._last_day}"
        if factor is None:
            return f"The demand is the log's {days}."
        return f"The demand is {factor:g} times the log's {days}, drawn day by day."

    def _local(self, moment_unix_s: float) -> datetime:
        return datetime.fromtimestamp(moment_unix_s, self._zone)

    def _span(self, log: SessionLog) -> str:
        first, last = (self._local(moment).date() for moment in log.arrival_s[[0, -1]])
        return f"The log runs from {first} to {last}"

    def _rows_in_window(self, log: SessionLog) -> Ints:
        first, last = self.settings.first_day, self.settings.last_day
        from_s = unix_s(datetime.combine(first, time.min), self._zone) if first else -math.inf
        until_s = unix_s(datetime.combine(last, time.max), self._zone) if last else math.inf
        rows = np.flatnonzero((log.arrival_s >= from_s) & (log.arrival_s <= until_s))
        if not len(rows):
            raise InputError.at("sessions", f"no session is in the date window. {self._span(log)}")
        return rows

    def _named(self, arrivals: Arrivals) -> Arrivals:
        """Keep those in the period, and number a name's sessions: each is a vehicle of its own."""
        kept = arrivals[(arrivals.arrival_s >= 0) & (arrivals.arrival_s < self.period.duration_s)]
        names = np.where(kept.vehicle == "", "Session", kept.vehicle).tolist()
        numbers = {name: count(1) for name, uses in Counter(names).items() if uses > 1}
        kept.vehicle[:] = [f"{n} #{next(numbers[n])}" if n in numbers else n for n in names]
        return kept

    def _index_days(self, factor: float) -> None:
        """Days are counted from the window's first, on the local clock."""
        moments = pd.to_datetime(self._logged.arrival_s + self._start_unix_s, unit="s", utc=True)
        clock = moments.tz_convert(self._zone).tz_localize(None) - pd.Timestamp(self._first_day)
        day, self._time_of_day_s = np.divmod(clock.total_seconds().to_numpy(), _DAY_S)
        self._log_days = (self._last_day - self._first_day).days + 1
        self._day_starts = np.searchsorted(day, np.arange(self._log_days + 1))
        self._days = np.array([(day - self._first_day).days for day in self.period.days()])
        for offset in self._days[self._days % 7 >= self._log_days][:1]:
            weekday = f"{self._first_day + timedelta(days=int(offset)):%A}"
            raise InputError.at("sessions.demand_factor", f"the log has no {weekday} to draw from")
        expected = factor * len(day) * len(self._days) / self._log_days
        if expected > MAX_SESSIONS:
            raise InputError.at(
                "sessions.demand_factor",
                f"makes about {expected:,.0f} sessions; the limit is {MAX_SESSIONS:,}",
            )

    def _draw_weeks(self, random: np.random.Generator, earlier: Ints) -> Ints:
        """For each day, the week of the log that it is taken from.

        Two copies of one logged day would bring every vehicle twice in the same second, so a
        week comes again only after all the others.
        """
        choices, layer = (self._log_days - self._days % 7 + 6) // 7, len(earlier)
        used = layer % choices
        weeks: Ints = random.integers(choices - used)
        in_this_round = np.arange(layer)[:, None] >= layer - used
        for taken in np.sort(np.where(in_this_round, earlier, choices), axis=0):
            weeks += weeks >= taken
        return weeks

    def _draw_sessions(
        self, random: np.random.Generator, weeks: Ints, share: float
    ) -> tuple[Ints, Floats]:
        source = self._days % 7 + 7 * weeks
        day, step = counted_out(np.diff(self._day_starts)[source])
        rows = self._day_starts[source][day] + step
        clock_s = self._days[day] * _DAY_S + self._time_of_day_s[rows]
        moments = (pd.Timestamp(self._first_day) + pd.to_timedelta(clock_s, unit="s")).tz_localize(
            self._zone, ambiguous=np.ones(len(rows), bool), nonexistent=timedelta(hours=1)
        )
        start = pd.Timestamp(self._start_unix_s, unit="s", tz="UTC")
        kept = random.random(len(rows)) < share
        return rows[kept], (moments - start).total_seconds().to_numpy()[kept]

    def _notes(self, log: SessionLog, derived: bool) -> list[str]:
        notes = list(log.notes)
        if derived:
            notes.append("The stations' ports and powers are estimated from the log.")
        sessions = self._as_logged
        unlisted_kw = max((s.power_kw for s in self.stations if logged_as(s) == ()), default=0.0)
        power_kw = np.array([*(s.power_kw for s in self.stations), unlisted_kw])[sessions.station]
        most_kwh = power_kw * (sessions.departure_s - sessions.arrival_s) / 3600
        if short := int(np.count_nonzero(most_kwh < 0.95 * sessions.energy_kwh)):
            notes.append(
                f"{short:,} of the sessions cannot be served even with no wait: "
                "they took more energy than their port gives in their stay."
            )
        return notes
