"""Ports that share a limit."""

from heapq import heappop, heappush
from math import inf

from simcore.charging.engine.events import POWER
from simcore.charging.engine.log import Flow
from simcore.charging.engine.power.plant import Plant
from simcore.charging.engine.power.policies import (
    cheaper_steps,
    cheapest_wants,
    deadline_shares,
    equal_shares,
)
from simcore.charging.engine.power.supply import Supply, Wiring
from simcore.charging.engine.visits import Visit
from simcore.charging.settings.stations import GridStation
from simcore.charging.world.quarters import Quarters

CONTROL_STEP_S = 60.0
"""How soon power that a tapering battery no longer takes is passed on to the others."""
_POOL = float(Flow.POOL)


class _Reviewed(Supply):
    """A supply that looks at all its vehicles together, at the one next time that matters."""

    def __init__(self, wiring: Wiring, index: int, settings: GridStation) -> None:
        super().__init__(wiring)
        self._index, self._settings = index, settings
        self._limit_kw = (settings.grid_limit_kw or inf) * settings.efficiency
        self._review_s = inf

    def _review_at(self, time_s: float) -> None:
        if time_s != self._review_s:
            self._review_s = time_s
            if time_s < inf:
                self._events.at(time_s, POWER, self._review_if_planned, time_s)

    def _review_if_planned(self, planned_s: float) -> None:
        if planned_s == self._review_s:
            next_s = self._review()
            self._review_s = inf
            self._review_at(next_s)

    def _review(self) -> float:
        """Release those that are charged, share the power anew, and return when to look again."""
        raise NotImplementedError


class ManagedSupply(_Reviewed):
    """Shares what grid, sun and storage can give by the station's load management."""

    def __init__(
        self, wiring: Wiring, index: int, settings: GridStation, quarters: Quarters
    ) -> None:
        super().__init__(wiring, index, settings)
        self._quarters = quarters
        self._charging: list[Visit] = []
        self._plant = None
        if settings.solar_kw or settings.storage:
            self._plant = Plant(index, settings, quarters, wiring.log)
            self._review_at(0.0)

    def connect(self, visit: Visit) -> None:
        self._charging.append(visit)
        super().connect(visit)

    def disconnect(self, visit: Visit) -> None:
        super().disconnect(visit)
        self._charging.remove(visit)
        self._review_at(self._events.now_s)

    def stop(self) -> None:
        if self._plant:
            self._plant.advance(self._events.now_s)

    def _power_changed(self, visit: Visit) -> None:
        visit.steady_until_s = self._events.now_s
        self._review_at(self._events.now_s)

    def _review(self) -> float:
        now_s, settings, charging = self._events.now_s, self._settings, self._charging
        while due := [visit for visit in charging if visit.full_due_s <= now_s]:
            self._finish(due[0])
        limit_kw, next_s = self._limit_kw, inf
        if self._plant:
            limit_kw = self._plant.advance(now_s) * settings.efficiency
        for visit in charging:
            if visit.steady_until_s <= now_s:
                self._meter(visit)
                battery = visit.request.battery
                visit.want_kw = min(
                    visit.port_kw, battery.accepts_kw(visit.soc) if battery else inf
                )
        wants_kw = [visit.port_kw for visit in charging]
        defers = settings.load_management == "cheapest-hours" and bool(charging)
        # Where the limit cannot bind, each battery may simply follow its own curve.
        if follows := defers or self._plant is not None or sum(wants_kw) > limit_kw:
            wants_kw = [visit.want_kw for visit in charging]
        if defers:
            wants_kw, next_s = self._deferred(wants_kw), self._quarters.next_s(now_s)
        if settings.load_management == "equal-share":
            pilots_kw = equal_shares(wants_kw, limit_kw)
        else:
            pilots_kw = deadline_shares(charging, wants_kw, limit_kw)
        full_s, steady_s = self._set_pilots(pilots_kw)
        next_s = min(next_s, full_s, max(steady_s, now_s + CONTROL_STEP_S) if follows else inf)
        if self._plant:
            demand_kw = sum(pilots_kw) / settings.efficiency
            next_s = min(next_s, self._plant.dispatch(demand_kw, bool(charging)))
        return next_s

    def _deferred(self, wants_kw: list[float]) -> list[float]:
        """Less what can wait for cheaper hours."""
        if not (cheaper := cheaper_steps(self._charging, self._events.now_s, self._quarters)):
            return wants_kw
        for visit in self._charging:
            self._meter(visit)
        sun_kw = self._plant.solar_kw * self._settings.efficiency if self._plant else 0.0
        return cheapest_wants(self._charging, wants_kw, self._limit_kw, sun_kw, cheaper)

    def _set_pilots(self, pilots_kw: list[float]) -> tuple[float, float]:
        """Returns when the first is then charged, and until when all want what they do now."""
        now_s, full_s, steady_s = self._events.now_s, inf, inf
        for visit, pilot_kw in zip(self._charging, pilots_kw, strict=True):
            if pilot_kw != visit.pilot_kw:
                self._meter(visit)
                self._offer(visit, pilot_kw)
                visit.steady_until_s = now_s
            if visit.steady_until_s <= now_s:
                visit.steady_until_s = inf
                if pilot_kw and (battery := visit.request.battery):
                    steady_soc = battery.steady_until_soc(visit.soc, visit.port_kw)
                    lasts_s = battery.charge_time_s(visit.soc, steady_soc, pilot_kw)
                    visit.steady_until_s = now_s + lasts_s
            if visit.full_due_s < full_s:
                full_s = visit.full_due_s
            if visit.steady_until_s < steady_s:
                steady_s = visit.steady_until_s
        return full_s, steady_s


class PooledSupply(_Reviewed):
    """Equal shares among replayed sessions, at a cost that does not grow with their number.

    They all take the same power, so one running total says what each has had since it came.
    """

    def __init__(self, wiring: Wiring, index: int, settings: GridStation) -> None:
        super().__init__(wiring, index, settings)
        self._port_kw, self._efficiency = settings.power_kw, settings.efficiency
        self._total_kwh = self._each_kw = self._since_s = 0.0
        self._full_at_kwh: dict[Visit, float] = {}
        self._next_full: list[tuple[float, int, Visit]] = []

    def connect(self, visit: Visit) -> None:
        self._advance()
        self._full_at_kwh[visit] = full_at_kwh = self._total_kwh + visit.wanted_kwh
        heappush(self._next_full, (full_at_kwh, visit.index, visit))
        self._review_at(self._share())

    def disconnect(self, visit: Visit) -> None:
        self._advance()
        short_kwh = self._full_at_kwh.pop(visit) - self._total_kwh
        visit.energy_kwh = (
            max(visit.wanted_kwh - short_kwh, 0.0) if short_kwh > 1e-8 else visit.wanted_kwh
        )
        self._review_at(self._share())

    def _review(self) -> float:
        self._advance()
        _, _, visit = heappop(self._next_full)
        del self._full_at_kwh[visit]
        visit.energy_kwh = visit.wanted_kwh
        self._on_full(visit)
        return self._share()

    def _advance(self) -> None:
        now_s, since_s = self._events.now_s, self._since_s
        if now_s > since_s and (sharing := len(self._full_at_kwh)):
            drawn_kw = self._each_kw * sharing / self._efficiency
            self._log.flows.add(self._index, since_s, now_s, drawn_kw, _POOL)
            self._total_kwh += self._each_kw * (now_s - since_s) / 3600
        self._since_s = now_s

    def _share(self) -> float:
        """Set the share, and return when the next vehicle will be charged."""
        charging, waiting = self._full_at_kwh, self._next_full
        if not charging:
            waiting.clear()
            return inf
        while waiting[0][2] not in charging:
            heappop(waiting)
        share_kw, short_kwh = self._limit_kw / len(charging), waiting[0][0] - self._total_kwh
        self._each_kw = each_kw = share_kw if share_kw < self._port_kw else self._port_kw
        return self._since_s + 3600 * short_kwh / each_kw if short_kwh > 0 else self._since_s
