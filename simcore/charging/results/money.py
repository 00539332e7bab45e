"""The electricity bill, and what the stations earn on their cost."""

from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.charging.results.load import Load
from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.money import Finance, Tariff
from simcore.charging.settings.stations import GridStation, Station
from simcore.charging.world.quarters import QUARTER_S, Quarters

YEAR_S = 365.25 * 86_400
NEVER_YEARS = 100.0


class Bill(NamedTuple):
    """Of one grid connection."""

    grid_kwh: float
    energy_cost: float
    demand_cost: float
    """In full, for each calendar month that the run touches."""


def bill(load: Load, tariff: Tariff, quarters: Quarters, end_s: float) -> Bill:
    if not len(load.from_s):
        return Bill(0.0, 0.0, 0.0)
    if not (tariff.periods or tariff.demand_charge_per_kw) and (load.power_kw >= 0).all():
        grid_kwh = float(load.energy_kwh().sum())
        return Bill(grid_kwh, grid_kwh * tariff.base_price_per_kwh, 0.0)
    edges_s = quarters.edges_s[0] + QUARTER_S * np.arange(
        (end_s - quarters.edges_s[0]) // QUARTER_S + 2
    )
    quarter = quarters.indexes(edges_s[:-1] + 1)
    # Sun left over while a battery tapers is lost, not sold.
    energy_kwh = np.maximum(load.energy_between(edges_s), 0)
    peaks_kwh = np.zeros(quarters.month[-1] + 1)
    np.maximum.at(peaks_kwh, quarters.month[quarter], energy_kwh)
    return Bill(
        float(energy_kwh.sum()),
        float(
            (energy_kwh * quarters.price_per_kwh[quarter]).sum()
        ),  # `@` would wake BLAS's threads.
        float(peaks_kwh.sum()) * 3600 / QUARTER_S * tariff.demand_charge_per_kw,
    )


def capital_cost(station: Station, finance: Finance) -> float:
    costs, ports_kw = station.costs or finance.costs, station.ports * station.power_kw
    total = costs.fixed + costs.per_port * station.ports + costs.per_port_kw * ports_kw
    if not isinstance(station, GridStation):
        return total + costs.per_grid_kw * ports_kw
    return (
        total
        + costs.per_grid_kw * (station.grid_limit_kw or ports_kw / station.efficiency)
        + costs.per_solar_kw * station.solar_kw
        + costs.per_storage_kwh * (station.storage.capacity_kwh if station.storage else 0)
    )


def present_value(yearly: float, finance: Finance) -> float:
    """Of a sum at the end of each year of the lifetime."""
    discounts: Floats = (1 + finance.discount_rate) ** -np.arange(1.0, finance.years + 1)
    return yearly * float(discounts.sum())


def investment(
    scenario: ChargingScenario,
    energy_cost: float,
    monthly_demand_cost: float,
    revenue: float,
    duration_s: float,
) -> dict[str, float]:
    """As if every year were like the run."""
    capital = sum(capital_cost(station, scenario.finance) for station in scenario.stations)
    if not capital:
        return {}
    running = energy_cost * YEAR_S / duration_s + 12 * monthly_demand_cost
    running += scenario.finance.upkeep_share * capital
    margin = revenue * YEAR_S / duration_s - running
    figures = {
        "capital_cost": capital,
        "yearly_cost": running,
        "net_present_value": present_value(margin, scenario.finance) - capital,
    }
    if scenario.sells:
        figures["payback_years"] = capital / max(margin, capital / NEVER_YEARS)
    return figures
