"""Variants, and keeping scenarios in order."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from planner.access import current_project, project_for
from planner.api.base import EditorsChange, Form
from planner.api.formats import AnyAccept
from planner.api.scenarios import ScenarioForm, ScenarioSerializer, save_form
from planner.inputs import inputs_of, safe_name
from planner.models import Scenario, ScenarioFile
from planner.workbench.api.library import page_of
from planner.workbench.bundles import bundle_of, import_bundle
from planner.workbench.models import Archived, Variant
from planner.workbench.variants import baseline_of, tie
from simcore import schema
from simcore.errors import InputError
from simcore.scenarios import parse_scenario
from simcore.study import Json
from simcore.sweepable import sweepable
from simcore.variants import differences, with_values

_COPY = " (copy)"


class NewVariantSerializer(ScenarioForm):
    values = serializers.DictField(
        required=False,
        help_text='Or only the changes, as in `{"name": "Bigger", "stations.0.ports": 4}`.',
    )


class NameSerializer(Form):
    name = serializers.CharField(max_length=200)


class BundleSerializer(Form):
    file = serializers.FileField(help_text="A zip that `export` made.")


class DraftSerializer(Form):
    document = serializers.JSONField(required=False, help_text="An edited document to use instead.")


class ScenarioActions(viewsets.GenericViewSet[Scenario]):
    queryset = Scenario.objects.all()
    serializer_class = ScenarioSerializer
    permission_classes = [EditorsChange]
    lookup_value_converter = "uuid"
    # They leave this scenario as it is. `project_for` checks the right to store a new one.
    reading_actions = ("add_variant", "duplicate", "sweepable")

    def get_queryset(self) -> Any:
        return Scenario.objects.visible_to(self.request.user)

    def _new_row(self, *sources: Scenario) -> Scenario:
        return Scenario(project=project_for(self.request, *sources), author_id=self.request.user.pk)

    def _answer(self, row: Scenario, status: int = 200) -> Response:
        return Response({**self.get_serializer(row).data, "url": page_of(row)}, status=status)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def variants(self, request: Request, pk: str) -> Response:
        """This scenario's baseline, or itself, and the variants with their changes from it."""
        row = self.get_object()
        baseline = baseline_of(row)
        links = Variant.objects.filter(
            baseline=baseline, scenario__project=row.project or current_project(request)
        )
        links = links.filter(scenario__archived=None) | links.filter(scenario=row)

        def member(own: Scenario, behind: str = "") -> Json:
            changes = [] if own is baseline else _changes(baseline, own)
            words = {"id": own.pk, "name": own.name, "url": page_of(own)}
            return words | {"changes": changes, "behind": behind}

        ordered = links.select_related("scenario").order_by("scenario__created")
        variants = [member(link.scenario, link.behind) for link in ordered]
        return Response({"baseline": member(baseline), "variants": variants})

    @extend_schema(request=NewVariantSerializer, responses={201: ScenarioSerializer})
    @variants.mapping.post
    @transaction.atomic
    def add_variant(self, request: Request, pk: str) -> Response:
        """Store a changed copy that follows this scenario's later edits."""
        source, form = self.get_object(), NewVariantSerializer.read(request)
        row = self._new_row(source)
        if "values" in form:
            if "document" in form or "scenario" in form:
                raise InputError.at("values", "send either the changes or a whole scenario")
            changed = with_values(parse_scenario(source.document), form["values"])
            form["document"] = changed.model_dump(mode="json")
        return self._answer(tie(save_form(row, form, inputs_of(source)), source), 201)

    @extend_schema(request=None, responses={201: ScenarioSerializer})
    @action(detail=True, methods=["post"])
    @transaction.atomic
    def duplicate(self, request: Request, pk: str) -> Response:
        """Copy it with its files. A variant's copy in the same project is a variant too."""
        source = self.get_object()
        row = self._new_row(source)
        row.kind, row.document, row.site = source.kind, source.document, source.site
        if source.project_id not in (None, row.project_id):
            row.site = None  # That row is another project's. The next save gives it its own.
        _name(row, source.name[: 200 - len(_COPY)] + _COPY)
        ScenarioFile.objects.bulk_create(
            ScenarioFile(scenario=row, name=name, blob_id=sha256)
            for name, sha256 in inputs_of(source).items()
        )
        if hasattr(source, "variant") and row.project_id == source.project_id:
            tie(row, source)
        return self._answer(row, 201)

    @extend_schema(request=NameSerializer)
    @action(detail=True, methods=["post"])
    @transaction.atomic
    def rename(self, request: Request, pk: str) -> Response:
        row = Scenario.objects.select_for_update().get(pk=self.get_object().pk)
        row.revision += 1
        _name(row, NameSerializer.read(request)["name"])
        return self._answer(row)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def archive(self, request: Request, pk: str) -> Response:
        """Take it out of the library's list. Nothing is deleted."""
        Archived.objects.get_or_create(scenario=(row := self.get_object()))
        return self._answer(row)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: str) -> Response:
        Archived.objects.filter(scenario=(row := self.get_object())).delete()
        return self._answer(row)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, content_negotiation_class=AnyAccept)
    def export(self, request: Request, pk: str) -> FileResponse:
        """The scenario with its site and all its files, as a zip."""
        row = self.get_object()
        name = safe_name(row.name.replace("/", " ").replace("\\", " ")[:50])
        return FileResponse(bundle_of(row), as_attachment=True, filename=f"{name}.zip")

    @extend_schema(request=BundleSerializer, responses={201: ScenarioSerializer})
    @action(detail=False, methods=["post"], url_path="import")
    def import_(self, request: Request) -> Response:
        """Store what `export` made, here or on another installation."""
        row = self._new_row()
        file = BundleSerializer.read(request)["file"]
        return self._answer(import_bundle(row, file, file.name), 201)

    @extend_schema(request=DraftSerializer, responses={200: {"type": "array", "items": {}}})
    @action(detail=True, methods=["post"], pagination_class=None)
    def sweepable(self, request: Request, pk: str) -> Response:
        """The settings that a sweep can vary, with their paths, units and limits."""
        stored = self.get_object().document
        scenario = parse_scenario(DraftSerializer.read(request).get("document", stored))
        return Response([asdict(setting) for setting in sweepable(scenario).values()])


def _name(row: Scenario, name: str) -> None:
    """Only the name is checked, since a scenario that is still being drawn has one too."""
    row.name = schema.validate(schema.Scenario, {"kind": row.kind, "name": name}).name
    row.document = row.document | {"name": row.name}
    row.save()


def _changes(baseline: Scenario, variant: Scenario) -> list[Json]:
    return differences(parse_scenario(baseline.document), parse_scenario(variant.document))
