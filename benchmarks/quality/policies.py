"""The shipped policies on real maps, which they never saw in training."""

from collections.abc import Iterator

import numpy as np

from agents.corridor.policies import RandomActions
from agents.escort.controllers import SacShield
from agents.papers.tables import mean, saving, share
from benchmarks.meter import Rows
from benchmarks.places import cities
from simcore.corridor.algorithms import Algorithm
from simcore.corridor.conditions import Conditions
from simcore.corridor.mission import Mission
from simcore.corridor.scenario import CorridorScenario
from simcore.escort.controllers import LeastEnergy, fly
from simcore.escort.random_missions import random_mission
from simcore.escort.results.metrics import measure
from simcore.flight.gates import NoRouteError
from simcore.site import Site
from simcore.site.wind import draw_wind
from simcore.streams import Streams
from simcore.studies import algorithms_of

PLACES = ("Helsinki", "Midtown", "Monaco")


def routes_in(site: Site, count: int) -> Iterator[tuple[Mission, Streams]]:
    """Between junctions 0.4 to 2 km apart, where `shortest` finds a way."""
    rng, found = np.random.default_rng(0), 0
    while found < count:
        pads = rng.choice(site.roads.node_xy, 2)
        if not 400 < np.linalg.norm(pads[0] - pads[1]) < 2000:
            continue
        aircraft, clearance_m = [("delivery", 10), ("eh216-s", 15)][found % 2]
        document = {
            "route": [{"at_m": pad.tolist()} for pad in pads],
            "aircraft": aircraft,
            "clearance_m": clearance_m,
            "wind": {"speed_m_s": rng.uniform(0, 6), "from_deg": rng.uniform(0, 360)},
        }
        scenario = CorridorScenario.model_validate(document)
        mission = Mission.along(Conditions(scenario, site), scenario.route, "Main")
        try:
            found += len(mission.shortest) > 0
        except NoRouteError:
            continue
        yield mission, Streams(0, found)


def corridor_policies(count: int = 20) -> Rows:
    """The corridor policies on random routes, against `least-energy`."""
    known = algorithms_of("corridor")
    flown: dict[str, type[Algorithm]] = {
        name: known[name] for name in ("least-energy", "ddpg", "td3", "sac", "ea-td3")
    }
    flown["random actions"] = RandomActions
    for city, site in cities(*PLACES):
        energies_j: dict[str, list[float]] = {name: [] for name in flown}
        for mission, streams in routes_in(site, count):
            wind = draw_wind(mission.conditions.scenario.wind, streams)
            for name, algorithm in flown.items():
                flight = algorithm(mission).fly(wind, 0)
                energies_j[name].append(flight.state["spent_j"] if flight.succeeded else np.nan)
        for name, own_j in energies_j.items():
            over_pct = 100 * (np.divide(own_j, energies_j["least-energy"]) - 1)
            yield {
                "city": city,
                "algorithm": name,
                "success": share(np.isfinite(own_j)),
                "more energy_pct": mean(over_pct),
            }


def escort_policies(count: int = 15) -> Rows:
    """`sac-shield` / `least-energy`, in total over random missions."""
    for city, site in cities(*PLACES):
        missions = (random_mission(seed, site) for seed in range(count))
        pairs = [[measure(fly(m, c)) for c in (SacShield, LeastEnergy)] for m in missions]
        totals = {
            metric: " / ".join(f"{sum(pair[i][metric] for pair in pairs):.4g}" for i in (0, 1))
            for metric in ("collided", "success", "los_lost_s")
        }
        ours_j, planned_j = ([pair[i]["energy_j"] for pair in pairs] for i in (0, 1))
        yield {"city": city, **totals, "energy saved": saving(ours_j, planned_j)}
