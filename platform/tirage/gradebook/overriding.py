"""Overrides and excusals. They are inputs to `rescore`, so nothing that rescores can undo them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tirage.courses.drawing import locked_sitting
from tirage.courses.log import record
from tirage.courses.models import Enrolment, ExerciseSet, SetItem, Work
from tirage.courses.refusal import Refusal
from tirage.courses.rows import part_label
from tirage.courses.scoring import rescore
from tirage.gradebook.evidence import part_shares
from tirage.gradebook.exports import item_name
from tirage.gradebook.models import Override
from tirage.gradebook.table import rounded
from tirage.template_filters import points as shown


@dataclass(frozen=True)
class Target:
    """What may be overridden: a set, one of its items, or one part of an item."""

    label: str
    maximum: float
    item: SetItem | None = None
    part: str = ""
    numbers: tuple[int, ...] = ()  # Of the exercise and the part, as the student sees them.

    @property
    def key(self) -> str:
        return f"{self.item.pk}:{self.part}" if self.item else "set"


class Shown(NamedTuple):
    override: Override
    target: Target
    points: float | None


def targets(exercise_set: ExerciseSet, student: Enrolment) -> list[Target]:
    """Parts are offered once the student has opened their exercise."""
    works = Work.objects.filter(sitting__set=exercise_set, sitting__enrolment=student)
    return _targets(list(exercise_set.items()), _opened(works))


def _opened(works: QuerySet[Work]) -> dict[int, Work]:
    opened = works.filter(void=False, opened_at__isnull=False).select_related("variant", "regraded")
    return {work.item_id: work for work in opened.order_by("pk")}


def _targets(items: Sequence[SetItem], works: dict[int, Work]) -> list[Target]:
    found = [Target(_("The whole set"), sum(item.points for item in items))]
    for number, item in enumerate(items, start=1):
        found.append(Target(f"{number}. {item_name(item)}", item.points, item, "", (number,)))
        shares = (
            part_shares(works[item.pk].variant_in_force.version_id, item.written) if item.pk in works else {}
        )
        for position, (name, share) in enumerate(shares.items(), start=1):
            label = part_label(number, position)
            found.append(Target(label, share * item.points, item, name, (number, position)))
    return found


def overrides_shown(student: Enrolment, **filters: object) -> dict[int, list[Shown]]:
    """By set, the overrides that have an effect."""
    theirs = Override.objects.filter(sitting__enrolment=student, **filters).select_related("sitting", "actor")
    overrides = {(each.sitting.set_id, each.item_id, each.part): each for each in theirs}
    items: dict[int, list[SetItem]] = defaultdict(list)
    set_ids = {set_id for set_id, _item, _part in overrides}
    for item in SetItem.objects.filter(set__in=set_ids, removed=False).order_by("position", "pk"):
        items[item.set_id].append(item)
    works = _opened(Work.objects.filter(sitting__enrolment=student, sitting__set__in=set_ids))
    return {
        set_id: [
            Shown(each, target, each.value and (each.value * target.maximum if target.item else each.value))
            for target in _targets(items[set_id], works)
            if (each := overrides.get((set_id, target.item.pk if target.item else None, target.part)))
        ]
        for set_id in set_ids
    }


@transaction.atomic
def override(
    actor: Enrolment,
    student: Enrolment,
    exercise_set: ExerciseSet,
    target: Target,
    points: float | None,
    reason: str,
    now: datetime,
) -> None:
    """With no `points`, excuse the student. It takes the place of any earlier override of the same target."""
    if student.is_staff or exercise_set.is_practice:
        raise Refusal(_("Practice and the trials of staff have no grade to override."))
    if not reason.strip():
        raise Refusal(_("Give a reason."))
    if points is None and target.item:
        raise Refusal(_("A student is excused from a whole set. For one exercise or part, give points."))
    # A part may be worth 3.333…, which is shown as 3.33 and must then mean all of it.
    if points is not None and points == rounded(target.maximum):
        points = target.maximum
    if points is not None and not 0 <= points <= target.maximum:
        raise Refusal(_("The points must be between 0 and %(maximum)s.") % {"maximum": shown(target.maximum)})
    sitting = locked_sitting(student, exercise_set)
    before, value = sitting.points, points and (points / target.maximum if target.item else points)
    fields = {"value": value, "reason": reason, "actor": actor, "at": now}
    sitting.overrides.update_or_create(item=target.item, part=target.part, defaults=fields)
    sitting = rescore([sitting.pk])[0].sitting
    if points is None:
        record(actor, "excused", exercise_set, student, reason=reason)
        return
    where = dict(zip(("exercise", "part"), target.numbers, strict=False))
    change = {"points": points, "before": before, "after": sitting.points, "reason": reason}
    record(actor, "overridden", exercise_set, student, **where, **change)


@transaction.atomic
def withdraw(actor: Enrolment, student: Enrolment, exercise_set: ExerciseSet, override_id: int) -> None:
    sitting = locked_sitting(student, exercise_set)
    if (found := sitting.overrides.filter(pk=override_id).first()) is None:
        return
    before = sitting.points
    found.delete()
    sitting = rescore([sitting.pk])[0].sitting
    action = "excusal-withdrawn" if found.value is None else "override-withdrawn"
    record(actor, action, exercise_set, student, before=before, after=sitting.points, reason=found.reason)
