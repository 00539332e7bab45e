"""The power that a rotorcraft draws: the one model behind every flight.

`power_w` takes numbers or arrays, from Python or from a kernel. Get its first argument from
`simcore.flight.aircraft.Aircraft.rotorcraft()`.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

Numbers = Any
"""A float, or an array of them."""


class Rotorcraft(NamedTuple):
    """Coefficients at one weight. All are floats, so that compiled code meets a single type."""

    weight_n: float
    profile_w: float
    """To turn the blades in a hover."""
    induced_w: float
    """To push the air down in a hover."""
    tip_speed_m_s: float
    downwash_m_s: float
    """The mean speed of the air through the rotors in a hover."""
    drag_area_m2: float
    vertical_area_m2: float
    """Zero where climbing simply costs the weight times the rate of climb."""
    disc_area_m2: float
    air_density_kg_m3: float
    drive_efficiency: float
    auxiliary_w: float

    def loaded(self, payload_n: float) -> "Rotorcraft":
        """Rotors of fixed pitch carry more by turning faster (charging paper, A1)."""
        faster = math.sqrt(1 + payload_n / self.weight_n)
        return self._replace(
            weight_n=self.weight_n + payload_n,
            profile_w=self.profile_w * faster**3,
            induced_w=self.induced_w * faster**3,
            tip_speed_m_s=self.tip_speed_m_s * faster,
            downwash_m_s=self.downwash_m_s * faster,
        )


@register_jitable
def power_w(
    craft: Rotorcraft,
    airspeed_m_s: Numbers,
    climb_m_s: Numbers = 0.0,
    thrust_ratio: Numbers = 1.0,
) -> Numbers:
    """What the battery gives. Both speeds are through the air, the first horizontal.

    The charging paper's (1) with A1 to A3 corrected, which is also the escort paper's model.
    `thrust_ratio` is thrust over weight.
    """
    profile_w = craft.profile_w * (1 + 3 * (airspeed_m_s / craft.tip_speed_m_s) ** 2)
    advance = (airspeed_m_s / craft.downwash_m_s) ** 2 / 2
    # sqrt(k² + a²) - a, written so that it loses no digits at speed.
    inflow = thrust_ratio**2 / (np.sqrt(thrust_ratio**2 + advance**2) + advance)
    induced_w = craft.induced_w * thrust_ratio * np.sqrt(inflow)
    drag_w = craft.air_density_kg_m3 * craft.drag_area_m2 * np.abs(airspeed_m_s) ** 3 / 2
    shaft_w = profile_w + induced_w + drag_w + _vertical_w(craft, climb_m_s)
    return shaft_w / craft.drive_efficiency + craft.auxiliary_w


@register_jitable
def _vertical_w(craft: Rotorcraft, climb_m_s: Numbers) -> Numbers:
    """A3 less its value in a hover. A descent never earns anything back."""
    if craft.vertical_area_m2 == 0:
        return craft.weight_n * np.maximum(climb_m_s, 0.0)
    blockage = craft.vertical_area_m2 / craft.disc_area_m2
    hover_m2_s2 = 2 * craft.weight_n / (craft.air_density_kg_m3 * craft.disc_area_m2)
    # Beyond this rate of descent the root below has no value.
    fastest_m_s = math.sqrt(hover_m2_s2 / (blockage - 1)) if blockage > 1 else math.inf
    rate_m_s = np.maximum(climb_m_s, -fastest_m_s)
    signed_m2_s2 = rate_m_s * np.abs(rate_m_s)
    half_thrust_n = (
        craft.weight_n / 2 + craft.air_density_kg_m3 * craft.vertical_area_m2 * signed_m2_s2 / 4
    )
    root_m_s = np.sqrt(np.maximum(rate_m_s**2 + blockage * signed_m2_s2 + hover_m2_s2, 0.0))
    total_w = half_thrust_n * (np.abs(rate_m_s) + root_m_s)
    return np.maximum(total_w - craft.weight_n / 2 * math.sqrt(hover_m2_s2), 0.0)
