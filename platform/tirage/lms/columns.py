"""Which column of a platform's gradebook takes which set."""

import contextlib
from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec
from django.db import transaction

from tirage.courses.log import record
from tirage.courses.models import Enrolment, ExerciseSet, Role
from tirage.lms import client
from tirage.lms.claims import Address, as_id, tidy
from tirage.lms.models import Column, CourseLink, Member, OutgoingScore
from tirage.lms.outbox import AFRESH, queue_again
from tirage.lms.problems import PlatformError

RESOURCE_PREFIX = "tirage-set-"
FIRST_REVIEW = timedelta(minutes=1)
REVIEWS = 14  # Each wait is twice the last, so they span eleven days.
MAX_PAGES = 50


class _LineItem(msgspec.Struct, rename="camel"):
    id: Address
    label: str | None = None
    resource_id: str | None = None


@transaction.atomic
def note_column(link: CourseLink, url: str, label: str, exercise_set: ExerciseSet, now: datetime) -> None:
    """The platform has said that this column stands for this set."""
    column, is_new = link.columns.get_or_create(url=url, defaults={"set": exercise_set, "label": label})
    if not is_new and column.set_id == exercise_set.pk:
        return
    link.columns.filter(pk=column.pk).update(set=exercise_set, label=label)
    column.scores.update(points=None, maximum=None, due_at=now, **AFRESH)  # They were another set's.
    ExerciseSet.objects.filter(pk=exercise_set.pk).update(sends_scores=not exercise_set.is_practice)
    queue_again(exercise_set.pk, _students(link))
    review_soon(link, now)


def queue_course(link: CourseLink, members: Sequence[Member] | None = None) -> None:
    """Bring every column in line, for all students or for some."""
    students = _students(link, members)
    for set_id in sorted(set(link.columns.values_list("set", flat=True))) if students else []:
        queue_again(set_id, students)


def _students(link: CourseLink, among: Sequence[Member] | None = None) -> list[Member]:
    students = link.members.filter(enrolment__role=Role.STUDENT)
    return list(students if among is None else students.filter(pk__in=[member.pk for member in among]))


def review_soon(link: CourseLink, now: datetime) -> None:
    CourseLink.objects.filter(pk=link.pk).update(review_at=now + FIRST_REVIEW, reviews=0)


def review(link: CourseLink, now: datetime) -> None:
    """Catch what no launch tells.

    A platform makes a column some time after a set is picked, and names it only when someone opens the activity.
    And a submission that was being graded while its set got a first column has not been queued.
    """
    done = link.reviews + 1
    following = now + FIRST_REVIEW * 2**done if done < REVIEWS else None
    CourseLink.objects.filter(pk=link.pk).update(review_at=following, reviews=done)
    with contextlib.suppress(PlatformError):  # The next review, or a launch, will do it.
        find_columns(link, now)
    queue_course(link)


def find_columns(link: CourseLink, now: datetime) -> None:
    """Ask the platform for the columns that picked sets have made."""
    sets = {each.pk: each for each in link.course.all_sets.filter(removed=False)}
    known = set(link.columns.values_list("url", flat=True))
    url: str | None = link.columns_url
    for _page in range(MAX_PAGES):
        if not url:
            return
        media_type = "application/vnd.ims.lis.v2.lineitemcontainer+json"
        reply = client.call_service(link.platform, client.COLUMNS_SCOPE, url, media_type).checked()
        for item in reply.read(list[_LineItem]):
            before, prefix, number = (item.resource_id or "").partition(RESOURCE_PREFIX)
            exercise_set = sets.get(as_id(number) or 0) if prefix and not before else None
            if exercise_set and item.id not in known:
                note_column(link, item.id, tidy(item.label, 120), exercise_set, now)
        url = reply.next_page


@transaction.atomic
def pause(actor: Enrolment, column: Column, paused: bool) -> None:
    Column.objects.filter(pk=column.pk).update(paused=paused)
    record(actor, "lms-column-paused" if paused else "lms-column-resumed", column.set)


def send_again(actor: Enrolment, link: CourseLink, now: datetime, *, failed_only: bool) -> None:
    queue_course(link)
    scores = OutgoingScore.objects.filter(column__link=link)
    with transaction.atomic():
        (scores.exclude(problem="") if failed_only else scores).update(due_at=now, **AFRESH)
        record(actor, "lms-scores-resent")
