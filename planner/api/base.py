"""What the endpoints for all rows of a project share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from planner.access import VIEW_ONLY, may_edit, named_project
from planner.api.downloads import map_response
from planner.api.formats import refuse_deep_json
from planner.map_cache import gzipped_base_map
from planner.models import Blob, Owned, ShareLink
from simcore.errors import Problem, refuse

Row = TypeVar("Row", bound=Owned)

PROJECT_PARAMETER = OpenApiParameter("project", OpenApiTypes.UUID, description="Only this project.")


class StrictForm(serializers.Serializer[Any]):
    """A request's body. As in a scenario, a misspelled key is an error."""

    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        form = cls(data=request.data, context={"request": request})
        if isinstance(request.data, Mapping):
            known = ", ".join(form.fields)
            refuse(
                Problem(key, f"unknown field; the fields are {known}")
                for key in request.data
                if key not in form.fields
            )
        form.is_valid(raise_exception=True)
        refuse_deep_json(form.validated_data)  # A form's fields may hold JSON too.
        return dict(form.validated_data)


class Form(StrictForm):
    """The body of a request that may make a row in a project."""

    project = serializers.UUIDField(
        required=False,
        help_text="Where a new row goes. By default, the project of the rows that it is made from, "
        "or else your first.",
    )

    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        """Without the project: `project_for` reads that, and checks the right to write to it."""
        return {key: value for key, value in super().read(request).items() if key != "project"}


class VisibleRow(serializers.PrimaryKeyRelatedField[Any]):
    """The id of a row that the user may see. Another's row reads as one that does not exist."""

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.UUIDField(), **options)

    def get_queryset(self) -> QuerySet[Any]:
        rows: Any = self.queryset
        return rows.visible_to(self.context["request"].user)  # type: ignore[no-any-return]


class EditorsChange(permissions.IsAuthenticated):
    def has_object_permission(self, request: Request, view: Any, obj: Owned) -> bool:
        if request.method in permissions.SAFE_METHODS or view.action in view.reading_actions:
            return True
        self.message = (
            VIEW_ONLY
            if obj.project_id
            else "An example cannot be changed. Save a copy of it instead."
        )
        return may_edit(request.user, obj)


class OwnedViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet[Row],
):
    permission_classes = [EditorsChange]
    lookup_value_converter = "uuid"
    reading_actions: tuple[str, ...] = ()
    """Actions that change nothing though they take a POST, so that viewers may call them."""

    def get_queryset(self) -> QuerySet[Row]:
        rows: Any = self.queryset
        user = self.request.user
        if self.action != "list":
            rows = rows.visible_to(user)
        elif project_id := self.request.query_params.get("project"):
            rows = rows.in_project(named_project(user, project_id))
        else:
            rows = rows.listed_for(user)
        return rows  # type: ignore[no-any-return]

    @extend_schema(parameters=[PROJECT_PARAMETER])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @transaction.atomic
    def perform_destroy(self, instance: Row) -> None:
        ShareLink.objects.filter(target=instance.pk).delete()
        instance.delete()
        Blob.discard_unused()

    def created(self, row: Row) -> Response:
        return Response(self.get_serializer(row).data, status=201)


class MappedViewSet(OwnedViewSet[Row]):
    @extend_schema(responses={200: OpenApiTypes.OBJECT, 204: None})
    @action(detail=True)
    def map(self, request: Request, pk: str) -> HttpResponseBase:
        """The site's roads, water and buildings as pydeck JSON. Empty where there is no site."""
        row: Any = self.get_object()
        return map_response(request, gzipped_base_map(row))
