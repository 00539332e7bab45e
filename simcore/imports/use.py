"""A file and a scenario make a new scenario. Neither of them is changed."""

from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from simcore.errors import InputError
from simcore.files.questions import Question
from simcore.imports.base import Source
from simcore.imports.draft import Draft
from simcore.imports.starts import complete
from simcore.scenarios import parse_scenario
from simcore.schema import Files, Scenario
from simcore.studies import KINDS, study_of
from simcore.study import Json


class Used(NamedTuple):
    scenario: Scenario
    new_files: dict[str, Path]
    """By their `file` keys."""
    notes: list[str]
    """What was done and assumed, and what a run will have to say."""


def studies_for(source: Source) -> list[str]:
    return [kind for kind in source.studies if kind in KINDS]


def start_from(
    source: Source, folder: Path, study: str | None = None, values: Json | None = None
) -> Used:
    """A scenario that runs. Files made on the way go into `folder`."""
    name = source.path.name.partition(".")[0].replace("_", " ").strip() or "Imported"
    document = {"kind": study or next(iter(studies_for(source)), ""), "name": name[:200]}
    return add_to(source, document, _no_files, folder, values)


def add_to(
    source: Source, document: Json, files: Files, folder: Path, values: Json | None = None
) -> Used:
    """`files` finds those that the document names. `values` are further settings, by path."""
    if source.studies and document["kind"] not in (studies := studies_for(source)):
        message = f"is for {' and '.join(studies)} scenarios, not for {document['kind']} ones"
        raise InputError.at(source.path.name, message)
    if source.question:
        raise source.question
    draft = Draft(deepcopy(document), files, folder)
    source.add_to(draft)
    for path, value in (values or {}).items():
        draft.set(path, value)
    complete(draft)
    scenario = parse_scenario(draft.document)
    try:
        notes = list(study_of(scenario.kind).prepare(scenario, draft.files).notes)
    except Question:
        raise
    except InputError as error:
        # A new map, say, leaves the old stations behind. The user moves them next.
        notes = [f"To put right before a run: {problem}" for problem in error.problems[:10]]
    return Used(scenario, draft.new_files, list(dict.fromkeys(draft.notes + notes)))


def _no_files(key: str) -> Path:
    raise InputError.at(key, "is not among the imported files")
