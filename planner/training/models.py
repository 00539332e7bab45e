"""Trainings, and the policies that come of them or of an upload."""

from django.db import models
from django.urls import reverse

from planner.models import Blob, Job, Owned, OwnedQuerySet


class Training(Job):
    """Its `arguments` hold the `card` that was planned, and the scenario's `document` if any."""

    kind = models.CharField(max_length=50)
    algorithm = models.CharField(max_length=50)

    objects = OwnedQuerySet["Training"].as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("training-page", args=[self.pk])


class Policy(Owned):
    """Weights that the project's runs may name as an algorithm."""

    kind = models.CharField(max_length=50)
    algorithm = models.CharField(max_length=50)
    steps = models.PositiveBigIntegerField()
    weights = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    training = models.OneToOneField(Training, models.SET_NULL, null=True, related_name="policy")

    objects = OwnedQuerySet["Policy"].as_manager()

    class Meta(Owned.Meta):
        verbose_name_plural = "policies"
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "name"], name="one_policy_a_name")
        ]

    def get_absolute_url(self) -> str:
        return reverse("policy-page", args=[self.pk])

    @property
    def description(self) -> str:
        return f"This project's {self.algorithm}, trained for {self.steps:,} steps."
