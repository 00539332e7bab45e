"""Blank scenarios, and the map and preview of edits that are not saved."""

import hashlib
import json
from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from planner.access import project_for
from planner.apart import in_residence
from planner.api.base import EditorsChange, Form, VisibleRow
from planner.api.downloads import map_response
from planner.api.problems import RefusalSerializer
from planner.api.scenarios import ScenarioSerializer
from planner.editor.previewing import preview_of
from planner.home import write_whole
from planner.inputs import cache_folder, inputs_of, safe_name, stored_files
from planner.library import needed_inputs, save_scenario
from planner.map_cache import gzipped_map_of
from planner.models import Scenario, Site
from simcore.drafts import NOWHERE_IN_PARTICULAR, blank_scenario
from simcore.errors import InputError
from simcore.scenarios import MAX_SCENARIO_BYTES, parse_scenario
from simcore.studies import KINDS
from simcore.study import Json


class BlankSerializer(Form):
    kind = serializers.ChoiceField(KINDS)
    name = serializers.CharField(max_length=200, default="Untitled")
    site = VisibleRow(
        queryset=Site.objects.all(), required=False, help_text="By default, a street grid."
    )
    timezone = serializers.CharField(
        max_length=100, required=False, help_text="Unless other scenarios on the site state one."
    )


class EditsSerializer(Form):
    document = serializers.JSONField(required=False, help_text="By default, the stored one.")
    scenario = serializers.FileField(required=False, help_text="Or the document as a file.")
    files = serializers.ListField(
        child=serializers.FileField(), required=False, help_text="New files that it names."
    )


class EditorActions(viewsets.GenericViewSet[Scenario]):
    queryset = Scenario.objects.all()
    serializer_class = ScenarioSerializer
    permission_classes = [EditorsChange]
    lookup_value_converter = "uuid"
    reading_actions = ("preview", "draft_map")

    def get_queryset(self) -> Any:
        return Scenario.objects.visible_to(self.request.user)

    @extend_schema(
        request=BlankSerializer, responses={201: ScenarioSerializer, 400: RefusalSerializer}
    )
    @action(detail=False, methods=["post"])
    def blank(self, request: Request) -> Response:
        """Store a scenario that has a site and every default, but no stations and no route yet."""
        form = BlankSerializer.read(request)
        site: Site | None = form.get("site")
        project = project_for(request, site)
        settings: Json = {"grid": {}, "origin": NOWHERE_IN_PARTICULAR}
        timezone, inputs = form.get("timezone"), {}
        if site:
            settings, inputs = {"file": site.file_name}, {site.file_name: site.blob_id}
            neighbours = Scenario.objects.in_project(project).filter(site=site)
            stated = neighbours.values_list("document__site__timezone", flat=True)
            timezone = next(filter(None, stated), timezone)
        scenario = blank_scenario(form["kind"], form["name"], settings | {"timezone": timezone})
        row = Scenario(project=project, author_id=request.user.pk, site=site)
        return Response(self.get_serializer(save_scenario(row, scenario, inputs)).data, status=201)

    @extend_schema(
        request=EditsSerializer, responses={200: OpenApiTypes.OBJECT, 400: RefusalSerializer}
    )
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, pk: str) -> Response:
        """A few figures, the paths and one curve of one replication. Nothing is stored."""
        document, available = self._edits(request)
        inputs = needed_inputs(parse_scenario(document), available)
        files = stored_files(inputs)
        return Response(in_residence(preview_of, document, {key: files(key) for key in inputs}))

    @extend_schema(
        request=EditsSerializer,
        responses={200: OpenApiTypes.OBJECT, 204: None, 400: RefusalSerializer},
    )
    @action(detail=True, methods=["post"], url_path="draft-map")
    def draft_map(self, request: Request, pk: str) -> HttpResponseBase:
        """The base map of an edited document, of which only the site has to be complete."""
        return map_response(request, gzipped_map_of(*self._edits(request), read=in_residence))

    def _edits(self, request: Request) -> tuple[Json, dict[str, str]]:
        row = self.get_object()
        form = EditsSerializer.read(request)
        document = form.get("document", row.document)
        if file := form.get("scenario"):
            try:
                document = json.loads(file.read(MAX_SCENARIO_BYTES))
            except (ValueError, RecursionError):
                raise InputError.at("scenario", "is too large, or is not valid JSON") from None
        if not isinstance(document, dict):
            raise InputError.at("document", "a scenario is a JSON object")
        if uploads := form.get("files", ()):
            project_for(request, row)  # Only those who could save a file may have it read.
        return document, inputs_of(row) | {file.name: _cached(file) for file in uploads}


def _cached(file: Any) -> str:
    """Puts an upload where `stored_files` finds it, until the cache is next pruned."""
    sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    path = cache_folder(sha256) / "named" / safe_name(file.name)
    if not path.exists():
        write_whole(path, file.chunks())
    cache_folder(sha256).touch()
    return sha256
