import re

import pytest
from django.urls import reverse

from tests.operations.history import live_a_term
from tests.support.cast import HALF_RIGHT, signed_in
from tirage.courses.models import ExerciseSet, Work
from tirage.gradebook.models import Column


def downloaded(who):
    return signed_in(who).get(reverse("own-data"))


def test_a_person_gets_their_own_answers_and_marks_and_no_secret(cast):
    work = live_a_term(cast)
    response = downloaded(cast.student)
    data = response.json()
    assert [each["texts"] for each in data["grading.submission"]] == [HALF_RIGHT]
    assert [each["score"] for each in data["grading.result"]] == [0.5]
    assert [each["student_id"] for each in data["courses.enrolment"]] == ["007"]
    assert {"api.token", "sso.identity", "gradebook.override", "lms.outgoingscore"} <= data.keys()
    secrets = [work.variant.seed, work.item.set.seed, "2.459", "2.46", cast.student.invitation_code]
    untimed = re.sub(r"T[0-9:.]+Z", "", response.text)  # The seconds of a time may look like an answer.
    for secret in [*secrets, cast.course.join_code, cast.student.user.password, "digest", "Classmate"]:
        assert str(secret) not in untimed


def test_marks_that_staff_gave_are_not_part_of_their_own_data(cast):
    live_a_term(cast)
    tables = {"accounts.user", "courses.course", "courses.enrolment", "courses.exerciseset"}
    assert downloaded(cast.assistant).json().keys() == tables


@pytest.mark.parametrize("change", [{"kind": "exam"}, {"published": False}])
def test_withheld_results_are_in_no_table(cast, change):
    live_a_term(cast)
    Work.objects.update(draft=HALF_RIGHT)
    ExerciseSet.objects.update(**change)
    Column.objects.update(shown=False)
    data = downloaded(cast.student).json()
    assert data["courses.work"][0]["draft"] == data["grading.submission"][0]["texts"] == HALF_RIGHT
    fields = {name for table in data.values() for row in table for name in row}
    assert not fields & {"score", "points", "parts", "credit", "value", "after", "comment", "reply"}
