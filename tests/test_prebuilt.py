"""Django's own querysets give the expected rows and objects."""

from tests.support.cast import HALF_RIGHT, RIGHT, answer, new_set
from tirage.courses.models import Enrolment, Work
from tirage.prebuilt import ALL, Columns, Joined


def loaded(row):
    return {name: value for name, value in vars(row).items() if name != "_state"}


def test_columns_stay_right_from_one_filter_to_the_next(cast):
    answer(cast.student, new_set(cast.course), RIGHT)
    answer(cast.classmate, new_set(cast.course), HALF_RIGHT)
    rows, names = Work.objects.order_by("-pk"), ("draft", "opened_at", "sitting__enrolment__group")
    columns = Columns(rows, *names)
    for conditions in ({}, {"score": 1}, {"item__set__sittings__points": 5}, {"pk__in": []}):
        assert columns.find(**conditions) == list(rows.filter(**conditions).values_list(*names))
    assert [(draft, group) for draft, _at, group in columns.find(1)] == [(HALF_RIGHT, "B")]


def test_joined_loads_what_select_related_and_only_would(cast, django_assert_num_queries):
    pk = answer(cast.student, new_set(cast.course), RIGHT).pk
    joined = Joined(Work.objects.all(), "draft sitting", sitting="started_at set", sitting__set=ALL)
    expected = Work.objects.select_related("sitting__set").only(
        "draft", "sitting__started_at", "sitting__set"
    )
    expected = expected.get(pk=pk)
    with django_assert_num_queries(1):
        (work,) = joined.find(pk=pk)
        found = [loaded(work), loaded(work.sitting), loaded(work.sitting.set)]
    assert found == [loaded(expected), loaded(expected.sitting), loaded(expected.sitting.set)]
    assert work.draft == RIGHT


def test_a_field_left_out_is_loaded_when_used_and_is_not_overwritten(cast):
    pk = answer(cast.student, new_set(cast.course), RIGHT).pk
    (work,) = Joined(Work.objects.all(), "draft").find(pk=pk)
    Work.objects.update(attempts_used=2)
    work.save()
    assert work.attempts_used == 2


def test_an_empty_key_leads_to_no_row(cast, django_assert_num_queries):
    unclaimed = cast.course.enrolments.create(last_name="Unclaimed")
    joined = Joined(Enrolment.objects.order_by("pk"), ALL, user="username")
    with django_assert_num_queries(1):
        claimed, other = joined.find(pk__in=[cast.student.pk, unclaimed.pk])
        assert (claimed.user.username, other.user) == ("student", None)
