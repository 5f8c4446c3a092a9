from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.support.cast import RIGHT, answer, days, form_fields, new_member, new_set, opened, signed_in
from tirage.courses import access, editing, exams, extensions, people
from tirage.courses.models import Extension
from tirage.courses.refusal import Refusal
from tirage.gradebook import overriding, table
from tirage.operations.own_data import own_data


def mark_on_paper(cast, student, exercise_set, points):
    whole_set = overriding.targets(exercise_set, student)[0]
    overriding.override(cast.instructor, student, exercise_set, whole_set, points, "On paper", timezone.now())


def grades_of(cast, user):
    (row,) = (row for row in table.course_grades(cast.course).rows if row.student.user_id == user.pk)
    return [cell.points for cell in row.cells]


def begin(student, exam, at):
    exams.start(access.seat_at(student, exam, at), "")
    return exams.paper(access.seat_at(student, exam, at))[0]


@pytest.mark.parametrize("has_worked", [True, False])
def test_when_two_places_become_one_the_marks_of_the_other_are_kept(cast, has_worked):
    homework, exam = new_set(cast.course), new_set(cast.course, "exam")
    own, listed = new_member(cast.course, "early"), cast.course.enrolments.create(student_id="9", listed=True)
    if has_worked:
        answer(own, homework, RIGHT)
    leaving = listed if has_worked else own
    cast.course.columns.create(title="Oral", maximum=20).marks.create(enrolment=leaving, points=17)
    mark_on_paper(cast, leaving, exam, 8)
    people.claim(listed, own.user)
    assert grades_of(cast, own.user)[1:] == [8, 17]


def test_a_set_that_was_marked_on_paper_stays_in_the_gradebook(cast):
    exam = new_set(cast.course, "exam")
    mark_on_paper(cast, cast.student, exam, 8)
    editing.publish(cast.instructor, exam, False)
    with pytest.raises(Refusal):
        editing.remove_set(cast.instructor, exam)
    assert grades_of(cast, cast.student.user) == [8]


def test_full_marks_reach_a_student_who_opens_only_another_exercise(cast):
    homework = new_set(cast.course, exercises=["ci-mean-t", "anova"])
    faulty = homework.all_items.filter(position=2)
    editing.change_set(cast.instructor, homework, lambda: faulty.update(full_marks=True), timezone.now())
    opened(cast.student, homework)
    assert grades_of(cast, cast.student.user) == [10]


def test_an_exam_does_not_go_on_once_its_solution_has_been_read(cast, settle):
    start = timezone.now() - timedelta(minutes=90)
    exam = new_set(cast.course, "exam", due_at=start + timedelta(minutes=60))
    work = begin(cast.student, exam, start)
    exams.close_overdue(timezone.now())
    settle()
    editing.release(cast.instructor, exam, True)
    assert 'id="solution"' in signed_in(cast.student).get(work.item.get_absolute_url()).text
    editing.release(cast.instructor, exam, False)
    extensions.grant(cast.assistant, Extension(set=exam, group="A", extra_minutes=60), timezone.now())
    assert not access.seat_at(cast.student, exam, timezone.now()).exam_is_running


def test_one_solution_of_a_shared_draw_brings_new_numbers_for_every_exercise(cast):
    names = ["two-gaussians", "posterior-logistic"]
    homework = new_set(cast.course, exercises=names, shared_draw=True, due_at=days(-1))
    _, before = opened(cast.student, homework, 1, days(-2))
    assert 'id="solution"' in signed_in(cast.student).get(homework.items()[0].get_absolute_url()).text
    extensions.grant(cast.instructor, Extension(set=homework, group="A", due_at=days(2)), timezone.now())
    assert opened(cast.student, homework, 1)[1].variant.seed != before.variant.seed


def test_a_persons_own_data_holds_positions_and_no_keys_of_options(cast):
    work = begin(cast.student, new_set(cast.course, "exam", ["sample-size"]), timezone.now())
    signed_in(cast.student).post(reverse("draft", args=[work.pk]), form_fields(work, {"halving": "2"}))
    assert own_data(cast.student.user)["courses.work"][0]["draft"] == {"halving": [2]}
