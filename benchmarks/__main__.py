"""Time all that users wait for, with the peers in the same run. Use a quiet machine."""

import argparse
import json
import math
import multiprocessing
import os
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.interfaces.cases import INPUTS, STUDIES
from benchmarks.meter import Row, metered
from benchmarks.parts import GROUPS, INTERFACES, PARTS
from simcore.precompile import precompile
from simcore.study import Json


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    known = [*GROUPS, *PARTS]
    parser.add_argument("parts", nargs="*", help=f"default: speed. Of {', '.join(known)}")
    only = "narrows the interfaces' cases"
    parser.add_argument("--only", nargs="+", default=[], choices=[*STUDIES, *INPUTS], help=only)
    parser.add_argument("--out", type=Path, metavar="JSON", help="also write every figure here")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(known):
        parser.error(f"there is no part {min(unknown)}")
    precompile()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As in the product's own processes.
    records: dict[str, Json] = {}
    for group in options.parts or ["speed"]:
        for name in GROUPS.get(group, [group]):
            print(f"\n## {name}", flush=True)
            records[name] = record = _record(name, set(options.only))
            print(_line({key: value for key, value in record.items() if key != "rows"}))
            if options.out:
                options.out.write_text(json.dumps(records, indent=1))
    return any("failed" in record for record in records.values())


def _record(name: str, only: set[str]) -> Json:
    """In a new process, so that no part finds another's imports, caches or memory."""
    if reason := PARTS[name].lacks():
        return {"skipped": reason}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        running = partial(pool.submit, _run, name, only)
        record: Json = {}
        cost = metered(lambda: record.update(running().result()))
    return record | {f"in all {key}": value for key, value in cost.items()}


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
        is_words = isinstance(value, str) and value[:1].isalpha() and name != "skipped"
        cells.append(f"{value:<12}" if is_words else f"{name} {value}")
    return " | ".join(cells)


if __name__ == "__main__":
    sys.exit(main())
