import pytest
from django.urls import reverse

from tests.support.cast import RIGHT, answer, new_member, new_set, new_user, signed_in
from tirage.courses import people
from tirage.courses.models import Enrolment

ACCOUNT = {
    "first_name": "Sample",
    "last_name": "Newcomer",
    "username": "Newcomer",
    "password": "a long pass phrase",
}


@pytest.fixture
def place(cast):
    details = {
        "first_name": "Sample",
        "last_name": "Listed",
        "student_id": "042",
        "email": "listed@example.org",
    }
    return cast.course.enrolments.create(listed=True, **details)


def test_a_student_joins_by_the_link_and_signs_in_later(cast, client):
    assert (
        "Your sets" in client.post(reverse("join", args=[cast.course.join_code]), ACCOUNT, follow=True).text
    )
    client.logout()
    page = client.post(
        reverse("sign-in"), {"username": "NEWCOMER", "password": ACCOUNT["password"]}, follow=True
    )
    assert "Your sets" in page.text


def test_typing_an_address_or_a_number_claims_no_listed_place(cast, client, place):
    client.post(
        reverse("join", args=[cast.course.join_code]), ACCOUNT | {"student_id": "042", "email": place.email}
    )
    place.refresh_from_db()
    assert place.user is None


def test_an_invitation_works_once(client, place):
    link = people.invitation_link(place)
    client.post(link, ACCOUNT)
    place.refresh_from_db()
    assert place.user.username == "newcomer"
    assert client.get(link).status_code == 404


def test_an_invitation_expires(client, place, monkeypatch):
    link = people.invitation_link(place)
    monkeypatch.setattr(people, "INVITATION_LIFE", -1)
    assert client.get(link).status_code == 404


def test_someone_who_joined_by_the_link_keeps_their_work_on_taking_their_listed_place(cast, place):
    early = new_member(cast.course, "early")
    answer(early, new_set(cast.course), RIGHT)
    signed_in(early).post(people.invitation_link(place))
    merged = cast.course.students().get(student_id="042")
    assert (merged.user, merged.sittings.get().points) == (early.user, 10)


def test_a_listed_student_cannot_take_a_second_place(cast, place):
    assert "already have a place" in signed_in(cast.student).post(people.invitation_link(place)).text


def test_invitations_are_mailed_where_mail_is_configured(cast, place, settings, settle, mailoutbox, client):
    settings.MAIL_CONFIGURED = True
    for _time in range(2):
        signed_in(cast.instructor).post(reverse("invitations", args=[cast.course.pk]), {"mail": "new"})
        settle()
    (mail,) = mailoutbox
    assert mail.to == ["listed@example.org"]
    assert "This invitation is for Sample Listed" in client.get(mail.body.split()[-1]).text


def test_invitations_can_be_downloaded_and_names_stay_text(cast, place, client):
    Enrolment.objects.filter(pk=place.pk).update(last_name="=1+1")
    file = signed_in(cast.instructor).post(reverse("invitations", args=[cast.course.pk])).text
    *details, link = file.splitlines()[1].split(",")
    assert details == ["'=1+1", "Sample", "042", "listed@example.org", ""]
    assert client.get(link).status_code == 200


def test_a_dropped_student_is_shut_out_and_their_work_comes_back_with_them(cast):
    work = answer(cast.student, new_set(cast.course), RIGHT)
    staff, student = signed_in(cast.instructor), signed_in(cast.student)
    address, form = reverse("place", args=[cast.student.pk]), {"last_name": "Student", "role": "student"}
    staff.post(address, form | {"dropped": "on"})
    assert student.get(work.item.get_absolute_url()).status_code == 404
    assert "dropped" in student.post(reverse("join", args=[cast.course.join_code])).text
    staff.post(address, form)
    assert "Correct" in student.get(work.item.get_absolute_url()).text


def test_a_course_keeps_an_instructor(cast):
    form = {"last_name": "Instructor", "role": "assistant"}
    page = signed_in(cast.instructor).post(reverse("place", args=[cast.instructor.pk]), form).text
    assert "at least one instructor" in page
    assert Enrolment.objects.get(pk=cast.instructor.pk).is_instructor


def test_a_closed_join_link_stays_dead(cast):
    old = reverse("join", args=[cast.course.join_code])
    for is_open in (False, True):
        people.set_join_link(cast.instructor, is_open)
    assert signed_in(new_user("late")).get(old).status_code == 404
