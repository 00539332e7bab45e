"""The figures of a fleet that compiled code reads."""

from typing import NamedTuple


class Habits(NamedTuple):
    capacity_kwh: float
    delay_kw: float
    heating_kw_per_c: float
    hover_kw: float
    hover_s: float
    """At work, after each trip."""
    request_soc: float
    reserve_soc: float
