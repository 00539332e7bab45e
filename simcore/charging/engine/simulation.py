"""One replication: run to its end, or stepped from one decision to the next."""

from collections.abc import Iterator
from itertools import count
from math import inf
from typing import TYPE_CHECKING

from simcore.charging.engine.actor import Actor, Decision, Paused
from simcore.charging.engine.events import DEPART
from simcore.charging.engine.logged import LoggedSessions
from simcore.charging.engine.network import Network
from simcore.charging.engine.pilot import Pads, Pilot
from simcore.streams import Streams
from simcore.study import Progress

if TYPE_CHECKING:
    from simcore.charging.engine.driver import Driver
    from simcore.charging.model import ChargingModel
    from simcore.charging.schedulers import Scheduler


class Simulation:
    """With `pauses`, `run` returns before each fleet request's first `choose`.

    A learner can then look at the decision, tell its scheduler what to choose, and run on.
    """

    def __init__(
        self,
        model: "ChargingModel",
        scheduler: type["Scheduler"],
        streams: Streams,
        pauses: bool = False,
    ) -> None:
        self.network = network = Network(model, scheduler, streams)
        self._duration_s = model.period.duration_s
        # A log with no set length runs until its last session is over.
        self.until_s = (
            self._duration_s if model.scenario.simulates_vehicles or model.scenario.hours else inf
        )
        self._paused: Actor | None = None
        self.draws = draws = model.drawer.draws(model, streams)
        if model.replay and draws.arrivals:
            LoggedSessions(network, draws.arrivals, model.replay.settings).start()
        self.drivers: list[Driver] = []
        if model.geography:
            from simcore.charging.engine.driver import drivers_of  # A log needs no compiler.

            for plan, trips in zip(model.geography.plans, draws.trips, strict=True):
                self.drivers += drivers_of(network, plan, trips, len(self.drivers), pauses)
        self.pilots = list(self._pilots(model))
        for actor in (*self.drivers, *self.pilots):
            network.events.at(0.0, DEPART, actor.resume, None)

    def _pilots(self, model: "ChargingModel") -> Iterator[Pilot]:
        pads, aircraft = Pads(self.network), sum(way.settings.count for way in model.airways)
        numbers = count(len(model.vehicles.name) - aircraft)
        for service, airway in enumerate(model.airways):
            for row in range(airway.settings.count):
                yield Pilot(self.network, airway, service, row, next(numbers), pads, self.draws)

    def run(self, progress: Progress = lambda _: None) -> Decision | None:
        """Run to the next pause, and return its decision; or to the end, and return None."""
        try:
            if actor := self._paused:
                self._paused = None
                actor.resume()
            self.network.events.run(
                self.until_s, lambda now_s: progress(min(now_s / self._duration_s, 1.0))
            )
        except Paused as pause:
            self._paused = pause.actor
            return pause.decision
        self.network.stop(self.until_s)
        return None
