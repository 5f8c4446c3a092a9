"""Runs inside a site: `fill` makes a release's sample data, and `report` says what a site makes of it."""

import json

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from exercises.folders import LIBRARY, read_files
from exercises.storage import store_version
from grading.models import Submission
from tests.support.cast import (
    HALF_RIGHT,
    RIGHT,
    Cast,
    answer,
    days,
    new_set,
    opened,
    shown_answers,
    signed_in,
)
from tirage import dispatch
from tirage.authoring import drafts
from tirage.corrections import regrading, reporting
from tirage.courses import access, editing, exams, extensions
from tirage.courses.drafts import Typed, save_draft
from tirage.courses.models import Enrolment, Extension, Sitting, Work
from tirage.gradebook import overriding
from tirage.gradebook.models import Scheme


def fill():
    dispatch.send = lambda *task: dispatch.perform(*task) or True
    cast, now = Cast(), timezone.now()
    cast.course.enrolments.create(first_name="Sample", last_name="Černá", student_id="009", listed=True)

    late = new_set(cast.course, title="Late", due_at=days(-2), late_until=days(-0.5), late_penalty=20)
    answer(cast.student, late, HALF_RIGHT, at=days(-3))
    work = answer(cast.student, late, RIGHT, at=days(-1))
    answer(cast.classmate, late, {"mean": "1,580"}, at=days(-1), language="fr")
    extensions.grant(cast.assistant, Extension(set=late, group="B", due_at=days(-0.7)), now)
    reporting.report(work, "A sample report", now)
    regrading.apply(cast.instructor, regrading.preview(work.item, work.item.version), now)

    mixed = new_set(cast.course, title="Mixed", exercises=["posterior-logistic", "anova"], due_at=days(-1))
    own = drafts.create(cast.instructor, "own", read_files(LIBRARY / "bayes-screening"), now)
    editing.add_exercises(mixed, [store_version(own.exercise, own.files).pk, work.item.version_id], pick=1)
    for position in range(3):
        right = shown_answers(opened(cast.student, mixed, position, days(-2))[1])
        answer(cast.student, mixed, right, position, days(-2))
    whole_set = overriding.targets(mixed, cast.classmate)[0]
    overriding.override(cast.instructor, cast.classmate, mixed, whole_set, 12, "Done on paper", now)

    Scheme.objects.create(course=cast.course, scale=20)
    category = cast.course.categories.create(name="Orals", weight=30, best=1)
    column = cast.course.columns.create(title="Oral", maximum=20, category=category)
    column.marks.create(enrolment=cast.student, points=15.5)

    exam = new_set(cast.course, "exam", due_at=days(-1))
    exams.start(access.seat_at(cast.student, exam, then := days(-2)), "")
    seat = access.seat_at(cast.student, exam, then)
    save_draft(seat, exams.paper(seat)[0], Typed({"mean": "1.58", "sd": "1..2"}, "en", "", "tab.1"))
    exams.close_overdue(now)
    editing.release(cast.instructor, exam, True)


def report():
    settings.ALLOWED_HOSTS.append("testserver")
    instructor = Enrolment.objects.get(user__username="instructor")
    staff = signed_in(instructor)
    for sitting in Sitting.objects.all():
        assert (
            staff.get(reverse("student-work", args=[sitting.set_id, sitting.enrolment_id])).status_code == 200
        )
    assert "15.5" in staff.get(reverse("gradebook", args=[instructor.course_id])).text
    for work in Work.objects.filter(opened_at__isnull=False):
        page = signed_in(work.sitting.enrolment).get(work.item.get_absolute_url())
        assert page.status_code == 200
        assert all(f'"{item.get_absolute_url()}"' in page.text for item in work.item.set.items())
    sittings = Sitting.objects.filter(points__isnull=False).order_by("pk")
    submissions = Submission.objects.order_by("pk")
    facts = {
        "points": [[each.set.title, each.enrolment.last_name, each.points] for each in sittings],
        "submissions": [
            [each.texts, each.result.score, each.marked(each.variant).score] for each in submissions
        ],
    }
    print(json.dumps(facts))
