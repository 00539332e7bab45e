"""`airground size` and `airground stress`. No Django here."""

import argparse
import copy
import math
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.commands.terminal import WIDTH, show_progress
from simcore.errors import InputError

if TYPE_CHECKING:
    from simcore.schema import Files
    from simcore.sizing.findings import Findings
    from simcore.study import Json, Table

_ROWS_SHOWN = 40
_TARGET = {
    "wait_p95_min": ("M", "the longest 95th-percentile wait, or 'none'; default: 5"),
    "delivered_pct": ("P", "the least share of the energy asked for; default: 95"),
    "served_pct": ("P", "the least share of the requests that are served"),
    "ready_pct": ("P", "the least share of a depot's vehicles ready by departure"),
    "on_time_pct": ("P", "the least share of flights on time; default: 95"),
    "delay_mean_min": ("M", "the longest mean delay: detour, wait and charging"),
}


def add_options(command: argparse.ArgumentParser, sizing: bool) -> None:
    """What is left out is as the scenario's `sizing` has it."""
    option = command.add_argument
    unset: dict[str, Any] = {"default": argparse.SUPPRESS}
    option("scenario", metavar="SCENARIO", help="a JSON file or an example's name")
    for name, (metavar, help) in _TARGET.items():
        option(f"--{name.replace('_', '-')}", type=number, metavar=metavar, help=help, **unset)
    apart = "keep the wait at every station, not only overall; an imported log asks for that"
    option("--each-station", action=argparse.BooleanOptionalAction, help=apart, **unset)
    if sizing:
        tried: dict[str, Any] = {"type": float, "nargs": "+", "metavar": "KW", **unset}
        option("--powers-kw", help="port powers to try", **tried)
        option("--grid-limits-kw", help="grid connections to try", **tried)
        option("--max-ports", type=int, metavar="N", help="at any one station", **unset)
        option("--keep-ports", action="store_true", help="take none away", **unset)
    option("--algorithm", metavar="A", help="default: nearest, or least-energy for a flight")
    option("--replications", type=int, metavar="N", help="default: 3 to 10, by the run's size")
    option("--seed", type=int, default=0, metavar="S", help="default: 0")
    option("--pdf", action="store_true", help="also write report.pdf")
    option("--out", type=Path, required=True, metavar="DIR", help="the result folder")
    command.set_defaults(sizing=sizing)


def number(text: str) -> float | None:
    return None if text == "none" else float(text)


def answer(
    scenario: str,
    sizing: bool,
    algorithm: str | None,
    replications: int | None,
    seed: int,
    pdf: bool,
    out: Path,
    **changes: Any,
) -> None:
    from simcore.scenarios import load_scenario
    from simcore.sizing.question import DEFAULT_ALGORITHMS, Question, settings_for
    from simcore.sizing.sizing import size
    from simcore.sizing.workers import local_workers
    from simcore.stress.stress import stress

    loaded, files = load_scenario(scenario)
    target = {key: changes.pop(key) for key in [*_TARGET, "each_station"] if key in changes}
    if target and loaded.kind != "charging" and not sizing:
        raise InputError.at(next(iter(target)), "is a target for charging; a flight's is success")
    if sizing and (out / "scenario.json").resolve() == Path(scenario).resolve():
        raise InputError.at(str(out), "holds the scenario, which the chosen one would replace")
    settings = settings_for(loaded, changes | {"target": target})
    algorithm = algorithm or DEFAULT_ALGORITHMS[loaded.kind]
    question = Question(loaded, files, settings, algorithm, replications, seed)
    with _writing(out):
        out.mkdir(parents=True, exist_ok=True)
    with local_workers(question) as spread:
        findings = (size if sizing else stress)(question, spread, show_progress)
    show_progress(1)
    if findings.chosen:
        findings = replace(findings, chosen=_runnable_from(out, findings.chosen, files))
    contents = findings.files()
    if pdf:
        from planner.answers.report import findings_pdf

        contents["report.pdf"] = findings_pdf(findings)
    with _writing(out):
        for name, content in contents.items():
            (out / name).write_bytes(content)
    _print(findings, out)


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError.at(str(out), f"cannot be the output folder: {error.strerror}") from None


def _runnable_from(folder: Path, document: "Json", files: "Files") -> "Json":
    from simcore.imports.draft import file_settings

    document = copy.deepcopy(document)
    for setting in file_settings(document):
        path = os.path.relpath(files(setting["file"]).resolve(), folder.resolve())
        setting["file"] = Path(path).as_posix()
    return document


def _print(findings: "Findings", out: Path) -> None:
    from simcore.study import Table

    print(textwrap.fill(findings.answer, WIDTH), end="\n\n")
    for exhibit in findings.exhibits:
        if isinstance(exhibit, Table):
            print(exhibit.title, *_lines(exhibit), "", sep="\n")
    overview = findings.overview()
    for words in [findings.basis, *(f"Note: {note}" for note in overview["notes"])]:
        print(textwrap.fill(words, WIDTH))
    if count := len(findings.violations):
        first = overview["audit"]["first"]
        print(f"The audit FAILED with {count} violations:", *first, sep="\n", file=sys.stderr)
    else:
        print(f"The audit found no violations in {findings.simulations:,} simulations.")
    if findings.noun == "sizing" and not findings.chosen and (out / "scenario.json").exists():
        print(
            f"{out / 'scenario.json'} is NOT from this sizing, which chose none.", file=sys.stderr
        )
    print(f"The results are in {out}")


def _lines(table: "Table") -> Iterator[str]:
    columns = []
    for index, metric in enumerate(table.columns):
        values = [row[index] for row in table.rows[:_ROWS_SHOWN]]
        cells = [
            v if isinstance(v, str) else "-" if math.isnan(v) else f"{v:,.{metric.digits}f}"
            for v in values
        ]
        width = max([15 * ("95th" in metric.label), *map(len, [*cells, *metric.label.split()])])
        heading = textwrap.wrap(f"{metric.label} ({metric.unit})".removesuffix(" ()"), width)
        align = str.rjust if index else str.ljust
        columns.append([align(text, width) for text in [*heading, *cells]])
    for row in range(-max(map(len, columns)), 0):
        cells = [own[row] if -row <= len(own) else " " * len(own[0]) for own in columns]
        yield "  ".join(cells).rstrip()
    if len(table.rows) > _ROWS_SHOWN:
        yield f"and {len(table.rows) - _ROWS_SHOWN:,} more"
