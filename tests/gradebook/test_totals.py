import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from bench.classes import answered_set, new_class
from tests.gradebook.helpers import csv_rows, hand_in_exam, override, page, table_rows, words
from tests.support.cast import HALF_RIGHT, RIGHT, answer, days, new_set, signed_in
from tirage.courses.models import Course
from tirage.gradebook.copying import copy_scheme
from tirage.gradebook.models import Scheme
from tirage.gradebook.table import course_grades


def totals(course):
    return {row.student.student_id: row.total for row in course_grades(course).rows}


def test_missing_work_counts_as_zero_only_once_the_students_own_time_is_up(cast):
    past = new_set(cast.course, due_at=days(-1), has_extensions=True)
    past.extensions.create(group="B", due_at=days(1))
    current = new_set(cast.course)
    new_set(cast.course)
    answer(cast.student, current, RIGHT)
    answer(cast.classmate, current, RIGHT)
    assert totals(cast.course) == {"007": 50, "008": 100}
    Scheme.objects.create(course=cast.course, scale=10, final=True)
    assert totals(cast.course) == {"007": 3.33, "008": 3.33}


def test_a_weight_takes_the_place_of_the_points(cast):
    first, second, third = (new_set(cast.course) for _ in range(3))
    for each, texts in [(first, RIGHT), (second, HALF_RIGHT), (third, RIGHT)]:
        answer(cast.student, each, texts)
    cast.course.columns.create(course=cast.course, set=second, weight=30)
    cast.course.columns.create(course=cast.course, set=third, weight=0)
    assert totals(cast.course) == {"007": 62.5, "008": None}


def test_nothing_unreleased_reaches_a_student_through_the_total(cast, settle):
    answer(cast.student, new_set(cast.course), HALF_RIGHT)
    exam = new_set(cast.course, "exam")
    hand_in_exam(cast.student, exam, RIGHT, settle)
    override(cast, cast.student, exam, 9, reason="Secret reason")
    cast.course.columns.create(title="Secret oral", maximum=20, shown=False).marks.create(
        enrolment=cast.student, points=20
    )
    own = words(page(cast.student, "own-grades", cast.course.pk))
    assert "Total 50 / 100" in own
    assert "The result is not released yet" in own
    assert "Secret" not in own
    assert totals(cast.course)["007"] == 85


def test_staff_and_dropped_students_are_in_no_row(cast):
    homework = new_set(cast.course)
    for each in (cast.instructor, cast.classmate, cast.student):
        answer(each, homework, RIGHT)
    cast.course.enrolments.filter(pk=cast.classmate.pk).update(dropped=True)
    assert totals(cast.course) == {"007": 100}


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({"sort": "-total"}, ["007", "008"]),
        ({"sort": "total"}, ["008", "007"]),
        ({"group": "A"}, ["007"]),
        ({"q": "CLÁSS"}, ["008"]),
        ({"show": "not-started", "sort": "nonsense"}, ["008"]),
    ],
)
def test_the_page_and_its_csv_follow_the_same_sort_and_filters(cast, query, numbers):
    answer(cast.student, new_set(cast.course), RIGHT)
    shown = table_rows(page(cast.instructor, "gradebook", cast.course.pk, **query))[1:-1]
    assert [row[0].split()[2] for row in shown] == numbers
    assert [
        row[0] for row in csv_rows(page(cast.instructor, "gradebook-csv", cast.course.pk, **query))[1:]
    ] == numbers


def test_queries_do_not_grow_with_the_class(settle):
    def counts(size):
        instructor = new_class(size, name=f"class-{size}")
        homework, client, found = answered_set(instructor.course, stock=2), signed_in(instructor), []
        book = reverse("gradebook", args=[instructor.course_id])
        for url in (
            book,
            f"{book}csv/",
            f"{book}exports/?format=xlsx&detail=part",
            f"/sets/{homework.pk}/results/",
        ):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            found.append(len(queries))
        return found

    assert counts(3) == counts(300)


def test_a_copy_has_the_scheme_and_no_marks(cast):
    homework, course = new_set(cast.course), Course.objects.create(title="Next year")
    Scheme.objects.create(course=cast.course, scale=20, final=True)
    category = cast.course.categories.create(name="Homework", weight=40, best=3)
    cast.course.columns.create(set=homework, category=category, weight=2)
    cast.course.columns.create(title="Oral", maximum=5).marks.create(enrolment=cast.student, points=4)
    copy_scheme(cast.course, course, {homework.pk: new_set(course)})
    course.enrolments.create(last_name="New")
    grades = course_grades(course)
    assert (grades.scale, grades.rows[0].total) == (20, None)
    assert [(each.title, each.weight, each.category) for each in grades.headings] == [
        ("Homework", 2, course.categories.get(best=3, weight=40)),
        ("Oral", 5, None),
    ]
