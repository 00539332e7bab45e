"""`airground run`: simulate, write the result files and say what came out. No Django here."""

import math
import sys
import textwrap
from pathlib import Path

from planner.commands.terminal import WIDTH, show_progress
from simcore.cores import usable_cores
from simcore.errors import InputError
from simcore.experiment import simulate
from simcore.result import Result
from simcore.statistics import Estimate, estimate

_VIOLATIONS_SHOWN = 10


def run(
    scenario: str, algorithms: list[str], replications: int | None, seed: int, pdf: bool, out: Path
) -> None:
    # A user's class may keep state or write files of its own, so it stays in one process.
    if has_own_class := any(":" in algorithm for algorithm in algorithms):
        sys.path.insert(0, str(Path.cwd()))
    try:
        result = simulate(
            scenario,
            algorithms,
            replications=replications,
            seed=seed,
            out=out,
            workers=1 if has_own_class else usable_cores(),
            progress=show_progress,
        )
        if pdf:
            from planner.reports import report_pdf

            (out / "report.pdf").write_bytes(report_pdf(result))
    except OSError as error:
        if error.filename is None or Path(error.filename).parent != out:
            raise
        raise InputError.at(error.filename, f"cannot be written: {error.strerror}") from None
    print(textwrap.fill(result.answer, WIDTH), _table(result), sep="\n\n", end="\n\n")
    for note in result.model.notes:
        print(textwrap.fill(f"Note: {note}", WIDTH))
    if violations := result.violations:
        print(f"The audit FAILED with {len(violations)} violations:", file=sys.stderr)
        print(*violations[:_VIOLATIONS_SHOWN], sep="\n", file=sys.stderr)
    else:
        print("The audit found no violations.")
    print(f"The results are in {out}")
    if violations:
        sys.exit(1)


def _table(result: Result) -> str:
    rows = [["", *result.algorithms]]
    for metric in result.metrics.values():
        if metric.headline:
            label = f"{metric.label} ({metric.unit})" if metric.unit else metric.label
            samples = [result.sample(algorithm, metric.name) for algorithm in result.algorithms]
            rows.append([label, *(_figure(estimate(s), metric.digits) for s in samples)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "   ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for label, *cells in rows
    ]
    if (count := result.replication_count) > 1:
        lines.append(f"Means of {count} replications, with 95% intervals.")
    return "\n".join(lines)


def _figure(value: Estimate, digits: int) -> str:
    if math.isnan(value.mean):
        return "-"
    if math.isnan(value.high):
        return f"{value.mean:,.{digits}f}"
    return f"{value.mean:,.{digits}f} +/- {value.high - value.mean:,.{digits}f}"
