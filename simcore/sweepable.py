"""Which of a scenario's settings a sweep can vary, and between what limits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from simcore.outline import Setting, outline, preset_key, types_in
from simcore.schema import Scenario
from simcore.sweep_result import Value
from simcore.variants import EVERY, for_every_item


@dataclass(frozen=True)
class Sweepable:
    """A setting that takes a number, or one of a few `choices`."""

    path: str
    label: str
    unit: str
    value: Value | None
    whole: bool
    choices: tuple[Value, ...]
    low: float | None
    high: float | None
    advanced: bool


def sweepable(scenario: Scenario) -> dict[str, Sweepable]:
    """By path. A setting that several items of a list have is also offered for all at once."""
    settings = {s.path: s for s in outline(scenario) if s.path not in Scenario.model_fields}
    found: dict[str, Sweepable] = {}
    shared: set[str] = set()
    for setting in settings.values():
        if not (own := _sweepable(setting, settings)):
            continue
        every = for_every_item(own.path)
        if every != own.path and every in found:
            shared.add(every)
        elif every != own.path:
            steps = zip(own.path.split("."), own.label.split(" › "), strict=False)
            label = " › ".join("All" if step.isdigit() else title for step, title in steps)
            found[every] = replace(own, path=every, label=label)
        found[own.path] = own
    return {path: each for path, each in found.items() if EVERY not in path or path in shared}


def _sweepable(setting: Setting, settings: Mapping[str, Setting]) -> Sweepable | None:
    if isinstance(setting.value, BaseModel | tuple | list | dict):
        return None
    path, _, name = setting.path.rpartition(".")
    group = settings[path].value if path else None
    if isinstance(group, str) and name == "like":
        return None
    if isinstance(group, BaseModel) and name == preset_key(type(group)):
        return None  # Its values are filled in already, so another name would change nothing.
    types = list(types_in(setting.field.annotation))
    choices = tuple(c for each in types if get_origin(each) is Literal for c in get_args(each))
    choices = (False, True) if bool in types else choices
    is_list = setting.value is None and any(get_origin(each) is tuple for each in types)
    if len(choices) == 1 or is_list or not (choices or int in types or float in types):
        return None

    def bound(*names: str) -> float | None:
        limits = (getattr(rule, name, None) for rule in setting.field.metadata for name in names)
        return next((limit for limit in limits if limit is not None), None)

    return Sweepable(
        *(setting.path, setting.label, setting.unit, setting.value, float not in types, choices),
        *(bound("ge", "gt"), bound("le", "lt"), setting.advanced),
    )
