"""One flight, as the rest of the product sees it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simcore.arrays import Columns
from simcore.escort.course import places
from simcore.escort.engine.world import Phase
from simcore.escort.flight import Ending, Flight
from simcore.escort.results.audit import audit
from simcore.escort.results.metrics import energy_j, flown, measure
from simcore.escort.results.playback import playback_of
from simcore.escort.results.stretches import stretches
from simcore.flight.tracks import joined, track_columns
from simcore.study import Playback

_PHASES = np.array([phase.name.lower() for phase in Phase], dtype=object)


@dataclass(frozen=True)
class EscortOutcome:
    flight: Flight

    def metrics(self) -> dict[str, float]:
        return measure(self.flight)

    def audit(self) -> list[str]:
        flight = self.flight
        return audit(flight.mission.course, flown(flight), flight.ending is Ending.COLLIDED)

    @cached_property
    def stretches(self) -> Columns:
        return stretches(self.flight)

    def tables(self) -> dict[str, Columns]:
        mission, log = self.flight.mission, flown(self.flight)
        course, steps = mission.course, len(log)
        projection, t_s, drive = course.site.projection, course.t_s[:steps], course.drive[:steps]
        shared = {"progress_m": drive["progress_m"], "blind": mission.blind[:steps].astype(int)}
        own = {
            "los_m": log["sight_m"],
            "lead_m": log["lead_m"],
            "energy_j": energy_j(self.flight),
            "intervention_m_s": log["intervention_m_s"],
        }
        power_w = np.append(log["power_w"][1:], 0)
        drone = track_columns(projection, "uav", t_s, places(log), log["soc"], power_w)
        drone |= {**shared, **own, "phase": _PHASES[log["phase"].astype(int)]}
        vehicle = track_columns(projection, "ugv", t_s, places(drive))
        vehicle |= {**shared, **dict.fromkeys(own, np.full(steps, np.nan))}
        vehicle["phase"] = np.full(steps, "", dtype=object)
        return {"tracks": joined(drone, vehicle), "stretches": self.stretches}

    def playback(self) -> Playback:
        return playback_of(self.flight, self.stretches)
