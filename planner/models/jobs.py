"""Background work and what comes of it."""

import json
import zlib
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from planner.models.files import InputFile
from planner.models.library import Scenario
from planner.models.projects import Owned, OwnedQuerySet, Project


class Job(Owned):
    """A call of a task by a worker. Only `planner.jobs` changes one."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        INTERACTIVE = "interactive"
        BATCH = "batch"
        TRAINING = "training"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    NOTICE_FRAME = "notice"

    project = models.ForeignKey(
        Project, models.CASCADE, related_name="+", editable=False, db_index=False
    )
    task = models.TextField(help_text="The function's dotted name.")
    queue = models.CharField(max_length=20, choices=Queue, default=Queue.INTERACTIVE)
    turn = models.DateTimeField(default=timezone.now, help_text="Its place in the queue.")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    finished = models.DateTimeField(null=True)

    cancel_requested = models.BooleanField(default=False)
    attempt = models.PositiveIntegerField(default=0)
    setbacks = models.PositiveIntegerField(default=0, help_text="Attempts that a fault ended.")
    worker = models.TextField(blank=True)
    heartbeat = models.DateTimeField(default=timezone.now)
    frame_count = models.PositiveIntegerField(default=0)

    error = models.TextField(blank=True)
    problems = models.JSONField(default=list, help_text="Input errors that the task found.")
    arguments = models.JSONField(default=dict)
    overview = models.JSONField(null=True, help_text="What the task returned.")

    objects = OwnedQuerySet["Job"].as_manager()

    class Meta(Owned.Meta):
        indexes = [models.Index(fields=["project", "-created", "id"])]

    @property
    def notice(self) -> str:
        """Why a running job stands still, if it does."""
        if self.state != Job.State.RUNNING:
            return ""
        latest = self.frames.filter(type=Job.NOTICE_FRAME).last()
        return str(json.loads(latest.payload)["notice"]) if latest else ""

    def result_names(self) -> list[str]:
        """The downloads. The archive is made from the others when it is asked for."""
        names = list(self.results.values_list("name", flat=True))
        return [*names, ResultFile.ARCHIVE] if names else []


class Run(Job):
    """A frozen scenario, simulated under some algorithms."""

    scenario = models.ForeignKey(Scenario, models.SET_NULL, null=True, related_name="runs")
    kind = models.CharField(max_length=50)
    changes = models.JSONField(default=list, help_text="How it differed from its scenario.")
    algorithms = models.JSONField()
    replications = models.PositiveIntegerField(
        null=True, help_text="If none was asked for, null until the run starts."
    )
    seed = models.PositiveIntegerField(default=0)
    document = models.JSONField()

    objects = OwnedQuerySet["Run"].as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("run-page", args=[self.pk])


class JobFile(InputFile):
    job = models.ForeignKey(Job, models.CASCADE, related_name="files")


class ResultFile(models.Model):
    ARCHIVE = "results.zip"

    job = models.ForeignKey(Job, models.CASCADE, related_name="results")
    name = models.TextField()
    gzipped = models.BinaryField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["job", "name"], name="one_result_a_name")]

    def __str__(self) -> str:
        return self.name


class Frame(models.Model):
    """One message of a job's stream. Numbers count from 1 and have no gaps."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="frames", db_index=False)
    number = models.PositiveIntegerField()
    type = models.CharField(max_length=50)
    deflated = models.BinaryField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_frame_a_number")]

    def __str__(self) -> str:
        return f"frame {self.number}"

    @classmethod
    def of(cls, frame_type: str, encoded: bytes) -> Self:
        """A run's playback is megabytes of JSON, which even the quickest level shrinks well."""
        return cls(type=frame_type, deflated=zlib.compress(encoded, 1))

    @property
    def payload(self) -> str:
        """The stored JSON object, with the frame's number put first."""
        return f'{{"n":{self.number},{zlib.decompress(self.deflated).decode()[1:]}'


class Checkpoint(models.Model):
    """Where a job's next attempt goes on from."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="checkpoint")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"checkpoint of {self.job_id}"


class Part(models.Model):
    """A piece of a running job that any worker may do. It is kept until the job is over."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts", db_index=False)
    key = models.CharField(max_length=64, help_text="A digest of the function and its item.")
    function = models.TextField()
    worker = models.TextField(blank=True)
    done = models.BooleanField(default=False)
    shared = models.BooleanField(default=True, help_text="If not, the job's own worker does it.")
    item = models.BinaryField()
    result = models.BinaryField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["job", "key"], name="one_part_a_key")]
        indexes = [models.Index(fields=["id"], condition=models.Q(done=False), name="undone_parts")]

    def __str__(self) -> str:
        return self.function


class Worker(models.Model):
    """A process that takes jobs from one queue."""

    name = models.TextField(primary_key=True)
    queue = models.CharField(max_length=20, choices=Job.Queue, default=Job.Queue.INTERACTIVE)
    spare = models.BooleanField(default=False, help_text="Started on demand, and stops when idle.")
    heartbeat = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
