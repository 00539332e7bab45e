"""A scenario's document while a file is being added to it."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from simcore.errors import InputError
from simcore.files.questions import Question
from simcore.schema import Files, LonLat, validate
from simcore.site.settings import SiteSettings
from simcore.site.site import Site, load_site
from simcore.study import Json


@dataclass
class Draft:
    document: Json
    earlier_files: Files
    folder: Path
    """For files that are made on the way."""
    new_files: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    places: ArrayLike = ()
    """Positions that the file is about, by which a new scenario is placed."""

    @property
    def kind(self) -> str:
        return str(self.document["kind"])

    @property
    def site(self) -> Json:
        site: Json = self.document.setdefault("site", {})
        return site

    @property
    def has_map(self) -> bool:
        return bool(self.site.get("file")) or self.site.get("grid") is not None

    def files(self, key: str) -> Path:
        return self.new_files.get(key) or self.earlier_files(key)

    def set(self, path: str, value: object) -> None:
        """State a setting such as `stations.0.ports`. The groups on its way are made if need be."""
        holder: Any = self.document
        steps = path.split(".")
        for depth, step in enumerate(steps, 1):
            key: str | int = step
            if isinstance(holder, list) and step.isdecimal() and int(step) < len(holder):
                key = int(step)
            elif not isinstance(holder, dict):
                raise InputError.at(path, "is no setting of this scenario")
            inner = holder[key] if isinstance(key, int) else holder.get(key)
            # A path into a preset, such as `aircraft.battery_kwh`, starts from that preset.
            group = {} if inner is None else {"like": inner} if isinstance(inner, str) else inner
            holder[key] = value if depth == len(steps) else group
            holder = group

    def attach(self, path: Path) -> str:
        """A `file` key for it that no other setting uses."""
        taken = {setting["file"] for setting in file_settings(self.document)}
        names = (f"{n} {path.name}" if n > 1 else path.name for n in count(1))
        key = next(name for name in names if name not in taken)
        self.new_files[key] = path
        return key

    def loaded_site(self, near: LonLat | None = None) -> Site:
        return load_site(validate(SiteSettings, self.site), self.files, near)

    def fleet(self, name: str | None) -> Json:
        """The named fleet, or the only one. One that is not there yet is added."""
        fleets: list[Json] = self.document.setdefault("fleets", [])
        if name is None and len(fleets) > 1:
            raise Question.about(
                "fleet",
                f"name one of {', '.join(fleet['name'] for fleet in fleets)}, or a new one",
                "Which fleet is it for?",
                {fleet["name"]: {"fleet": fleet["name"]} for fleet in fleets},
            )
        if not any(name in (None, fleet["name"]) for fleet in fleets):
            fleets.append({"name": name or "Fleet", "count": 40, "trips_per_day": 20})
        return next(fleet for fleet in fleets if name in (None, fleet["name"]))

    def road_vehicle(self, fleet: Json) -> Json:
        """The fleet's vehicle as settings of its own."""
        from simcore.charging.settings.vehicles import CATALOGUE

        vehicle = fleet.get("vehicle", "car")
        own: Json = {"like": vehicle} if isinstance(vehicle, str) else vehicle
        if own.get("like", "car") not in CATALOGUE:
            raise InputError.at("fleet", f"{fleet['name']!r} has no road vehicles; name another")
        fleet["vehicle"] = own
        return own


def unused_name(name: str, taken: Container[str]) -> str:
    return next(each for n in count(1) if (each := f"{name} {n}" if n > 1 else name) not in taken)


def file_settings(value: Any) -> Iterator[Json]:
    """Every group of settings in a document that has a `file`."""
    if isinstance(value, dict) and isinstance(value.get("file"), str):
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from file_settings(child)
