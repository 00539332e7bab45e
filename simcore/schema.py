"""Building blocks of scenarios. Validation, forms and the reference page all come from these."""

import difflib
import zoneinfo
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)
from pydantic_core import ErrorDetails

from simcore.errors import InputError, Problem

Files = Callable[[str], Path]
"""Finds the file that a scenario's `file` key names, or raises `InputError`.

The command line looks beside the scenario. The server looks only among uploads.
"""

_NO_MOMENT = "should be a date and time such as 2025-06-05T08:00"


class Settings(BaseModel):
    """A group of settings. An unknown key is an error, and so are NaN and infinity."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def setting(
    default: Any = ...,
    *,
    title: str,
    help: str,
    unit: str | None = None,
    advanced: bool = False,
    presets: Mapping[str, Any] | None = None,
    **bounds: Any,
) -> Any:
    """A field with what a form needs. Forms fold `advanced` settings away.

    Choosing one of a field's `presets` in a form refills its group with those values.
    """
    extra: dict[str, Any] = {"unit": unit} if unit else {}
    if advanced:
        extra["advanced"] = True
    if presets:
        extra["presets"] = dict(presets)
    return Field(default, title=title, description=help, json_schema_extra=extra, **bounds)


def _known_timezone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is no time zone; use a name such as Europe/Helsinki") from None
    return name


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def _no_number(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError(_NO_MOMENT)
    return value


def _plausible_year(moment: datetime) -> datetime:
    if not 1971 <= moment.year <= 2200:
        raise ValueError("should be in the years 1971 to 2200")
    return moment


Count = Annotated[int, BeforeValidator(_no_boolean)]
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$"
    ),
]
Moment = Annotated[datetime, BeforeValidator(_no_number), AfterValidator(_plausible_year)]
Timezone = Annotated[str, AfterValidator(_known_timezone)]
LonLat = tuple[
    Annotated[float, Field(ge=-180, le=180, title="Longitude")],
    Annotated[float, Field(ge=-85, le=85, title="Latitude")],
]


class Scenario(Settings):
    """What the scenarios of all studies share."""

    format: Literal[1] = setting(1, title="Format", help="Version of the file format.")
    kind: str = setting(title="Study", help="Which study this scenario is for.")
    name: Name = setting("Untitled", title="Name", help="Shown in lists and reports.")
    description: str = setting(
        "", title="Description", help="What the scenario is about.", max_length=2000
    )

    def file_names(self) -> list[str]:
        """Every `file` key that is set, at any depth."""
        return list(dict.fromkeys(_file_names(self)))


def _file_names(value: object) -> Iterator[str]:
    if isinstance(value, BaseModel):
        for key, child in value:
            if key == "file" and isinstance(child, str):
                yield child
            else:
                yield from _file_names(child)
    elif isinstance(value, tuple | list):
        for child in value:
            yield from _file_names(child)


_PLAINER = {
    "missing": "is required",
    "string_too_short": "should not be empty",
    "string_pattern_mismatch": "should hold no line breaks or control characters",
    "datetime_from_date_parsing": _NO_MOMENT,
    "date_from_datetime_parsing": "should be a date such as 2025-06-05",
    "time_parsing": "should be a time of day such as 08:00",
}
"""In place of pydantic's words, by its type of error."""

S = TypeVar("S", bound=BaseModel)


def validate(model: type[S], document: Mapping[str, Any]) -> S:
    """Build `model`, or raise an `InputError` that names every field at fault."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        problems = [p for detail in error.errors() for p in _problems(model, document, detail)]
        raise InputError(*dict.fromkeys(problems)) from None


def _problems(model: type[BaseModel], document: object, detail: ErrorDetails) -> list[Problem]:
    path = _path(document, detail)
    where = ".".join(path)
    cause = detail.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return [
            Problem(".".join(filter(None, [where, p.where])), p.message) for p in cause.problems
        ]
    if detail["type"] == "extra_forbidden":
        known = _setting_names(model) - {path[-1]}
        close = difflib.get_close_matches(path[-1], sorted(known), n=1, cutoff=0.7)
        return [
            Problem(where, "unknown setting" + (f"; did you mean {close[0]}?" if close else ""))
        ]
    message = str(cause) if isinstance(cause, Exception) else detail["msg"].removeprefix("Input ")
    return [Problem(where, _PLAINER.get(detail["type"], message))]


def _path(document: Any, detail: ErrorDetails) -> list[str]:
    """The error's place in the document, without the union tags that pydantic adds."""
    path = []
    for depth, step in enumerate(detail["loc"], 1):
        try:
            document = document[step]
        except (LookupError, TypeError):
            if detail["type"] != "missing" or depth < len(detail["loc"]):
                continue
        path.append(str(step))
    return path


def _setting_names(annotation: object) -> set[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return set(fields).union(*(_setting_names(field.annotation) for field in fields.values()))
    return set().union(*map(_setting_names, get_args(annotation)))
