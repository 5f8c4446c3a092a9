"""Which version an item gives to the students who have not opened it."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from exercises.errors import ExerciseError
from exercises.expressions.values import from_json
from exercises.models import ExerciseVersion, Variant
from tirage.courses import editing
from tirage.courses.log import record
from tirage.courses.models import Enrolment, Pool, SetItem, Work
from tirage.courses.refusal import Refusal


def items_with(item: SetItem) -> QuerySet[SetItem]:
    """The items of a pool are corrected together, since any of them may have given a student the exercise."""
    same = {"pool": item.pool_id} if item.pool_id else {"pk": item.pk}
    return SetItem.objects.filter(set=item.set_id, **same).order_by("pk")


def pinned_versions(item: SetItem) -> QuerySet[ExerciseVersion]:
    """One for each of the item's exercises, as now stored."""
    versions = ExerciseVersion.objects.select_related("exercise").defer("files").order_by("exercise__name")
    return versions.filter(pools=item.pool_id) if item.pool_id else versions.filter(items=item)


def works_on(item: SetItem, exercise_id: int) -> QuerySet[Work]:
    """Earlier numbers are among them, since their attempts still count."""
    works = Work.objects.filter(item__in=list(items_with(item).values_list("pk", flat=True)), void=False)
    return works.filter(variant__version__exercise=exercise_id) if item.pool_id else works


@transaction.atomic
def move_to(actor: Enrolment, item: SetItem, version: ExerciseVersion, now: datetime) -> UUID | None:
    """Returns the version that is replaced, if one is. Students who have opened the item keep theirs."""
    item.set.lock()
    old = pinned_versions(item).get(exercise=version.exercise_id)
    if old == version:
        return None
    unopened = works_on(item, version.exercise_id).filter(opened_at=None)
    redraw = unopened.exists()
    editing.change_set(
        actor, item.set, lambda: _pin(item, old, version), now, redraw=redraw, fields=["items"]
    )
    if redraw:
        _discard(unopened)
    record(actor, "version-moved", item.set, exercise=old.exercise.name, version=version.number)
    return old.pk


def _discard(unopened: QuerySet[Work]) -> None:
    """A redraw spares a shared draw once it is started. This exercise is drawn again from the rest of it."""
    variants = list(unopened.select_for_update(of=["self"]).values_list("variant", flat=True))
    unopened.delete()
    for start in range(0, len(variants), 500):
        Variant.objects.filter(pk__in=variants[start : start + 500]).only("pk").delete()


def _pin(item: SetItem, old: ExerciseVersion, version: ExerciseVersion) -> None:
    if item.pool_id:  # In place, since the order of these rows decides who gets which exercise.
        rows = Pool.versions.through.objects.filter(pool=item.pool_id, exerciseversion=old)
        rows.update(exerciseversion=version)
        return
    item.version = version
    try:
        editing.pin_values(item, from_json(item.pins))
    except ExerciseError as error:
        reason = _("This version cannot work from the pinned values: %(reason)s.") % {"reason": error}
        raise Refusal(reason) from None
    item.save(update_fields=["version", "pins_vetted"])
