"""A station's solar panels and stationary storage."""

from math import inf

from simcore.charging.engine.log import Flow, Log
from simcore.charging.settings.stations import GridStation
from simcore.charging.world.quarters import Quarters

_INSTANT_H = 1e-3 / 3600


class Plant:
    """Sun is used first, and what is left over is stored or lost: nothing is sold to the grid."""

    def __init__(self, index: int, settings: GridStation, quarters: Quarters, log: Log) -> None:
        self._index, self._quarters, self._log = index, quarters, log
        self._limit_kw = settings.grid_limit_kw
        self._sun_kw = settings.solar_kw * quarters.sun(settings.at) if settings.solar_kw else None
        self._storage = storage = settings.storage
        self._stored_kwh = storage.start_soc * storage.capacity_kwh if storage else 0.0
        self._now_s = self.solar_kw = self._solar_used_kw = self._storing_kw = 0.0

    def advance(self, now_s: float) -> float:
        """Record what has flowed since the last dispatch, and return the power now on hand."""
        if now_s > self._now_s:
            for kind, power_kw in (
                (Flow.SOLAR, -self._solar_used_kw),
                (Flow.STORAGE, self._storing_kw),
            ):
                if power_kw:
                    self._log.flows.add(self._index, self._now_s, now_s, power_kw, kind)
            self._stored_kwh += self._gain_kw() * (now_s - self._now_s) / 3600
        self._now_s = now_s
        if self._sun_kw is not None:
            self.solar_kw = float(self._sun_kw[self._quarters.index(now_s)])
        return (self._limit_kw or inf) + self.solar_kw + self._can_give_kw()

    def dispatch(self, demand_kw: float, busy: bool) -> float:
        """Meet a demand within what is on hand, and return when that must be looked at again."""
        spare_kw = self.solar_kw + (self._limit_kw or 0.0) - demand_kw
        self._storing_kw = max(min(spare_kw, self._can_take_kw()), -self._can_give_kw())
        self._solar_used_kw = min(self.solar_kw, demand_kw + max(self._storing_kw, 0.0))
        next_s = inf
        if self._sun_kw is not None and (busy or self._can_take_kw()):
            next_s = self._quarters.next_s(self._now_s)
        if self._storage and self._storing_kw:
            goal_kwh = self._storage.capacity_kwh if self._storing_kw > 0 else 0.0
            next_s = min(
                next_s, self._now_s + 3600 * (goal_kwh - self._stored_kwh) / self._gain_kw()
            )
        return next_s

    def _gain_kw(self) -> float:
        charging = self._storage and self._storing_kw > 0
        return self._storing_kw * (self._storage.efficiency if self._storage and charging else 1.0)

    def _can_give_kw(self) -> float:
        storage = self._storage
        return (
            storage.power_kw
            if storage and self._stored_kwh > storage.power_kw * _INSTANT_H
            else 0.0
        )

    def _can_take_kw(self) -> float:
        storage = self._storage
        has_room = (
            storage and storage.capacity_kwh - self._stored_kwh > storage.power_kw * _INSTANT_H
        )
        return storage.power_kw if storage and has_room else 0.0
