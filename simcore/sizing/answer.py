"""A sizing in plain words."""

import math
from collections.abc import Iterator

from simcore.charging.model import ChargingModel
from simcore.prose import listed
from simcore.sizing.bench import Assessment
from simcore.sizing.exhibits import yearly_bill
from simcore.sizing.question import Question
from simcore.sizing.search import Search
from simcore.sizing.space import Design, Space, ports_of
from simcore.sizing.wording import counted, service_words, target_words


def answer_of(search: Search, fresh: Assessment) -> str:
    """For the network that was chosen, from its fresh replications."""
    gives = "On fresh random draws it gives" if len(fresh.figures) > 1 else "It gives"
    sentences = [
        _network(search, fresh.design),
        *_moves(search.space, fresh.design),
        *_money(search.space, fresh),
        f"{gives} {service_words(search.bench, fresh)}.",
        *_slow_stations(search, fresh),
    ]
    return " ".join(sentences)


def _network(search: Search, design: Design) -> str:
    space, ports = search.space, ports_of(design)
    stations, more = sum(build.ports > 0 for build in design), ports - ports_of(space.present)
    words = f"The cheapest network {'that meets the target' if search.is_exact else 'found'} has "
    words += counted(ports, "port") + (f" at {stations} stations" if stations > 1 else "")
    if space.settings.powers_kw:
        powers_kw = sorted({build.power_kw for build in design if build.ports})
        words += f", of {listed([f'{kw:g}' for kw in powers_kw])} kW"
    if design == space.present:
        words += ", as it is now"
    elif more:
        words += f", {abs(more):,} {'more' if more > 0 else 'fewer'} than now"
    elif [build.ports for build in design] != [build.ports for build in space.present]:
        words += ", as many as now but placed otherwise"
    return f"{words}."


def _moves(space: Space, design: Design) -> Iterator[str]:
    pairs = list(zip(space.places, design, strict=True))
    opened = [place.station.name for place, b in pairs if b.ports and not place.present.ports]
    closed = [place.station.name for place, b in pairs if place.present.ports and not b.ports]
    moves = {"opens": opened, "closes": closed}
    if opened or closed:
        yield f"It {', and '.join(f'{verb} {listed(own)}' for verb, own in moves.items() if own)}."


def _money(space: Space, fresh: Assessment) -> Iterator[str]:
    if space.is_priced:
        added, whole = space.added_cost(fresh.design), space.cost(fresh.design)
        words = f"It costs {whole:,.0f} to build"
        if 0 < added < whole:
            words = f"What is new costs {added:,.0f} to build ({whole:,.0f} in all)"
        bill = yearly_bill(space, fresh)
        yield words + ("." if math.isnan(bill) else f", and electricity costs {bill:,.0f} a year.")


def _slow_stations(search: Search, fresh: Assessment) -> Iterator[str]:
    space, design, limit_min = search.space, fresh.design, search.bench.target.wait_p95_min
    if limit_min is None:
        return
    if slow := sum(fresh.own_wait_min(index) > limit_min for index in range(len(design))):
        words = f"At {counted(slow, 'station')}, taken alone, the wait is over {limit_min:g} min"
        own = search.table.each_on_its_own() if search.table else design
        if ports_of(own) > ports_of(design):
            words += f": keeping it at each would take about {ports_of(own):,} ports"
            words += f", for {space.cost(own):,.0f}" if space.is_priced else ""
        yield f"{words}."


def basis_of(search: Search, question: Question, model: ChargingModel) -> str:
    bench = search.bench
    words = f"The target is {target_words(bench)}, under {question.algorithm_name}."
    words += f" {model.replay.describe()}" if model.replay else ""
    words += f" The search tried {counted(len(bench.known), 'network')}"
    if model.is_random:
        words += f" on the same {counted(bench.replications, 'replication')}"
    if not (search.confirmations and search.confirmations[-1].meets):
        return f"{words}."
    if search.is_exact:
        return f"{words}, and none that costs less meets the target."
    return f"{words}. They are not all that there are, so a cheaper one may exist."


def notes_of(space: Space) -> Iterator[str]:
    if space.is_priced:
        yield "Networks are ranked by capital cost, so that delivering less is never a saving."
    else:
        yield "The scenario states no capital costs, so each port counts as 1."
    if space.is_separable and len(space.places) > 1:
        yield "A logged session stays with its own station: no driver moves to another."
