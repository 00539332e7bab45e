"""What can be simulated, and with which settings."""

from dataclasses import asdict
from functools import cache

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from planner.access import current_project, named_project
from planner.algorithms import own_algorithms
from planner.api.base import PROJECT_PARAMETER
from simcore.studies import KINDS, algorithms_of, describe, study_of
from simcore.study import Json


@cache
def study_catalogue() -> list[Json]:
    return [
        {
            "kind": study.kind,
            "label": study.label,
            "question": study.question,
            "schema": study.scenario_type.model_json_schema(),
            "algorithms": [
                {"name": name, "description": describe(algorithm)}
                for name, algorithm in algorithms_of(study.kind).items()
            ],
            "default_algorithms": study.default_algorithms,
            "metrics": [asdict(metric) for metric in study.metrics],
        }
        for study in map(study_of, KINDS)
    ]


class StudiesView(APIView):
    @extend_schema(
        parameters=[PROJECT_PARAMETER],
        responses={200: {"type": "array", "items": {"type": "object"}}},
    )
    def get(self, request: Request) -> Response:
        """Each study with its metrics, the JSON Schema of its scenarios and its algorithms.

        These include the project's own trained policies.
        """
        project_id = request.query_params.get("project")
        project = (
            named_project(request.user, project_id) if project_id else current_project(request)
        )
        studies = []
        for study in study_catalogue():
            own = own_algorithms(project, study["kind"]).items()
            entries = [{"name": name, "description": policy.description} for name, policy in own]
            studies.append(study | {"algorithms": study["algorithms"] + entries})
        return Response(studies)
