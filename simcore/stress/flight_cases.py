"""A flight under each hardship, on the same random draws."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from simcore.corridor.scenario import CorridorScenario
from simcore.escort.results.metrics import MOSTLY_PCT
from simcore.escort.scenario import DISTURBANCES, EscortScenario
from simcore.flight.aircraft import aircraft_type
from simcore.site.wind_settings import WindSettings
from simcore.sizing.lab import Spread
from simcore.study import Json, Metric

SHOWN = {
    "corridor": ("landing_soc_pct", "flights_failed", "time_s", "clearance_min_m"),
    "escort": ("endurance_min", "covered_pct", "landings", "soc_min_pct", "los_lost_s"),
}
"""The first is the margin, by which cases that succeed alike are ranked."""
SUCCESS = Metric("success_pct", "Success", "%", "higher", 0, "Of the replications.")


class Stress(NamedTuple):
    """What differs from the scenario."""

    wind: tuple[float, float] | None = None
    """Its speed, and where it comes from."""
    is_loaded: bool = False
    capacity_pct: int = 100


def _succeeds(metrics: Json) -> bool:
    """In the open, a drone that is blown far away is still in sight, but escorts nobody."""
    keeps_up = metrics.get("lead_kept_pct", 100) >= MOSTLY_PCT
    return bool(metrics["success"] and not metrics.get("flights_failed") and keeps_up)


class FlightTest:
    def __init__(
        self, scenario: CorridorScenario | EscortScenario, replications: int, spread: Spread
    ) -> None:
        self._scenario, self._replications, self._spread = scenario, replications, spread
        self.aircraft = aircraft_type(scenario.aircraft)
        self.flown: dict[Stress, Json] = {}
        self.wind = scenario.wind or WindSettings()
        self.wind_m_s = self.wind.speed_m_s
        if isinstance(scenario, EscortScenario) and scenario.wind is None:
            self.wind_m_s = DISTURBANCES[scenario.disturbance].wind_m_s
        self.is_phased = isinstance(scenario, CorridorScenario) and bool(scenario.phase_energy)

    def fly(self, stresses: Iterable[Stress]) -> None:
        new = [stress for stress in dict.fromkeys(stresses) if stress not in self.flown]
        self.flown |= zip(new, self._spread([self._order(each) for each in new]), strict=True)

    def why_it_fails(self, stress: Stress) -> str:
        (filled,) = self._spread([self._order(stress) | {"explain": True}])
        return str(filled.get("answer") or filled["problem"])

    def mean(self, stress: Stress, name: str) -> float:
        metrics = [reading["metrics"] for reading in self.flown[stress].get("readings", ())]
        if name == SUCCESS.name:
            values = [100.0 * _succeeds(each) for each in metrics] or [0.0]
        else:
            values = [value for m in metrics if not math.isnan(value := m.get(name, math.nan))]
        return float(np.mean(values)) if values else math.nan

    def holds(self, stresses: Sequence[Stress]) -> list[bool]:
        self.fly(stresses)
        return [self.mean(stress, SUCCESS.name) == 100 for stress in stresses]

    def ease(self, stress: Stress) -> list[float]:
        """The lower, the more it hurts. A failure is no milder for the margin that it left."""
        success_pct, margin = (self.mean(stress, n) for n in (SUCCESS.name, self.margin))
        return [success_pct, -math.inf if math.isnan(margin) else margin]

    @property
    def margin(self) -> str:
        return SHOWN[self._scenario.kind][0]

    def _order(self, stress: Stress) -> Json:
        return {"document": self._document(stress), "replications": list(range(self._replications))}

    def _document(self, stress: Stress) -> Json:
        document, aircraft = self._scenario.model_dump(mode="json"), self.aircraft.model_dump()
        if stress.wind:
            wind = dict(zip(("speed_m_s", "from_deg"), stress.wind, strict=True))
            document["wind"] = self.wind.model_dump(mode="json") | wind
        if stress.is_loaded:
            aircraft["payload_kg"] = aircraft["max_payload_kg"]
        if "alternates" in document:
            document["alternates"] = []  # They decide no success, and take longest to plan for.
        if self.is_phased:
            document["phase_energy"]["budget_j"] *= stress.capacity_pct / 100
        aircraft["battery_kwh"] *= stress.capacity_pct / 100
        return document | {"aircraft": aircraft}
