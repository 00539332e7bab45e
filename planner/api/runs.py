"""Runs."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from planner.access import project_for
from planner.api.base import MappedViewSet, VisibleRow
from planner.api.jobs import JobSerializer, JobViewSet, ListedJobSerializer, SeededForm, queues
from planner.jobs.submission import submit
from planner.models import Run, Scenario
from simcore.experiment import MAX_REPLICATIONS

_FIELDS = ("kind", "scenario", "changes", "algorithms", "replications", "seed")


class ListedRunSerializer(ListedJobSerializer):
    class Meta(ListedJobSerializer.Meta):
        model = Run
        fields = [*ListedJobSerializer.Meta.fields, *_FIELDS]


class RunSerializer(JobSerializer):
    class Meta(JobSerializer.Meta):
        model = Run
        fields = [*JobSerializer.Meta.fields, *_FIELDS, "document"]


class NewRunSerializer(SeededForm):
    scenario = VisibleRow(queryset=Scenario.objects.all())
    document = serializers.JSONField(
        required=False, help_text="An edited document to run instead, with the scenario's files."
    )
    algorithms = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The first is the baseline."
    )
    replications = serializers.IntegerField(
        min_value=1, max_value=MAX_REPLICATIONS, required=False, allow_null=True
    )


class RunViewSet(JobViewSet[Run], MappedViewSet[Run]):
    """Runs, newest first. Deleting a run also stops it."""

    queryset = Run.objects.all()
    serializer_class, listed_serializer_class = RunSerializer, ListedRunSerializer
    unlisted_fields = ("document", "overview")

    @queues(NewRunSerializer, RunSerializer)
    def create(self, request: Request) -> Response:
        """Queue a run. Follow it on the socket /ws/runs/{id}/, or ask for it until it is over."""
        form = NewRunSerializer.read(request)
        return self.created(submit(project_for(request, form["scenario"]), request.user, **form))
