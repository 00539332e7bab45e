"""The Shield's speed beside the escort paper's method, written in vectorised numpy."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.meter import Rows, cpu_timed
from benchmarks.quality.escort import CONTROLLERS, example, mission_of
from simcore.arrays import Floats
from simcore.energy.rotorcraft import power_w
from simcore.escort.controllers import Controller, Fast
from simcore.escort.course import places
from simcore.escort.engine.shield import SCALES, SIDEWAYS_M_S, UPWARDS_M_S
from simcore.escort.engine.step import advance
from simcore.escort.engine.world import STEP_S
from simcore.escort.flight import Flight
from simcore.escort.mission import Mission

SAMPLES, SOFTNESS_M = 64, 0.1


def papers_shield(flight: Flight, step: int, desired: Floats, cylinders: Floats) -> Floats:
    """The paper's (11) to (16) in numpy: each candidate, sample and cylinder at once."""
    rules, now, drive = flight.rules, flight.log[step], flight.mission.course.drive
    here, antenna = places(flight.log[step : step + 1])[0], places(drive[step + 1 : step + 2])[0]
    before = np.array([now["safe_x"], now["safe_y"], now["safe_z"]])
    normal = np.array([-desired[1], desired[0], 0]) / (np.hypot(*desired[:2]) or 1)
    mix = np.array([*itertools.product(SCALES, SIDEWAYS_M_S, UPWARDS_M_S), (0, 0, 0)])
    v = mix @ np.array([desired, normal, (0, 0, 1)])
    v[:, :2] /= np.maximum(np.hypot(v[:, 0], v[:, 1]) / rules.speed_m_s, 1)[:, None]
    v[:, 2] = v[:, 2].clip(-rules.descent_m_s, rules.climb_m_s)
    there = here + v * STEP_S
    samples = there[:, None] + np.linspace(0, 1, SAMPLES)[:, None] * (antenna - there)[:, None]
    x, y, z = samples.transpose(2, 0, 1)[..., None]
    at_x, at_y, radius_m, middle_m, half_m = cylinders
    aside, beyond = (
        np.sqrt((x - at_x) ** 2 + (y - at_y) ** 2) - radius_m,
        abs(z - middle_m) - half_m,
    )
    signed_m = np.sqrt(np.maximum(aside, 0) ** 2 + np.maximum(beyond, 0) ** 2)
    signed_m += np.minimum(np.maximum(aside, beyond), 0)
    least_m = signed_m.min(axis=(1, 2))
    weights = np.exp((least_m[:, None, None] - signed_m) / SOFTNESS_M).sum(axis=(1, 2))
    shortfalls = np.maximum(
        [
            rules.clearance_m - signed_m[:, 0].min(axis=1),
            rules.sight_m - least_m + SOFTNESS_M * np.log(weights),
            rules.lead_m / 3 - (there[:, 0] - antenna[0]),
            np.maximum(rules.floor_m - there[:, 2], there[:, 2] - rules.ceiling_m),
        ],
        0,
    )
    energy_j = power_w(flight.mission.course.craft, np.hypot(v[:, 0], v[:, 1]), v[:, 2]) * STEP_S
    cost = ((v - desired) ** 2).sum(axis=1) + rules.energy_weight * energy_j
    cost += rules.change_weight * ((v - before) ** 2).sum(axis=1)
    if shortfalls.any(axis=0).all():
        return np.array(v[(np.array([1e6, 1e3, 10, 1e4]) @ shortfalls).argmin()])
    return np.array(v[np.where(shortfalls.any(axis=0), np.inf, cost).argmin()])


def recorded(mission: Mission, controller_type: type[Controller]) -> tuple[Flight, list[Any]]:
    flight, commands = Flight(mission, thrifty=controller_type.thrifty), []
    controller = controller_type(flight)
    while not flight.ending:
        commands.append(controller.command())
        flight.step(commands[-1])
    return flight, commands


def least_us(work: Callable[[], object], count: int, rounds: int) -> float:
    return 1e6 * min(cpu_timed(work)[0] for _ in range(rounds)) / count


def step_us(mission: Mission, controller_type: type[Controller]) -> tuple[float, float]:
    """A whole step, called from Python: the Shield, then the motion, power and margins.

    The mean and the median over a flight's steps.
    """
    flight, commands = recorded(mission, controller_type)
    steps = list(enumerate(commands))
    mean_us = least_us(lambda: [advance(flight.world, *step) for step in steps], len(steps), 15)
    each_us = [least_us(partial(advance, flight.world, *step), 1, 5) for step in steps]
    return mean_us, float(np.median(each_us))


def shield() -> Rows:
    """A whole step of an escort, beside the paper's Shield alone in numpy."""
    clutter = example("paper-escort-clutter")
    flight, commands = recorded(mission_of(clutter), Fast)
    cylinders = np.array(
        [
            (*o.at_m, o.radius_m + 0.5, (o.height_m + o.base_m) / 2, (o.height_m - o.base_m) / 2)
            for o in flight.mission.course.scenario.site.obstacles
            if o.at_m and o.radius_m
        ]
    ).T
    steps = [(step, np.array(commands[step])) for step in range(0, len(commands), 8)]
    numpy_us = least_us(
        lambda: [papers_shield(flight, *s, cylinders) for s in steps], len(steps), 3
    )
    yield {"among": "15 cylinders", "look_ahead_s": 0, "controller": "numpy", "mean_us": numpy_us}
    # A town on both sides, whose first walls stand 20 m from the route.
    blocks = [
        {"at_m": [40 * east, side * (35 + 40 * north)], "size_m": [30, 30], "height_m": 30}
        for east, north, side in itertools.product(range(-50, 50), range(50), (-1, 1))
    ]
    documents = {
        "15 cylinders": clutter,
        "those among 10,000 blocks": clutter
        | {"site": {"obstacles": clutter["site"]["obstacles"] + blocks}},
    }
    for (name, document), look_ahead_s in itertools.product(documents.items(), (0, 8)):
        mission = mission_of(document | {"shield": {"look_ahead_s": look_ahead_s}})
        for key, controller_type in CONTROLLERS.items():
            mean_us, median_us = step_us(mission, controller_type)
            yield {
                "among": name,
                "look_ahead_s": look_ahead_s,
                "controller": key,
                "mean_us": mean_us,
                "median_us": median_us,
                "times as fast": numpy_us / mean_us,
            }
