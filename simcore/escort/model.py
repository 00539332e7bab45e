"""An escort scenario with its files read, ready to be flown again and again."""

from collections.abc import Iterator

import numpy as np

from simcore.escort.controllers import Controller, fly
from simcore.escort.course import Course
from simcore.escort.mission import Mission
from simcore.escort.results.outcome import EscortOutcome
from simcore.escort.results.playback import scene_of
from simcore.escort.results.stretches import spans
from simcore.escort.scenario import DISTURBANCES, EscortScenario
from simcore.schema import Files
from simcore.site import load_site
from simcore.streams import Streams
from simcore.study import Json, Mark, Progress


class EscortModel:
    def __init__(self, scenario: EscortScenario, files: Files) -> None:
        self.scenario = scenario
        self.site = load_site(scenario.site, files, next(iter(scenario.ground_route), None))
        self.course = Course(scenario, self.site)
        self.notes = [*self._notes(), *self.site.flight_notes]
        self._latest: tuple[Streams, Mission] | None = None

    @property
    def is_random(self) -> bool:
        scenario = self.scenario
        if scenario.wind:
            return scenario.wind.is_random
        return DISTURBANCES[scenario.disturbance].wind_m_s > 0

    def mission(self, streams: Streams) -> Mission:
        """The algorithms of a replication share one, and so its plan."""
        if self._latest is None or self._latest[0] != streams:
            self._latest = streams, Mission(self.course, streams)
        return self._latest[1]

    def simulate(
        self, algorithm: type[Controller], streams: Streams, progress: Progress
    ) -> EscortOutcome:
        return EscortOutcome(fly(self.mission(streams), algorithm, progress))

    def _notes(self) -> Iterator[str]:
        course, scenario = self.course, self.scenario
        how = "along the roads" if scenario.follow_roads and len(self.site.roads) else "straight"
        yield f"The route runs {course.route.length_m:,.0f} m, {how} from point to point."
        if hidden := spans(course.drive["blind"] > 0):
            driven_m = np.diff(course.drive["progress_m"], prepend=0)
            blind_m = driven_m[course.drive["blind"] > 0].sum()
            yield (
                f"No drone could see the vehicle on {blind_m:,.0f} m of it, in {len(hidden)} blind"
                f" stretch{'es' * (len(hidden) > 1)}, scored apart."
            )
        if scenario.ground_speed_m_s > course.rules.speed_m_s:
            yield (
                f"The ground vehicle, at {scenario.ground_speed_m_s:g} m/s, is faster than the"
                f" drone's {course.rules.speed_m_s:g} m/s."
            )
        wind_m_s = DISTURBANCES[scenario.disturbance].wind_m_s
        if (scenario.wind.speed_m_s if scenario.wind else wind_m_s) >= course.rules.speed_m_s:
            yield "The wind is faster than the drone, which cannot hold its place."
        if not course.rules.look_ahead_steps:
            yield "The Shield looks one step ahead, as in the paper, which may be too late to stop."

    def marks(self) -> list[Mark]:
        route = self.site.projection.to_lonlat(self.course.route.corners[:, :2])
        return [Mark("Ground route", route), Mark("Start", route[:1]), Mark("End", route[-1:])]

    def scene(self) -> Json:
        return scene_of(self.course)
