"""What a corridor policy pays for risks, long before any ends in a crash.

A crash alone teaches little where it takes twenty steps to stop: no single action causes it.
Distances are in strides, which are steps at top speed, and so fit every aircraft.
"""

import math

from agents.policy import Singles
from simcore.corridor.engine.senses import INPUTS

_TOO_NEAR, _NEAR_STRIDES = -0.4, 0.25
_TOO_FAST, _OFF_BEARING, _OFF_SLOPE = -0.9, -0.5, -0.15
_BRAKING_GAPS, _BRAKING_SHARE, _SWING_STRIDES, _SLOWEST = 5.0, 0.6, 0.07, 0.2
_AT = {name: index for index, name in enumerate(INPUTS)}


def nearness_cost(seen: Singles) -> float:
    return _TOO_NEAR * max(1 - _gap_strides(seen) / _NEAR_STRIDES, 0)


def rashness_cost(seen: Singles, action: Singles) -> float:
    """Of an action between guides: too fast for the room, or off a clear line to the next."""
    speed, off_bearing, off_slope = action.tolist()
    cost = _TOO_FAST * max((speed + 1) / 2 - _prudent_share(seen), 0)
    if seen[_AT["range_to_target"]] == 1:
        cost += _OFF_BEARING * abs(off_bearing) + _OFF_SLOPE * abs(off_slope)
    return cost


def _gap_strides(seen: Singles) -> float:
    return float(seen[_AT["obstacle_distance"]] ** 2 / seen[_AT["step_length"]])


def _prudent_share(seen: Singles) -> float:
    """Of top speed: it can stop in a few times its gap, and swings little at the next corner."""
    away = float(seen[_AT["target_distance"]])
    away_strides = away / max(1 - away, 1e-6) / float(seen[_AT["step_length"]])
    onward_rad = math.atan2(seen[_AT["next_left"]], seen[_AT["next_ahead"]])
    turn_rad = abs(math.remainder(onward_rad - math.pi * seen[_AT["target_left"]], math.tau))
    sine = 0 if seen[_AT["is_last_target"]] else math.sin(min(turn_rad, math.pi / 2))
    corner_strides = _BRAKING_SHARE * away_strides + _SWING_STRIDES / max(sine, 1e-3) ** 2
    room_strides = min(_BRAKING_GAPS * _gap_strides(seen), corner_strides)
    return max(math.sqrt(2 * seen[_AT["agility"]] * room_strides), _SLOWEST)
