"""A project's own algorithms, which are the policies that it has trained or uploaded."""

from collections.abc import Iterable
from pathlib import Path

from planner.inputs import Inputs, stored_files
from planner.models import Project
from planner.training.models import Policy
from simcore.errors import InputError
from simcore.studies import algorithms_of


def own_algorithms(project: Project | None, kind: str) -> dict[str, Policy]:
    """A study's own name always means the study's algorithm."""
    if project is None:
        return {}
    policies = Policy.objects.filter(project=project, kind=kind).order_by("created")
    return {policy.name: policy for policy in policies if policy.name not in algorithms_of(kind)}


def freeze(project: Project, kind: str, names: Iterable[str]) -> dict[str, str]:
    """Check the names, and give the further inputs that a job needs to use them."""
    own, inputs = own_algorithms(project, kind), {}
    for name in names:
        if name in own:
            inputs[_key(name)] = own[name].weights_id
        elif name not in algorithms_of(kind):
            known = ", ".join([*algorithms_of(kind), *own])
            raise InputError.at("algorithm", f"{name!r} is no {kind} algorithm; choose {known}")
    return inputs


def thaw(kind: str, names: Iterable[str], inputs: Inputs) -> list[str | tuple[str, type]]:
    """The names as an `Experiment` takes them."""
    files = stored_files(inputs)
    return [
        (name, _load(kind, files(_key(name)))) if _key(name) in inputs else name for name in names
    ]


def _load(kind: str, path: Path) -> type:
    from agents.learned import algorithm_from_file

    return algorithm_from_file(kind, path)


def _key(name: str) -> str:
    return f"algorithm:{name}.safetensors"
