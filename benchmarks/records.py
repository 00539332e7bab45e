"""Running a part, and showing its figures as they come."""

import math
import multiprocessing
import traceback
from concurrent.futures import ProcessPoolExecutor

from benchmarks.meter import Row, metered
from benchmarks.parts import INTERFACES, PARTS
from simcore.study import Json


def record_of(name: str, only: set[str]) -> Json:
    """In a new process, so that no part finds another's imports, caches or memory."""
    print(f"\n## {name}", flush=True)
    if reason := PARTS[name].lacks():
        print(f"Skipped: {reason}")
        return {"skipped": reason}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        record: Json = {}
        cost = metered(lambda: record.update(pool.submit(_run, name, only).result()))
    print(_line({"": "In all", **cost}), flush=True)
    return record | cost


def _run(name: str, only: set[str]) -> Json:
    rows: list[Row] = []
    try:
        part = PARTS[name].load()
        print(part.__doc__)
        for row in part(only) if name in INTERFACES else part():
            rows.append(row)
            print(_line(row), flush=True)
    except Exception as error:
        traceback.print_exc()
        return {"rows": rows, "failed": repr(error)}
    return {"rows": rows}


def _line(row: Row) -> str:
    """Words stand for themselves; a figure follows its name, to three digits."""
    cells = []
    for name, value in row.items():
        if isinstance(value, float) and value and math.isfinite(value):
            value = f"{value:,.{max(2 - math.floor(math.log10(abs(value))), 0)}f}"
        is_words = isinstance(value, str) and value[:1].isalpha()
        cells.append(f"{value:<12}" if is_words else f"{name} {value}")
    return " | ".join(cells)
