"""A station while the simulation runs: its ports and its queue."""

from collections import OrderedDict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from math import inf, isnan
from typing import TYPE_CHECKING

from simcore.charging.engine.alignment import Mode, interruptions
from simcore.charging.engine.downtime import Down, Timetable, draw_failures
from simcore.charging.engine.events import DEPART, OUTAGE, POWER, SLOT
from simcore.charging.engine.log import Flow
from simcore.charging.engine.power.shared import ManagedSupply, PooledSupply
from simcore.charging.engine.power.supply import Supply, Wiring
from simcore.charging.engine.visits import Ending, Option, Request, Visit, charge_time_s
from simcore.charging.settings.stations import Cabled, GridStation, Station, Vertiport

if TYPE_CHECKING:
    from simcore.charging.engine.network import Network

_Stops = Iterator[tuple[float, float]]


def _charged(visit: Visit) -> None:
    visit.station._charged(visit)


class LiveStation:
    """Schedulers read `settings`, `timetable`, `free_ports`, `queue` and `plugged`, and `plug`."""

    def __init__(
        self, index: int, settings: Station, timetable: Timetable, network: "Network"
    ) -> None:
        self.index, self.settings, self.timetable = index, settings, timetable
        # A plain attribute is read several times as fast as a setting.
        self.ports, self.dynamic = settings.ports, settings.dynamic
        self.priority = settings.priority
        self.free_ports = list(range(settings.ports))
        self.queue: OrderedDict[Visit, None] = OrderedDict()
        """Those who need a port, in order of arrival."""
        self.plugged: dict[int, Visit] = {}
        self.broken_ports = 0
        self.limit_kw = inf
        """What its vehicles can count on getting together."""
        if isinstance(settings, GridStation) and settings.grid_limit_kw:
            self.limit_kw = settings.grid_limit_kw * settings.efficiency
        self._network, self._events = network, network.events
        self._changeover_s = 60 * settings.changeover_min
        self._tolerance_m = (
            None if isinstance(settings, Cabled | Vertiport) else settings.tolerance_m
        )
        self._blocks = [0] * settings.ports
        self._stopped_since_s: dict[Visit, float] = {}
        self._supply = self._make_supply()
        failures = list(draw_failures(settings, network.period.duration_s, network.streams))
        self._failures = set(failures)
        for down in failures:
            network.log.failures.add(index, down.ports.start, down.start_s, down.end_s)
        for down in [*timetable.downs, *failures]:
            if down.end_s > 0:
                self._events.at(max(down.start_s, 0.0), OUTAGE, self._go_down, down)

    def _make_supply(self) -> Supply:
        settings, network = self.settings, self._network
        wiring = Wiring(self._events, network.log, _charged)
        if not isinstance(settings, GridStation):
            return Supply(wiring)
        plant = settings.solar_kw or settings.storage
        guests = self.index in network.hosts
        shared = guests or settings.ports * settings.power_kw > self.limit_kw
        if not (shared or plant or settings.load_management == "cheapest-hours"):
            return Supply(wiring)
        plain = isinstance(settings, Cabled) and settings.load_management == "equal-share"
        if plain and not (plant or guests or network.scenario.simulates_vehicles):
            return PooledSupply(wiring, self.index, settings)
        return ManagedSupply(wiring, self.index, settings, network.quarters)

    def share_supply(self, host: "LiveStation") -> None:
        self._supply, self.limit_kw = host._supply, host.limit_kw

    def hold_s(self, request: Request, option: Option, vehicles: int = 1) -> float:
        """How long a visit would keep a port from others, if so many charged at once."""
        if request.stays:
            return inf
        share_kw = self.limit_kw / (vehicles if vehicles < self.ports else self.ports)
        if share_kw >= option.link.power_kw:
            return option.charge_s(request) + self._changeover_s
        charge_s = charge_time_s(request, option.arrival_soc, option.energy_kwh, share_kw)
        return charge_s + self._changeover_s

    def plug(self, visit: Visit) -> None:
        """Give a queuing vehicle a free port."""
        if visit not in self.queue or not self.free_ports:
            raise ValueError(
                f"{visit.request.name} cannot be plugged in at {self.settings.name}: "
                + ("it is not queuing there" if self.free_ports else "no port is free")
            )
        del self.queue[visit]
        self._network.queuing -= 1
        port = heappop(self.free_ports)
        self._blocks[port] += 1
        self._admit(visit, port)

    def expect(self, visit: Visit) -> None:
        """A vehicle has set off for this station."""

    def arrive(self, visit: Visit) -> None:
        """A vehicle is here, and has been let in."""
        request, now_s = visit.request, self._events.now_s
        if request.departure_s <= now_s:
            self._depart(visit)
            return
        if request.departure_s < inf:
            self._events.at(request.departure_s, DEPART, self._depart, visit)
        if visit.patience_s < inf:
            # After slots begin, so that one who is served just in time stays.
            self._events.at(
                max(visit.arrival_s + visit.patience_s, now_s), SLOT + 0.5, self._give_up, visit
            )
        self._join(visit)

    def release(self, visit: Visit, ending: Ending) -> None:
        """End a visit, free its place, and let the scheduler and the vehicle go on."""
        port = self.close(visit, ending)
        self._network.scheduler.left(visit)
        if port >= 0 and visit.free_s > visit.end_s:
            self._events.at(visit.free_s, DEPART, self._unblock, (port,))
        elif port >= 0:
            self._unblock((port,))
        if visit.on_end:
            visit.on_end(visit)

    def close(self, visit: Visit, ending: Ending) -> int:
        """Complete a visit's record, and return the port that it kept from others, or -1."""
        visit.end_s = visit.free_s = now_s = self._events.now_s
        if visit.port < 0:
            if visit in self.queue:
                del self.queue[visit]
                self._network.queuing -= 1
        else:
            del self.plugged[visit.port]
            self._network.plugged -= 1
            if isnan(visit.full_s):
                self._supply.disconnect(visit)
                self._power_ended(visit)
            if visit.energy_kwh == visit.wanted_kwh:
                ending = Ending.CHARGED
            visit.free_s = now_s + self._changeover_s
        visit.ending = ending
        self._network.settle(visit)
        return visit.port

    def stop(self) -> None:
        self._supply.stop()

    def _join(self, visit: Visit) -> None:
        self.queue[visit] = None
        self._network.queuing += 1
        self._network.scheduler.arrived(visit)

    def _admit(self, visit: Visit, port: int) -> None:
        network = self._network
        visit.port, visit.start_s = port, self._events.now_s
        self.plugged[port] = visit
        network.plugged += 1
        self._supply.connect(visit)
        if network.protocol:
            network.protocol.start_metering(visit, visit.start_s)
        if self._tolerance_m is not None:
            stops = interruptions(
                network.scenario.alignment,
                self._mode(visit),
                self._tolerance_m,
                network.streams,
                network.next_draw("misalignment", visit),
            )
            self._await_stop((visit, stops))

    def _charged(self, visit: Visit) -> None:
        self._power_ended(visit)
        if not visit.request.stays:
            self.release(visit, Ending.CHARGED)

    def _power_ended(self, visit: Visit) -> None:
        visit.full_s = now_s = self._events.now_s
        if visit in self._stopped_since_s:
            visit.stopped_s += now_s - self._stopped_since_s.pop(visit)
        link = visit.option.link
        if link.hover_kw and not link.donor:
            hover_kw = link.hover_kw / link.efficiency
            self._network.log.flows.add(self.index, visit.start_s, now_s, hover_kw, Flow.HOVER)

    def _depart(self, visit: Visit) -> None:
        if not visit.ending:
            queuing = visit.port < 0
            self.release(
                visit, Ending.DEPARTED_WHILE_QUEUING if queuing else Ending.DEPARTED_WHILE_CHARGING
            )

    def _give_up(self, visit: Visit) -> None:
        if not visit.ending and visit.port < 0:
            self.release(visit, Ending.GAVE_UP_WAITING)

    def _mode(self, visit: Visit) -> Mode:
        return "pad" if self.settings.type == "wireless" else "beam"

    def _await_stop(self, watched: tuple[Visit, _Stops]) -> None:
        if following := next(watched[1], None):
            self._events.at(
                self._events.now_s + following[0], POWER, self._stop_power, (*watched, following[1])
            )

    def _stop_power(self, stop: tuple[Visit, _Stops, float]) -> None:
        visit, stops, stop_s = stop
        if not isnan(visit.full_s):
            return
        if not stop_s:
            self._await_stop((visit, stops))
            return
        self._supply.set_power(visit, 0.0)
        self._stopped_since_s[visit] = self._events.now_s
        if self._network.scenario.alignment.correction:
            self._events.at(self._events.now_s + stop_s, POWER, self._resume_power, (visit, stops))
        elif not (visit.request.stays or visit.option.link.lane_s):
            self.release(visit, Ending.MISALIGNED)

    def _resume_power(self, watched: tuple[Visit, _Stops]) -> None:
        visit = watched[0]
        if isnan(visit.full_s):
            visit.stopped_s += self._events.now_s - self._stopped_since_s.pop(visit)
            self._supply.set_power(visit, visit.option.link.power_kw)
            self._await_stop(watched)

    def _go_down(self, down: Down) -> None:
        for port in down.ports:
            self._blocks[port] += 1
        self.free_ports[:] = [port for port in self.free_ports if port not in down.ports]
        heapify(self.free_ports)
        self.broken_ports += down in self._failures
        self._events.at(down.end_s, OUTAGE + 0.1, self._come_up, down)
        for port in down.ports if down.cuts_power else ():
            if (visit := self.plugged.get(port)) and isnan(visit.full_s):
                self._cut_off(visit)

    def _cut_off(self, visit: Visit) -> None:
        self.release(visit, Ending.PORT_WENT_OUT)

    def _come_up(self, down: Down) -> None:
        self.broken_ports -= down in self._failures
        self._unblock(down.ports)

    def _unblock(self, ports: "tuple[int] | range") -> None:
        for port in ports:
            self._blocks[port] -= 1
            if not self._blocks[port]:
                heappush(self.free_ports, port)
        if self.free_ports:
            self._network.scheduler.port_freed(self)


class Lane(LiveStation):
    """A wireless road. A vehicle holds its place for as long as the lane takes to drive."""

    def hold_s(self, request: Request, option: Option, vehicles: int = 1) -> float:
        return option.link.lane_s + self._changeover_s

    def _admit(self, visit: Visit, port: int) -> None:
        super()._admit(visit, port)
        self._events.at(visit.start_s + visit.option.link.lane_s, DEPART, self._exit, visit)

    def _charged(self, visit: Visit) -> None:
        self._power_ended(visit)

    def _cut_off(self, visit: Visit) -> None:
        self._supply.disconnect(visit)
        self._power_ended(visit)

    def _exit(self, visit: Visit) -> None:
        uncorrected = (
            visit in self._stopped_since_s and not self._network.scenario.alignment.correction
        )
        self.release(
            visit, Ending.MISALIGNED if uncorrected else Ending.LANE_OR_DONOR_GAVE_ALL_IT_COULD
        )

    def _mode(self, visit: Visit) -> Mode:
        return "lane"
