"""Wind, drawn once for a replication and then read at any place and time.

    forecast_wind(settings)                -> Wind: the mean alone, all that a planner may know
    draw_wind(settings, streams)           -> Wind: what one replication meets
    wind_at(wind, x, y, height_m, t_s)     -> (east, north, up) in m/s, from compiled code
    winds_at(wind, points, t_s)            -> [n, 3], from Python

The velocity is that of the air: a wind from 270° has a positive east. Heights are above the ground.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simcore.arrays import Floats
from simcore.kernels import lean_kernel
from simcore.site.wind_settings import TurbulenceSettings, WindSettings
from simcore.streams import Streams

_GUST_SAMPLES = 4096
_SAMPLES_PER_GUST = 8
_GUST_SHARES = np.array([1, 0.8, 0.5])
"""Along the wind, across it and upwards, as in the turbulence model of IEC 61400-1."""


class Wind(NamedTuple):
    series_m_s: Floats
    """[time, east north up] at the reference height. It starts again when it ends."""
    step_s: float
    reference_height_m: float
    shear_exponent: float
    eddies: Floats
    """[column, row, layer, component, phase and noise]; empty without turbulence."""
    cell_m: float
    amplitude_m_s: float
    time_scale_s: float
    noise_height_m: float
    noise_exponent: float


def forecast_wind(settings: WindSettings) -> Wind:
    mean_m_s = settings.speed_m_s * _axes(settings.from_deg)[:1]
    return _wind(settings, mean_m_s, np.zeros((0, 0, 0, 3, 2)))


def draw_wind(settings: WindSettings, streams: Streams) -> Wind:
    """Variants that differ in speed or direction meet the same gusts, scaled and turned."""
    speed_error, direction_error = streams.of("wind", "forecast").standard_normal(2)
    speed_m_s = max(settings.speed_m_s + speed_error * settings.speed_error_m_s, 0)
    from_deg = settings.from_deg + direction_error * settings.direction_error_deg
    shares = np.array([[1.0, 0, 0]])
    if speed_m_s and settings.gustiness:
        shares = shares + settings.gustiness * _GUST_SHARES * _gusts(streams.of("wind", "gusts"))
    eddies = np.zeros((0, 0, 0, 3, 2))
    if grid := settings.turbulence:
        low, high = (0, -grid.noise_m_s), (2 * math.pi, grid.noise_m_s)
        eddies = streams.of("wind", "eddies").uniform(low, high, (*[grid.cells] * 3, 3, 2))
    return _wind(settings, speed_m_s * shares @ _axes(from_deg), eddies)


def _axes(from_deg: float) -> Floats:
    """Unit vectors downwind, across the wind and up."""
    east, north = -math.sin(math.radians(from_deg)), -math.cos(math.radians(from_deg))
    return np.array([(east, north, 0), (-north, east, 0), (0, 0, 1)])


def _gusts(rng: np.random.Generator) -> Floats:
    """Three Gauss-Markov series of unit variance. Filtered on a circle, they end as they began."""
    kept = math.exp(-1 / _SAMPLES_PER_GUST)
    gain = math.sqrt(1 - kept**2) / (
        1 - kept * np.exp(-2j * np.pi * np.fft.rfftfreq(_GUST_SAMPLES))
    )
    return np.fft.irfft(np.fft.rfft(rng.standard_normal((3, _GUST_SAMPLES))) * gain).T


def _wind(settings: WindSettings, series_m_s: Floats, eddies: Floats) -> Wind:
    grid = settings.turbulence or TurbulenceSettings()
    return Wind(
        series_m_s=np.ascontiguousarray(series_m_s),
        step_s=settings.gust_s / _SAMPLES_PER_GUST,
        reference_height_m=float(settings.reference_height_m),
        shear_exponent=float(settings.shear_exponent),
        eddies=eddies,
        cell_m=float(grid.cell_m),
        amplitude_m_s=float(grid.amplitude_m_s),
        time_scale_s=float(grid.time_scale_s),
        noise_height_m=float(grid.reference_height_m),
        noise_exponent=float(grid.shear_exponent),
    )


@lean_kernel
def wind_at(
    wind: Wind, x: float, y: float, height_m: float, t_s: float
) -> tuple[float, float, float]:
    """The corridor paper's height profile (9), plus the nearest node of its grid, (21) and (22)."""
    height_m = max(height_m, 0.0)
    profile = (height_m / wind.reference_height_m) ** wind.shear_exponent
    series, sample = wind.series_m_s, math.floor(t_s / wind.step_s)
    before, after, share = (
        sample % len(series),
        (sample + 1) % len(series),
        t_s / wind.step_s - sample,
    )
    east = profile * (series[before, 0] + share * (series[after, 0] - series[before, 0]))
    north = profile * (series[before, 1] + share * (series[after, 1] - series[before, 1]))
    up = profile * (series[before, 2] + share * (series[after, 2] - series[before, 2]))
    cells = len(wind.eddies)
    if not cells:
        return east, north, up
    layer = round(height_m / wind.cell_m)
    node = wind.eddies[
        round(x / wind.cell_m) % cells, round(y / wind.cell_m) % cells, layer % cells
    ]
    growth = (layer * wind.cell_m / wind.noise_height_m) ** wind.noise_exponent
    t, amplitude_m_s = t_s / wind.time_scale_s, wind.amplitude_m_s
    return (
        east + amplitude_m_s * _swing(t, node[0, 0]) + growth * node[0, 1],
        north + amplitude_m_s * _swing(t, node[1, 0]) + growth * node[1, 1],
        up + amplitude_m_s * _swing(t, node[2, 0]) + growth * node[2, 1],
    )


@lean_kernel
def _swing(t: float, phase: float) -> float:
    return 0.5 * math.sin(t + phase) + 0.3 * math.sin(2 * t + phase)


def winds_at(wind: Wind, points: ArrayLike, t_s: ArrayLike = 0) -> Floats:
    """At [x, y, height] rows. `t_s` is one time, or one for each."""
    rows = np.array(points, dtype=np.float64, order="C").reshape(-1, 3)
    velocities = np.empty_like(rows)
    _each(wind, rows, np.full(len(rows), t_s, dtype=np.float64), velocities)
    return velocities


@lean_kernel
def _each(wind: Wind, points: Floats, t_s: Floats, out: Floats) -> None:
    for i in range(len(points)):
        x, y, height_m = points[i, 0], points[i, 1], points[i, 2]
        out[i, 0], out[i, 1], out[i, 2] = wind_at(wind, x, y, height_m, t_s[i])
