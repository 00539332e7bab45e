"""A log of real charging sessions to replay."""

from datetime import date
from typing import Self

from pydantic import model_validator

from simcore.charging.settings.fleets import patience
from simcore.errors import InputError
from simcore.files.tables.settings import TableSettings
from simcore.schema import setting


class Sessions(TableSettings):
    """A session log. Each session asks for its logged energy at its logged time."""

    first_day: date | None = setting(
        None, title="First day", help="Leave out sessions that arrive before this local date."
    )
    last_day: date | None = setting(
        None, title="Last day", help="Leave out sessions that arrive after this local date."
    )
    demand_factor: float | None = setting(
        None,
        title="Demand factor",
        help="2 doubles the demand: each day then has the sessions of two of the log's same "
        "weekdays. Unset, the log is replayed as it is.",
        gt=0,
        le=100,
    )
    move_when_full: bool = setting(
        False, title="Move when full", help="A charged vehicle frees its port before it departs."
    )
    patience_min: float | None = patience()

    @model_validator(mode="after")
    def _check_window(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise InputError.at("last_day", "should not be before first_day")
        return self
