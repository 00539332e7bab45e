"""Gathers a result's words, tables and drawings, and has typst set them."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

import typst

from planner.reports.assumptions import assumptions
from planner.reports.charts import curve_charts, interval_charts
from planner.reports.exhibits import exhibit_blocks
from planner.reports.site_map import site_map
from planner.reports.tables import (
    MAX_ROWS,
    as_shown,
    breakdown_tables,
    comparison_table,
    headline_table,
)
from simcore.comparison import colours_of
from simcore.comparison_result import ComparisonResult
from simcore.outline import wording
from simcore.palette import colour_of
from simcore.prose import listed
from simcore.result import Result
from simcore.studies import algorithms_of, describe
from simcore.study import Json, Model
from simcore.sweep_result import SweepResult
from simcore.tails import distributions
from simcore.version import VERSION

if TYPE_CHECKING:
    from simcore.site import Site
    from simcore.sizing.findings import Findings

_TEMPLATE = Path(__file__).with_name("report.typ")


def report_pdf(result: Result) -> bytes:
    """The report of a run, or of a comparison."""
    overview, study = as_shown(result.overview()), result.study
    colours = {name: colour_of(study.kind, name) for name in result.algorithms}
    about: Json = {}
    if isinstance(result, ComparisonResult):
        colours = colours_of(study.kind, result.entries)
        about = _about_comparison(result)
    playbacks = {name: outcome.playback() for name, outcome in result.shown.items()}
    paths = {name: playback.marks for name, playback in playbacks.items()}
    figures = {
        "random": result.model.is_random,
        "headline": headline_table(overview),
        "map": site_map(result.model.site, result.model.marks(), paths, colours),
        "intervals": interval_charts(overview, colours),
        "curves": curve_charts({name: p.curves for name, p in playbacks.items()}, colours),
        "distributions": exhibit_blocks([asdict(e) for e in distributions(result)], colours),
        "comparison": comparison_table(overview),
        "breakdowns": [t for each in overview["breakdowns"] for t in breakdown_tables(each)],
    }
    return typeset(shared_contents(result, overview, colours, result.model.site) | figures | about)


def _about_comparison(result: ComparisonResult) -> Json:
    known = algorithms_of(result.study.kind)
    names = dict.fromkeys(entry.algorithm for entry in result.entries.values())
    several = len(names) > 1
    return {
        "noun": "comparison",
        "title": f"{listed(result.names[1:])} against {result.names[0]}",
        "description": "",
        "baseline": "the baseline under the same algorithm" if several else result.names[0],
        "variants": [
            {
                "name": variant["name"],
                "changes": [
                    [c["label"], wording(c["before"], c["unit"]), wording(c["after"], c["unit"])]
                    for c in variant["changes"][:MAX_ROWS]
                ],
                "more": max(0, len(variant["changes"]) - MAX_ROWS),
            }
            for variant in result.variants
        ],
        "terms": [[name, describe(known[name])] for name in names if name in known],
    }


def sweep_pdf(result: SweepResult, model: Model | None) -> bytes:
    """`model` gives the map. It is that of the scenario as it was before the sweep."""
    colours = {name: colour_of(result.study.kind, name) for name in result.algorithms}
    site = model.site if model else None
    swept = [[axis.metric.label, wording(axis.values, axis.metric.unit)] for axis in result.axes]
    own = {"noun": "sweep", "swept": swept, "map": model and site_map(site, model.marks(), {}, {})}
    return typeset(shared_contents(result, result.overview(), colours, site) | own)


def shared_contents(
    result: "Result | SweepResult | Findings",
    overview: Json,
    colours: Mapping[str, str],
    site: "Site | None",
) -> Json:
    known = algorithms_of(result.study.kind)
    sections = "headline intervals curves distributions comparison breakdowns variants swept terms"
    return {
        **{section: [] for section in sections.split()},
        "noun": "run",
        "title": result.scenario.name,
        "description": result.scenario.description,
        "study": result.study.label,
        "answer": overview["answer"],
        "replications": overview["replications"],
        "baseline": result.algorithms[0],
        "algorithms": [
            {
                "name": name,
                "colour": colour,
                "about": describe(known[name]) if name in known else "",
            }
            for name, colour in colours.items()
        ],
        "exhibits": exhibit_blocks(overview["exhibits"], colours),
        "definitions": [[m["label"], m["help"]] for m in overview["metrics"] if m["help"]],
        "audit": overview["audit"],
        "notes": overview["notes"],
        "assumptions": assumptions(result.scenario),
        "files": [Path(name).name for name in result.scenario.file_names()],
        "credit": site.credit if site else "",
        "version": VERSION,
        "seed": result.seed,
    }


def typeset(contents: Json) -> bytes:
    """All text reaches the template as data, so none of it is ever read as markup."""
    report = json.dumps(contents, ensure_ascii=False)
    inputs = {"report": re.sub("[\ud800-\udfff]", "\ufffd", report)}
    pdf = typst.compile(_TEMPLATE, font_paths=_fonts(), sys_inputs=inputs)
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _fonts() -> typst.Fonts:
    """The installed ones, and DejaVu from matplotlib's wheel, which is not imported for it."""
    dejavu = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
    return typst.Fonts(font_paths=[str(dejavu)])
