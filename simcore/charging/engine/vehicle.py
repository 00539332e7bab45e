"""A fleet vehicle's place, charge and clock, and the legs that change them."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from simcore.arrays import Floats
from simcore.charging.engine.legs import SHARE, extra_kwh, leg, make_quiet_trips
from simcore.charging.engine.log import Leg, Log
from simcore.charging.engine.visits import Visit
from simcore.charging.world.links import FleetPlan


class Vehicle:
    """Vehicles meet only at stations, so between them each runs ahead on a clock of its own."""

    def __init__(self, plan: FleetPlan, log: Log, index: int, place: int, soc: float) -> None:
        self.index, self.place, self.soc = index, place, soc
        self.time_s = 0.0
        self.slowdown, self.cold_c = 1.0, 0.0
        self.capacity_kwh = plan.battery.capacity_kwh
        self._travel, self._habits, self._log = plan.travel, plan.habits, log
        self._escapes = plan.escapes
        self.costs, self.costs_until_s = plan.travel.at(0.0)

    def look_at_roads(self) -> None:
        if self.time_s >= self.costs_until_s:
            self.costs, self.costs_until_s = self._travel.at(self.time_s)

    def make_quiet_trips(
        self, trips: NDArray[np.void], first: int, end_s: float, scratch: Floats
    ) -> tuple[int, int]:
        """The trip that needs more thought, or -1 after the last; and how many it has done."""
        self.look_at_roads()
        number, (_, self.place, self.time_s, self.soc), rows, done = make_quiet_trips(
            trips,
            first,
            (self.index, self.place, self.time_s, self.soc),
            self._habits,
            self.costs.table,
            self.costs_until_s,
            self._escapes,
            end_s,
            scratch,
        )
        self._log.legs.packed += scratch[:rows].tobytes()
        return number, done

    def move(self, destination: int, kind: Leg) -> bool:
        """Travel and record a leg. False if the battery runs out on it."""
        self.look_at_roads()
        origin, travel, costs = self.place, self._travel, self.costs
        free_s, held_s = costs.time_s[origin][destination], 0.0
        if self.time_s + free_s * self.slowdown > self.costs_until_s and travel.way:
            way = travel.way(origin, destination, self.time_s, self.slowdown)
            edges, free_s, held_s, length_m, used_kwh, rerouted = way
            self._log.detours[self.index, self.time_s] = edges
            self._log.reroutes += rerouted
        else:
            length_m = costs.length_m[origin][destination]
            used_kwh = costs.energy_kwh[origin][destination]
        moving_s = free_s * self.slowdown
        used_kwh += extra_kwh(self._habits, free_s, moving_s, self.cold_c)
        return self._spend(used_kwh, moving_s + held_s, moving_s, destination, length_m, kind)

    def hover(self, time_s: float) -> bool:
        return self._spend(
            self._travel.hover_kw * time_s / 3600, time_s, 0.0, self.place, 0.0, Leg.HOVER
        )

    def leave(self, visit: Visit) -> bool:
        """Take on a visit's energy, less what it used on a lane or hovering unpowered."""
        self.time_s, self.soc, link = visit.end_s, visit.soc, visit.option.link
        if link.lane_s and visit.port >= 0:
            used_kwh = (
                link.lane_kwh + self._travel.heating_kw_per_c * self.cold_c * link.lane_s / 3600
            )
            return self._spend(used_kwh, 0.0, link.lane_s, link.exit, link.lane_m, Leg.LANE)
        if used_kwh := link.hover_kw * visit.stopped_s / 3600:
            return self._spend(used_kwh, 0.0, 0.0, self.place, 0.0, Leg.HOVER)
        return True

    def _spend(
        self,
        used_kwh: float,
        time_s: float,
        moving_s: float,
        destination: int,
        length_m: float,
        kind: Leg,
    ) -> bool:
        state = self.index, self.place, self.time_s, self.soc
        row, (_, self.place, self.time_s, self.soc) = leg(
            state, self.capacity_kwh, used_kwh, time_s, moving_s, destination, length_m, kind
        )
        self._log.legs.add(*row)
        return row[SHARE] == 1.0

    def wait_for_a_way(self, destination: int) -> None:
        """Stay while every road there is closed."""
        self.look_at_roads()
        while self.costs.time_s[self.place][destination] == inf and self.costs_until_s < inf:
            self.wait_for_a_change()

    def wait_for_a_change(self) -> None:
        self.time_s = self.costs_until_s
        self.look_at_roads()
