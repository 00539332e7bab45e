"""What every kind of result has: tables and a record to download, and the audit's outcome."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

import orjson
import pandas as pd

from simcore.files.spreadsheet import to_csv
from simcore.study import Json
from simcore.version import VERSION

VIOLATIONS_SHOWN = 20


class Deliverable(ABC):
    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """The result files by name."""

    def write(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, content in self.files().items():
            (Path(folder) / name).write_bytes(content)


def files_of(tables: Mapping[str, pd.DataFrame], record: Json) -> dict[str, bytes]:
    """Each table as a CSV file, and `run.json`, which says how they came about."""
    run = json_file({"version": VERSION, **record})
    return {f"{name}.csv": to_csv(table) for name, table in tables.items()} | {"run.json": run}


def json_file(document: Json) -> bytes:
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(document, option=layout)


def audit_of(violations: Sequence[str]) -> Json:
    return {"violations": len(violations), "first": list(violations[:VIOLATIONS_SHOWN])}
