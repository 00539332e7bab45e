"""Background jobs of any kind, their frames and their result files."""

import mimetypes
from collections.abc import Callable
from typing import Any, TypeVar

import orjson
from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from planner.api.base import Form, OwnedViewSet
from planner.api.downloads import archive_response, gzipped_response
from planner.api.formats import AnyAccept
from planner.api.problems import RefusalSerializer
from planner.jobs import ledger
from planner.models import Job, ResultFile
from simcore.experiment import MAX_SEED

FRAMES_PER_PAGE = 100
_CHARACTERS_PER_PAGE = 16_000_000

J = TypeVar("J", bound=Job)
View = TypeVar("View", bound=Callable[..., Any])


class DownloadSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    url = serializers.CharField()


class ListedJobSerializer(serializers.ModelSerializer[Any]):
    class Meta:
        model: type[Job] = Job
        fields = ["id", "project", "name", "queue", "state", "progress", "error"]
        fields += ["created", "finished"]


class JobSerializer(ListedJobSerializer):
    notice = serializers.CharField(read_only=True, help_text="Why it stands still, if it does.")
    files = serializers.SerializerMethodField()

    class Meta(ListedJobSerializer.Meta):
        fields = [*ListedJobSerializer.Meta.fields, "notice", "problems", "overview", "files"]

    @extend_schema_field(DownloadSerializer(many=True))
    def get_files(self, job: Job) -> list[dict[str, str]]:
        return [
            {"name": name, "url": reverse("job-file", args=[job.pk, name])}
            for name in job.result_names()
        ]


class ExperimentSerializer(JobSerializer):
    """Of a job that asks something of a scenario, and has a page of its own."""

    url = serializers.CharField(source="get_absolute_url", help_text="Of its page.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "url", "kind", "scenario", "arguments"]


class SeededForm(Form):
    seed = serializers.IntegerField(min_value=0, max_value=MAX_SEED, default=0)


def queues(form: type[Form] | None, job: type[JobSerializer]) -> Callable[[View], View]:
    """Describes a view that reads a form and queues a job."""
    return extend_schema(
        request=form and {"application/json": form},
        responses={201: job, 400: RefusalSerializer, 429: RefusalSerializer},
    )


class FramesQuerySerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)


class JobViewSet(OwnedViewSet[J]):
    """Background work, newest first. Deleting a job also stops it."""

    queryset: Any = Job.objects.all()
    serializer_class: type[ListedJobSerializer] = JobSerializer
    listed_serializer_class: type[ListedJobSerializer] = ListedJobSerializer
    unlisted_fields: tuple[str, ...] = ("arguments", "overview")
    """Large ones, which a list does not read from the database."""

    def get_queryset(self) -> QuerySet[J]:
        jobs = super().get_queryset()
        return jobs.defer(*self.unlisted_fields) if self.action == "list" else jobs

    def get_serializer_class(self) -> type[ListedJobSerializer]:
        return self.listed_serializer_class if self.action == "list" else self.serializer_class

    def perform_destroy(self, instance: J) -> None:
        ledger.abandon(instance.pk)
        super().perform_destroy(instance)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop it. One that is over stays as it is."""
        ledger.cancel(self.get_object().pk)
        return self.retrieve(request)

    @extend_schema(
        parameters=[FramesQuerySerializer],
        responses={200: {"type": "array", "items": {"type": "object"}}},
    )
    @action(detail=True, pagination_class=None)
    def frames(self, request: Request, pk: str) -> Response:
        """Up to 100 of the frames that the socket sends, starting after the given number."""
        query = FramesQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        frames = self.get_object().frames.filter(number__gt=query.validated_data["after"])
        page, characters = [], 0
        for frame in frames[:FRAMES_PER_PAGE]:
            page.append(orjson.Fragment(payload := frame.payload))
            if (characters := characters + len(payload)) > _CHARACTERS_PER_PAGE:
                break
        return Response(page)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def file(self, request: Request, pk: str, name: str) -> HttpResponseBase:
        """Download a result file. `results.zip` holds them all."""
        job = self.get_object()
        if name not in job.result_names():
            raise NotFound("There is no such result file.")
        if name == ResultFile.ARCHIVE:
            response = archive_response(request, job)
        else:
            gzipped = bytes(job.results.get(name=name).gzipped)
            content_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
            response = gzipped_response(request, gzipped, content_type)
        response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
        return response

    @classmethod
    def download(cls) -> Any:
        return cls.as_view({"get": "file"}, detail=True, content_negotiation_class=AnyAccept)


class AnyJobViewSet(JobViewSet[Job]):
    """Background work of every kind, newest first. Deleting a job also stops it."""
