"""A scenario with its site and all its files, as one zip for another installation."""

import lzma
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

import orjson
from django.db import transaction

from planner.inputs import inputs_of, safe_name
from planner.library import save_scenario
from planner.models import Blob, Scenario
from simcore.errors import InputError, Problem, refuse
from simcore.files.archives import refuse_inflated
from simcore.scenarios import MAX_SCENARIO_BYTES, decode_scenario

DOCUMENT = "scenario.json"
_SAYS_UTF_8 = 0x800


def bundle_of(row: Scenario) -> IO[bytes]:
    """Unpacked, it also runs from the command line."""
    inputs, names = inputs_of(row), dict[str, str]()
    for number, key in enumerate(inputs, 1):
        taken = {name.casefold() for name in (DOCUMENT, *names.values())}
        name = safe_name(key)
        names[key] = f"{number}/{name}" if name.casefold() in taken else name
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        document = _with_file_names(row.document, names)
        archive.writestr(DOCUMENT, orjson.dumps(document, option=orjson.OPT_INDENT_2))
        for key, sha256 in inputs.items():
            with archive.open(names[key], "w") as member:
                for piece in Blob.objects.get(pk=sha256).read():
                    member.write(piece)
    file.seek(0)
    return file


def _with_file_names(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, list):
        return [_with_file_names(item, names) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: names.get(item, item)
        if key == "file" and isinstance(item, str)
        else _with_file_names(item, names)
        for key, item in value.items()
    }


@transaction.atomic
def import_bundle(row: Scenario, file: IO[bytes], name: str) -> Scenario:
    """Members are only looked up by name and stored, never written to a disk."""
    try:
        with zipfile.ZipFile(file) as archive:
            return _import(row, archive, name)
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        RuntimeError,
        OSError,
    ) as error:
        raise InputError.at(name, f"is no readable zip file: {error}") from None


def _import(row: Scenario, archive: zipfile.ZipFile, name: str) -> Scenario:
    members = {_name_of(member): member for member in archive.infolist()}
    packed_bytes = sum(member.compress_size for member in members.values())
    refuse_inflated(name, packed_bytes, sum(member.file_size for member in members.values()))
    # Unpacked and zipped again, its files lie in a folder.
    found = sorted((n for n in members if n.rpartition("/")[2] == DOCUMENT), key=len)
    if not found:
        raise InputError.at(name, f"holds no {DOCUMENT}; choose a zip that Export made")
    folder = found[0].removesuffix(DOCUMENT)
    with archive.open(members[found[0]]) as document:
        scenario = decode_scenario(document.read(MAX_SCENARIO_BYTES + 1), DOCUMENT)
    paths = {key: _plain(folder + key) for key in scenario.file_names()}
    refuse(
        Problem(key, f"is named in the scenario but is not in {name}")
        for key, path in paths.items()
        if path not in members
    )
    inputs = {key: Blob.store(archive.open(members[path])) for key, path in paths.items()}
    return save_scenario(row, scenario, inputs)


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so, which zipfile reads as code page 437."""
    if not member.flag_bits & _SAYS_UTF_8:
        with suppress(UnicodeError):
            return _plain(member.filename.encode("cp437").decode())
    return _plain(member.filename)


def _plain(path: str) -> str:
    """macOS splits accents from their letters, and PowerShell writes backslashes."""
    return unicodedata.normalize("NFC", path).replace("\\", "/")
