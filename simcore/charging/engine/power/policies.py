"""Load management: who gets how much of a limited supply."""

from collections.abc import Sequence
from math import inf

from simcore.charging.engine.visits import Visit
from simcore.charging.world.quarters import QUARTER_S, Quarters, Step

PLANNED_SHARE = 0.9
"""Cheap hours are filled only this far, which leaves room for vehicles still to come."""


def equal_shares(wants_kw: Sequence[float], limit_kw: float) -> list[float]:
    """Max-min fair shares: all get the same, except those who want less."""
    level_kw, sharing = inf, len(wants_kw)
    for want_kw in sorted(wants_kw):
        if want_kw * sharing > limit_kw:
            level_kw = limit_kw / sharing
            break
        limit_kw -= want_kw
        sharing -= 1
    return [want_kw if want_kw < level_kw else level_kw for want_kw in wants_kw]


def _by_deadline(visits: Sequence[Visit]) -> list[int]:
    """A driver with no departure time is waiting to leave, and so comes first."""
    deadlines_s = [
        v.request.departure_s if v.request.departure_s < inf else v.start_s for v in visits
    ]
    return sorted(range(len(visits)), key=deadlines_s.__getitem__)


def deadline_shares(
    visits: Sequence[Visit], wants_kw: Sequence[float], limit_kw: float
) -> list[float]:
    """Each in turn takes all that it can."""
    shares_kw = [0.0] * len(visits)
    for index in _by_deadline(visits):
        if wants_kw[index] >= limit_kw:
            shares_kw[index] = limit_kw
            break
        shares_kw[index] = wants_kw[index]
        limit_kw -= wants_kw[index]
    return shares_kw


def cheaper_steps(visits: Sequence[Visit], now_s: float, quarters: Quarters) -> list[Step]:
    """Those before the last departure that cost less than now, from the cheapest up."""
    departures_s = [v.request.departure_s for v in visits if v.request.departure_s < inf]
    if not departures_s or quarters.next_s(now_s) == inf:
        return []
    steps = quarters.price_steps(now_s, max(departures_s))
    return sorted(step for step in steps if step[0] < steps[0][0])


def cheapest_wants(
    visits: Sequence[Visit],
    wants_kw: Sequence[float],
    limit_kw: float,
    sun_kw: float,
    cheaper: Sequence[Step],
) -> list[float]:
    """Hold back what fits into cheaper hours, with a quarter of an hour to spare.

    Sun that would go unused is free, so it goes to those held back.
    """
    planned_kwh = [0.0] * len(cheaper)
    result_kw = list(wants_kw)
    for index in _by_deadline(visits):
        visit = visits[index]
        left_kwh = visit.wanted_kwh - visit.energy_kwh
        deadline_s = visit.request.departure_s - QUARTER_S
        if deadline_s == inf or not visit.port_kw or left_kwh <= 1e-6:
            continue
        mean_kw = 3600 * left_kwh / visit.charge_time_s(visit.port_kw)
        for step, (_, from_s, until_s) in enumerate(cheaper):
            hours = PLANNED_SHARE * (min(until_s, deadline_s) - from_s) / 3600
            if hours > 0:
                taken_kwh = max(
                    min(left_kwh, mean_kw * hours, limit_kw * hours - planned_kwh[step]), 0
                )
                planned_kwh[step] += taken_kwh
                left_kwh -= taken_kwh
        # What does not fit is taken now, and the plan is made again each quarter of an hour.
        if left_kwh < 1e-6:
            result_kw[index] = 0.0
    if not sun_kw:
        return result_kw
    held_kw = [want_kw - taken_kw for want_kw, taken_kw in zip(wants_kw, result_kw, strict=True)]
    free_kw = deadline_shares(visits, held_kw, max(sun_kw - sum(result_kw), 0.0))
    return [taken_kw + more_kw for taken_kw, more_kw in zip(result_kw, free_kw, strict=True)]
