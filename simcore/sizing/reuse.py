"""A model for another network, without reading its files or finding its routes again."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from simcore.charging.demand.draws import Drawer, Draws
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
    changed.scenario = model.scenario.model_copy(update={"stations": stations})
    changed.timetables = [Timetable(s, model.period, model.quarters) for s in stations]
    if model.geography and not model.geography.donors:
        from simcore.sizing.subnetwork import Subnetwork  # A log needs no geometry library.

        changed.geography = Subnetwork(model.geography, changed.scenario)
    if only is not None and model.replay:
        listed = [index if logged_as(stations[index]) else -1 for index in only]
        changed.drawer = _SomeSessions(model.drawer, listed)
    return changed


class _SomeSessions(Drawer):
    """The same draws, less the sessions of stations that are not asked about."""

    def __init__(self, whole: Drawer, stations: Sequence[int]) -> None:
        self._whole, self._stations = whole, stations

    def draws(self, model: ChargingModel, streams: Streams) -> Draws:
        draws = self._whole.draws(model, streams)
        assert draws.arrivals
        kept = np.isin(draws.arrivals.station, self._stations)
        return replace(draws, arrivals=draws.arrivals[kept])
