"""What staff decide about grades: how they add up, marks earned elsewhere, overrides and marks on written parts."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from tirage.courses.models import Course, Enrolment, ExerciseSet, SetItem, Sitting, Work
from tirage.digests import digest


class Scheme(models.Model):
    """A course without one has these defaults."""

    course = models.OneToOneField(Course, models.PROTECT, related_name="scheme")
    scale = models.FloatField(default=100)
    final = models.BooleanField(default=False)  # Missing work counts as zero even before its deadline.

    def __str__(self) -> str:
        return f"Scheme {self.pk}"


class Category(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="categories")
    name = models.CharField(_("name"), max_length=60)
    weight = models.FloatField()
    best = models.PositiveSmallIntegerField(null=True, blank=True)  # Only so many of its marks count.

    def __str__(self) -> str:
        return self.name


class Column(models.Model):
    """A set's place in the total or, with no set, a column of marks earned elsewhere."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="columns")
    set = models.OneToOneField(ExerciseSet, models.PROTECT, null=True, related_name="column")
    category = models.ForeignKey(Category, models.SET_NULL, null=True, blank=True, related_name="columns")
    weight = models.FloatField(null=True, blank=True)  # Empty: it weighs as much as its points.

    title = models.CharField(_("title"), max_length=120)
    maximum = models.FloatField(default=0)
    shown = models.BooleanField(_("students see their marks in this column"), default=True)

    def __str__(self) -> str:
        return self.title


class OutsideMark(models.Model):
    column = models.ForeignKey(Column, models.PROTECT, related_name="marks", db_index=False)
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="outside_marks")
    points = models.FloatField(null=True)  # Empty: excused.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "enrolment"], name="one_mark_a_column")]

    def __str__(self) -> str:
        return f"Mark {self.pk}"


class Override(models.Model):
    """Of a whole set, of one item, or of one part of an item."""

    sitting = models.ForeignKey(Sitting, models.PROTECT, related_name="overrides")
    item = models.ForeignKey(SetItem, models.PROTECT, null=True, related_name="+")
    part = models.CharField(max_length=100, blank=True)
    # Points for a set, and empty if the student is excused from it. For an item or a part it is the share
    # earned, which stays right when the item's points change.
    value = models.FloatField(null=True)
    reason = models.CharField(max_length=500)
    actor = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sitting", "item", "part"], name="one_override_a_part"),
            models.UniqueConstraint(
                fields=["sitting"], condition=models.Q(item=None), name="one_override_a_set"
            ),
        ]

    def __str__(self) -> str:
        return f"Override {self.pk}"


def digest_of(text: str) -> str:
    """The same for texts that differ only in their spacing."""
    return digest(" ".join(text.split()))


class WrittenMark(models.Model):
    """It belongs to a text and not to an attempt, so it holds for every attempt that repeats the text."""

    work = models.ForeignKey(Work, models.PROTECT, related_name="written_marks", db_index=False)
    part = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    credit = models.FloatField()  # The share of the part that was earned.
    comment = models.TextField(blank=True)
    actor = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "part", "digest"], name="one_mark_a_text")]

    def __str__(self) -> str:
        return f"Written mark {self.pk}"
