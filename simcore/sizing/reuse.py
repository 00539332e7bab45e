"""A model for another network, without reading its files or finding its routes again."""

import copy
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from simcore.charging.demand.replay import Arrivals, Replay
from simcore.charging.engine.downtime import Timetable
from simcore.charging.model import ChargingModel
from simcore.charging.settings.stations import Station, logged_as
from simcore.streams import Streams


def with_stations(
    model: ChargingModel, stations: tuple[Station, ...], only: Sequence[int] | None
) -> ChargingModel:
    """They stand where the model's of the same names do. See `Lab` for what else may differ."""
    changed = copy.copy(model)
    for name, attribute in vars(ChargingModel).items():
        if isinstance(attribute, cached_property):
            vars(changed).pop(name, None)
    changed._drawn = {}
    changed.scenario = model.scenario.model_copy(update={"stations": stations})
    changed.timetables = [Timetable(s, model.period, model.quarters) for s in stations]
    if model.geography and not model.geography.donors:
        from simcore.sizing.subnetwork import Subnetwork  # A log needs no geometry library.

        changed.geography = Subnetwork(model.geography, changed.scenario)
    if only is not None and model.replay:
        listed = [index if logged_as(stations[index]) else -1 for index in only]
        changed.replay = _SomeSessions(model.replay, listed)
    return changed


class _SomeSessions(Replay):
    """The same draws, less the sessions of stations that are not asked about."""

    def __init__(self, replay: Replay, stations: Sequence[int]) -> None:
        vars(self).update(vars(replay))
        self._kept = stations

    def arrivals(self, streams: Streams) -> Arrivals:
        arrivals = super().arrivals(streams)
        return arrivals[np.isin(arrivals.station, self._kept)]
