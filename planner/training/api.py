"""Trainings and policies."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from agents.presets import PRESETS
from agents.training import Order
from agents.weights import MAX_BYTES, SUFFIX
from planner.access import project_for
from planner.api.base import Form, OwnedViewSet, VisibleRow
from planner.api.formats import AnyAccept
from planner.api.jobs import JobSerializer, JobViewSet, SeededForm, queues
from planner.api.problems import RefusalSerializer
from planner.inputs import safe_name
from planner.models import Scenario
from planner.training.jobs import resume_training, submit_training
from planner.training.models import Policy, Training
from planner.training.policies import add_policy, weights_in
from simcore.errors import InputError

MAX_STEPS = 100_000_000
MAX_NAME = 60


class NameField(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            r"^[^\x00-\x1f]*\Z",
            max_length=MAX_NAME,
            required=False,
            allow_blank=True,
            help_text="What runs call the policy. One that is taken gets a number.",
            error_messages={"invalid": "should hold no line breaks or control characters"},
            **options,
        )


class TrainingSerializer(JobSerializer):
    command = serializers.CharField(source="arguments.card.command")
    steps = serializers.IntegerField(source="arguments.card.settings.steps")

    class Meta(JobSerializer.Meta):
        model = Training
        fields = [*JobSerializer.Meta.fields, "kind", "algorithm", "steps", "command"]


class NewTrainingSerializer(SeededForm):
    algorithm = serializers.CharField()
    scenario = VisibleRow(queryset=Scenario.objects.all(), required=False, allow_null=True)
    study = serializers.CharField(
        required=False, help_text="Without a scenario, each episode draws one of this study."
    )
    name = NameField()
    from_shipped = serializers.BooleanField(default=False)
    from_policy = VisibleRow(queryset=Policy.objects.all(), required=False, allow_null=True)
    steps = serializers.IntegerField(
        min_value=1, max_value=MAX_STEPS, required=False, allow_null=True
    )
    preset = serializers.ChoiceField(list(PRESETS), default="tuned")


class TrainingViewSet(JobViewSet[Training]):
    """Trainings, newest first. Deleting one stops it, and leaves a policy that it has made."""

    queryset = Training.objects.all()
    serializer_class = listed_serializer_class = TrainingSerializer
    unlisted_fields = ()

    @queues(NewTrainingSerializer, TrainingSerializer)
    def create(self, request: Request) -> Response:
        """Queue a training. The socket /ws/jobs/{id}/ sends its curves as they grow."""
        form = NewTrainingSerializer.read(request)
        scenario, policy = form.get("scenario"), form.get("from_policy")
        project = project_for(request, scenario, policy)
        if policy and form["from_shipped"]:
            raise InputError.at("from_policy", "give this or from_shipped, not both")
        order = Order.of(
            form["algorithm"],
            form.get("study"),
            scenario and scenario.kind,
            scenario=scenario and (scenario.example or f"{safe_name(scenario.name)}.json"),
            start=_file_name(policy) if policy else "shipped" if form["from_shipped"] else None,
            steps=form.get("steps"),
            seed=form["seed"],
            preset=form["preset"],
        )
        name = form.get("name") or f"my-{order.algorithm}"
        return self.created(submit_training(project, request.user, name, order, scenario, policy))

    @queues(None, TrainingSerializer)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        """Queue a new training that carries on from where this one stopped."""
        return self.created(resume_training(self.get_object(), request.user))


class PolicySerializer(serializers.ModelSerializer[Policy]):
    class Meta:
        model = Policy
        fields = ["id", "project", "name", "kind", "algorithm", "steps", "training", "created"]


class NewPolicySerializer(Form):
    file = serializers.FileField(help_text="As `airground train` wrote it.")
    name = NameField()


class PolicyViewSet(OwnedViewSet[Policy]):
    """A project's own policies. Its runs take their names as algorithms."""

    queryset = Policy.objects.all()
    serializer_class = PolicySerializer

    @extend_schema(
        request={"multipart/form-data": NewPolicySerializer},
        responses={201: PolicySerializer, 400: RefusalSerializer},
    )
    def create(self, request: Request) -> Response:
        """Upload weights. A file that does not fit its algorithm is refused."""
        project = project_for(request)
        form = NewPolicySerializer.read(request)
        file = form["file"]
        weights = weights_in(file.read(MAX_BYTES + 1), file.name)
        name = form.get("name") or PurePath(file.name).stem[:MAX_NAME].strip() or "policy"
        return self.created(add_policy(project, request.user, name, weights))

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True, content_negotiation_class=AnyAccept)
    def weights(self, request: Request, pk: str) -> HttpResponse:
        """Download the weights, which `airground run --algorithm` takes."""
        policy = self.get_object()
        response = HttpResponse(policy.weights.content, "application/octet-stream")
        disposition = content_disposition_header(True, _file_name(policy))
        response["Content-Disposition"] = disposition or "attachment"
        return response


def _file_name(policy: Policy) -> str:
    return safe_name(policy.name) + SUFFIX
