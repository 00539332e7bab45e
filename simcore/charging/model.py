"""A charging scenario with its files read, ready to be simulated again and again."""

import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import cached_property
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import numpy as np

from simcore.charging.demand.draws import Drawer
from simcore.charging.demand.replay import Replay
from simcore.charging.demand.trips import Itinerary, shift_problems
from simcore.charging.engine.downtime import Timetable
from simcore.charging.engine.simulation import Simulation
from simcore.charging.results.gather import gather, list_vehicles
from simcore.charging.results.notes import scenario_notes
from simcore.charging.results.outcome import ChargingOutcome
from simcore.charging.results.records import Vehicles
from simcore.charging.results.stage import Stage
from simcore.charging.scenario import DEFAULT_HOURS, ChargingScenario
from simcore.charging.schedulers import Scheduler
from simcore.charging.settings.stations import Cabled, Vertiport
from simcore.charging.world.quarters import Quarters
from simcore.errors import refuse
from simcore.files.sessions import read_sessions
from simcore.files.trips import TripLog, read_trips
from simcore.files.weather import read_weather
from simcore.period import Period
from simcore.schema import Files
from simcore.streams import Streams
from simcore.study import Json, Mark, Progress

if TYPE_CHECKING:
    from simcore.charging.world.airways import Airway
    from simcore.charging.world.geography import Geography
    from simcore.site import Site

DEFAULT_START = datetime(2025, 6, 2)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A simulation's objects live until its end, so looking for garbage among them is in vain,
    and takes the longer the more there are."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class ChargingModel:
    def __init__(self, scenario: ChargingScenario, files: Files) -> None:
        self.notes: list[str] = []
        self.replay: Replay | None = None
        self.site: Site | None = None
        self.geography: Geography | None = None
        self.airways: list[Airway] = []
        self.itineraries: dict[int, Itinerary] = {}
        self.drawer = Drawer()
        trip_logs = {
            index: read_trips(files(fleet.trips.file), fleet.trips, scenario.site.timezone)
            for index, fleet in enumerate(scenario.fleets)
            if fleet.trips
        }
        self.scenario = scenario = self._settle_time_and_stations(scenario, files, trip_logs)
        problems = [*scenario.trip_problems(math.ceil(self.period.duration_s / 86_400))]
        for index, fleet in enumerate(scenario.fleets):
            problems += shift_problems(fleet, self.period, f"fleets.{index}")
        refuse(problems)
        weather = read_weather(files(scenario.weather.file)) if scenario.weather.file else None
        self.notes += weather.notes if weather else ()
        self.quarters = Quarters(scenario, self.period, weather)
        self.timetables = [
            Timetable(station, self.period, self.quarters) for station in scenario.stations
        ]
        if scenario.site.file or scenario.site.grid or scenario.air_services:
            self._lay_out(files, trip_logs)
        self.notes += scenario_notes(scenario)

    def _settle_time_and_stations(
        self, scenario: ChargingScenario, files: Files, trip_logs: dict[int, TripLog]
    ) -> ChargingScenario:
        """Fill in the defaults that only a log can give."""
        timezone, stations = scenario.site.timezone, scenario.stations
        start, hours = scenario.start, scenario.hours
        if sessions := scenario.sessions:
            log = read_sessions(files(sessions.file), sessions, timezone)
            timezone = timezone or log.timezone or "UTC"
            self.replay = Replay(log, sessions, stations, ZoneInfo(timezone), start, hours)
            self.period, stations = self.replay.period, self.replay.stations
            self.notes += self.replay.notes
        else:
            timezone = timezone or next((log.timezone for log in trip_logs.values()), None) or "UTC"
            if trip_logs and start is None:
                first_s = min(log.depart_s[0] for log in trip_logs.values())
                start = datetime.combine(
                    datetime.fromtimestamp(first_s, ZoneInfo(timezone)), time()
                )
            hours = hours or DEFAULT_HOURS
            self.period = Period(start or DEFAULT_START, ZoneInfo(timezone), hours * 3600)
        site = scenario.site.model_copy(update={"timezone": timezone})
        return scenario.model_copy(
            update={"site": site, "start": self.period.start, "hours": hours, "stations": stations}
        )

    def _lay_out(self, files: Files, trip_logs: dict[int, TripLog]) -> None:
        # Imported here, so that replaying a log waits for no geometry library or compiler.
        from simcore.charging.demand.logged_trips import dispatch
        from simcore.charging.world.geography import Geography
        from simcore.site import load_site

        scenario, period = self.scenario, self.period
        near = next((station.at for station in scenario.stations if station.at), None)
        self.site = site = load_site(scenario.site, files, near)
        if scenario.air_services:
            from simcore.charging.world.airways import plan_airway

            services = range(len(scenario.air_services))
            self.airways = [plan_airway(scenario, index, period, files) for index in services]
            self.notes += site.flight_notes
        if not scenario.fleets:
            return
        cold_c = float(self.quarters.cold_c[: self.quarters.index(period.duration_s) + 1].mean())
        self.geography = geography = Geography(site, scenario, period, cold_c)
        for index, log in trip_logs.items():
            plan, where = geography.plans[index], f"fleets.{index}.trips"
            self.itineraries[index], notes = dispatch(
                log, plan, site, geography.places, period, where
            )
            self.notes += notes

    @property
    def is_random(self) -> bool:
        scenario = self.scenario
        return bool(
            scenario.fleets
            or (scenario.air_services and scenario.airspace.wind.is_random)
            or (scenario.sessions and scenario.sessions.demand_factor)
            or (scenario.handshake and scenario.handshake.bad_credential_share)
            or any(s.failures or not isinstance(s, Cabled | Vertiport) for s in scenario.stations)
        )

    def simulate(
        self, algorithm: type[Scheduler], streams: Streams, progress: Progress
    ) -> ChargingOutcome:
        with _collector_paused():
            simulation = Simulation(self, algorithm, streams)
            simulation.run(progress)
            outcome = self.outcome(simulation)
            # Most of it is then freed at once, and the collector need not go through it.
            simulation.network.visits.clear()
            simulation.network.requests.clear()
            del simulation
        return outcome

    def outcome(self, simulation: Simulation) -> ChargingOutcome:
        """Of a simulation that has run to its end."""
        least_wait_s = None
        if self.scenario.lower_bound:
            from simcore.charging.bound import least_total_wait_s
            from simcore.charging.bound.jobs import jobs_of

            jobs = list(jobs_of(simulation.network, simulation.until_s))
            least_wait_s = least_total_wait_s(jobs, [s.ports for s in self.scenario.stations])
        return ChargingOutcome(self, gather(self, simulation), least_wait_s)

    @cached_property
    def vehicles(self) -> Vehicles:
        return list_vehicles(self)

    @cached_property
    def stage(self) -> Stage:
        return Stage(self)

    def marks(self) -> list[Mark]:
        shapes = zip(self.scenario.stations, self.stage.station_shapes, strict=True)
        return [Mark(station.name, np.array(shape)) for station, shape in shapes if shape]

    def scene(self) -> Json:
        return self.stage.scene()
