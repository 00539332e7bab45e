"""Sizings and stress tests."""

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
from planner.answers.jobs import Answer, submit_question
from planner.answers.models import Sizing, StressTest
from planner.answers.variants import save_option
from planner.api.base import VisibleRow
from planner.api.downloads import map_response
from planner.api.jobs import ExperimentSerializer, JobViewSet, SeededForm, queues
from planner.inputs import inputs_of
from planner.map_cache import gzipped_map_of
from planner.models import Run, Scenario
from planner.workbench.api.library import page_of
from simcore.errors import InputError
from simcore.sizing.question import MAX_REPLICATIONS


class SizingSerializer(ExperimentSerializer):
    class Meta(ExperimentSerializer.Meta):
        model = Sizing


class StressTestSerializer(ExperimentSerializer):
    class Meta(ExperimentSerializer.Meta):
        model = StressTest


class QuestionSerializer(SeededForm):
    scenario = VisibleRow(queryset=Scenario.objects.all(), required=False)
    run = VisibleRow(
        queryset=Run.objects.all(), required=False, help_text="In place of a scenario: a run's."
    )
    document = serializers.JSONField(
        required=False, help_text="An edited document to use instead, with the same files."
    )
    sizing = serializers.DictField(
        required=False,
        help_text='Changes to the scenario\'s `sizing`, such as `{"target": {"wait_p95_min": 3}}`.',
    )
    algorithm = serializers.CharField(required=False)
    replications = serializers.IntegerField(
        min_value=1, max_value=MAX_REPLICATIONS, required=False, allow_null=True
    )


class _AnswerViewSet(JobViewSet[Answer]):
    def submit(self, request: Request) -> Response:
        form = QuestionSerializer.read(request)
        sources = [form.pop(key) for key in ("scenario", "run") if key in form]
        if len(sources) != 1:
            raise InputError.at("scenario", "name either a scenario or a run")
        project = project_for(request, *sources)
        job = submit_question(self.queryset.model, project, request.user, sources[0], **form)
        return self.created(job)


class SizingViewSet(_AnswerViewSet[Sizing]):
    """Searches for the cheapest charging network that meets a target."""

    queryset = Sizing.objects.all()
    serializer_class = SizingSerializer

    @queues(QuestionSerializer, SizingSerializer)
    def create(self, request: Request) -> Response:
        """Queue a sizing. Its `overview` will hold the answer and the `options`."""
        return self.submit(request)

    @extend_schema(request=None, responses={201: OpenApiTypes.OBJECT})
    @action(detail=True, methods=["post"], url_path="options/<int:number>/variant")
    def variant(self, request: Request, pk: str, number: int) -> Response:
        """Store one of its options, counted from 1, as a variant of the scenario."""
        job = self.get_object()
        options: Any = (job.overview or {}).get("options", [])
        if not 1 <= number <= len(options):
            raise NotFound("The sizing has no such option.")
        row = save_option(job, number, options[number - 1], request.user)
        return Response({"id": row.pk, "name": row.name, "url": page_of(row)}, status=201)

    @extend_schema(responses={200: OpenApiTypes.OBJECT, 204: None})
    @action(detail=True)
    def map(self, request: Request, pk: str) -> HttpResponseBase:
        """The base map of its scenario."""
        job = self.get_object()
        return map_response(request, gzipped_map_of(job.arguments["document"], inputs_of(job)))


class StressTestViewSet(_AnswerViewSet[StressTest]):
    """What hurts a scenario most, how much it bears, and where its bottleneck is."""

    queryset = StressTest.objects.all()
    serializer_class = StressTestSerializer

    @queues(QuestionSerializer, StressTestSerializer)
    def create(self, request: Request) -> Response:
        """Queue a stress test of any study's scenario. Of `sizing`, it reads only the `target`."""
        return self.submit(request)
