"""Time all that users wait for, with the peers in the same run. Use a quiet machine."""

import argparse
import json
import os
import sys
from pathlib import Path

from benchmarks.interfaces.cases import INPUTS, STUDIES
from benchmarks.parts import GROUPS, PARTS
from benchmarks.records import record_of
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
            records[name] = record_of(name, set(options.only))
            if options.out:
                options.out.write_text(json.dumps(records, indent=1))
    return any("failed" in record for record in records.values())


if __name__ == "__main__":
    sys.exit(main())
