from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.gradebook.helpers import override, page, sitting_of, words
from tests.support.cast import HALF_RIGHT, QUARTER_RIGHT, RIGHT, answer, days, new_set, opened, signed_in
from tirage.courses import editing
from tirage.courses.scoring import rescore, rescore_set
from tirage.gradebook.models import Override


def test_an_override_outlives_later_attempts_until_it_is_withdrawn(cast):
    homework = new_set(cast.course)
    answer(cast.student, homework, QUARTER_RIGHT)
    override(cast, cast.student, homework, 0, part="")
    assert answer(cast.student, homework, RIGHT).score == 0
    rescore_set(homework)
    sitting = sitting_of(cast.student, homework)
    assert (sitting.points, sitting.overridden) == (0, True)

    url = reverse("withdraw-override", args=[homework.pk, cast.student.pk, Override.objects.get().pk])
    signed_in(cast.assistant).post(url)
    sitting.refresh_from_db()
    assert (sitting.points, sitting.overridden) == (10, False)
    log = words(page(cast.instructor, "course-log", cast.course.pk))
    assert "exercise: 1 · points: 0 · before: 2.5 · after: 0 · reason: Appeal upheld Sample Instructor" in log
    assert "Override withdrawn · Sample Student · Homework before: 0 · after: 10" in log


def test_the_exercise_page_says_that_points_were_set_by_hand(cast):
    homework = new_set(cast.course)
    item = answer(cast.student, homework, HALF_RIGHT).item_id
    assert "by hand" not in words(page(cast.student, "exercise", item))
    override(cast, cast.student, homework, 2.5, part="lower")
    assert "by hand" in words(page(cast.student, "exercise", item))


def test_a_part_keeps_its_points_while_the_others_follow_attempts_and_penalties(cast):
    homework = new_set(cast.course, due_at=days(-1), late_until=days(1), late_penalty=50)
    opened(cast.student, homework)
    override(cast, cast.student, homework, 2, part="upper")
    assert sitting_of(cast.student, homework).points == 2
    answer(cast.student, homework, RIGHT)
    assert sitting_of(cast.student, homework).points == 7.5 / 2 + 2


def test_an_override_of_a_set_never_started_follows_a_change_of_its_points(cast):
    homework = new_set(cast.course)
    override(cast, cast.student, homework, 4, part="")
    homework.all_items.update(points=20)
    rescore_set(homework)
    sitting = sitting_of(cast.student, homework)
    assert (sitting.started_at, sitting.points) == (None, 8)


def test_full_marks_reach_all_who_started_but_an_override_wins(cast):
    homework = new_set(cast.course, exercises=["ci-mean-t", "bayes-screening"])
    opened(cast.student, homework, 0)
    opened(cast.classmate, homework, 1)
    override(cast, cast.classmate, homework, 3, part="", position=1)
    absent = cast.course.enrolments.create(last_name="Absent")
    override(cast, absent, homework, 1, part="")
    full = homework.all_items.filter(position=2)
    editing.change_set(cast.instructor, homework, lambda: full.update(full_marks=True), timezone.now())
    rescore_set(homework)
    assert [sitting_of(each, homework).points for each in (cast.student, cast.classmate, absent)] == [
        10,
        3,
        1,
    ]


def test_a_bad_override_is_refused_with_its_cause_and_keeps_the_reason(cast):
    homework = new_set(cast.course)
    for points, part, message in [
        ("11", None, "between 0 and 10"),
        ("-1", None, "between 0 and 10"),
        ("nan", None, "Enter a number"),
        (None, "", "excused from a whole set"),
    ]:
        response = override(cast, cast.student, homework, points, part)
        assert message in response.text
        assert 'value="Appeal upheld"' in response.text
    assert "required" in words(override(cast, cast.student, homework, 5, reason=" "))
    assert not Override.objects.exists()


def test_ordinary_rescoring_reads_the_rules_and_the_attempts_and_no_more(cast):
    homework = new_set(cast.course)
    answer(cast.student, homework, HALF_RIGHT)
    sitting = homework.sittings.get()
    with CaptureQueriesContext(connection) as queries:
        rescore([sitting.pk])
    assert len(queries) == 2
