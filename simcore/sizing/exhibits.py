"""A sizing's tables and charts."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from simcore.charging.results.money import present_value
from simcore.sizing.bench import Assessment, Bench
from simcore.sizing.frontier import Option
from simcore.sizing.search import Search
from simcore.sizing.service import DELIVERED, STRANDED, WAIT, figures_of
from simcore.sizing.space import Space, ports_of
from simcore.sizing.wording import MEETS, service_metrics, verdict
from simcore.statistics import estimate
from simcore.study import Chart, Metric, Series, Table

PORTS = Metric("ports", "Ports", digits=0)
COST = Metric("cost", "Capital cost", digits=0, help="Of the whole network, existing ports too.")
_MONEY = {
    "energy_cost": "Energy charges in the run",
    "demand_cost": "Demand charges in the run",
    "cost": "Electricity bill in the run",
}


def frontier_charts(bench: Bench, options: Sequence[Option]) -> Iterator[Chart]:
    space = bench.space
    points = [option.assessment for option in options if option.on_frontier]
    costs = [space.cost(each.design) for each in points]
    limits = {
        bench.judged(metric): limit for metric, limit in bench.goals if metric is not STRANDED
    }
    for metric in limits if len(points) > 1 else ():
        figures = np.array([estimate(each.sample(metric.name)) for each in points]).T
        means, low, high = figures.clip(0, 100 if metric.unit == "%" else None).tolist()
        band = (low, high) if bench.replications > 1 else ()
        line = Series("Cheapest for its service", costs, means, *band)
        x = COST if space.is_priced else PORTS
        yield Chart(f"{metric.label} against cost", x, metric, [line], limits[metric])


def options_table(bench: Bench, options: Sequence[Option]) -> Table:
    space, metrics = bench.space, service_metrics(bench, [each.assessment for each in options])
    rows: list[list[str | float]] = [
        [
            f"{number}: {option.remark}" if option.remark else str(number),
            verdict(each),
            ports_of(each.design),
            *[space.cost(each.design)] * space.is_priced,
            *(each.mean(metric.name) for metric in metrics),
        ]
        for number, option in enumerate(options, 1)
        for each in [option.assessment]
    ]
    columns = (Metric("option", "Option"), MEETS, PORTS, *[COST] * space.is_priced, *metrics)
    return Table("Options", columns, rows, "From the cheapest up. networks.csv has their stations.")


def stations_table(search: Search, fresh: Assessment) -> Table:
    space, target = search.space, search.bench.target
    places = [
        i for i, place in enumerate(space.places) if place.present.ports + fresh.design[i].ports
    ]
    builds = [fresh.design[index] for index in places]

    def served(name: str) -> list[float]:
        return [
            float(np.mean([figures_of([each], {})[name] for each in fresh.at(i)]))
            if fresh.design[i].ports
            else math.nan
            for i in places
        ]

    columns: dict[Metric, Sequence[str | float]] = {
        Metric("station", "Station"): [space.places[index].station.name for index in places],
        Metric("ports_now", "Ports now", digits=0): [space.present[i].ports for i in places],
        PORTS: [build.ports for build in builds],
    }
    if search.table and len(places) > 1 and target.wait_p95_min is not None:
        own, help = (
            search.table.each_on_its_own(),
            "Ports that keep the wait at this station alone.",
        )
        if not target.each_station:
            columns[Metric("ports_alone", "For its own wait", "", None, 0, help)] = [
                own[index].ports for index in places
            ]
    columns[Metric("power_kw", "Port power", "kW")] = [b.power_kw or math.nan for b in builds]
    if any(build.grid_limit_kw for build in builds):
        limits_kw = [build.grid_limit_kw or math.nan for build in builds]
        columns[Metric("grid_limit_kw", "Grid limit", "kW", digits=0)] = limits_kw
    columns[Metric("requests", "Requests", digits=0)] = served("requests")
    columns |= {metric: served(metric.name) for metric in (WAIT, DELIVERED)}
    if space.is_priced:
        columns[COST] = [space.cost_at(index, fresh.design[index]) for index in places]
    bills = iter(np.mean([reading["bills"] for reading in fresh.readings], axis=0).tolist())
    bill = Metric("bill", "Electricity bill", digits=0, help="For the length of the run.")
    columns[bill] = [next(bills) if build.ports else 0.0 for build in builds]
    return Table("The chosen network", tuple(columns), list(zip(*columns.values(), strict=True)))


def yearly_bill(space: Space, fresh: Assessment) -> float:
    """For electricity, were every year like the run. NaN for a network that costs nothing."""
    yearly = np.mean([each["metrics"].get("yearly_cost", math.nan) for each in fresh.readings])
    return float(yearly) - space.scenario.finance.upkeep_share * space.cost(fresh.design)


def cost_table(space: Space, fresh: Assessment) -> Iterator[Table]:
    metrics, finance = [reading["metrics"] for reading in fresh.readings], space.scenario.finance
    means = {k: float(np.mean([each[k] for each in metrics])) for k in _MONEY if k in metrics[0]}
    if math.isnan(bill := yearly_bill(space, fresh)):
        return
    capital = space.cost(fresh.design)
    upkeep = finance.upkeep_share * capital
    rows: list[tuple[str, float]] = [
        ("Capital cost", capital),
        ("Of that, still to be built", space.added_cost(fresh.design)),
        *((_MONEY[name], mean) for name, mean in means.items()),
        ("Electricity, a year", bill),
        ("Upkeep, a year", upkeep),
        (
            f"All costs over {finance.years} years, discounted at {100 * finance.discount_rate:g}%",
            capital + present_value(bill + upkeep, finance),
        ),
    ]
    caption = f"In the tariff's currency. Upkeep is {100 * finance.upkeep_share:g}% of the capital."
    yield Table(
        "What it costs", (Metric("item", "Item"), Metric("sum", "Sum", digits=0)), rows, caption
    )


def confirmation_table(search: Search) -> Table:
    bench = search.bench
    metrics = service_metrics(bench, search.confirmations)
    metrics = [m for m in metrics if m in {bench.judged(goal.metric) for goal in bench.goals}]

    def spread(fresh: Assessment, metric: Metric) -> str:
        mean, _, high = estimate(fresh.sample(metric.name))
        return f"{mean:,.1f} ± {high - mean:,.1f}"

    rows: list[list[str | float]] = [
        [
            verdict(each),
            ports_of(each.design),
            len(each.figures),
            *(spread(each, m) for m in metrics),
        ]
        for each in search.confirmations
    ]
    columns = (MEETS, PORTS, Metric("replications", "Replications", digits=0), *metrics)
    caption = (
        "Means ± half their 95% interval, on draws that the search never saw. "
        "A network that missed gave way to a dearer one, on new draws again."
    )
    return Table("Confirmation", columns, rows, caption)
