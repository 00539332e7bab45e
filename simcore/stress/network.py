"""The stress test of a charging network: outages, cold, and growing demand."""

from simcore.charging.model import ChargingModel
from simcore.errors import InputError
from simcore.sizing.bench import Assessment
from simcore.sizing.findings import Findings, frame_of
from simcore.sizing.lab import Spread
from simcore.sizing.question import Question
from simcore.sizing.service import DELAY
from simcore.sizing.wording import counted, service_table, service_words, target_words
from simcore.stress.network_cases import NetworkTest
from simcore.study import Chart, Progress, Table

RANKED_DEMAND_PCT = 125


def stress_network(
    question: Question, model: ChargingModel, spread: Spread, progress: Progress
) -> Findings:
    test = NetworkTest(question, model, spread)
    if not test.base.mean("requests"):
        raise InputError.at("", "no vehicle needs to charge in this time, so nothing is stressed")
    progress(0.1)
    cases = dict(test.outages())
    progress(0.4)
    cases |= test.cold_day()
    if test.can_grow:
        cases[f"{RANKED_DEMAND_PCT - 100}% more demand"] = test.at_demand(RANKED_DEMAND_PCT)
    progress(0.5)
    holds_pct, breaks_pct = test.demand_limits() if test.can_grow else (None, None)
    progress(0.8)
    bottleneck = test.bottleneck(breaks_pct)

    ranked = sorted(
        ((label, each) for label, each in cases.items() if not each.problem),
        key=lambda case: (-round(case[1].strain, 6), -case[1].mean(DELAY.name)),
    )
    caption = "From the worst down, by the goal that each case strains most."
    rows = [*ranked, ("As it is", test.base)]
    ranking = service_table(test.bench, "What hurts most", "Case", rows, caption)
    demand = test.demand_table()
    exhibits: list[Table | Chart] = [ranking, *test.demand_charts()]
    exhibits += [bottleneck.evidence] if bottleneck else []
    tables = {"stress": ranking, "demand": demand}
    tables |= {"bottleneck": bottleneck.evidence} if bottleneck else {}
    sentences = [
        _base_words(test, holds_pct, breaks_pct),
        f"The bottleneck is {bottleneck.words}." if bottleneck else "",
        _ranking_words(test, ranked),
    ]
    basis = f"The target is {target_words(test.bench)}, under {question.algorithm_name}."
    basis += f" {model.replay.describe()}" if model.replay else ""
    if model.is_random:
        basis += f" Every case meets the same {counted(test.bench.replications, 'replication')}."
    refused = [
        f"“{label}” cannot be tried: {a.problem}." for label, a in cases.items() if a.problem
    ]
    benches = test.benches
    return Findings(
        noun="stress test",
        question=question,
        model=model,
        replications=test.bench.replications,
        simulations=sum(bench.simulations for bench in benches),
        answer=" ".join(filter(None, sentences)),
        basis=basis,
        exhibits=exhibits,
        tables={name: frame_of(table) for name, table in tables.items()},
        marks=model.marks(),
        violations=[violation for bench in benches for violation in bench.violations],
        notes=[*refused, *test.notes],
        details={
            "meets_target": test.base.meets,
            "demand_holds_pct": holds_pct,
            "demand_breaks_pct": breaks_pct,
            "bottleneck": bottleneck.kind if bottleneck else None,
        },
    )


def _base_words(test: NetworkTest, holds_pct: int | None, breaks_pct: int | None) -> str:
    if not test.base.meets:
        words = (
            f"The network misses its target as it is, with {service_words(test.bench, test.base)}"
        )
        return words + (f"; it would meet it at {holds_pct}% of the demand." if holds_pct else ".")
    words, spare_pct = "The network meets its target", (holds_pct or 100) - 100
    if breaks_pct is None:
        return f"{words}, even with {spare_pct}% more demand." if spare_pct else f"{words}."
    if not spare_pct:
        return f"{words}, but not with {breaks_pct - 100}% more demand."
    return f"{words} with up to {spare_pct}% more demand, and misses it with {breaks_pct - 100}%."


def _ranking_words(test: NetworkTest, ranked: list[tuple[str, Assessment]]) -> str:
    if not ranked:
        return ""
    (label, worst), missed = ranked[0], sum(not each.meets for _, each in ranked)
    words = f"“{label}” hurts most, with {service_words(test.bench, worst)}."
    if not test.base.meets:
        return words
    if not missed:
        return f"{words} No case misses the target."
    return f"{words} The target is missed in {missed} of {counted(len(ranked), 'case')}."
