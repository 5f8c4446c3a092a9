import pytest
from django.utils import timezone

from tests.corrections.faulty import WITH_Z, faulty_set, points, regraded, undo
from tests.support.cast import QUARTER_RIGHT, RIGHT, answer, signed_in
from tirage.corrections import regrading
from tirage.courses.refusal import Refusal


def test_undoing_moves_every_pointer_back(cast, settle):
    homework = faulty_set(cast.course)
    work = answer(cast.student, homework, RIGHT)
    result = work.submissions().get().result
    undo(cast, regraded(cast, homework, settle), settle)
    work.refresh_from_db()
    assert (work.regraded, work.submissions().get().result, work.score) == (None, result, 0.5)
    assert homework.items().get().version == work.variant.version
    assert cast.course.log.filter(action="regrade-undone").count() == 1
    page = signed_in(cast.student).get(cast.course.get_absolute_url()).text
    assert "has been withdrawn" in page
    assert "went from 10 to 5" in page


@pytest.mark.parametrize(
    ("never_lower", "texts", "then", "finally_"),
    [(True, RIGHT, 10, 10), (False, RIGHT, 10, 5), (True, WITH_Z, 7.5, 10)],
)
def test_an_attempt_made_since_is_marked_by_the_version_that_comes_back(
    cast, settle, never_lower, texts, then, finally_
):
    homework = faulty_set(cast.course)
    answer(cast.student, homework, QUARTER_RIGHT)
    regrade = regraded(cast, homework, settle, never_lower=never_lower)
    answer(cast.student, homework, texts)
    assert points(cast.student, homework) == then
    undo(cast, regrade, settle)
    assert points(cast.student, homework) == finally_


def test_regrades_are_undone_from_the_latest_back(cast, settle):
    homework = faulty_set(cast.course)
    work = answer(cast.student, homework, WITH_Z)
    first = regraded(cast, homework, settle)
    second = regraded(cast, homework, settle, never_lower=False)
    assert points(cast.student, homework) == 7.5
    with pytest.raises(Refusal, match="later regrade"):
        regrading.undo(cast.instructor, first, timezone.now())
    undo(cast, second, settle)
    work.refresh_from_db()
    assert (work.score, work.variant_in_force.version) == (1, first.version)
    undo(cast, first, settle)
    work.refresh_from_db()
    assert (work.score, work.regraded) == (1, None)


def test_a_regrade_is_applied_once_and_undone_once(cast, settle):
    homework = faulty_set(cast.course)
    regrade = regraded(cast, homework, settle)
    with pytest.raises(Refusal, match="not waiting"):
        regrading.apply(cast.instructor, regrade, timezone.now())
    undo(cast, regrade, settle)
    with pytest.raises(Refusal, match="not in force"):
        regrading.undo(cast.instructor, regrade, timezone.now())
