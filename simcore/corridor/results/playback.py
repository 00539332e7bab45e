"""What the live page draws. Its map is flat, so heights here are above the ground."""

from collections.abc import Sequence

import numpy as np

from simcore.corridor.conditions import Conditions
from simcore.corridor.flight import Flight
from simcore.corridor.results.separation import Loss
from simcore.flight.drawing import drawn_solids, on_map
from simcore.site.clearance import clearances
from simcore.site.ground import ground_clearances
from simcore.study import Curve, Json, Mark, Playback

_MOST_ROWS = 2000


def scene_of(conditions: Conditions) -> Json:
    site, scenario = conditions.site, conditions.scenario
    return {
        "places": [
            {"name": name, "role": role, "at": on_map(site, point[None])[0]}
            for name, point, role in conditions.places()
        ],
        **drawn_solids(site, scenario.ceiling_m),
        "tube_m": scenario.tube_m,
        "ceiling_m": scenario.ceiling_m,
    }


def playback_of(
    departures: Sequence[tuple[str, float, Flight]], losses: Sequence[Loss]
) -> Playback:
    main = departures[0][2]
    site = main.conditions.site
    flights, tubes, marks = [], {}, []
    for name, _, flight in departures:
        rows = _some_rows(flight)
        flights.append(
            {
                "name": name,
                "t_s": flight.t_s[rows].round(3),
                "points": on_map(site, flight.points[rows]),
                "soc_pct": (100 * flight.soc[rows]).round(2),
                "reason": flight.reason,
            }
        )
        if flight.mission.name not in tubes and len(flight.route_points):
            # A policy has no corridor, and neither has a flight that failed.
            path = flight.route_points
            tubes[flight.mission.name] = (
                on_map(site, path) if flight.plan and flight.succeeded else None
            )
            marks.append(Mark(flight.mission.name, site.projection.to_lonlat(path[:, :2])))
    chunk = {
        "from_s": 0.0,
        "until_s": max(float(flight.t_s.max(initial=0)) for _, _, flight in departures),
        "flights": flights,
        "tubes": [tube for tube in tubes.values() if tube is not None],
        "losses": [
            {**loss._asdict(), "point": on_map(site, loss.point[None])[0]} for loss in losses
        ],
    }
    curves = _curves(departures[0][0], main)
    if len(departures) > 1:
        curves.append(_airborne([flight for _, _, flight in departures]))
    return Playback(curves, [chunk], marks)


def _some_rows(flight: Flight) -> np.ndarray:
    count = len(flight.log)
    return np.linspace(0, count - 1, min(count, _MOST_ROWS)).round().astype(int)


def _curves(name: str, flight: Flight) -> list[Curve]:
    if len(flight.log) < 2:
        return []
    conditions, t_s = flight.conditions, flight.t_s.copy()
    scenario, world = conditions.scenario, conditions.world
    curves = [
        Curve(
            "State of charge", "%", name, t_s, 100 * flight.soc, limit=100 * scenario.reserve_soc
        ),
        Curve("Power", "W", name, t_s, flight.power_w, steps=True),
        Curve("Height", "m", name, t_s, flight.heights_m, limit=scenario.ceiling_m),
    ]
    if len(rows := np.flatnonzero(flight.en_route)):
        a, b = flight.points[rows], flight.points[rows + 1]
        clear_m = np.minimum(
            clearances(world.obstacles, a, b, t_s=t_s[rows + 1])[0],
            ground_clearances(world.ground, a, b),
        )
        # The lesser of the steps on either side, so that the line never reads too high.
        values_m = np.minimum(np.append(clear_m, np.inf), np.append(np.inf, clear_m))
        times_s = t_s[np.r_[rows, rows[-1] + 1]]
        curves.append(Curve("Clearance", "m", name, times_s, values_m, limit=min(scenario.tube_m)))
    return curves


def _airborne(flights: Sequence[Flight]) -> Curve:
    spans_s = np.reshape([flight.t_s[[0, -1]] for flight in flights if len(flight.log)], (-1, 2))
    t_s = np.unique(np.append(spans_s, 0))
    counts = ((spans_s[:, :1] <= t_s) & (t_s < spans_s[:, 1:])).sum(axis=0)
    return Curve("In the air", "aircraft", "All corridors", t_s, counts.astype(float), steps=True)
