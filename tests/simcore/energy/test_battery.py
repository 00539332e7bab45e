import numpy as np
import pytest
from scipy.integrate import solve_ivp

from simcore.energy.battery import Battery

# ACN-Sim's two-stage battery gives these too.
KNOWN = [
    (
        60,
        0.20,
        50,
        50,
        0.8,
        (15, 30, 45, 60, 90),
        (0.408333, 0.616667, 0.823501, 0.937719, 0.992245),
    ),
    (
        24,
        0.70,
        6.6,
        3.328,
        0.8,
        (30, 60, 90, 120, 180),
        (0.769333, 0.838667, 0.907623, 0.953550, 0.988256),
    ),
    (0.5, 0.85, 1, 1, 0.7, (1, 5, 10, 20, 30), (0.865774, 0.913937, 0.950621, 0.983745, 0.994649)),
]


@pytest.mark.parametrize(("kwh", "soc", "max_kw", "pilot_kw", "taper", "minutes", "socs"), KNOWN)
def test_two_stage_battery_matches_known_values(kwh, soc, max_kw, pilot_kw, taper, minutes, socs):
    battery = Battery.two_stage(kwh, max_kw, taper)
    assert [battery.soc_after(soc, pilot_kw, 60 * m) for m in minutes] == pytest.approx(
        socs, abs=1e-6
    )
    assert [battery.charge_time_s(soc, s, pilot_kw) / 60 for s in socs] == pytest.approx(
        minutes, rel=1e-4
    )


@pytest.mark.parametrize("seed", range(15))
def test_any_curve_matches_numerical_integration(seed):
    random = np.random.default_rng(seed)
    socs = [0, *np.sort(random.random(4)), 1]
    powers = [*random.uniform(10, 150, 5), random.choice([0, 8])]
    battery = Battery(60, tuple(zip(socs, powers, strict=True)))
    start, pilot_kw, duration_s = (
        random.uniform(0, 0.5),
        random.uniform(20, 160),
        random.uniform(60, 1500),
    )

    def rate(_, soc):
        return min(pilot_kw, np.interp(soc[0], socs, powers)) / 60 / 3600

    expected = solve_ivp(rate, (0, duration_s), [start], rtol=1e-9, max_step=5).y[0, -1]
    assert battery.soc_after(start, pilot_kw, duration_s) == pytest.approx(
        min(expected, 1), abs=1e-5
    )


@pytest.mark.parametrize(
    ("soc", "port_kw", "until_soc"),
    [(0.1, 99, 0.8), (0.1, 25, 0.9), (0.85, 25, 0.9), (0.95, 25, 0.95)],
)
def test_power_is_steady_until_the_curve_falls_under_the_ports(soc, port_kw, until_soc):
    battery = Battery.two_stage(60, 50, 0.8)
    assert battery.steady_until_soc(soc, port_kw) == pytest.approx(until_soc)


def test_charging_in_steps_gives_the_same_as_at_once():
    battery, soc = Battery.two_stage(60, 50, 0.8), 0.2
    for _ in range(90):
        soc = battery.soc_after(soc, 50, 60)
    assert soc == pytest.approx(0.992245, abs=1e-6)
