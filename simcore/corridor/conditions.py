"""A scenario's site, aircraft, limits and forecast, in the forms that search and flight need."""

import math
from functools import cached_property

import numpy as np

from simcore.arrays import Floats
from simcore.corridor.engine.physics import best_speed, leg_energies_j
from simcore.corridor.engine.world import Limits, Phases, Vehicle, World
from simcore.corridor.scenario import CorridorScenario
from simcore.corridor.settings import Place
from simcore.flight.aircraft import aircraft_type
from simcore.flight.airspace import Airspace
from simcore.flight.corners import Turning
from simcore.flight.gates import Gate, NoRouteError, pad_gate
from simcore.flight.prices import Prices, directions
from simcore.site import Site
from simcore.site.vectors import STILL
from simcore.site.wind import forecast_wind, winds_at

_PRICED_HEIGHTS = 7
_IMPOSSIBLE = 100.0
"""What a metre into a wind that is too strong costs, in metres of cruise."""
_SLOWING = 2.0
"""A second lost in a turn costs about this many of cruise: slow flight is dear, as is a restart."""


class Conditions:
    """What all flights of a scenario share. `world` holds the forecast, with no gusts."""

    def __init__(self, scenario: CorridorScenario, site: Site) -> None:
        self.scenario, self.site = scenario, site
        self.aircraft = aircraft_type(scenario.aircraft)
        phases = scenario.phase_energy
        self.battery_j = float(phases.budget_j if phases else self.aircraft.battery_j)
        side_m, vertical_m = scenario.tube_m
        self.airspace = Airspace(
            site,
            floor_m=scenario.least_height_m,
            ceiling_m=scenario.ceiling_m,
            clearance_m=side_m,
            vertical_m=vertical_m,
            pad_clearance_m=scenario.collision_m,
            max_climb_deg=scenario.max_climb_deg,
        )
        self.vehicle = Vehicle(self._limits(), self.aircraft.rotorcraft(), self._phases())
        self.world = World(
            site.obstacles.solids,
            site.zones.solids,
            site.ground,
            forecast_wind(scenario.wind),
            self.vehicle,
        )
        self.cruise_m_s, self.cruise_j_m = best_speed(self.vehicle, (1.0, 0.0, 0.0), STILL)
        limits = self.vehicle.limits
        self.turning = Turning(
            self.cruise_m_s,
            limits.acceleration_m_s2,
            limits.step_s,
            limits.turn_rad,
            float(scenario.min_turn_radius_m),
            _SLOWING * self.cruise_m_s,
        )

    def _limits(self) -> Limits:
        scenario, aircraft = self.scenario, self.aircraft
        figures = (
            scenario.collision_m,
            self.airspace.floor_m,
            scenario.ceiling_m,
            aircraft.max_speed_m_s,
            scenario.max_speed_m_s or math.inf,
            *aircraft.cruise_range_m_s,
            aircraft.max_climb_m_s,
            aircraft.max_descent_m_s,
            aircraft.max_acceleration_m_s2,
            math.radians(scenario.max_climb_deg),
            math.radians(scenario.max_turn_deg),
            scenario.step_s,
            scenario.reserve_soc,
        )
        return Limits._make([*map(float, figures), scenario.lands])

    def _phases(self) -> Phases:
        given = self.scenario.phase_energy
        if given is None:
            return Phases()
        per_m = (given.climb_j_m, given.cruise_j_m, given.descent_j_m, 0.0)
        if self.scenario.level == 1:
            per_m = (0, 0, 0, given.uniform_j_m)
        return Phases._make([True, *map(float, (*per_m, given.wind_sensitivity))])

    def locate(self, place: Place, is_pad: bool) -> Floats:
        """[x, y, z], or [x, y] of a waypoint that has no height."""
        xy = self.site.projection.to_local(place.at) if place.at else np.array(place.at_m, float)
        if place.height_m is None and not is_pad:
            return xy
        return np.append(xy, self.site.ground_m(xy) + (place.height_m or 0))

    def places(self) -> list[tuple[str, Floats, str]]:
        """Each pad, waypoint and alternate: its name, its [x, y, z] and which of them it is."""
        places = []
        for index, corridor in enumerate(self.scenario.all_corridors):
            prefix, last = f"{corridor.name}: " if index else "", len(corridor.route) - 1
            for number, place in enumerate(corridor.route):
                name = {0: "Start", last: "Goal"}.get(number, f"Waypoint {number}")
                role = "pad" if number in (0, last) else "waypoint"
                places.append((place.name or prefix + name, self.locate(place, True), role))
        for number, place in enumerate(self.scenario.alternates, 1):
            places.append(
                (place.name or f"Alternate {number}", self.locate(place, True), "alternate")
            )
        return places

    @cached_property
    def alternates(self) -> tuple[list[Gate], list[str]]:
        """The alternate pads that can be used, and why the others cannot."""
        gates, problems = [], []
        for number, place in enumerate(self.scenario.alternates, 1):
            name = f"Alternate {number}" + (f" ({place.name})" if place.name else "")
            try:
                gates.append(pad_gate(self.airspace, self.locate(place, True), name))
            except NoRouteError as error:
                problems.append(str(error))
        return gates, problems

    def soc_after(self, spent_j: Floats) -> Floats:
        return self.scenario.start_soc - spent_j / self.battery_j

    @property
    def joule_m(self) -> float:
        """What a joule weighs against a metre: as in the paper, or the metres that it cruises."""
        return 1.0 if self.scenario.phase_energy else 1 / self.cruise_j_m

    def objective(self, length_m: float, energy_j: float) -> float:
        """The corridor paper's (17)."""
        weight = self.scenario.length_weight
        return (
            weight * length_m + (1 - weight) * self.joule_m * energy_j if weight < 1 else length_m
        )

    @cached_property
    def prices(self) -> Prices:
        """The `objective` of each metre, flown at its best speed in the forecast."""
        low_m = self.airspace.floor_m
        high_m = max(self.airspace.ceiling_m, low_m + 1e-3)
        air = winds_at(self.world.wind, np.linspace((0, 0, low_m), (0, 0, high_m), _PRICED_HEIGHTS))
        from_rad = math.radians(self.scenario.wind.from_deg)
        downwind = -math.sin(from_rad), -math.cos(from_rad)
        legs = directions(*downwind)
        table_j = leg_energies_j(self.vehicle, legs.reshape(-1, 3), air).reshape(
            -1, *legs.shape[:2]
        )
        table_j[np.isinf(table_j)] = _IMPOSSIBLE * self.cruise_j_m
        weight = float(self.scenario.length_weight)
        table = (1 - weight) * self.joule_m * table_j
        return Prices(weight, table, float(low_m), float(high_m), *downwind)
