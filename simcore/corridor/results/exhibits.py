"""The tables and charts that stand beside the comparison."""

from collections.abc import Iterator, Mapping

import numpy as np

from simcore.corridor.results import winds
from simcore.corridor.results.outcome import CorridorOutcome
from simcore.corridor.results.review import SPREAD_FLIGHTS
from simcore.study import Chart, Exhibit, HeatMap, Metric, Series, Table

Shown = Mapping[str, CorridorOutcome]

_MOST_ROWS = 50
_ALGORITHM = Metric("algorithm", "Algorithm")


def exhibits(_model: object, shown: Shown) -> list[Exhibit]:
    return [
        exhibit
        for kind in (_failures, _wind_charts, _spread, _alternates, _losses, _buildings, _planning)
        for exhibit in kind(shown)
    ]


def best_plan(shown: Shown) -> str | None:
    """The algorithm whose plan takes least energy in the forecast, of those that are clear."""
    plans = {
        name: o.flight.plan for name, o in shown.items() if o.flight.plan and o.review.is_clear
    }
    return min(plans, key=lambda name: plans[name].energy_j(), default=None)


def _first_rows(count: int) -> str:
    return f" The first {_MOST_ROWS} of {count:,} are shown." if count > _MOST_ROWS else ""


def _failures(shown: Shown) -> Iterator[Table]:
    rows = [
        (algorithm, name, flight.reason)
        for algorithm, outcome in shown.items()
        for name, _, flight in outcome.departures
        if flight.reason
    ]
    if rows:
        columns = (_ALGORITHM, Metric("flight", "Flight"), Metric("reason", "Why"))
        caption = "In the first replication; flights.csv has them all." + _first_rows(len(rows))
        yield Table("Failed flights", columns, rows[:_MOST_ROWS], caption)


def _wind_charts(shown: Shown) -> Iterator[HeatMap]:
    if (name := best_plan(shown)) is None:
        return
    height_m = shown[name].flight.conditions.scenario.wind.reference_height_m
    for way, chart in zip(("there", "back"), shown[name].review.wind_charts, strict=True):
        yield HeatMap(
            f"Go or no-go, {way}",
            Metric("from", "Wind from"),
            Metric("speed", f"Mean wind at {height_m:g} m", "m/s"),
            Metric("success", "Flights that succeed", "%", "higher", 0),
            winds.COMPASS,
            chart.speeds_m_s.tolist(),
            (100 * chart.success).round().tolist(),
            caption=f"The path of {name}, from the charge at take-off, with its speeds chosen for"
            f" each wind and up to {winds.FLIGHTS} draws of gusts. A go needs {winds.GO:.0%}.",
        )


def _spread(shown: Shown) -> Iterator[Chart]:
    series = []
    for name, outcome in shown.items():
        if len(spread_j := outcome.review.spread_j) > 1:
            socs = np.sort(np.fmax(outcome.flight.conditions.soc_after(spread_j), 0))
            series.append(
                Series(name, np.linspace(0, 100, len(socs)).tolist(), (100 * socs).tolist())
            )
    if series:
        yield Chart(
            "Charge on landing, over many winds",
            Metric("percentile", "Flights that land with less", "%", digits=0),
            Metric("soc", "Charge on landing", "%"),
            series,
            100 * outcome.flight.conditions.scenario.reserve_soc,
            f"Each plan in {SPREAD_FLIGHTS} draws of the wind. The limit is the reserve.",
        )


def _alternates(shown: Shown) -> Iterator[Chart]:
    conditions = next(iter(shown.values())).flight.conditions
    if not conditions.scenario.alternates:
        return
    series = [
        Series(name, found.along_m.tolist(), (100 * found.landing_socs(outcome.flight)).tolist())
        for name, outcome in shown.items()
        if len((found := outcome.review.diversions).along_m)
    ]
    if series:
        yield Chart(
            "Diverting to an alternate pad",
            Metric("along", "Distance along the path", "m", digits=0),
            Metric("soc", "Charge on landing there", "%"),
            series,
            100 * conditions.scenario.reserve_soc,
            "By a clear path to the cheapest one, in the forecast. The limit is the reserve.",
        )


def _losses(shown: Shown) -> Iterator[Table]:
    rows = []
    for name, outcome in shown.items():
        to_lonlat = outcome.flight.conditions.site.projection.to_lonlat
        for loss in outcome.losses:
            lon, lat = to_lonlat(loss.point[:2])
            rows.append(
                (name, f"{loss.first} and {loss.second}", *loss[2:6], f"{lon:.5f}, {lat:.5f}")
            )
    if rows:
        columns = (
            _ALGORITHM,
            Metric("flights", "Flights"),
            Metric("from_s", "From", "s", digits=0),
            Metric("until_s", "Until", "s", digits=0),
            Metric("horizontal_m", "Nearest", "m", digits=0),
            Metric("vertical_m", "Apart in height", "m", digits=0),
            Metric("where", "Longitude, latitude"),
        )
        caption = "In the first replication; separation.csv has them all." + _first_rows(len(rows))
        yield Table("Losses of separation", columns, rows[:_MOST_ROWS], caption)


def _buildings(shown: Shown) -> Iterator[Table]:
    """Policies keep no tube, so this is for plans."""
    rows = []
    for name, outcome in shown.items():
        buildings = outcome.flight.conditions.site.buildings
        if outcome.flight.plan:
            rows += [
                (
                    name,
                    buildings.label(row),
                    float(buildings.top_m[row] - buildings.ground_m[row]),
                    float(height_m),
                )
                for row, height_m in zip(*outcome.review.doubtful_buildings, strict=True)
            ]
    if rows:
        columns = (
            _ALGORITHM,
            Metric("building", "Building"),
            Metric("assumed_m", "Assumed height", "m"),
            Metric("breaking_m", "Breaks the corridor at", "m"),
        )
        yield Table(
            "Buildings of unknown height near the path",
            columns,
            sorted(rows, key=lambda row: row[3] - row[2]),
            "Check these from the top, and enter what you find under the site's known heights.",
        )


def _planning(shown: Shown) -> Iterator[Table]:
    """One of the paper's figures, so only beside its energy model."""
    rows = [
        (name, outcome.planning_s)
        for name, outcome in shown.items()
        if len(outcome.flight.log) and outcome.flight.conditions.scenario.phase_energy
    ]
    if rows:
        columns = (_ALGORITHM, Metric("planning_s", "Planning time", "s", "lower", 3))
        caption = "CPU time for the main route. A planner reuses what another has already searched."
        yield Table("Planning time", columns, rows, caption)
