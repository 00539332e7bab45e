"""An import is a job that reads files. Another job then uses them in a scenario."""

from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from planner.access import project_for
from planner.api.base import Form, VisibleRow
from planner.api.jobs import JobSerializer, JobViewSet
from planner.api.problems import RefusalSerializer
from planner.imports.tasks import REFUSAL_FRAME, read_files, use_files
from planner.inputs import Inputs, inputs_of, safe_name
from planner.jobs.roster import dotted_name
from planner.jobs.submission import start
from planner.models import Blob, Job, JobFile, Scenario
from simcore.errors import InputError
from simcore.files.overpass import refuse_large_area
from simcore.imports.settings import import_settings
from simcore.studies import KINDS
from simcore.study import Json

MAX_FILES = 50
_LARGE_BYTES = 50_000_000
"""A larger file is read in the batch queue, so that it holds up nobody's run."""

IMPORTS = Job.objects.filter(task=dotted_name(read_files))


class ImportSerializer(JobSerializer):
    overview = serializers.SerializerMethodField()
    settings = serializers.JSONField(source="arguments.settings")
    inputs: Any = serializers.StringRelatedField(source="files", many=True)

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "settings", "inputs"]

    def get_overview(self, job: Job) -> dict[str, Any] | None:
        """The preview. Of a file that was refused, what is known of it, and any question."""
        refusal = job.frames.filter(type=REFUSAL_FRAME).last()
        overview: Json | None = orjson.loads(refusal.payload) if refusal else job.overview
        return overview


class SettingsForm(Form):
    settings = serializers.JSONField(
        required=False, help_text="What the files leave open, such as `day_first` or `area`."
    )


class NewImportSerializer(SettingsForm):
    files = serializers.ListField(
        child=serializers.FileField(),
        required=False,
        max_length=MAX_FILES,
        help_text="One file, a Shapefile's files, or several logs of one aircraft.",
    )
    based_on = VisibleRow(
        queryset=IMPORTS, required=False, help_text="Or an import whose files are read again."
    )
    download = serializers.JSONField(
        required=False, help_text="Or [west, south, east, north], to fetch from OpenStreetMap."
    )


class UseSerializer(SettingsForm):
    scenario = VisibleRow(
        queryset=Scenario.objects.all(),
        required=False,
        help_text="The scenario to add to. An example is copied. Without it, one is started.",
    )
    study = serializers.ChoiceField(KINDS, required=False, help_text="Of a new scenario.")


class ImportViewSet(JobViewSet[Job]):
    """Files that have been uploaded, with what was read in them."""

    queryset = Job.objects.filter(task__in=[dotted_name(read_files), dotted_name(use_files)])
    serializer_class = ImportSerializer

    def get_queryset(self) -> QuerySet[Job]:
        jobs = super().get_queryset()
        if self.action in ("list", "use"):
            return jobs.filter(task=dotted_name(read_files)).defer("overview")
        return jobs

    @extend_schema(
        request=NewImportSerializer, responses={201: ImportSerializer, 400: RefusalSerializer}
    )
    def create(self, request: Request) -> Response:
        """Start reading. The job's `overview` becomes the preview."""
        form = NewImportSerializer.read(request)
        earlier, uploads = form.get("based_on"), form.get("files", ())
        if sum(bool(form.get(key)) for key in ("files", "based_on", "download")) != 1:
            raise InputError.at("files", "send exactly one of files, based_on and download")
        project, stated = project_for(request, earlier), _checked(form.get("settings", {}))
        job = Job(project=project, author_id=request.user.pk, arguments={"settings": stated})
        if len({safe_name(file.name) for file in uploads}) < len(uploads):
            raise InputError.at("files", "two of them have the same name")
        with transaction.atomic():
            if earlier:
                job.name, queue, inputs = earlier.name, earlier.queue, _files_of(earlier)
            elif uploads:
                more = f" and {len(uploads) - 1} more" if uploads[1:] else ""
                is_large = sum(file.size for file in uploads) > _LARGE_BYTES
                job.name = safe_name(uploads[0].name) + more
                queue = Job.Queue.BATCH if is_large else Job.Queue.INTERACTIVE
                inputs = {safe_name(file.name): Blob.store(file) for file in uploads}
            else:
                job.arguments["download"] = _downloadable(form["download"])
                job.name, queue, inputs = "OpenStreetMap download", Job.Queue.BATCH, {}
            return self.created(start(read_files, job, queue, inputs))

    @extend_schema(request=UseSerializer, responses={201: ImportSerializer, 400: RefusalSerializer})
    @action(detail=True, methods=["post"])
    def use(self, request: Request, pk: str) -> Response:
        """Start a job that puts the files into a scenario. Its `overview` names that scenario."""
        read, form = self.get_object(), UseSerializer.read(request)
        target = form.get("scenario")
        if target and target.project_id not in (None, read.project_id):
            raise InputError.at("scenario", "is in another project than the import")
        arguments = {
            "settings": _checked(form.get("settings", read.arguments["settings"])),
            "scenario": target and str(target.pk),
            "study": form.get("study"),
        }
        job = Job(project=read.project, author_id=request.user.pk, name=read.name)
        job.arguments = arguments | {"read_by": str(read.pk)}
        return self.created(start(use_files, job, Job.Queue(read.queue), _files_of(read)))

    @transaction.atomic
    def perform_destroy(self, instance: Job) -> None:
        # The jobs that used it would otherwise keep its files stored.
        uses = self.queryset.filter(project=instance.project, arguments__read_by=str(instance.pk))
        JobFile.objects.filter(job__in=uses.exclude(state__in=Job.UNFINISHED)).delete()
        super().perform_destroy(instance)


def _files_of(job: Job) -> Inputs:
    if inputs := inputs_of(job):
        return inputs
    raise InputError.at("", "the area has not been downloaded")


def _checked(stated: object) -> Json:
    if not isinstance(stated, dict) or b"\\u0000" in orjson.dumps(stated):
        raise InputError.at("settings", "should be a JSON object, without NUL characters")
    import_settings([Path("file")], stated)
    return stated


def _downloadable(area: object) -> list[float]:
    box = import_settings([Path("file")], {"area": area}).area
    if not (settings.OVERPASS_URL and box):
        raise InputError.at("download", "needs an Overpass server; set AIRGROUND_OVERPASS_URL")
    refuse_large_area(box)
    return list(box)
