"""An eVTOL's day: fly when the timetable, its charge and the pads allow, and charge in between."""

from math import nan
from typing import TYPE_CHECKING

from simcore.charging.demand.draws import Draws
from simcore.charging.engine.actor import Actor, Life
from simcore.charging.engine.bookings import Calendar, Slot
from simcore.charging.engine.events import ARRIVE, REQUEST
from simcore.charging.engine.log import Leg
from simcore.charging.engine.logged import parked_link
from simcore.charging.engine.network import Network
from simcore.charging.engine.visits import Request
from simcore.charging.settings.stations import Vertiport
from simcore.charging.world.links import chilled
from simcore.energy.battery import FULL_SOC

if TYPE_CHECKING:
    from simcore.charging.world.airways import Airway

ENERGY_MARGIN = 1.1
"""It takes off with this much of the forecast's energy, on top of its reserve."""


class Pads:
    """A flight books its take-off and its landing together, so that none has to hold in the air."""

    def __init__(self, network: Network) -> None:
        self._ports = {
            station.index: (Calendar(station.settings.pads), 60 * station.settings.pad_min)
            for station in network.stations
            if isinstance(station.settings, Vertiport)
        }

    def book(
        self, origin: int, destination: int, from_s: float, flight_s: float
    ) -> tuple[Slot, Slot]:
        (here, leaving_s), (there, landing_s) = self._ports[origin], self._ports[destination]
        while True:
            take_off = here.first_slot(from_s, leaving_s)
            landing = there.first_slot(take_off.start_s + flight_s, landing_s)
            if landing.start_s <= take_off.start_s + flight_s + 1e-6:
                here.book(take_off)
                there.book(landing)
                return take_off, landing
            from_s = landing.start_s - flight_s


class Pilot(Actor):
    def __init__(
        self,
        network: Network,
        airway: "Airway",
        service: int,
        row: int,
        index: int,
        pads: Pads,
        draws: Draws,
    ) -> None:
        self._airway, self._service, self._index = airway, service, index
        self._name = f"{airway.settings.name} {row + 1}"
        self._pads, self._draws = pads, draws
        self._end = 0
        self._soc = self.start_soc = self._target_soc()
        super().__init__(network, self._live(airway.timetable[row]))

    def _target_soc(self) -> float:
        airway = self._airway
        needed_kwh = ENERGY_MARGIN * airway.crossings[self._end].forecast.energy_kwh
        needed_soc = airway.settings.reserve_soc + needed_kwh / airway.battery.capacity_kwh
        return min(max(airway.settings.target_soc, needed_soc), FULL_SOC)

    def _live(self, timetable: list[tuple[float, int]]) -> Life:
        network, airway, log = self._network, self._airway, self._network.log
        ready_s = 0.0
        for planned_s, end in timetable:
            yield max(planned_s, ready_s, network.now_s), REQUEST
            ends, crossing = (airway.ends[end], airway.ends[1 - end]), airway.crossings[end]
            arrives, flight_s, used_kwh = self._fly(end)
            landing_soc = self._soc - used_kwh / airway.battery.capacity_kwh
            if end != self._end or not arrives or landing_soc < airway.settings.reserve_soc:
                log.flights.add(self._service, self._index, *ends, planned_s, nan, nan, -1, -1, nan)
                continue
            take_off, landing = self._pads.book(*ends, network.now_s, flight_s)
            times_s, pads = (take_off.start_s, landing.start_s), (take_off.line, landing.line)
            log.flights.add(
                self._service, self._index, *ends, planned_s, *times_s, *pads, landing_soc
            )
            way = self._index, *times_s, -1, -1
            log.legs.add(*way, self._soc, used_kwh, crossing.length_m, flight_s, 1.0, Leg.TRIP)
            log.detours[self._index, take_off.start_s] = [airway_piece(self._service, end)]
            self._soc, self._end = landing_soc, 1 - end
            yield landing.start_s, ARRIVE + landing_soc
            ready_s = landing.start_s + 60 * airway.settings.turnaround_min
            yield from self._charge()

    def _fly(self, end: int) -> tuple[bool, float, float]:
        """Whether a flight that starts now would arrive, its time and its energy."""
        draws, now_s = self._draws, self._network.now_s
        assert draws.wind
        if (key := (self._service, end, now_s)) not in draws.flown:
            draws.flown[key] = self._airway.crossings[end].fly(draws.wind, now_s)
        return draws.flown[key]

    def _charge(self) -> Life:
        network, battery = self._network, self._airway.battery
        wanted_kwh = (self._target_soc() - self._soc) * battery.capacity_kwh
        if wanted_kwh <= 1e-9:
            return
        station, now_s = network.stations[self._airway.ends[self._end]], network.now_s
        battery = chilled(battery, round(network.quarters.cold_c[network.quarters.index(now_s)]))
        request = Request(
            self._name,
            now_s,
            wanted_kwh,
            soc=self._soc,
            battery=battery,
            flies=True,
            vehicle=self._index,
        )
        yield from self._charge_where_parked(network.open(request), parked_link(station))
        self._soc += request.delivered_kwh / battery.capacity_kwh


def airway_piece(service: int, end: int) -> int:
    """Playback numbers the corridors downwards from -1, apart from the roads."""
    return -1 - 2 * service - end
