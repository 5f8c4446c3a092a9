import io
import re

import pytest
from django.core.management import call_command
from django.urls import reverse

from tests.support.cast import signed_in
from tirage.accounts import limits, links
from tirage.accounts.models import User
from tirage.courses.models import Role
from tirage.courses.people import enrol

PASSWORD = "a long pass phrase"
ACCOUNT = {"first_name": "Sample", "last_name": "First", "username": "first", "password": PASSWORD}


def link_in(page):
    return re.search(r'value="(http://[^"]+/link/[^"]+)"', page.text)[1]


def test_the_administrators_invitation_works_once(db, client, monkeypatch):
    monkeypatch.setattr("tirage.accounts.management.commands.invite-admin.call_command", lambda *a, **k: None)
    call_command("invite-admin", stdout=(out := io.StringIO()))
    link = out.getvalue().strip()
    assert "too short" in client.post(link, ACCOUNT | {"password": "short"}).text
    client.post(link, ACCOUNT)
    assert User.objects.get().is_admin
    assert client.get(link).status_code == 404


def test_an_administrator_invites_an_instructor(cast, client):
    client.post(
        link_in(signed_in(cast.admin).post(reverse("administration"), {"role": "instructor"})), ACCOUNT
    )
    user = User.objects.get(username="first")
    assert (user.can_teach, user.is_admin) == (True, False)


def test_without_mail_an_instructor_gives_a_link_that_works_once(cast, client):
    link = link_in(signed_in(cast.instructor).post(reverse("place-reset-link", args=[cast.student.pk])))
    client.post(link, {"password": PASSWORD})
    assert client.login(username="student", password=PASSWORD)
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("reach", ["another course", "teaching", "administration", "staff here"])
def test_no_instructor_takes_over_an_account_that_reaches_further(cast, client, reach):
    user = cast.student.user
    earlier = links.reset_link(user, cast.instructor.user)
    if reach == "another course":
        enrol(cast.outsider.course, user, Role.STUDENT)
    user.can_teach, user.is_admin = reach == "teaching", reach == "administration"
    user.save()
    user.enrolments.filter(course=cast.course).update(
        role=Role.INSTRUCTOR if reach == "staff here" else Role.STUDENT
    )
    assert (
        signed_in(cast.instructor).post(reverse("place-reset-link", args=[cast.student.pk])).status_code
        == 403
    )
    assert client.get(earlier).status_code == 404


def test_with_mail_a_forgotten_password_needs_nobodys_help(cast, client, settings, mailoutbox):
    settings.MAIL_CONFIGURED = True
    User.objects.filter(username="student").update(email="student@example.org")
    pages = [
        client.post(reverse("forgotten-password"), {"name": name}).text
        for name in ("nobody", "Student@example.org")
    ]
    assert all("a link is on its way" in page for page in pages)
    (mail,) = mailoutbox
    client.post(re.search(r"http\S+", mail.body)[0], {"password": PASSWORD})
    assert client.login(username="student", password=PASSWORD)


def test_guessing_locks_one_username_and_not_the_class_behind_the_same_address(cast, client, monkeypatch):
    monkeypatch.setattr(limits.time, "time", lambda: 1_800_000_000.0)
    for place in (cast.student, cast.classmate):
        place.user.set_password(PASSWORD)
        place.user.save()
    for _guess in range(10):
        client.post(reverse("sign-in"), {"username": "student", "password": "guess"})
    assert "Too many" in client.post(reverse("sign-in"), {"username": "student", "password": PASSWORD}).text
    assert client.post(reverse("sign-in"), {"username": "classmate", "password": PASSWORD}).status_code == 302


def test_changing_ones_address_needs_the_password(cast):
    form = {"first_name": "Sample", "last_name": "Student", "email": "thief@example.org"}
    assert "Type your password" in signed_in(cast.student).post(reverse("account"), form).text


def test_choosing_a_language_never_leads_off_the_site(db, client):
    assert client.post(reverse("choose-language"), {"language": "fr", "next": "//example.org/"}).url == "/"
