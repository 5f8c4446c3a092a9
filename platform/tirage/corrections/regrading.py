"""Previewing a regrade, applying it and undoing it. The work itself is done in `slices`."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from exercises.models import ExerciseVersion
from grading.models import RELEASE
from tirage.corrections import slices
from tirage.corrections.models import Regrade
from tirage.corrections.versions import items_with, move_to, pinned_versions
from tirage.courses.jobs import start_job
from tirage.courses.log import record
from tirage.courses.models import Enrolment, Job, SetItem
from tirage.courses.refusal import Refusal

State = Regrade.State

_JOBS = {
    State.PREVIEWING: slices.preview_slice,
    State.APPLYING: slices.apply_slice,
    State.UNDOING: slices.undo_slice,
}


def regrades_of(item: SetItem, exercise_id: int) -> QuerySet[Regrade]:
    return Regrade.objects.filter(item__in=items_with(item), version__exercise=exercise_id)


@transaction.atomic
def preview(item: SetItem, version: ExerciseVersion) -> Regrade:
    """It changes no grade, and takes the place of any earlier preview."""
    item.set.lock()
    others = regrades_of(item, version.exercise_id)
    _require_rest(others)
    _discard_previews(others)
    regrade = Regrade(item=items_with(item)[0], version=version, release=RELEASE)
    regrade.save()
    _start(regrade, State.PREVIEWING)
    return regrade


@transaction.atomic
def apply(actor: Enrolment, regrade: Regrade, now: datetime, *, never_lower: bool = True) -> None:
    """Students who have not opened the exercise get the version too."""
    if _state(regrade) != State.PREVIEWED:
        raise Refusal(_("This preview is not waiting to be applied."))
    if regrade.release != RELEASE:
        raise Refusal(_("Tirage has been upgraded since this preview. Make a new one."))
    regrade.replaced_id = move_to(actor, regrade.item, regrade.version, now)
    regrade.never_lower, regrade.applied_at = never_lower, now
    regrade.results_shown = regrade.item.set.shows_results
    _record(actor, "regrade-applied", regrade)
    _start(regrade, State.APPLYING)


def why_no_undo(regrade: Regrade) -> str:
    if regrade.state not in (State.APPLYING, State.APPLIED):
        return _("This regrade is not in force.")
    later = regrades_of(regrade.item, regrade.version.exercise_id).filter(pk__gt=regrade.pk)
    if later.filter(state__in=[State.APPLYING, State.APPLIED, State.UNDOING]).exists():
        return _("A later regrade rests on this one. Undo that one first.")
    return ""


@transaction.atomic
def undo(actor: Enrolment, regrade: Regrade, now: datetime) -> None:
    _state(regrade)
    if reason := why_no_undo(regrade):
        raise Refusal(reason)
    _discard_previews(regrades_of(regrade.item, regrade.version.exercise_id))
    if regrade.replaced and pinned_versions(regrade.item).filter(pk=regrade.version_id).exists():
        move_to(actor, regrade.item, regrade.replaced, now)
    _record(actor, "regrade-undone", regrade)
    _start(regrade, State.UNDOING)


@transaction.atomic
def resume(regrade: Regrade) -> None:
    """After its job has failed. The sittings that were dealt with are not dealt with again."""
    _state(regrade)
    if regrade.is_under_way and not is_running(regrade):
        _start(regrade, State(regrade.state))


def is_running(regrade: Regrade) -> bool:
    return regrade.is_under_way and regrade.job is not None and regrade.job.state == Job.State.RUNNING


def _state(regrade: Regrade) -> str:
    """As it is once the locks are held: the set's versions, the regrade, and only then any sitting."""
    regrade.item.set.lock()
    stored = Regrade.objects.select_for_update().filter(pk=regrade.pk).first()
    if stored is None:
        raise Refusal(_("A newer preview has taken the place of this one."))
    regrade.state, regrade.job = stored.state, stored.job
    return regrade.state


def _require_rest(regrades: QuerySet[Regrade]) -> None:
    if regrades.filter(state__in=[State.APPLYING, State.UNDOING]).exists():
        raise Refusal(_("Another regrade of this exercise has not finished."))


def _discard_previews(regrades: QuerySet[Regrade]) -> None:
    previews = regrades.filter(applied_at=None).select_for_update(of=["self"])
    Regrade.objects.filter(pk__in=list(previews.values_list("pk", flat=True))).delete()


def _start(regrade: Regrade, state: Regrade.State) -> None:
    regrade.state = state
    course, total = regrade.item.set.course, slices.sittings_left(regrade).count()
    regrade.job = start_job(_JOBS[state], course, total, regrade=regrade.pk, next=regrade.get_absolute_url())
    regrade.save()


def _record(actor: Enrolment, action: str, regrade: Regrade) -> None:
    version = regrade.version
    details = {"exercise": version.exercise.name, "version": version.number, "regrade": regrade.pk}
    record(actor, action, regrade.item.set, None, **details, never_lower=regrade.never_lower)
