"""The power that flows through ports which do not affect one another."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from simcore.charging.engine.events import POWER, Events
from simcore.charging.engine.log import Log
from simcore.charging.engine.visits import Visit


class Wiring(NamedTuple):
    events: Events
    log: Log
    on_full: Callable[[Visit], None]


class Supply:
    """Each port has its full power, whatever the others draw."""

    def __init__(self, wiring: Wiring) -> None:
        self._events, self._log, self._on_full = wiring
        self._record = wiring.log.meter.add

    def connect(self, visit: Visit) -> None:
        visit.metered_s = self._events.now_s
        self._power_changed(visit)

    def set_power(self, visit: Visit, port_kw: float) -> None:
        self._meter(visit)
        visit.port_kw = port_kw
        self._power_changed(visit)

    def disconnect(self, visit: Visit) -> None:
        self._meter(visit)
        visit.pilot_kw, visit.full_due_s = 0.0, inf

    def stop(self) -> None:
        """Record what has flowed, at the end of the run."""

    def _power_changed(self, visit: Visit) -> None:
        self._offer(visit, visit.port_kw)
        if visit.full_due_s < inf:
            self._events.at(visit.full_due_s, POWER, self._finish, visit)

    def _finish(self, visit: Visit) -> None:
        if visit.full_due_s <= self._events.now_s:
            self.disconnect(visit)
            self._on_full(visit)

    def _offer(self, visit: Visit, pilot_kw: float) -> None:
        """Set the power on offer to a visit that is metered up to now."""
        visit.pilot_kw = pilot_kw
        needed_s = visit.charge_time_s(pilot_kw) if pilot_kw > 0 else inf
        visit.full_due_s = visit.metered_s + (needed_s if needed_s > 0 else 0.0)

    def _meter(self, visit: Visit) -> None:
        """Count and record the energy that has flowed since the last reading."""
        from_s, now_s, pilot_kw = visit.metered_s, self._events.now_s, visit.pilot_kw
        visit.metered_s = now_s
        if pilot_kw > 0 and now_s > from_s:
            battery = visit.request.battery
            if battery is None:
                self._record(visit.index, from_s, now_s, pilot_kw, 0.0)
                visit.energy_kwh += pilot_kw * (now_s - from_s) / 3600
            else:
                phases = battery.phases(visit.soc, 1.0, pilot_kw, now_s - from_s)
                for duration_s, power_kw, growth_per_s, energy_kwh in phases:
                    until_s = from_s + duration_s if from_s + duration_s < now_s else now_s
                    self._record(visit.index, from_s, until_s, power_kw, growth_per_s)
                    visit.energy_kwh += energy_kwh
                    from_s = until_s
        if now_s >= visit.full_due_s:
            visit.energy_kwh = visit.wanted_kwh  # Exactly, whatever the rounding on the way.
