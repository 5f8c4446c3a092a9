import pytest
from django.urls import reverse
from django.utils import timezone

from tests.support.cast import (
    HALF_RIGHT,
    QUARTER_RIGHT,
    RIGHT,
    answer,
    days,
    new_set,
    opened,
    shown_answers,
    signed_in,
)
from tirage.courses import access, editing, exams, extensions
from tirage.courses.models import Extension, Work


def sees_solution(student, work):
    """The page and the plot must agree. The upper limit, 2.46, is never typed by those who should not see it."""
    client = signed_in(student)
    in_page = 'id="solution"' in client.get(work.item.get_absolute_url()).text
    assert (client.get(reverse("plot", args=[work.pk, "interval"])).status_code == 200) == in_page
    return in_page


@pytest.mark.parametrize(
    ("kind", "rules", "shown"),
    [
        ("practice", {}, True),
        ("homework", {}, False),
        ("homework", {"due_at": days(-1)}, True),
        ("homework", {"due_at": None}, False),
        ("homework", {"due_at": days(-1), "late_until": days(1)}, False),
        ("homework", {"due_at": days(-1), "solutions": "never"}, False),
        ("homework", {"due_at": days(-1), "solutions": "released"}, False),
        ("homework", {"due_at": days(-1), "solutions": "released", "released": True}, True),
        ("homework", {"solutions": "released", "released": True}, False),
        ("homework", {"solutions": "finished"}, False),
    ],
)
def test_each_rule(cast, kind, rules, shown):
    _, work = opened(cast.student, new_set(cast.course, kind, **rules))
    assert sees_solution(cast.student, work) is shown


def test_no_answer_or_seed_is_in_the_page_before_the_solution(cast):
    work = answer(cast.student, new_set(cast.course), QUARTER_RIGHT)
    page = signed_in(cast.student).get(work.item.get_absolute_url()).text
    assert "Correct" in page
    assert not any(secret in page for secret in ("1.23", "0.70", "2.46", "2.45", str(work.variant.seed)))


def test_finishing_shows_the_solution_and_ends_the_attempts(cast):
    homework = new_set(cast.course, solutions="finished", attempts=2)
    assert not sees_solution(cast.student, answer(cast.student, homework, QUARTER_RIGHT))
    assert sees_solution(cast.student, answer(cast.student, homework, HALF_RIGHT))
    assert sees_solution(cast.classmate, answer(cast.classmate, homework, RIGHT))


def test_solutions_wait_for_whoever_still_has_time(cast):
    homework = new_set(cast.course, due_at=days(-1))
    extensions.grant(
        cast.assistant, Extension(set=homework, enrolment=cast.classmate, due_at=days(1)), timezone.now()
    )
    assert not sees_solution(cast.student, opened(cast.student, homework)[1])


def test_an_extension_after_the_solution_was_seen_brings_new_numbers_and_keeps_the_score(cast):
    homework = new_set(cast.course, exercises=["ci-mean-t"], due_at=days(-1))
    _, first = opened(cast.student, homework, at=days(-2))
    answer(cast.student, homework, {"mean": shown_answers(first)["mean"]}, at=days(-2))
    assert sees_solution(cast.student, first)
    extensions.grant(
        cast.assistant, Extension(set=homework, enrolment=cast.student, due_at=days(1)), timezone.now()
    )

    _, second = opened(cast.student, homework)
    assert second.variant.given != first.variant.given
    assert (second.attempts_used, second.score) == (1, 0.25)
    assert answer(cast.student, homework, shown_answers(second)).sitting.points == 10


def test_sitting_an_exam_hides_the_other_solutions(cast):
    _, work = opened(cast.student, new_set(cast.course, "practice"))
    exam = new_set(cast.course, "exam")
    exams.start(access.seat_at(cast.student, exam, timezone.now()), "")
    assert not sees_solution(cast.student, work)
    exams.hand_in(access.seat_at(cast.student, exam, timezone.now()), {})
    assert sees_solution(cast.student, work)


def test_a_set_that_has_not_opened_draws_and_shows_nothing(cast, settle):
    homework = new_set(cast.course, opens_at=days(1), published=False)
    editing.publish(cast.instructor, homework, True)
    settle()
    work, client = Work.objects.get(sitting__enrolment=cast.student), signed_in(cast.student)
    page = client.get(work.item.get_absolute_url(), follow=True).text
    assert "This set opens on" in page
    assert "Confidence interval" not in page
    assert client.get(reverse("data", args=[work.pk, "journeys"])).status_code == 404


def test_the_data_file_holds_the_students_numbers(cast):
    _, work = opened(cast.student, new_set(cast.course))
    file = signed_in(cast.student).get(reverse("data", args=[work.pk, "journeys"])).text
    assert file.split() == ["x", "1.2", "2.4", "1.3", "1.3", "0", "1", "1.8", "0.8", "4.6", "1.4"]
