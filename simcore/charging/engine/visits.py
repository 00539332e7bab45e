"""Requests for energy, and the visits to stations that meet them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from math import inf, nan
from typing import TYPE_CHECKING

from simcore.charging.world.links import Link
from simcore.energy.battery import Battery

if TYPE_CHECKING:
    from simcore.charging.engine.station import LiveStation

SERVED_SHARE = 0.95
MAX_ATTEMPTS = 3


class Ending(IntEnum):
    """Why a visit or a request ended. Results spell the names out in words."""

    OPEN = 0
    CHARGED = auto()
    DEPARTED_WHILE_CHARGING = auto()
    DEPARTED_WHILE_QUEUING = auto()
    GAVE_UP_WAITING = auto()
    STRANDED = auto()
    PORT_WENT_OUT = auto()
    MISALIGNED = auto()
    CREDENTIAL_REFUSED = auto()
    MISSED_ITS_DONOR = auto()
    LANE_OR_DONOR_GAVE_ALL_IT_COULD = auto()
    STILL_ON_ITS_WAY = auto()
    STILL_QUEUING = auto()
    STILL_CHARGING = auto()
    NEVER_GIVEN_A_PORT = auto()
    CANCELLED = auto()
    """Of a visit only: another takes its place."""


UNFINISHED = (Ending.STILL_ON_ITS_WAY, Ending.STILL_QUEUING, Ending.STILL_CHARGING)


@dataclass(slots=True, eq=False)
class Request:
    """A vehicle's wish for energy."""

    name: str
    made_s: float
    energy_kwh: float
    """Asked for. A fleet vehicle settles the amount when it reaches the station."""
    departure_s: float = inf
    """When it leaves, charged or not."""
    stays: bool = False
    """It holds its port until it departs."""
    soc: float = nan
    battery: Battery | None = None
    """Unknown for a replayed session, which takes whatever a port gives."""
    flies: bool = False
    vehicle: int = -1
    index: int = -1
    delivered_kwh: float = 0.0
    due_s: float = nan
    """When it would reach its destination without charging."""
    finished_s: float = nan
    ending: int = Ending.OPEN
    setbacks: int = 0

    def may_retry(self) -> bool:
        """Whether it books again after how its last visit ended. Counts the setback."""
        if self.ending in (Ending.CREDENTIAL_REFUSED, Ending.MISSED_ITS_DONOR):
            self.setbacks += 1
            return self.setbacks < MAX_ATTEMPTS
        return self.ending == Ending.PORT_WENT_OUT


@dataclass(slots=True)
class Errand:
    """A donor's way to or from a rendezvous, by road or air."""

    time_s: float
    length_m: float
    energy_kwh: float


@dataclass(slots=True, eq=False)
class Option:
    """A station that could meet a request, and what is predicted of going there."""

    station: "LiveStation"
    link: Link
    arrival_s: float
    """When it would need a port. For a donor, when that should set off."""
    energy_kwh: float
    """To be charged there."""
    arrival_soc: float = nan
    travel_s: float = 0.0
    travel_m: float = 0.0
    travel_kwh: float = 0.0
    detour_s: float = 0.0
    """Travel time added to the trip."""
    place: int = -1
    rest_kwh: float = 0.0
    """What a lane or donor would leave for a static station to give."""
    lead_s: float = 0.0
    """How long it would wait for a donor that set off on time."""
    sortie: tuple[Errand, Errand] | None = None
    choices: int = 1
    reason: str = ""
    """A scheduler may say here why it chose this, such as "the nearest"."""
    _charge_s: float | None = field(default=None, init=False, repr=False)

    def charge_s(self, request: Request) -> float:
        """At the link's full power."""
        if self._charge_s is None:
            soc, power_kw = self.arrival_soc, self.link.power_kw
            self._charge_s = charge_time_s(request, soc, self.energy_kwh, power_kw)
        return self._charge_s


@dataclass(slots=True, eq=False)
class Visit:
    """A request's stay at one station. A time is NaN until it has come."""

    request: Request
    option: Option
    station: "LiveStation"
    index: int
    wanted_kwh: float
    arrival_soc: float
    port_kw: float
    """The most that its link gives just now."""
    on_end: Callable[["Visit"], None] | None = None
    patience_s: float = inf
    energy_kwh: float = 0.0
    port: int = -1
    arrival_s: float = nan
    start_s: float = nan
    full_s: float = nan
    end_s: float = nan
    free_s: float = nan
    """When its port can be used again."""
    stopped_s: float = 0.0
    """Without power, while out of alignment."""
    price_per_kwh: float = 0.0
    fee: float = 0.0
    bill: float = 0.0
    ending: int = Ending.OPEN
    pilot_kw: float = 0.0
    """The power on offer to it."""
    metered_s: float = nan
    """Up to when `energy_kwh` has been counted."""
    full_due_s: float = inf
    """When it will be charged, if the pilot stays as it is."""
    want_kw: float = 0.0
    """What it would take of a shared supply."""
    steady_until_s: float = 0.0
    """Until when that holds, if the pilot stays as it is."""

    @property
    def soc(self) -> float:
        battery = self.request.battery
        return self.arrival_soc + self.energy_kwh / battery.capacity_kwh if battery else nan

    def charge_time_s(self, power_kw: float) -> float:
        """How long the energy still wanted takes."""
        return charge_time_s(self.request, self.soc, self.wanted_kwh - self.energy_kwh, power_kw)


def charge_time_s(request: Request, soc: float, energy_kwh: float, power_kw: float) -> float:
    battery = request.battery
    if battery is None:
        return 3600 * energy_kwh / power_kw
    return battery.charge_time_s(soc, soc + energy_kwh / battery.capacity_kwh, power_kw)
