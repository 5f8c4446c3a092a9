import pytest
from django.db import connection
from django.urls import reverse

from exercises.models import Exercise, Variant
from grading.models import Submission
from tests.operations.history import every_row, live_a_term
from tests.support.cast import RIGHT, answer, new_set, signed_in
from tirage.accounts.models import User
from tirage.courses.models import Course, Enrolment, Sitting
from tirage.gradebook.models import Override


def erase(cast, kind, key, name):
    response = signed_in(cast.admin).post(reverse(f"erase-{kind}", args=[key]), {"name": name})
    connection.check_constraints()
    return response


def test_a_student_goes_with_all_their_work_and_nobody_elses(cast):
    Enrolment.objects.filter(pk=cast.student.pk).update(email="leaver@example.org")
    live_a_term(cast)
    client = signed_in(cast.student)
    erase(cast, "person", cast.student.user_id, "student")
    assert not User.objects.filter(username="student").exists()
    assert "leaver@" not in str(every_row())
    assert (Submission.objects.get().texts, Variant.objects.count()) == (RIGHT, 1)
    assert Sitting.objects.values_list("enrolment", "points").get() == (cast.classmate.pk, 10)
    assert client.get("/account/").status_code == 302


def test_the_marks_that_an_erased_assistant_gave_stay_without_their_name(cast):
    live_a_term(cast)
    before = every_row()
    erase(cast, "person", cast.assistant.user_id, "assistant")
    after = every_row()
    assert {table for table in before if before[table] != after[table]} == {
        "accounts.User",
        "courses.Enrolment",
    }
    assert str(Override.objects.get().actor) == "Erased person"


@pytest.mark.parametrize(
    ("who", "typed", "reason"),
    [
        ("student", "classmate", "nothing was erased"),
        ("instructor", "instructor", "only instructor of “Statistics”"),
        ("admin", "admin", "your own account"),
    ],
)
def test_an_erasure_that_is_refused_says_why(cast, who, typed, reason):
    user = User.objects.get(username=who)
    assert reason in erase(cast, "person", user.pk, typed).text
    user.refresh_from_db()


def test_an_erased_course_leaves_only_what_belongs_to_the_site(cast, settle):
    live_a_term(cast)
    erase(cast, "course", cast.course.pk, "statistics")
    assert signed_in(cast.student).get(cast.course.get_absolute_url()).status_code == 404
    assert "Being erased" in signed_in(cast.admin).get(reverse("all-courses")).text
    settle()
    connection.check_constraints()
    left = {table for table, rows in every_row().items() if rows}
    assert not {
        table for table in left if table.startswith(("grading", "gradebook", "corrections", "authoring"))
    }
    assert not left & {"exercises.Variant", "courses.Job", "courses.LogEntry", "courses.ExerciseSet"}
    assert (Course.objects.get().title, User.objects.count()) == ("Elsewhere", 6)
    assert set(Exercise.objects.values_list("built_in", flat=True)) == {True}


def test_another_course_keeps_its_work_on_an_exercise_of_the_erased_one(cast, settle):
    live_a_term(cast)
    borrowed = new_set(cast.outsider.course)
    borrowed.all_items.update(version=Exercise.objects.get(name="own").latest)
    answer(cast.outsider, borrowed, RIGHT)
    erase(cast, "course", cast.course.pk, "Statistics")
    settle()
    connection.check_constraints()
    assert Sitting.objects.get().points == 10
    assert signed_in(cast.outsider).get(borrowed.items().get().get_absolute_url()).status_code == 200
