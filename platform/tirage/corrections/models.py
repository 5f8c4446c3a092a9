"""Regrades and reports. Both go when the work that they are about is erased; neither owns any of it."""

from django.db import models
from django.urls import reverse

from exercises.models import ExerciseVersion
from tirage.courses.models import Enrolment, Job, SetItem, Sitting, Work


class Regrade(models.Model):
    """One exercise of an item, or of all the items of a pool, marked again by one version."""

    class State(models.TextChoices):
        PREVIEWING = "previewing"
        PREVIEWED = "previewed"
        REFUSED = "refused"
        APPLYING = "applying"
        APPLIED = "applied"
        UNDOING = "undoing"
        UNDONE = "undone"

    item = models.ForeignKey(SetItem, models.CASCADE, related_name="regrades")  # Of a pool, its first.
    version = models.ForeignKey(ExerciseVersion, models.PROTECT, related_name="+")
    replaced = models.ForeignKey(ExerciseVersion, models.PROTECT, null=True, related_name="+")  # On the item.
    state = models.CharField(max_length=12, choices=State, default=State.PREVIEWING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    release = models.CharField(max_length=40)  # Of Tirage, whose marks the preview shows.
    refusal = models.TextField(blank=True)
    never_lower = models.BooleanField(default=True)
    results_shown = models.BooleanField(default=True)  # Whether students knew their scores before it.
    applied_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Regrade {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("regrade", args=[self.pk])

    @property
    def is_under_way(self) -> bool:
        return self.state in (self.State.PREVIEWING, self.State.APPLYING, self.State.UNDOING)


class Outcome(models.Model):
    """What a regrade would do to one sitting, and then what it did. It is also the student's notice."""

    class Stage(models.TextChoices):
        PREVIEWED = "previewed"
        APPLIED = "applied"
        UNDONE = "undone"

    regrade = models.ForeignKey(Regrade, models.CASCADE, related_name="outcomes", db_index=False)
    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="+")
    item = models.ForeignKey(SetItem, models.CASCADE, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage)
    before = models.FloatField(null=True)  # In points.
    after = models.FloatField(null=True)
    kept = models.BooleanField(default=False)  # An attempt keeps earlier marks, which were better.
    problem = models.TextField(blank=True)  # Why the student stays on their version.
    affected = models.BooleanField(default=False)  # A verdict or a reference answer has changed.
    dismissed = models.BooleanField(default=False)
    memory = models.JSONField(default=dict)  # The preview's marks; once applied, the pointers as they were.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["regrade", "sitting"], name="one_outcome_a_sitting")]

    def __str__(self) -> str:
        return f"Outcome {self.pk}"


class Report(models.Model):
    """A problem that a student has with an exercise, and the staff's reply."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="reports")
    text = models.TextField()
    sent_at = models.DateTimeField()
    reply = models.TextField(blank=True)
    replied_by = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    replied_at = models.DateTimeField(null=True)
    dismissed = models.BooleanField(default=False)  # The student has read the reply.

    def __str__(self) -> str:
        return f"Report {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])
