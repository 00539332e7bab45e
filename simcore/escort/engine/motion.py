"""How the drone answers a command, and the power that takes."""

import math

from simcore.energy.rotorcraft import Rotorcraft, power_w
from simcore.escort.engine.world import STEP_S, PowerModel, Rules
from simcore.flight.aircraft import GRAVITY_M_S2
from simcore.kernels import unchecked_kernel
from simcore.site.vectors import Point, minus, plus, square


@unchecked_kernel
def within_envelope(rules: Rules, velocity: Point, wind: Point) -> Point:
    """The nearest velocity over the ground that the drone can fly in this wind."""
    east, north = velocity[0] - wind[0], velocity[1] - wind[1]
    up = min(max(velocity[2], -rules.descent_m_s), rules.climb_m_s)
    if east * east + north * north <= rules.speed_m_s**2:
        return velocity[0], velocity[1], up
    share = rules.speed_m_s / math.sqrt(east * east + north * north)
    return wind[0] + share * east, wind[1] + share * north, up


@unchecked_kernel
def respond(rules: Rules, air: Point, wanted_air: Point) -> Point:
    """The paper's first-order lag, and a limit to the acceleration."""
    gap = minus(wanted_air, air)
    share = STEP_S / (STEP_S + rules.lag_s)
    if square(gap) * share**2 > rules.change_m_s**2:
        share = rules.change_m_s / math.sqrt(square(gap))
    return plus(air, gap, share)


@unchecked_kernel
def flight_power_w(craft: Rotorcraft, model: int, air: Point, acceleration: Point) -> float:
    """The paper's (38) to (40), with the thrust ratio of one of its three models."""
    speed_m_s = math.sqrt(air[0] ** 2 + air[1] ** 2)
    tilt = 0.0
    if model != PowerModel.PAPER:
        tilt = math.sqrt(acceleration[0] ** 2 + acceleration[1] ** 2) / GRAVITY_M_S2
    if model == PowerModel.YANG:
        tilt += craft.air_density_kg_m3 * craft.drag_area_m2 * speed_m_s**2 / (2 * craft.weight_n)
    return float(power_w(craft, speed_m_s, air[2], math.sqrt(1 + tilt * tilt)))
