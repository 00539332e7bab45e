"""The learned schedulers. They choose the station, and keep their bookings as DH-CSP does."""

from collections.abc import Sequence

from agents.charging.state import SHAPE, Candidate, candidates, observe
from agents.learned import Learned
from agents.policy import Singles, random_actions
from simcore.charging.engine.network import Network
from simcore.charging.engine.station import LiveStation
from simcore.charging.engine.visits import Option, Request
from simcore.charging.schedulers.booking import DynamicHeuristic

_MOST_NEEDLESS_WAIT_S = 20 * 60


class Ddpg(Learned, DynamicHeuristic):
    """A policy trained by plain DDPG chooses the station, and nothing checks its choice."""

    study, algorithm, shape = "charging", "ddpg", SHAPE
    is_safe = False
    """Has the feasibility filter, and is trained with the global reward."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._booked_s = [0.0] * len(network.stations)
        self._highest_s = 0.0

    def choose(self, request: Request, options: Sequence[Option]) -> Option:
        if len(options) == 1:
            return super().choose(request, options)
        slots = candidates(self, request, options)
        return self.carry_out(request, slots, self.decide(self.observe(request, slots))).option

    def used(self, station: LiveStation) -> float:
        return self._booked_s[station.index] / (self._highest_s or 1.0)

    def observe(self, request: Request, slots: Sequence[Candidate]) -> Singles:
        return observe(self, request, slots, self.used)

    def carry_out(self, request: Request, slots: Sequence[Candidate], scores: Singles) -> Candidate:
        """The slot that scores highest or, if that is infeasible, DH-CSP's (charging paper, 52)."""
        chosen = slots[int(scores[: len(slots)].argmax())]
        if self.is_safe and not _is_feasible(request, chosen, slots):
            self.fallbacks += 1
            option = super().choose(request, [slot.option for slot in slots])
            chosen = next(slot for slot in slots if slot.option is option)
            option.reason = f"the policy's choice was infeasible, so {option.reason}"
        else:
            expected = f"{chosen.wait_s / 60:.0f} min of wait expected"
            chosen.option.reason = f"the policy's choice, with {expected}"
        station = chosen.option.station
        self._booked_s[station.index] += chosen.hold_s / station.ports
        self._highest_s = max(self._highest_s, self._booked_s[station.index])
        return chosen


def _is_feasible(request: Request, chosen: Candidate, slots: Sequence[Candidate]) -> bool:
    """The simulator offers only stations in reach, which leaves capacity and the booking."""
    least_wait_s = min(slot.wait_s for slot in slots)
    in_time = chosen.option.arrival_s + chosen.wait_s < request.departure_s
    return chosen.wait_s == least_wait_s or (
        in_time and chosen.wait_s <= least_wait_s + _MOST_NEEDLESS_WAIT_S
    )


class SafeDdpg(Ddpg):
    """A trained policy chooses the station, and DH-CSP replaces an infeasible one (SAFE-DDPG)."""

    algorithm, is_safe = "safe-ddpg", True


class RandomActions(SafeDdpg):
    """Random scores behind SAFE-DDPG's filter, which shows what its policy has learned."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._rng = network.streams.of("scheduler")

    def decide(self, observation: Singles) -> Singles:
        return random_actions(self.shape, self._rng)(observation)
