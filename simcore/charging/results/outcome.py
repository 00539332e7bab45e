"""One replication's records, as the rest of the product sees them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from simcore.arrays import Columns
from simcore.charging.engine.protocol import MESSAGES, State
from simcore.charging.results.audit import audit
from simcore.charging.results.curves import curves
from simcore.charging.results.measure import Measures
from simcore.charging.results.playback import chunks
from simcore.charging.results.records import Records
from simcore.study import Playback

if TYPE_CHECKING:
    from simcore.charging.model import ChargingModel

_MESSAGE_TEXTS = np.array(
    [(*MESSAGES[state][:3], state.name.lower()) if state else ("",) * 4 for state in State],
    dtype=object,
)


@dataclass(frozen=True)
class ChargingOutcome:
    model: "ChargingModel"
    records: Records
    least_wait_s: float | None = None
    """In all, with perfect foresight, where the scenario asks for it."""

    @cached_property
    def _measures(self) -> Measures:
        return Measures(self.model, self.records)

    def metrics(self) -> dict[str, float]:
        figures = self._measures.figures()
        if self.least_wait_s is not None:
            waiting = np.count_nonzero(~np.isnan(self.records.wait_s))
            figures["wait_bound_min"] = self.least_wait_s / 60 / max(int(waiting), 1)
        return figures

    def audit(self) -> list[str]:
        return audit(self.model.scenario, self.model.period, self.records)

    def messages(self) -> Columns:
        messages, visits = self.records.messages, self.records.visits
        texts = _MESSAGE_TEXTS[messages.state].T
        return {
            "request": visits.request[messages.visit],
            "anonymous_id": messages.anonymous_id,
            "sent_s": messages.sent_s,
            "received_s": messages.received_s,
            **dict(zip(("sender", "receiver", "message", "state"), texts, strict=True)),
        }

    def _flights(self) -> Columns:
        flights, stations = self.records.flights, self._measures.stations["station"]
        return {
            "aircraft": self.records.vehicles.name[flights.vehicle],
            "origin": stations[flights.origin],
            "destination": stations[flights.destination],
            "planned_s": flights.planned_s,
            "take_off_s": flights.take_off_s,
            "landing_s": flights.landing_s,
            "landing_soc": flights.landing_soc,
        }

    def tables(self) -> dict[str, Columns]:
        records, measures, scenario = self.records, self._measures, self.model.scenario
        requests, visits = records.requests, records.visits
        held = visits.port >= 0
        return {
            "sessions": {
                "vehicle": records.names[visits.request[held]],
                "station": measures.stations["station"][visits.station[held]],
                "port": visits.port[held] + 1,
                "arrival_s": visits.arrival_s[held],
                "start_s": visits.start_s[held],
                "end_s": visits.end_s[held],
                "energy_kwh": visits.energy_kwh[held],
                "charged_s": visits.full_s[held],
                "request": visits.request[held],
                **({"bill": visits.bill[held]} if scenario.sells else {}),
            },
            "requests": {
                "request": np.arange(len(records.names)),
                "vehicle": records.names,
                "made_s": requests.made_s,
                "wait_s": records.wait_s,
                "delay_s": records.delay_s,
                "requested_kwh": requests.energy_kwh,
                "delivered_kwh": requests.delivered_kwh,
                "served": records.served.astype(int),
                "outcome": measures.outcomes,
            },
            "stations": measures.stations,
            "unserved": measures.unserved(),
            **({"fleets": measures.fleets} if scenario.fleets else {}),
            **(
                {"flights": self._flights(), "services": measures.services}
                if scenario.air_services
                else {}
            ),
            **({"messages": self.messages()} if scenario.handshake else {}),
        }

    def playback(self) -> Playback:
        return Playback(curves(self.model, self.records), chunks(self.model, self.records))
