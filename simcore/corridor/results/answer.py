"""A corridor's result in plain words."""

import math
from collections.abc import Iterator

import numpy as np

from simcore.corridor.results.exports import flight_plan
from simcore.corridor.results.outcome import CorridorOutcome
from simcore.corridor.results.review import landing_soc_p5
from simcore.files.flight_plans import MAX_ITEMS, Frame
from simcore.study import Figures


def answer(figures: Figures) -> str:
    """Whether the best algorithm makes it, and then whatever should give a pilot pause."""

    def rank(name: str) -> tuple[float, float]:
        return figures.mean(name, "success"), figures.mean(name, "landing_soc_pct")

    best = max(figures.algorithms, key=rank)
    return " ".join([*_verdict(figures, best), *_cautions(figures, best), *_guides(figures)])


def _verdict(figures: Figures, best: str) -> Iterator[str]:
    outcome: CorridorOutcome = figures.shown[best]
    successes, reserve = (
        figures.sample(best, "success"),
        outcome.flight.conditions.scenario.reserve_soc,
    )
    if not successes.any():
        yield f"No go. {outcome.flight.reason}"
        return
    low_pct = figures.mean(best, "landing_soc_p5_pct")
    if math.isnan(low_pct):
        low_pct = landing_soc_p5(figures.sample(best, "landing_soc_pct"))
    is_sure = successes.all() and low_pct >= 100 * reserve
    flights = f" in {successes.sum():.0f} of {len(successes)} flights" if len(successes) > 1 else ""
    worst = (
        f" ({low_pct:.0f}% at the 5th percentile)"
        if outcome.flight.conditions.scenario.wind.is_random
        else ""
    )
    yield (
        f"{'Go' if is_sure else 'Marginal'}: under {best} it arrives{flights}, flying"
        f" {figures.mean(best, 'length_m'):,.0f} m in {figures.mean(best, 'time_s'):,.0f} s, and"
        f" lands with {figures.mean(best, 'landing_soc_pct'):.0f}% charge{worst} against a reserve"
        f" of {reserve:.0%}."
    )
    if outcome.review.is_clear and not outcome.flight.conditions.scenario.phase_energy:
        there_m_s = outcome.review.wind_charts[0].always_go_m_s
        if there_m_s > 0:
            yield f"It holds in a wind of up to {there_m_s:g} m/s from any direction."
        if outcome.flight.conditions.scenario.lands:
            yield _way_back(outcome)
    if count := round(figures.mean(best, "buildings_overflown")):
        yield f"It passes over {count:,} building{'s' * (count > 1)}."


def _way_back(outcome: CorridorOutcome) -> str:
    conditions, review = outcome.flight.conditions, outcome.review
    there_j, back_j = (plan.energy_j() for plan in review.both_ways)
    if back_j == math.inf:
        return "The way back is a no go: the wind is too strong."
    back, round_trip = conditions.soc_after(np.array([back_j, there_j + back_j]))
    low = landing_soc_p5(conditions.soc_after(review.spread_back_j))
    reserve = conditions.scenario.reserve_soc
    if back < reserve:
        return f"The way back is a no go: it would land with {max(back, 0):.0%}."
    worst = f" ({low:.0%} at the 5th percentile)" if conditions.scenario.wind.is_random else ""
    both = f"leaves {round_trip:.0%}" if round_trip >= reserve else "would break the reserve"
    return (
        f"The way back is {'a go' if low >= reserve else 'marginal'}: from the same charge it lands"
        f" with {back:.0%}{worst}, and there and back on one charge {both}."
    )


def _cautions(figures: Figures, best: str) -> Iterator[str]:
    outcome: CorridorOutcome = figures.shown[best]
    conditions = outcome.flight.conditions
    if (unmapped_m := figures.mean(best, "unmapped_m")) > 0:
        yield f"{unmapped_m:,.0f} m of it lie beyond the map, where no obstacle is known."
    if conditions.scenario.alternates and figures.mean(best, "success"):
        in_reach = (
            figures.sample(best, "alternate_soc_pct").min() >= 100 * conditions.scenario.reserve_soc
        )
        yield (
            "An alternate pad stays in reach."
            if in_reach
            else "In places no alternate pad is in reach."
        )
        yield from conditions.alternates[1]
    if len(outcome.departures) > 1:
        if lost := figures.mean(best, "separation_losses"):
            yield f"The timetable has {lost:.3g} loss{'' if lost == 1 else 'es'} of separation."
        if failed := figures.mean(best, "flights_failed"):
            yield f"Failed flights in the timetable: {failed:.3g} of {len(outcome.departures)}."
    if outcome.flight.succeeded and flight_plan(outcome, Frame.HOME) is None:
        yield f"There is no plan file: no {MAX_ITEMS} items along this flight keep its tube clear."


def _guides(figures: Figures) -> Iterator[str]:
    if guided := [name for name in figures.algorithms if figures.mean(name, "guide_waypoints")]:
        yield f"Guide waypoints from the shortest path showed {', '.join(guided)} the way."
