"""What every flight of a scenario shares: the route, the drive along it, and the rules."""

import math
from functools import cached_property

import numpy as np

from simcore.arrays import Bools, Floats
from simcore.errors import InputError
from simcore.escort.engine.margins import sight_margins_m
from simcore.escort.engine.world import (
    FAR_M,
    GUIDE,
    LOG,
    STEP_S,
    PowerModel,
    Rules,
    World,
    make_world,
)
from simcore.escort.flyway import Flyway
from simcore.escort.route import drive_along, lay_route
from simcore.escort.scenario import DISTURBANCES, EscortScenario
from simcore.flight.aircraft import aircraft_type
from simcore.site import Site
from simcore.site.clearance import clearances
from simcore.site.ground import ground_clearances
from simcore.site.wind import Wind, forecast_wind
from simcore.site.wind_settings import WindSettings

LIGHT_M_S = 299_792_458
LANDING_STEPS = 80
"""The sky above the vehicle must stay open for so long, to land or to take off."""
_GRAZING_M = 0.25
"""An antenna so near a wall is in a doorway, or on a road that the map runs into the wall."""
_HEADROOM_M = 0.5
_CALM = forecast_wind(WindSettings())


def places(rows: np.ndarray) -> Floats:
    """The [x, y, z] of `DRIVE`, `GUIDE` or `LOG` rows."""
    return np.column_stack([rows["x"], rows["y"], rows["z"]])


class Course:
    """Raises `InputError` where the scenario cannot be flown at all."""

    def __init__(self, scenario: EscortScenario, site: Site) -> None:
        self.scenario, self.site = scenario, site
        self.aircraft = aircraft_type(scenario.aircraft)
        self.craft = self.aircraft.rotorcraft()
        self.route = lay_route(scenario, site)
        self.drive = drive_along(self.route, scenario, site)
        if site.terrain and not site.terrain.covers(places(self.drive)[:, :2]).all():
            raise InputError.at("site.terrain.file", "does not cover all of the ground route")
        self.t_s = np.arange(len(self.drive), dtype=np.float64) * STEP_S
        inflation_m = scenario.sight.inflation_m
        obstacles = site.obstacles
        self.blocks_sight = obstacles.inflated(inflation_m) if inflation_m else obstacles.solids
        self.hazards = obstacles + site.zones if len(site.zones) else obstacles
        self.blocks_flight = (
            self.hazards.inflated(inflation_m) if len(site.zones) else self.blocks_sight
        )
        self.rules = self._rules()
        self.pad_m = max(self.rules.clearance_m - 0.5, 0.5)
        """How far above the antenna a landed drone sits."""
        self._survey()
        self.start = self._given_start() if scenario.start else self._best_start()

    def world(self, wind: Wind, forecast: Wind, guide: np.ndarray, log: np.ndarray) -> World:
        return make_world(
            rules=self.rules,
            craft=self.craft,
            solids=self.site.obstacles.solids,
            blocks_sight=self.blocks_sight,
            blocks_flight=self.blocks_flight,
            ground=self.site.ground,
            wind=wind,
            forecast=forecast,
            route=self.route.corners,
            drive=self.drive,
            guide=guide,
            log=log,
        )

    @cached_property
    def _bare_world(self) -> World:
        return self.world(_CALM, _CALM, np.zeros(0, GUIDE), np.zeros(0, LOG))

    @cached_property
    def flyway(self) -> Flyway:
        return Flyway(self.route, self.drive, self.site, self.rules)

    def _rules(self) -> Rules:
        scenario, aircraft, radio = self.scenario, self.aircraft, self.scenario.sight.radio
        case, response, shield = (
            DISTURBANCES[scenario.disturbance],
            scenario.response,
            scenario.shield,
        )
        delay_s = case.delay_s if response.delay_s is None else response.delay_s
        clearance_m = aircraft.radius_m + scenario.airspace.clearance_m
        figures = {
            "lead_m": scenario.lead_m,
            "reach_m": self.route.length_m + self._free_beyond_m(clearance_m),
            "height_m": scenario.height_m,
            "floor_m": scenario.airspace.floor_m,
            "ceiling_m": scenario.airspace.ceiling_m,
            "side_m": scenario.airspace.side_m,
            "radius_m": aircraft.radius_m,
            "clearance_m": clearance_m,
            "sight_m": scenario.sight.margin_m,
            "wavelength_m": LIGHT_M_S / (radio.frequency_mhz * 1e6) if radio else 0,
            "range_m": radio.range_m if radio else math.inf,
            "speed_m_s": aircraft.max_speed_m_s,
            "climb_m_s": aircraft.max_climb_m_s,
            "descent_m_s": aircraft.max_descent_m_s,
            "acceleration_m_s2": aircraft.max_acceleration_m_s2,
            "change_m_s": math.inf if response.instant else aircraft.max_acceleration_m_s2 * STEP_S,
            "lag_s": case.lag_s if response.lag_s is None else response.lag_s,
            "battery_j": aircraft.battery_j,
            "energy_weight": shield.energy_weight,
            "change_weight": shield.change_weight,
        }
        return Rules(
            **{name: float(value) for name, value in figures.items()},
            delay_steps=math.ceil(delay_s / STEP_S - 1e-9),
            look_ahead_steps=round(shield.look_ahead_s / STEP_S),
            power_model=PowerModel[scenario.power_model.upper()].value,
        )

    def _free_beyond_m(self, clearance_m: float) -> float:
        """How far the route could run straight on from its end."""
        beyond_m = np.arange(0, 2 * self.scenario.lead_m + 1)
        line = self.above(self.route.xy(self.route.length_m + beyond_m), self.scenario.height_m)
        wanted_m = clearance_m + 2
        blocked = clearances(self.blocks_flight, line, cap_m=wanted_m, t_s=0)[0] < wanted_m
        return float(beyond_m[blocked.argmax() if blocked.any() else -1])

    def above(self, xy: Floats, height_m: float | Floats) -> Floats:
        return np.column_stack([xy, self.site.ground_m(xy) + height_m])

    def _survey(self) -> None:
        """Finds where no drone could see the vehicle, and where none could land on it."""
        drive, rules, antennas = self.drive, self.rules, places(self.drive)
        room_m = clearances(self.blocks_sight, antennas, cap_m=FAR_M, t_s=self.t_s)[0]
        if self.site.terrain or rules.wavelength_m:
            room_m = np.minimum(room_m, ground_clearances(self.site.ground, antennas))
        drive["room_m"] = room_m
        overhead = antennas + np.array([0, 0, rules.floor_m])
        pads = antennas + np.array([0, 0, self.pad_m])
        wanted_m = rules.clearance_m + 0.3
        is_open = (
            clearances(self.blocks_flight, pads, overhead, cap_m=wanted_m, t_s=self.t_s)[1] < 0
        )
        blind = (room_m < _GRAZING_M) | (drive["covered"] > 0)
        # What the vehicle passes under and the drone cannot must come between them.
        headroom_m = rules.floor_m + rules.clearance_m + _HEADROOM_M
        roofs = antennas + np.array([0, 0, headroom_m - self.scenario.vehicle.antenna_m])
        blind |= clearances(self.blocks_sight, antennas, roofs, cap_m=1e-3, t_s=self.t_s)[1] >= 0
        for step in np.flatnonzero(~blind & ~is_open):
            blind[step] = not self._can_be_seen(int(step))
        drive["blind"] = blind
        drive["open_in_s"] = _steps_until(_lasting(is_open & ~blind, LANDING_STEPS)) * STEP_S

    def _can_be_seen(self, step: int) -> bool:
        """From any of some 500 places around it, within the lead's and the airspace's bounds."""
        rules, vehicle = self.rules, self.drive[step]
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        for radius_m in np.geomspace(3, max(2 * rules.lead_m, rules.side_m), 5):
            xy = np.tile(np.array([vehicle["x"], vehicle["y"]]) + radius_m * ring, (4, 1))
            heights_m = np.geomspace(rules.floor_m, rules.ceiling_m, 4).repeat(len(ring))
            seen_m = sight_margins_m(
                self._bare_world, self.above(xy, heights_m), step, step * STEP_S
            )
            if seen_m.max() > 0:
                return True
        return False

    def _given_start(self) -> Floats:
        assert self.scenario.start
        start = self.scenario.start
        here, there = self.route.xy(np.array([start.ahead_m, start.ahead_m + 1e-3]))
        east, north = (there - here) / np.linalg.norm(there - here)
        point = self.above(
            np.array([here + start.left_m * np.array([-north, east])]), start.height_m
        )
        found_m, rows = clearances(self.blocks_flight, point, cap_m=self.rules.clearance_m, t_s=0)
        if rows[0] >= 0:
            where = "inside" if found_m[0] < 0 else "within the clearance of"
            raise InputError.at("start", f"is {where} {self.hazards.label(rows[0])}")
        return point.ravel()

    def _best_start(self) -> Floats:
        """Over the route, as near the reference as keeps sight through the first seconds."""
        rules = self.rules
        leads_m = np.linspace(min(rules.lead_m, rules.reach_m), 0, 13)
        heights_m = np.linspace(rules.height_m, rules.ceiling_m - 1, 16).clip(rules.floor_m)
        points = self.above(np.tile(self.route.xy(leads_m), (16, 1)), heights_m.repeat(13))
        steps = [min(step, len(self.drive) - 1) for step in (0, 10, 20)]
        seen_m = np.min([sight_margins_m(self._bare_world, points, k, 0.0) for k in steps], axis=0)
        wanted_m = min(rules.sight_m + 1, 0.9 * self.drive["room_m"][steps].min())
        for usable in (seen_m >= max(wanted_m, 0.01), seen_m > 0, seen_m > -math.inf):
            if usable.any():
                return np.array(points[usable.argmax()])
        row = clearances(self.blocks_flight, points[12], t_s=0)[1][0]
        blocker = self.hazards.label(row) if row >= 0 else "the ground"
        message = f"starts where {blocker} leaves the drone no room under its ceiling"
        raise InputError.at(self.scenario.route_key, message)


def _steps_until(flags: Bools) -> Floats:
    """From each step to the next that is flagged, or else to the end."""
    steps = np.arange(len(flags), dtype=np.float64)
    next_flagged: Floats = np.minimum.accumulate(np.where(flags, steps, len(flags))[::-1])[::-1]
    return next_flagged - steps


def _lasting(flags: Bools, steps: int) -> Bools:
    """Flagged from here on for so many steps, or to the end."""
    unflagged_in = _steps_until(~flags)
    lasting: Bools = unflagged_in >= np.minimum(steps, len(flags) - np.arange(len(flags)))
    return lasting
