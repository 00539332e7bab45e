"""A corridor scenario with its site read, ready to be flown."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from simcore.corridor.algorithms import Algorithm
from simcore.corridor.conditions import Conditions
from simcore.corridor.flight import Flight
from simcore.corridor.mission import Mission
from simcore.corridor.results.alternates import Escapes
from simcore.corridor.results.exports import APPROVAL
from simcore.corridor.results.outcome import CorridorOutcome, Departure
from simcore.corridor.results.playback import scene_of
from simcore.corridor.results.review import Review
from simcore.corridor.scenario import CorridorScenario
from simcore.corridor.settings import Place
from simcore.errors import Problem, refuse
from simcore.flight.gates import NoRouteError
from simcore.schema import Files
from simcore.site import load_site
from simcore.site.wind import draw_wind
from simcore.streams import Streams
from simcore.study import Json, Mark, Progress

_REACH_M = 200_000.0
"""From the site's origin, beyond which its flat map is no longer true enough."""


class CorridorModel:
    def __init__(self, scenario: CorridorScenario, files: Files) -> None:
        self.scenario = scenario
        flown = scenario.at_its_level()
        self.site = load_site(flown.site, files, near=flown.route[0].at)
        refuse(self._problems())
        self.conditions = Conditions(flown, self.site)
        self.missions = [
            Mission.along(self.conditions, corridor.route, corridor.name)
            for corridor in flown.all_corridors
        ]
        self._pilots: dict[tuple[type, int], Algorithm | str] = {}
        self._escapes = Escapes(self.missions[0])
        self._reviews: dict[tuple[Any, int], Review] = {}

    def _places(self) -> Iterator[tuple[str, Place]]:
        scenario = self.scenario
        lists = {"route": scenario.route, "alternates": scenario.alternates}
        lists |= {f"corridors.{i}.route": other.route for i, other in enumerate(scenario.corridors)}
        for key, places in lists.items():
            yield from ((f"{key}.{index}", place) for index, place in enumerate(places))

    def _problems(self) -> Iterator[Problem]:
        site, spots = self.site, {}
        for where, place in self._places():
            xy = site.projection.to_local(place.at) if place.at else np.array(place.at_m)
            spots[where] = tuple(xy)
            if not (away_m := np.hypot(*xy)) <= _REACH_M:
                yield Problem(
                    where,
                    f"is {away_m / 1000:,.0f} km from the site, and the limit is"
                    f" {_REACH_M / 1000:g} km; a position is [longitude, latitude]",
                )
            elif site.terrain and not site.terrain.covers(xy)[0]:
                yield Problem(where, "lies outside the terrain")
        for where, spot in spots.items():
            key, _, index = where.rpartition(".")
            if key != "alternates" and spots.get(f"{key}.{int(index) - 1}") == spot:
                yield Problem(where, "is at the same position as the place before it")

    @property
    def is_random(self) -> bool:
        return self.conditions.scenario.wind.is_random

    @property
    def notes(self) -> list[str]:
        scenario, notes = self.scenario, [APPROVAL, *self.site.flight_notes]
        if not self.site.settings.file:
            notes.append("No map is loaded, so only the scenario's own obstacles are known.")
        if scenario.phase_energy:
            notes.append("Energy follows the paper's phase model, not a real aircraft's physics.")
        elif self.conditions.aircraft.like == "eh216-s":
            notes.append("The EH216-S is an estimate, fitted to its published range and endurance.")
        if not self.site.terrain:
            notes.append(
                "In a plan file, altitudes above home are right only if the ground is level, and"
                " those above ground need an autopilot that follows terrain."
            )
        return notes

    def marks(self) -> list[Mark]:
        """The places, and the outlines of the zones and obstacles that the scenario draws."""
        site, to_lonlat = self.site, self.site.projection.to_lonlat
        drawn = site.zones + site.obstacles.take(
            np.arange(len(site.buildings), len(site.obstacles))
        )
        rings = enumerate(shapely.get_exterior_ring(drawn.footprints))
        return [
            Mark(drawn.label(row), to_lonlat(shapely.get_coordinates(r))) for row, r in rings
        ] + [Mark(name, to_lonlat(point[None, :2])) for name, point, _ in self.conditions.places()]

    def scene(self) -> Json:
        return scene_of(self.conditions)

    def simulate(
        self, algorithm: type[Algorithm], streams: Streams, progress: Progress
    ) -> CorridorOutcome:
        scenario = self.conditions.scenario
        wind, departures = draw_wind(scenario.wind, streams), []
        total = sum(len(corridor.departures_s) for corridor in scenario.all_corridors)
        for index, corridor in enumerate(scenario.all_corridors):
            mission, key = self.missions[index], (algorithm, index)
            for number, start_s in enumerate(sorted(corridor.departures_s), 1):
                if key not in self._pilots:
                    self._pilots[key] = algorithm(mission)
                pilot = self._pilots[key]
                if not isinstance(pilot, str):
                    pilot.rng = streams.of("algorithm", corridor.name, number)
                    try:
                        flight = pilot.fly(wind, float(start_s))
                    except NoRouteError as error:
                        pilot = self._pilots[key] = str(error)
                if isinstance(pilot, str):
                    flight = Flight.grounded(mission, pilot)
                name = (
                    f"{corridor.name} {number}" if len(corridor.departures_s) > 1 else corridor.name
                )
                departures.append(Departure(name, start_s, flight))
                progress(len(departures) / total)
        main, pilot = departures[0].flight, self._pilots[algorithm, 0]
        review = Review(main, streams.seed, self._escapes)
        if main.plan:  # It is the same in every replication.
            review = self._reviews.setdefault((main.plan, streams.seed), review)
        planning_s = 0.0 if isinstance(pilot, str) else pilot.planning_s
        return CorridorOutcome(departures, wind, review, planning_s)
