"""An escort's result in plain words."""

from functools import partial

from simcore.escort.engine.world import STEP_S
from simcore.escort.results.exhibits import endurance_gain
from simcore.escort.results.metrics import MOSTLY_PCT, NEEDED_SIGHT_PCT
from simcore.escort.results.outcome import EscortOutcome
from simcore.escort.results.stretches import hardest
from simcore.study import Figures

_WORTH_SAYING_PCT = 99.5
_TROUBLES = {
    "collided": "it hits {1}",
    "sight lost": "it loses sight for {0} to {1}",
    "blind": "{1} hides the vehicle for {0}",
    "short lead": "it falls short of its lead for {0}",
    "tight": "its sight is tight for {0}, past {1}",
}
"""By the kind of stretch, with its duration and its cause."""


def answer(figures: Figures) -> str:
    """Whether the drone can do it, on how much energy, and with which reservations."""
    baseline = figures.algorithms[0]
    best = max(figures.algorithms, key=partial(_rank, figures))
    mean = partial(figures.mean, best)
    if not mean("success"):
        return f"No: under {best}, {_failure(figures, best)}.{_hardest(figures.shown[best])}"
    leads = min(mean("lead_kept_pct"), mean("covered_pct")) >= MOSTLY_PCT
    opening = "Yes" if leads and not mean("landings") else "In part"
    if opening == "Yes" and mean("blind_s"):
        opening = "Yes, wherever sight is possible"
    if mean("success") < 1:
        opening = f"In {100 * mean('success'):.0f}% of flights"
    landings = f"{mean('landings'):.3g} battery stop{'s' * (mean('landings') != 1)}"
    battery = f"with {landings}" if mean("landings") else "on one battery"
    words = (
        f"{opening}: under {best}, the drone covers {mean('covered_pct'):.0f}% of the route in"
        f" sight, {battery}, using {mean('energy_j') / 1000:,.1f} kJ."
    )
    if mean("blind_s"):
        count = list(figures.shown[best].stretches["kind"]).count("blind")
        words += (
            f" It is out of sight for {mean('blind_s'):,.0f} s on {count} blind"
            f" stretch{'es' * (count != 1)}."
        )
    words += _hardest(figures.shown[best])
    if mean("lead_kept_pct") < _WORTH_SAYING_PCT:
        words += f" It keeps its lead on {mean('lead_kept_pct'):.0f}% of the way in sight."
    if best != baseline and figures.verdict(best, "power_mean_w") == "better":
        saving = 1 - mean("power_mean_w") / figures.mean(baseline, "power_mean_w")
        words += (
            f" It draws {100 * saving:.1f}% less than under {baseline}, so a battery lasts"
            f" {100 * endurance_gain(saving):.1f}% longer."
        )
    return words


def _hardest(outcome: EscortOutcome) -> str:
    for row in hardest(outcome.stretches, 1):
        if row["kind"] in _TROUBLES:
            span_s = max(row["until_s"] - row["from_s"], STEP_S)
            trouble = _TROUBLES[row["kind"]].format(
                f"{span_s:,.{int(span_s < 10)}f} s", row["cause"]
            )
            from_m = row["from_m"]
            place = f"{from_m:,.0f} m along the route" if from_m >= 1 else "at the start"
            return f" It is hardest {place}, where {trouble}."
    return ""


def _rank(figures: Figures, name: str) -> tuple[float, ...]:
    mean = partial(figures.mean, name)
    if mean("success"):
        return mean("success"), -mean("power_mean_w")
    return 0, -mean("collided"), mean("sight_pct")


def _failure(figures: Figures, name: str) -> str:
    mean = partial(figures.mean, name)
    if mean("collided"):
        return f"the drone collides after {mean('time_s'):,.0f} s"
    if mean("sight_pct") < NEEDED_SIGHT_PCT:
        return (
            f"the drone loses sight for {mean('los_lost_s'):,.1f} s, and keeps it for only"
            f" {mean('sight_pct'):.1f}% of the time in which that is possible"
        )
    return f"the battery falls to {mean('soc_min_pct'):.0f}%, under its reserve"
