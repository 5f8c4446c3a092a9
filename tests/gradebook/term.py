"""A worked term, whose figures were calculated apart from the code.

Homework weighs 40 (the best 2 of 3), the exam 50 and the project 10; the total is out of 20.

             H1         H2                 H3              Exam           Project
Student      8 (late)   5 (dropped)        10 (extension)  5              15.5 / 20
Classmate    excused    5 (one part set)   not started     7.5 (set)      excused
=1+1         0          not started        not started     not started    no mark

Student:    homework 18/20, so (40 × 18 + 50 × 10 + 10 × 15.5) / 100 = 13.75
Classmate:  homework  5/20, so (40 × 5 + 50 × 15) / 90 = 10.555…
"""

from django.urls import reverse
from django.utils import timezone

from tests.gradebook.helpers import hand_in_exam, override
from tests.support.cast import HALF_RIGHT, QUARTER_RIGHT, RIGHT, answer, days, new_member, new_set, signed_in
from tirage.courses import editing, extensions
from tirage.courses.models import Extension

TITLES = ["H1", "H2", "H3", "Exam", "Report", "Homework", "Exams", "Project", "Total"]
FIGURES = {
    "007": [8, 5, 10, 5, 15.5, 18, 10, 15.5, 13.75],
    "008": ["EX", 5, None, 7.5, "EX", 5, 15, None, 10.56],
    "009": [0, None, None, None, None, 0, 0, 0, 0],
}


def play(cast, settle):
    course, staff = cast.course, signed_in(cast.instructor)
    cast.third = new_member(course, "third", student_id="009", last_name="=1+1", listed=True)
    rules = {"due_at": days(-10), "late_until": days(-8), "late_penalty": 20}
    h1, h2, h3 = (new_set(course, title=f"H{number}", **rules) for number in (1, 2, 3))
    exam = new_set(course, "exam", due_at=days(-1))
    answer(cast.student, new_set(course, "practice"), RIGHT)

    answer(cast.student, h1, RIGHT, at=days(-9))
    answer(cast.student, h2, HALF_RIGHT, at=days(-11))
    extensions.grant(
        cast.instructor, Extension(set=h3, enrolment=cast.student, due_at=days(-5)), timezone.now()
    )
    answer(cast.student, h3, RIGHT, at=days(-6))
    hand_in_exam(cast.student, exam, HALF_RIGHT, settle, days(-2))
    override(cast, cast.classmate, h1, reason="In hospital")
    answer(cast.classmate, h2, QUARTER_RIGHT, at=days(-11))
    override(cast, cast.classmate, h2, "2,5", part="sd")
    override(cast, cast.classmate, exam, "7.5", reason="Sat on paper")
    answer(cast.third, h1, {"mean": "99"}, at=days(-11))
    editing.release(cast.instructor, exam, True)

    homework = course.categories.create(name="Homework", weight=40, best=2)
    exams = course.categories.create(name="Exams", weight=50)
    project = course.categories.create(name="Project", weight=10)
    fields = {"title": "Report", "maximum": "20", "category": project.pk, "shown": "on"}
    marks = staff.post(reverse("new-column", args=[course.pk]), fields)["Location"]
    staff.post(marks, {f"mark-{cast.student.pk}": "15,5", f"mark-{cast.classmate.pk}": "ex"})
    scheme = {"scale": "20"}
    for each in (homework, exams, project):
        values = {"name": each.name, "weight": each.weight, "best": each.best or ""}
        scheme |= {f"category-{each.pk}-{name}": value for name, value in values.items()}
    for each, category in [(h1, homework), (h2, homework), (h3, homework), (exam, exams)]:
        scheme |= {f"set-{each.pk}-category": category.pk, f"set-{each.pk}-weight": ""}
    assert staff.post(reverse("grade-scheme", args=[course.pk]), scheme).status_code == 302
    return cast
