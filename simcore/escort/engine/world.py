"""All that compiled code knows of one flight, behind a single pointer."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core.imputils import impl_ret_borrowed
from numba.core.runtime.context import NRTContext
from numba.experimental import structref
from numba.extending import lower_getattr_generic

from simcore.arrays import Floats
from simcore.energy.rotorcraft import Rotorcraft
from simcore.kernels import kernel_with
from simcore.site.clearance import Solids
from simcore.site.ground import Ground
from simcore.site.wind import Wind

STEP_S = 0.1
FAR_M = 50.0
"""Margins and clearances are reported up to this."""


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.float64) for name in names])


DRIVE = _record("x", "y", "z", "progress_m", "segment", "covered", "blind", "room_m", "open_in_s")
"""The ground vehicle's antenna at each step.

`segment` is the first of the route that counts in measuring the lead. `covered` is 1 in a tunnel,
and `blind` wherever no drone could see it. `room_m` is the antenna's own clearance, which no
margin can beat. `open_in_s` is the time until a drone could next land on it.
"""

GUIDE = _record(
    *("x", "y", "z", "takes_over"),
    *("sight_m", "clearance_m", "floor_m", "ceiling_m", "least_lead_m", "most_lead_m", "side_m"),
)
"""A planned flight at each step, and the Shield's bounds: the rules, eased where the plan itself
cannot keep them. While it `takes_over`, the drone flies the plan whatever its controller asks.
"""

LOG = _record(
    *("x", "y", "z", "height_m", "lead_m", "side_m", "sight_m", "clearance_m", "soc", "phase"),
    *("vx", "vy", "vz", "air_x", "air_y", "air_z", "wind_x", "wind_y", "wind_z"),
    *("safe_x", "safe_y", "safe_z", "power_w", "intervention_m_s", "verdict"),
)
"""The drone at each step, and so also its state. Velocities, power, clearance and verdict are of
the step that led there. `v` is over the ground, `air` through the air, `wind` the autopilot's
estimate, and `safe` the Shield's command.
"""


class Phase(IntEnum):
    SCOUTING = 0
    RETURNING = 1
    DOCKED = 2


class Verdict(IntEnum):
    """How the Shield came by a command."""

    ADMISSIBLE = 0
    LEAD_GIVEN_UP = 1
    GUIDED = 2
    """Only the way back to the guide was clear of obstacles."""
    RECOVERY = 3


class PowerModel(IntEnum):
    PAPER = 0
    GAO = 1
    YANG = 2


class Rules(NamedTuple):
    """A scenario's numbers. Distances to obstacles are from the drone's centre."""

    lead_m: float
    reach_m: float
    """How far along the route the drone can lead: its length, and the free ground beyond."""
    height_m: float
    floor_m: float
    ceiling_m: float
    side_m: float
    radius_m: float
    clearance_m: float
    sight_m: float
    wavelength_m: float
    """Zero for a view."""
    range_m: float
    speed_m_s: float
    climb_m_s: float
    descent_m_s: float
    acceleration_m_s2: float
    change_m_s: float
    """The most that the velocity changes in a step."""
    lag_s: float
    battery_j: float
    energy_weight: float
    change_weight: float
    delay_steps: int
    look_ahead_steps: int
    power_model: int


@structref.register
class _WorldType(types.StructRef):
    pass


@lower_getattr_generic(_WorldType)  # type: ignore[no-untyped-call, untyped-decorator]
def _read_field(context: Any, builder: Any, kind: Any, world: Any, name: str) -> Any:
    """As numba does it, but also in lean kernels, to which it denies its runtime."""
    counting = context.subtarget(nrt=NRTContext(context, True))  # type: ignore[no-untyped-call]
    fields = structref._Utils(counting, builder, kind).get_data_struct(world)  # type: ignore[no-untyped-call]
    return impl_ret_borrowed(context, builder, kind.field_dict[name], getattr(fields, name))  # type: ignore[no-untyped-call]


class World(structref.StructRefProxy):
    """Its fields can be read only from compiled code. Make one with `make_world`."""

    rules: Rules
    craft: Rotorcraft
    solids: Solids
    """The obstacles as they are."""
    blocks_sight: Solids
    """Inflated."""
    blocks_flight: Solids
    """Inflated, and with the no-fly zones."""
    ground: Ground
    wind: Wind
    forecast: Wind
    route: Floats
    """[corner, x y and the distance along]"""
    drive: np.ndarray
    guide: np.ndarray
    log: np.ndarray


structref.define_proxy(World, _WorldType, list(World.__annotations__))  # type: ignore[no-untyped-call]


def make_world(**fields: Any) -> World:
    """The arrays are shared, so Python sees what compiled code writes, and the reverse."""
    return _pack(tuple(fields[name] for name in World.__annotations__))


@kernel_with(error_model="numpy")
def _pack(values: tuple[Any, ...]) -> World:
    return World(*values)  # type: ignore[no-untyped-call]
