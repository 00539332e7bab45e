"""Networks tried on common random numbers, each no further than is needed to judge it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from simcore.arrays import Floats, Ints
from simcore.sizing.lab import Spread
from simcore.sizing.service import (
    WAIT,
    WORST_WAIT,
    StationService,
    Totals,
    figures_of,
    goals_of,
)
from simcore.sizing.space import Build, Design, Space
from simcore.study import Json, Metric

MOST_REPLICATIONS = 10
_LEAST_REPLICATIONS = 3
_ENOUGH_REQUESTS = 50_000
_AMPLE_PORTS = 32
_MET = 1 + 1e-9


@dataclass(eq=False)
class Assessment:
    """What is known of one design, with an entry in each list for each replication so far."""

    design: Design
    price: int
    services: list[list[StationService]] = field(default_factory=list)
    figures: list[dict[str, float]] = field(default_factory=list)
    strains: list[list[float]] = field(default_factory=list)
    """For each goal; then for each place's own wait, if that is part of the target."""
    readings: list[Json] = field(default_factory=list)
    problem: str = ""
    """Why it cannot be simulated, and `where` in its scenario."""
    where: str = ""
    strain: float = math.inf
    """Of the goal that is nearest to being missed, or missed by most."""

    @property
    def meets(self) -> bool:
        return self.strain <= _MET

    def sample(self, figure: str) -> Floats:
        if figure == WORST_WAIT.name:
            return np.array([each.strict_p95_min for each in self.at(self.worst_place)])
        return np.array([figures[figure] for figures in self.figures])

    def mean(self, figure: str) -> float:
        return float(self.sample(figure).mean()) if self.figures else math.nan

    def at(self, place: int) -> list[StationService]:
        return [services[place] for services in self.services]

    def own_wait_min(self, place: int) -> float:
        return sum(each.strict_p95_min for each in self.at(place)) / len(self.services)

    @property
    def worst_place(self) -> int:
        return max(range(len(self.design)), key=self.own_wait_min)

    def port_visits(self, place: int) -> Ints:
        visits = np.zeros(self.design[place].ports, np.int64)
        for each in self.at(place):
            visits[: len(each.port_visits)] += each.port_visits
        return visits

    def ports_used(self, place: int) -> int:
        return max(len(each.port_visits) for each in self.at(place))

    def pain(self, place: int) -> float:
        """Requests there that waited too long, and those that were not served."""
        return sum(s.late + s.counts.requests - s.counts.served for s in self.at(place))


def replications_for(assessment: Assessment) -> int:
    """Ten, or fewer where each has so many requests that its figures hardly scatter."""
    wanted = math.ceil(_ENOUGH_REQUESTS / max(1, assessment.mean("requests")))
    return min(max(wanted, _LEAST_REPLICATIONS), MOST_REPLICATIONS)


class Bench:
    """Where stations do not affect one another, one simulation tries a build at each of them,
    and any mix of builds that have been tried is judged with no further simulation."""

    def __init__(
        self, space: Space, spread: Spread, on_simulated: Callable[[int], None] = lambda _: None
    ) -> None:
        self.space, self.target = space, space.settings.target
        self.goals = goals_of(self.target, space.scenario)
        self.is_separable = space.is_separable
        self.replications = 1
        self.simulations = 0
        self.violations: list[str] = []
        self.known: dict[Design, Assessment] = {}
        self._spread, self._on_simulated = spread, on_simulated
        self._tried: dict[tuple[int, Build, int], StationService] = {}
        self._problem = ""
        wait_min = self.target.wait_p95_min
        self._limit_min = 0.0 if wait_min is None else wait_min
        nothing = np.zeros(0, np.int64)
        self._idle = StationService(
            np.zeros(len(Totals._fields)), np.zeros(0), nothing > 0, nothing, self._limit_min
        )

    @property
    def judges_each_station(self) -> bool:
        return self.target.each_station and self.goals[0].metric is WAIT

    def judged(self, metric: Metric) -> Metric:
        """The figure that decides whether the goal for that one is met."""
        return WORST_WAIT if metric is WAIT and self.judges_each_station else metric

    def choose_replications(self, design: Design, is_random: bool, asked: int | None) -> None:
        if is_random:
            self.replications = asked or replications_for(self.assess([design], 1)[0])

    def assess(self, designs: Iterable[Design], upto: int | None = None) -> list[Assessment]:
        """Over the first so many replications; by default, all."""
        upto = min(upto or self.replications, self.replications)
        wanted = [self.known.get(design) or self._new(design) for design in designs]
        lacking = [a for a in dict.fromkeys(wanted) if len(a.figures) < upto and not a.problem]
        if self.is_separable:
            self.try_builds((pair for a in lacking for pair in enumerate(a.design)), upto)
            for each in lacking:
                each.problem = self._problem
                for number in () if each.problem else range(len(each.figures), upto):
                    self._add(
                        each, [self.tried(*own, number) for own in enumerate(each.design)], {}
                    )
        else:
            self._simulate([(a, range(len(a.figures), upto)) for a in lacking])
        return wanted

    def is_hopeless(self, assessment: Assessment) -> bool:
        """Even perfect service in the replications to come could not bring its means in."""
        spent = assessment.strain * len(assessment.strains) / self.replications
        return bool(assessment.problem) or spent > _MET

    def race(self, assessment: Assessment) -> bool:
        """Whether it meets the target. It is dropped as soon as it cannot."""
        while len(assessment.figures) < self.replications and not self.is_hopeless(assessment):
            done = len(assessment.figures)
            self.assess([assessment.design], None if assessment.meets and done > 2 else done + 2)
        return assessment.meets and len(assessment.figures) == self.replications

    def whole(self, design: Design, replications: range) -> Assessment:
        """As a run of that network would simulate it, sharing nothing with the search."""
        assessment = Assessment(design, self.space.price(design))
        self._simulate([(assessment, replications)], whole=True)
        return assessment

    def ample(
        self, design: Design, most_ports: Sequence[int], upto: int | None = None
    ) -> Assessment:
        """That design with so many ports that nobody waits for one, or with the most allowed."""
        ports = [max(4 * build.ports, _AMPLE_PORTS) if build.ports else 0 for build in design]
        while True:
            ports = list(map(min, ports, most_ports))
            design = tuple(b._replace(ports=n) for b, n in zip(design, ports, strict=True))
            (found,) = self.assess([design], upto)
            full = [
                not found.problem and found.ports_used(i) == n < most_ports[i] and n > 0
                for i, n in enumerate(ports)
            ]
            if not any(full):
                return found
            ports = [4 * n if is_full else n for n, is_full in zip(ports, full, strict=True)]

    def tried(self, place: int, build: Build, replication: int) -> StationService:
        return self._tried[place, build, replication]

    def try_builds(self, builds: Iterable[tuple[int, Build]], upto: int) -> None:
        """Of a separable network, in as few simulations as the busiest place needs."""
        wanted = list(dict.fromkeys(builds))
        rounds: list[tuple[int, dict[int, Build]]] = []
        for number in range(upto):
            packs: list[dict[int, Build]] = []
            for place, build in wanted:
                if (place, build, number) not in self._tried:
                    if (free := next((r for r in packs if place not in r), None)) is None:
                        packs.append(free := {})
                    free[place] = build
            rounds += [(number, each) for each in packs]
        present = self.space.present
        orders = [
            {
                "document": self.space.document(tuple(own.get(*p) for p in enumerate(present))),
                "replications": [number],
                "only": list(own),
            }
            for number, own in rounds
        ]
        for (number, own), filled in zip(rounds, self._fill(orders), strict=True):
            self._problem = filled.get("problem", self._problem)
            for place, build in () if self._problem else own.items():
                stations = filled["readings"][0]["stations"]
                self._tried[place, build, number] = self._service(stations[place])

    def compose(self, design: Design, services: Iterable[list[StationService]]) -> Assessment:
        """From what its stations did in each replication."""
        assessment = Assessment(design, self.space.price(design))
        for stations in services:
            self._add(assessment, stations, {})
        return assessment

    def _new(self, design: Design) -> Assessment:
        return self.known.setdefault(design, Assessment(design, self.space.price(design)))

    def _simulate(self, wanted: Sequence[tuple[Assessment, range]], whole: bool = False) -> None:
        # Many designs are shared out by design, since each may need its own routes.
        parts = [
            (each, list(part))
            for each, numbers in wanted
            for part in ([numbers] if len(wanted) > 2 else [[number] for number in numbers])
        ]
        documents = {each: self.space.document(each.design) for each, _ in wanted}
        template = None if whole else self.space.template
        shared: Json = {"template": template} if template else {"whole": whole}
        orders = [{"document": documents[a], "replications": n, **shared} for a, n in parts]
        for (each, _), filled in zip(parts, self._fill(orders), strict=True):
            each.problem, each.where = filled.get("problem", ""), filled.get("where", "")
            for reading in filled.get("readings", ()):
                opened = map(self._service, reading.pop("stations"))
                services = [next(opened) if build.ports else self._idle for build in each.design]
                self._add(each, [*services, next(opened)], reading)

    def _fill(self, orders: Sequence[Json]) -> Iterable[Json]:
        for filled in self._spread(orders) if orders else ():
            for reading in filled.get("readings", ()):
                self.violations += reading["violations"]
                self.simulations += 1
            self._on_simulated(self.simulations)
            yield filled

    def _service(self, station: Json) -> StationService:
        return StationService(**station, limit_min=self._limit_min)

    def _add(self, assessment: Assessment, services: list[StationService], reading: Json) -> None:
        figures = figures_of(services, reading.get("metrics", {}))
        strains = [goal.strain(figures) for goal in self.goals]
        if self.judges_each_station:
            strains += [each.strict_p95_min / self.goals[0].margin for each in services]
        assessment.services.append(services)
        assessment.figures.append(figures)
        assessment.strains.append(strains)
        assessment.readings.append(reading)
        assessment.strain = float(np.mean(assessment.strains, axis=0).max())
