"""Charging a battery, in closed form, so that no result depends on a time step."""

from itertools import pairwise, takewhile
from math import expm1, inf, log

FULL_SOC = 0.995
"""A tapering battery only approaches 1, so a charge to full ends here."""

Phase = tuple[float, float, float, float]
"""`duration_s, power_kw, growth_per_s, energy_kwh` of a stretch of charging, whose power is
`power_kw * exp(growth_per_s * t)`."""


class Battery:
    """`curve` holds (SoC, kW) points from 0 to 1: the most that it accepts, linear between them."""

    __slots__ = ("_flat_until_soc", "_pieces", "capacity_kwh", "curve", "max_power_kw")

    def __init__(self, capacity_kwh: float, curve: tuple[tuple[float, float], ...]) -> None:
        self.capacity_kwh, self.curve = capacity_kwh, curve
        self.max_power_kw = max(power_kw for _, power_kw in curve)
        self._flat_until_soc = [*takewhile(lambda point: point[1] == curve[0][1], curve)][-1][0]
        self._pieces = [
            (low_soc, low_kw, high_soc, high_kw, (high_kw - low_kw) / (high_soc - low_soc))
            for (low_soc, low_kw), (high_soc, high_kw) in pairwise(curve)
            if low_soc < high_soc
        ]

    @classmethod
    def two_stage(cls, capacity_kwh: float, max_power_kw: float, taper_soc: float) -> "Battery":
        """Full power up to `taper_soc`, then a linear fall to nothing (charging paper, 12, 13)."""
        return cls(capacity_kwh, ((0.0, max_power_kw), (taper_soc, max_power_kw), (1.0, 0.0)))

    def accepts_kw(self, soc: float) -> float:
        for low_soc, low_kw, high_soc, high_kw, _ in self._pieces:
            if soc <= high_soc:
                return low_kw + (high_kw - low_kw) * (soc - low_soc) / (high_soc - low_soc)
        return 0.0

    def steady_until_soc(self, soc: float, port_kw: float) -> float:
        """Up to which SoC it goes on taking from a port what it takes now."""
        for low_soc, low_kw, high_soc, high_kw, slope in self._pieces:
            if high_soc <= soc:
                continue
            if slope and high_kw - slope * (high_soc - soc) < port_kw:
                break
            if slope and high_kw < port_kw:
                return low_soc + (port_kw - low_kw) / slope
            soc = high_soc
        return soc

    def charge_time_s(self, soc: float, target_soc: float, pilot_kw: float) -> float:
        """How long a charge takes when the port offers `pilot_kw`."""
        if target_soc <= soc:
            return 0.0
        if target_soc <= self._flat_until_soc:
            steady_kw = self.curve[0][1]
            energy_kwh = (target_soc - soc) * self.capacity_kwh
            return 3600 * energy_kwh / (pilot_kw if pilot_kw < steady_kw else steady_kw)
        time_s = 0.0
        for phase in self.phases(soc, target_soc, pilot_kw, inf):
            time_s += phase[0]
        return time_s

    def soc_after(self, soc: float, pilot_kw: float, duration_s: float) -> float:
        energy_kwh = 0.0
        for phase in self.phases(soc, 1.0, pilot_kw, duration_s):
            energy_kwh += phase[3]
        return soc + energy_kwh / self.capacity_kwh

    def phases(self, soc: float, target_soc: float, pilot_kw: float, left_s: float) -> list[Phase]:
        """Of a charge that ends at `target_soc` or after `left_s`, whichever comes first."""
        phases, full_kws = [], 3600 * self.capacity_kwh
        for low_soc, low_kw, high_soc, high_kw, slope in self._pieces:
            first = soc if soc > low_soc else low_soc
            end = target_soc if target_soc < high_soc else high_soc
            while first < end:
                last, power_kw, growth = end, pilot_kw, 0.0
                if slope:
                    # Where the curve crosses the pilot, the other of the two takes over.
                    crossing = low_soc + (pilot_kw - low_kw) / slope
                    last = crossing if first < crossing < end else end
                    first_kw = high_kw - slope * (high_soc - first)
                    last_kw = high_kw - slope * (high_soc - last)
                    if first_kw + last_kw < 2 * pilot_kw:
                        power_kw, growth = min(first_kw, pilot_kw), slope / full_kws
                elif low_kw < pilot_kw:
                    power_kw = low_kw
                if growth:
                    time_s = log(last_kw / first_kw) / growth if last_kw else inf
                else:
                    time_s = (last - first) * full_kws / power_kw
                time_s = time_s if time_s < left_s else left_s
                kws = power_kw * expm1(growth * time_s) / growth if growth else power_kw * time_s
                phases.append((time_s, power_kw, growth, kws / 3600))
                if time_s == left_s:
                    return phases
                first, left_s = last, left_s - time_s
        return phases
