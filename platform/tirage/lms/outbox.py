"""Scores on their way to a learning platform. The row is the job: `sending` delivers whatever is due."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from tirage import dispatch
from tirage.courses.models import ExerciseSet, Role, Sitting
from tirage.lms.models import Column, CourseLink, Launch, Member, OutgoingScore, Platform

LEASE = timedelta(seconds=90)  # After which a task is taken for lost.
BATCH = 500
AFRESH = {"tries": 0, "problem": "", "detail": ""}


def queue_scores(exercise_set: ExerciseSet, sittings: Sequence[Sitting]) -> None:
    """Called by `rescore`, in its transaction, for sets that send scores."""
    members = list(
        Member.objects.filter(
            enrolment__in=[sitting.enrolment_id for sitting in sittings], enrolment__role=Role.STUDENT
        )
    )
    if members:
        _queue(exercise_set.pk, members, sittings)


@transaction.atomic
def queue_again(set_id: int, members: Iterable[Member]) -> None:
    """Bring these students' cells in line with a set, when a column or a member is new or has changed."""
    students = list(members)
    for start in range(0, len(students), BATCH):
        batch = students[start : start + BATCH]
        sittings = Sitting.objects.filter(set=set_id, enrolment__in=[member.enrolment_id for member in batch])
        _queue(set_id, batch, list(sittings.select_for_update().order_by("pk")))


def _queue(set_id: int, members: Sequence[Member], sittings: Sequence[Sitting]) -> None:
    total = Sum("set__all_items__points", filter=Q(set__all_items__removed=False), default=0)
    columns = list(Column.objects.filter(set=set_id).select_related("set").annotate(total=total))
    cells = OutgoingScore.objects.filter(column__in=columns, member__in=members)
    stored = {(cell.column_id, cell.member_id): cell for cell in cells}
    by_place, now = {sitting.enrolment_id: sitting for sitting in sittings}, timezone.now()
    changed = []
    for column in columns:
        for member in members:
            sitting, cell = by_place.get(member.enrolment_id), stored.get((column.pk, member.pk))
            points = _points_to_show(column.set, sitting) if column.total else None
            if sitting and sitting.pending and points is not None:
                continue  # Moodle and Canvas both erase a grade on hearing "pending", so they hear nothing.
            wanted = (points, None if points is None else column.total)
            if wanted != ((cell.points, cell.maximum) if cell else (None, None)):
                changed.append(
                    OutgoingScore(
                        column=column, member=member, points=wanted[0], maximum=wanted[1], due_at=now
                    )
                )
    OutgoingScore.objects.bulk_create(
        changed,
        update_conflicts=True,
        unique_fields=["column", "member"],
        update_fields=["points", "maximum", "due_at", *AFRESH],
    )


def _points_to_show(exercise_set: ExerciseSet, sitting: Sitting | None) -> float | None:
    if sitting is None or sitting.excused or exercise_set.is_practice or not exercise_set.shows_results:
        return None
    return sitting.points


def dispatch_due(now: datetime) -> None:
    """A chore of the sweeping loop. Each platform has one task at a time, so that a slow one clogs no queue."""
    waiting = {
        *due_scores(now).values_list("column__link__platform", flat=True).distinct(),
        *CourseLink.objects.filter(review_at__lte=now).values_list("platform", flat=True),
    }
    free = Platform.objects.filter(pk__in=waiting, active=True, busy_until__lte=now)
    for platform_id in free.values_list("pk", flat=True):
        if free.filter(pk=platform_id).update(busy_until=now + LEASE) and not dispatch.send(
            "lti-scores", platform_id
        ):
            Platform.objects.filter(pk=platform_id).update(busy_until=now)
    if (expired := Launch.objects.filter(expires_at__lt=now)).exists():
        expired.delete()


def due_scores(now: datetime) -> QuerySet[OutgoingScore]:
    return OutgoingScore.objects.filter(
        due_at__lte=now,
        column__paused=False,
        member__enrolment__dropped=False,
        member__enrolment__role=Role.STUDENT,
    )


def send_scores(platform_id: int) -> None:
    """The task ``lti-scores``."""
    from tirage.lms.sending import work_for

    work_for(platform_id)
