"""`airground inspect` and `airground import`. Neither needs a server."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from simcore.errors import InputError
from simcore.files.spreadsheet import to_csv
from simcore.imports.draft import file_settings
from simcore.imports.inspection import open_source
from simcore.imports.settings import ImportSettings
from simcore.imports.use import add_to, start_from
from simcore.scenarios import load_scenario
from simcore.schema import Files


def inspect(files: list[Path], settings: list[str], skipped: Path | None) -> None:
    kind, source = open_source(files, parse_settings(settings))
    print(json.dumps({"kind": kind, **source.describe()}, indent=2))
    if skipped:
        with _writing(skipped), skipped.open("xb") as file:
            file.write(to_csv(source.left_out()))


def import_files(
    files: list[Path], settings: list[str], into: str | None, study: str | None, out: Path
) -> None:
    """The new scenario names its files where they lie. One that is made goes beside it.

    Those `settings` that say nothing of how a file is read are the scenario's own.
    """
    if out.exists() and not (into and out.resolve() == Path(into).resolve()):
        raise InputError.at(str(out), "exists already; choose another name")
    of_file = [
        pair for pair in settings if re.split("[.=]", pair)[0] in ImportSettings.model_fields
    ]
    values = dict(_key_and_value(pair) for pair in settings if pair not in of_file)
    _, source = open_source(files, parse_settings(of_file))
    earlier: Files = Path
    with TemporaryDirectory() as folder, _writing(out):
        if into:
            scenario, earlier = load_scenario(into)
            document = scenario.model_dump(mode="json", exclude_unset=True)
            document["kind"] = scenario.kind
            used = add_to(source, document, earlier, Path(folder), values)
        else:
            used = start_from(source, Path(folder), study, values)
        out.parent.mkdir(parents=True, exist_ok=True)
        document = used.scenario.model_dump(mode="json", exclude_unset=True)
        for setting in file_settings(document):
            path = used.new_files.get(setting["file"]) or earlier(setting["file"])
            if path.is_relative_to(folder):
                path = Path(shutil.copy(path, out.with_name(f"{out.stem}-{path.name}")))
            setting["file"] = Path(os.path.relpath(path.resolve(), out.parent.resolve())).as_posix()
        out.write_text(json.dumps(document, indent=2) + "\n")
    print(*used.notes, f"Wrote {out}.", sep="\n")


def parse_settings(pairs: list[str]) -> dict[str, Any]:
    """From words such as `day_first=true` and `columns.energy=Total`."""
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, value = _key_and_value(pair)
        if key.split(".")[0] in ("columns", "sheet", "pick") and isinstance(value, int | float):
            value = pair.partition("=")[2]  # A header or a sheet may be called 2024.
        group, dot, inner = key.partition(".")
        known = settings[group] if isinstance(settings.get(group), dict) else {}
        settings[group] = known | {inner: value} if dot else value
    return settings


def _key_and_value(pair: str) -> tuple[str, Any]:
    key, equals, text = pair.partition("=")
    if not equals:
        raise InputError.at("--set", f"{pair!r} should be KEY=VALUE, such as day_first=true")
    try:
        return key, json.loads(text)
    except (ValueError, RecursionError):
        return key, text


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError.at(str(path), f"cannot be written: {error.strerror}") from None
