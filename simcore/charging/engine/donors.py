"""Donors: vehicles that go out to meet others and give them their own energy."""

from dataclasses import dataclass
from functools import lru_cache
from math import isnan, nan
from typing import TYPE_CHECKING

from simcore.charging.demand.trips import scatter
from simcore.charging.engine.alignment import Mode
from simcore.charging.engine.downtime import Down, Timetable
from simcore.charging.engine.events import ARRIVE, POWER, REQUEST
from simcore.charging.engine.log import Flow, Leg
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Ending, Errand, Option, Request, Visit
from simcore.charging.settings.stations import AerialDonors, GroundDonors
from simcore.charging.world.links import Donor, Link
from simcore.streams import Streams

if TYPE_CHECKING:
    from simcore.charging.engine.network import Network


@dataclass(slots=True)
class _Sortie:
    port: int
    left_s: float
    there_s: float
    """When it reaches the meeting place, or turns back."""
    out_kwh: float
    waiting: bool = False


@lru_cache(maxsize=1024)
def _slowdown(spread: float, streams: Streams, key: tuple[str, int]) -> float:
    """Kept, since every algorithm meets the same."""
    return float(scatter(spread, streams.of("donor delays", *key).standard_normal(1))[0])


class Donors(LiveStation):
    """A port is a donor: taken from when it sets off until it is back and recharged.

    A visit joins the queue when its donor should set off, so that both arrive together.
    """

    settings: AerialDonors | GroundDonors

    def __init__(
        self,
        index: int,
        settings: AerialDonors | GroundDonors,
        timetable: Timetable,
        network: "Network",
        donor: Donor,
        first_vehicle: int,
    ) -> None:
        super().__init__(index, settings, timetable, network)
        self._donor, self._first_vehicle = donor, first_vehicle
        travel = donor.travel
        self._hover_kw, self._sync_s = travel.hover_kw, settings.sync_s
        self._usable_kwh = (1 - settings.reserve_soc) * donor.capacity_kwh
        self._setback_kwh = (travel.delay_kw + travel.hover_kw) * settings.sync_s / 3600
        self._called: set[Visit] = set()
        self._present: set[Visit] = set()
        self._sorties: dict[Visit, _Sortie] = {}

    def transfer_s(self, link: Link, out: Errand, back: Errand) -> float:
        """How long a donor can give, and keep its reserve even if it is late and kept waiting."""
        other_kwh = max(out.energy_kwh, 0) + self._setback_kwh + max(back.energy_kwh, 0)
        return self._lasts_s(link, other_kwh)

    def _lasts_s(self, link: Link, other_kwh: float) -> float:
        drain_kw = (link.power_kw + link.hover_kw) / link.efficiency + self._hover_kw
        return 3600 * (self._usable_kwh - other_kwh) / drain_kw

    def _given_kwh(self, link: Link, energy_kwh: float, time_s: float) -> float:
        beamed_kwh = (energy_kwh + link.hover_kw * time_s / 3600) / link.efficiency
        return beamed_kwh + self._hover_kw * time_s / 3600

    def hold_s(self, request: Request, option: Option, vehicles: int = 1) -> float:
        assert option.sortie
        (out, back), charge_s = option.sortie, super().hold_s(request, option)
        spent_kwh = out.energy_kwh + self._given_kwh(option.link, option.energy_kwh, charge_s)
        refill_s = 3600 * max(spent_kwh + back.energy_kwh, 0) / self._donor.refill_kw
        return out.time_s + charge_s + back.time_s + refill_s

    def expect(self, visit: Visit) -> None:
        self._events.at(max(visit.option.arrival_s, self._events.now_s), ARRIVE, self._call, visit)

    def _call(self, visit: Visit) -> None:
        if not visit.ending and visit not in self._called:
            self._called.add(visit)
            super()._join(visit)

    def _join(self, visit: Visit) -> None:
        self._present.add(visit)
        self._call(visit)
        self._begin_if_met(visit)

    def _admit(self, visit: Visit, port: int) -> None:
        assert visit.option.sortie
        out, now_s, network = visit.option.sortie[0], self._events.now_s, self._network
        key = network.next_draw("donor delays", visit)
        late_s = out.time_s * (
            _slowdown(network.scenario.traffic.scatter, network.streams, key) - 1
        )
        on_time = late_s <= self._sync_s
        late_s = min(late_s, self._sync_s)
        out_kwh = max(out.energy_kwh + self._donor.travel.delay_kw * late_s / 3600, 0.0)
        sortie = self._sorties[visit] = _Sortie(port, now_s, now_s + out.time_s + late_s, out_kwh)
        self._events.at(sortie.there_s, ARRIVE, self._reach if on_time else self._miss, visit)

    def _reach(self, visit: Visit) -> None:
        if not visit.ending:
            self._sorties[visit].waiting = True
            # Equation 44: it waits no longer than this.
            self._events.at(self._events.now_s + self._sync_s, REQUEST, self._miss, visit)
            self._begin_if_met(visit)

    def _miss(self, visit: Visit) -> None:
        if not visit.ending and visit.port < 0:
            self.release(visit, Ending.MISSED_ITS_DONOR)

    def _begin_if_met(self, visit: Visit) -> None:
        sortie, now_s = self._sorties.get(visit), self._events.now_s
        if sortie and sortie.waiting and visit in self._present and visit.option.sortie:
            super()._admit(visit, sortie.port)
            waited_kwh = self._hover_kw * (now_s - sortie.there_s) / 3600
            other_kwh = sortie.out_kwh + waited_kwh + max(visit.option.sortie[1].energy_kwh, 0)
            last_s = now_s + self._lasts_s(visit.option.link, other_kwh)
            self._events.at(last_s, POWER, self._run_low, visit)

    def _go_down(self, down: Down) -> None:
        super()._go_down(down)
        for visit, sortie in list(self._sorties.items()) if down.cuts_power else ():
            if sortie.port in down.ports and not visit.ending:
                self.release(visit, Ending.PORT_WENT_OUT)

    def _run_low(self, visit: Visit) -> None:
        if not visit.ending:
            self.release(visit, Ending.LANE_OR_DONOR_GAVE_ALL_IT_COULD)

    def close(self, visit: Visit, ending: Ending) -> int:
        super().close(visit, ending)
        self._called.discard(visit)
        self._present.discard(visit)
        sortie = self._sorties.pop(visit, None)
        if sortie is None:
            return -1
        visit.free_s = self._go_home(visit, sortie) + self._changeover_s
        return sortie.port

    def _go_home(self, visit: Visit, sortie: _Sortie) -> float:
        """Record the whole sortie, and return when the donor is recharged."""
        assert visit.option.sortie
        (out, back), link, donor = visit.option.sortie, visit.option.link, self._donor
        done_s = max(visit.end_s, sortie.there_s)
        began_s = done_s if isnan(visit.start_s) else visit.start_s
        waited_kwh = donor.travel.hover_kw * (began_s - sortie.there_s) / 3600
        given_kwh = self._given_kwh(link, visit.energy_kwh, done_s - began_s)
        away_kwh = sortie.out_kwh + waited_kwh + given_kwh
        back_kwh, home_s = max(back.energy_kwh, -away_kwh), done_s + back.time_s
        ready_s = home_s + 3600 * (away_kwh + back_kwh) / donor.refill_kw
        base, place, log = link.entry, visit.option.place, self._network.log
        vehicle, soc, start_s, origin = self._first_vehicle + sortie.port, 1.0, sortie.left_s, base
        for end_s, destination, energy_kwh, length_m, kind in (
            (sortie.there_s, place, sortie.out_kwh, out.length_m, Leg.TO_STATION),
            (began_s, place, waited_kwh, 0.0, Leg.HOVER),
            (done_s, place, given_kwh, 0.0, Leg.GIVE),
            (home_s, base, back_kwh, back.length_m, Leg.TRIP),
            (ready_s, base, -away_kwh - back_kwh, 0.0, Leg.REFILL),
        ):
            moving_s = end_s - start_s if length_m else 0.0
            way = vehicle, start_s, end_s, origin, destination
            log.legs.add(*way, soc, energy_kwh, length_m, moving_s, 1.0, kind)
            soc, start_s, origin = soc - energy_kwh / donor.capacity_kwh, end_s, destination
        log.flows.add(self.index, home_s, ready_s, donor.refill_kw, Flow.REFILL)
        met_s = sortie.there_s if sortie.waiting else nan
        log.sorties.add(
            visit.index,
            vehicle,
            sortie.left_s,
            sortie.left_s + out.time_s,
            met_s,
            given_kwh,
            ready_s,
        )
        return ready_s

    def _mode(self, visit: Visit) -> Mode:
        by_induction = self.settings.type == "ground-donors" and not visit.request.flies
        return "coil" if by_induction else "beam"
