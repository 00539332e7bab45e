"""The studies, and the algorithms that each offers."""

import importlib
import inspect
import tomllib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from simcore.assets import ASSETS
from simcore.errors import InputError
from simcore.study import Study

KINDS = ("charging", "corridor", "escort")


def study_of(kind: object) -> Study:
    """A study is imported when it is first needed, so that it never slows another's start."""
    if kind not in KINDS:
        raise InputError.at("kind", f"should be one of {', '.join(KINDS)}")
    study: Study = importlib.import_module(f"simcore.{kind}.study").STUDY
    return study


@cache
def algorithms_of(kind: str) -> dict[str, type]:
    """The study's own algorithms, then those that installed packages add as entry points."""
    algorithms = dict(study_of(kind).algorithms)
    for entry in _entries(f"airground.{kind}"):
        algorithms.setdefault(entry.name, entry.load())
    return algorithms


def _entries(group: str) -> list[EntryPoint]:
    """A checkout's entry points count whether or not it is installed, and are never stale."""
    installed = list(entry_points(group=group))
    project = ASSETS / "pyproject.toml"
    if not project.is_file():
        return installed
    declared = tomllib.loads(project.read_text("utf-8"))["project"]["entry-points"].get(group, {})
    others = [entry for entry in installed if not entry.dist or entry.dist.name != "airground"]
    return [EntryPoint(name, value, group) for name, value in declared.items()] + others


def algorithm_in_file(study: Study, path: Path) -> type | None:
    """The algorithm in a file, such as a trained policy, if an entry point knows its suffix."""
    # A plain name is spared the search through every installed package.
    for entry in _entries("airground.algorithm_files") if path.suffix else ():
        if path.suffix == f".{entry.name}":
            return checked_algorithm(study, entry.load()(study.kind, path))
    return None


def describe(algorithm: type) -> str:
    return (inspect.getdoc(algorithm) or "").partition("\n")[0]


def find_algorithm(study: Study, name: str) -> type:
    """Look a name up. This never imports what the name says, so a server may call it."""
    algorithms = algorithms_of(study.kind)
    if name not in algorithms:
        raise InputError.at(
            "algorithm", f"{name!r} is no {study.kind} algorithm; choose {', '.join(algorithms)}"
        )
    return algorithms[name]


def import_algorithm(study: Study, reference: str) -> type:
    """Import `module:Class`. This runs the module's code, so a server must never call it."""
    module_name, _, class_name = reference.partition(":")
    try:
        found = getattr(importlib.import_module(module_name), class_name)
    except (ImportError, AttributeError, ValueError, TypeError, SyntaxError) as error:
        raise InputError.at("algorithm", f"cannot load {reference}: {error}") from None
    return checked_algorithm(study, found)


def checked_algorithm(study: Study, algorithm: object) -> type:
    base = study.algorithm_base
    if not (isinstance(algorithm, type) and issubclass(algorithm, base)):
        raise InputError.at(
            "algorithm", f"{algorithm!r} is no subclass of {base.__module__}.{base.__name__}"
        )
    if missing := sorted(getattr(algorithm, "__abstractmethods__", ())):
        raise InputError.at("algorithm", f"{algorithm.__name__} must define {', '.join(missing)}")
    return algorithm
