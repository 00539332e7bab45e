"""A charging network under each hardship, on the same random draws."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from simcore.charging.model import ChargingModel
from simcore.charging.scenario import ChargingScenario
from simcore.charging.settings.sizing import SizingSettings
from simcore.charging.settings.stations import logged_as
from simcore.errors import InputError
from simcore.schema import validate
from simcore.sizing.bench import Assessment, Bench, replications_for
from simcore.sizing.bottleneck import Bottleneck, find_bottleneck
from simcore.sizing.lab import Spread
from simcore.sizing.question import Question
from simcore.sizing.service import STRANDED
from simcore.sizing.space import CLOSED, Space, changed
from simcore.sizing.wording import service_table
from simcore.statistics import estimate
from simcore.stress.limits import last_holding
from simcore.study import Chart, Json, Metric, Series, Table

COLD_C = -15.0
MOST_OUTAGES = 40
_GROWTH_PCT = (*range(105, 200, 5), *range(200, 401, 20))
_DECLINE_PCT = tuple(range(90, 0, -10))
_DEMAND = Metric("demand_pct", "Demand", "% of the scenario's", digits=0)


class NetworkTest:
    def __init__(self, question: Question, model: ChargingModel, spread: Spread) -> None:
        self._model, self._spread = model, spread
        self._settings = SizingSettings(target=question.settings.target)
        self._document = model.scenario.model_dump(mode="json")
        self.bench = Bench(Space(model.scenario, self._settings), spread)
        self._design = self.bench.space.present
        self.bench.choose_replications(self._design, model.is_random, question.replications)
        (self.base,) = self.bench.assess([self._design])
        self.benches, self.notes = [self.bench], list[str]()
        self._demands = {100: (self.bench, self.base)}
        self._asked_replications = question.replications
        fleets = model.scenario.fleets
        self.can_grow = bool(model.scenario.sessions or any(not fleet.trips for fleet in fleets))
        if model.scenario.air_services or any(fleet.trips for fleet in fleets):
            self.notes.append("Timetables and trip logs stay as they are while demand grows.")

    def outages(self) -> Iterator[tuple[str, Assessment]]:
        """Fleets plan without a station that is out. Those bound to it wait for it in vain."""
        bench, scenario, base = self.bench, self._model.scenario, self.base
        stations = range(len(scenario.stations))
        if bench.is_separable:
            # With a set length, or a log would run on until the stations are back.
            hours = self._model.period.duration_s / 3600
            dark = self._varied({"stations": self._with_outage(*stations), "hours": hours})[1]
            for index in stations:
                pairs = zip(base.services, dark.services, strict=False)
                mixed = ([*on[:index], off[index], *on[index + 1 :]] for on, off in pairs)
                yield self._out(index), dark if dark.problem else bench.compose(base.design, mixed)
            return
        busiest = sorted(stations, key=lambda i: -int(base.port_visits(i).sum()))[:MOST_OUTAGES]
        if len(busiest) < len(stations):
            self.notes.append(f"Only the {MOST_OUTAGES} busiest stations are put out.")
        removed = bench.assess(changed(self._design, index, CLOSED) for index in busiest)
        for index, each in zip(busiest, removed, strict=True):
            is_bound = each.problem or (scenario.sessions and logged_as(scenario.stations[index]))
            dark = self._varied({"stations": self._with_outage(index)})[1] if is_bound else each
            yield self._out(index), dark

    def cold_day(self) -> dict[str, Assessment]:
        scenario = self._model.scenario
        if not scenario.fleets:
            self.notes.append("No cold day is tried: only a fleet's energy depends on the weather.")
            return {}
        cold_c = max(min(COLD_C, scenario.weather.temperature_c - 10), -60)
        weather = self._document["weather"] | {"temperature_c": cold_c, "file": None}
        return {
            f"A cold day, {cold_c:g} °C".replace("-", "−"): self._varied({"weather": weather})[1]
        }

    def at_demand(self, demand_pct: int) -> Assessment:
        if demand_pct not in self._demands:
            factor, sessions = demand_pct / 100, self._document["sessions"]
            fleets = [
                fleet
                if fleet["trips"]
                else fleet | {"count": max(round(fleet["count"] * factor), 1)}
                for fleet in self._document["fleets"]
            ]
            if sessions:
                sessions = sessions | {"demand_factor": factor * (sessions["demand_factor"] or 1)}
            self._demands[demand_pct] = self._varied({"fleets": fleets, "sessions": sessions}, True)
        return self._demands[demand_pct][1]

    def demand_limits(self) -> tuple[int | None, int | None]:
        """The most demand at which the target was seen to hold, and the least at which it broke."""
        meets = self.base.meets
        scale = [100, *(_GROWTH_PCT if meets else _DECLINE_PCT)]

        def is_alike(demand_pct: int) -> bool:
            found = self.at_demand(demand_pct)
            return not found.problem and found.meets == meets

        def are_alike(demands_pct: list[int]) -> list[bool]:
            first = is_alike(demands_pct[0])
            return [first, *(first and is_alike(each) for each in demands_pct[1:])]

        index = last_holding(scale[1:], are_alike) + 1
        beyond = scale[index + 1] if index + 1 < len(scale) else None
        if beyond and (problem := self.at_demand(beyond).problem):
            self.notes.append(f"{beyond}% of the demand cannot be tried: {problem}.")
            beyond = None
        return (scale[index], beyond) if meets else (beyond, 100)

    def bottleneck(self, breaks_pct: int | None) -> Bottleneck | None:
        bench, missing = self._demands[breaks_pct or 100]
        if missing.meets:
            return None
        found = find_bottleneck(bench, missing)
        caption = f"At {breaks_pct or 100}% of the demand. {found.evidence.caption}"
        return replace(found, evidence=replace(found.evidence, caption=caption))

    def demand_table(self) -> Table:
        rows = [(str(demand_pct), each) for demand_pct, each in self._measured_demands()]
        table = service_table(self.bench, "Demand", "", rows, "")
        return replace(table, columns=(_DEMAND, *table.columns[1:]))

    def demand_charts(self) -> Iterator[Chart]:
        points = self._measured_demands()
        for asked, limit in self.bench.goals if len(points) > 1 else ():
            if (metric := self.bench.judged(asked)) is not STRANDED:
                most = 100 if metric.unit == "%" else math.inf
                figures = zip(
                    *(estimate(each.sample(metric.name)) for _, each in points), strict=True
                )
                bounded = ([min(max(value, 0), most) for value in own] for own in figures)
                line = Series("Mean", [float(demand_pct) for demand_pct, _ in points], *bounded)
                yield Chart(f"{metric.label} as demand grows", _DEMAND, metric, [line], limit)

    def _measured_demands(self) -> list[tuple[int, Assessment]]:
        return [(pct, a) for pct, (_, a) in sorted(self._demands.items()) if not a.problem]

    def _out(self, index: int) -> str:
        return f"{self._model.scenario.stations[index].name} out"

    def _with_outage(self, *indexes: int) -> list[Json]:
        period = self._model.period
        start = period.start.replace(tzinfo=None)
        # From a day before to a day after, whatever the clocks do meanwhile.
        span = start - timedelta(days=1), start + timedelta(days=1, seconds=period.duration_s)
        outage = {"start": span[0].isoformat(), "end": span[1].isoformat()}
        return [
            station | {"outages": [outage]} if index in indexes else station
            for index, station in enumerate(self._document["stations"])
        ]

    def _varied(self, changes: Json, is_drawn: bool = False) -> tuple[Bench, Assessment]:
        """`is_drawn`: the change makes even a replayed log random."""
        try:
            scenario = validate(ChargingScenario, self._document | changes)
        except InputError as error:
            return self.bench, Assessment(self._design, 0, problem=error.problems[0].message)
        bench = Bench(Space(scenario, self._settings), self._spread)
        self.benches.append(bench)
        bench.replications = self.bench.replications
        if is_drawn and not self._model.is_random:
            bench.replications = self._asked_replications or replications_for(self.base)
        return bench, bench.assess([self._design])[0]
