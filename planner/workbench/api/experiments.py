"""Comparisons and sweeps."""

from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from planner.access import project_for
from planner.api.base import VisibleRow
from planner.api.downloads import map_response
from planner.api.jobs import ExperimentSerializer, JobViewSet, queues
from planner.api.runs import NewRunSerializer
from planner.inputs import inputs_of
from planner.map_cache import gzipped_map_of
from planner.models import Scenario
from planner.workbench.comparisons import inputs_at, submit_comparison
from planner.workbench.models import Comparison, Sweep
from planner.workbench.sweeps import submit_sweep
from simcore.comparison import MAX_SCENARIOS
from simcore.errors import InputError
from simcore.sweeps import MAX_VALUES


class ComparisonSerializer(ExperimentSerializer):
    class Meta(ExperimentSerializer.Meta):
        model = Comparison


class SweepSerializer(ExperimentSerializer):
    class Meta(ExperimentSerializer.Meta):
        model = Sweep


class NewComparisonSerializer(NewRunSerializer):
    scenario = document = None  # type: ignore[assignment]
    scenarios = serializers.ListField(
        child=VisibleRow(queryset=Scenario.objects.all()),
        max_length=MAX_SCENARIOS,
        help_text="The first is the baseline.",
    )


class SweptSerializer(serializers.Serializer[Any]):
    path = serializers.CharField(help_text="Such as `stations.0.ports` or `stations.*.ports`.")
    values = serializers.ListField(max_length=MAX_VALUES)


class NewSweepSerializer(NewRunSerializer):
    settings = SweptSerializer(many=True)


class ComparisonViewSet(JobViewSet[Comparison]):
    """Scenarios side by side, on the same random draws."""

    queryset = Comparison.objects.all()
    serializer_class = ComparisonSerializer

    @queues(NewComparisonSerializer, ComparisonSerializer)
    def create(self, request: Request) -> Response:
        """Queue a comparison. It streams and ends like a run."""
        form = NewComparisonSerializer.read(request)
        project = project_for(request, *form["scenarios"])
        return self.created(submit_comparison(project, request.user, **form))

    @extend_schema(responses={200: OpenApiTypes.OBJECT, 204: None})
    @action(detail=True, url_path="maps/<int:index>")
    def map(self, request: Request, pk: str, index: int) -> HttpResponseBase:
        """The base map of one of its scenarios, counted from 0."""
        job = self.get_object()
        if index >= len(documents := job.arguments["documents"]):
            raise NotFound("The comparison has no such scenario.")
        inputs = inputs_at(inputs_of(job), index)
        return map_response(request, gzipped_map_of(documents[index], inputs))


class SweepViewSet(JobViewSet[Sweep]):
    """A scenario at many values of one or two settings."""

    queryset = Sweep.objects.all()
    serializer_class = SweepSerializer

    @queues(NewSweepSerializer, SweepSerializer)
    def create(self, request: Request) -> Response:
        """Queue a sweep. Its points are spread over the workers."""
        form = NewSweepSerializer.read(request)
        swept = form["settings"]
        form["settings"] = {setting["path"]: setting["values"] for setting in swept}
        if len(form["settings"]) < len(swept):
            raise InputError.at("settings", "choose one or two different settings")
        project = project_for(request, form["scenario"])
        return self.created(submit_sweep(project, request.user, **form))
