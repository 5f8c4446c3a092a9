import pytest
from django.urls import reverse

from tests.corrections.faulty import faulty_set, points, previewed, publish
from tests.support.cast import QUARTER_RIGHT, RIGHT, answer, new_set, opened, signed_in
from tirage.courses.drawing import works_for


def act(cast, exercise_set, action, **fields):
    address = reverse("item-versions", args=[exercise_set.all_items.earliest("position").pk])
    return signed_in(cast.instructor).post(address, {"action": action, **fields}, follow=True)


@pytest.mark.parametrize("shared_draw", [False, True])
def test_a_newer_version_goes_only_to_those_who_have_not_opened_the_exercise(cast, shared_draw):
    homework = faulty_set(cast.course, exercises=["ci-mean-t"] * 2, shared_draw=shared_draw)
    old = opened(cast.student, homework)[1].variant.version
    sample = opened(cast.classmate, homework, 1)[1].variant.given
    works_for(cast.classmate, homework, list(homework.items()))
    new = publish()
    act(cast, homework, "move", version=new.pk)
    assert opened(cast.student, homework)[1].variant_in_force.version == old
    variant = opened(cast.classmate, homework)[1].variant
    assert (variant.version, variant.given == sample) == (new, shared_draw)


def test_a_version_of_another_exercise_is_refused(cast):
    homework, other = new_set(cast.course), new_set(cast.course, exercises=["mle-normal"])
    assert "Choose one of" in act(cast, homework, "move", version=other.items().get().version_id).text
    assert "Choose one of" in act(cast, homework, "preview", version="nonsense").text


def test_a_version_without_a_pinned_value_is_refused(cast):
    homework = new_set(cast.course)
    version = publish(('level = "choice(0.90, 0.95, 0.99)"\n', ""), ("[steps]\n", '[steps]\nlevel = "0.9"\n'))
    assert "cannot work from the pinned values" in act(cast, homework, "move", version=version.pk).text
    assert homework.items().get().version != version


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([("[draw]\n", '[draw]\nextra = "integer(1, 9)"\n')], "needs the drawn value “extra”"),
        (
            [('"sum(x)"', '"sum(x)"\nodd = "x[11]"'), ('"mean(x)"', '"mean(x) + 0 * odd"')],
            "“odd” has no value",
        ),
        ([('total    = "sum(x)"', 'total = "x[11]"')], "“total” has no value"),
        ([("above = 0", "above = 2")], "“sd” is out of its range"),
        ([("upper", "top")], "asks for “top”"),
    ],
)
def test_a_version_that_cannot_work_from_the_old_numbers_is_refused_with_the_reason(
    cast, settle, edits, reason
):
    homework = new_set(cast.course)
    answer(cast.student, homework, RIGHT)
    regrade = previewed(homework, settle, publish(*edits))
    client = signed_in(cast.instructor)
    page = client.post(regrade.get_absolute_url(), {"action": "apply"}, follow=True).text
    assert reason in page
    assert "Give full marks" in page
    assert (homework.items().get().version.number, points(cast.student, homework)) == (1, 10)


@pytest.mark.parametrize(
    ("action", "back", "then"), [("full-marks", "own-marks", 10), ("drop", "restore", None)]
)
def test_full_marks_and_dropping_are_confirmed_and_can_be_taken_back(cast, action, back, then):
    homework = new_set(cast.course, published=True)
    homework.all_items.create(position=2, version=homework.items().get().version)
    answer(cast.student, homework, QUARTER_RIGHT)
    assert "Confirm this change" in act(cast, homework, action).text
    assert points(cast.student, homework) == 2.5
    act(cast, homework, action, confirmed=1)
    assert points(cast.student, homework) == then
    act(cast, homework, back, confirmed=1)
    assert points(cast.student, homework) == 2.5
