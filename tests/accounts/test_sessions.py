import pytest
from django.urls import reverse

from tests.support.cast import days, signed_in


def is_signed_in(client):
    return client.get(reverse("account")).status_code == 200


def change_password(user):
    user.set_password("another pass phrase")
    user.save()


def block(user):
    user.is_active = False
    user.save()


def expire(user):
    user.sessions.update(expire_date=days(-0.001))


@pytest.mark.parametrize("change", [change_password, block, expire])
def test_a_session_ends_with_the_very_next_request(cast, change):
    client, other = signed_in(cast.student), signed_in(cast.classmate)
    assert is_signed_in(client)
    change(cast.student.user)
    assert (is_signed_in(client), is_signed_in(other)) == (False, True)


def test_a_cookie_kept_after_signing_out_opens_nothing(cast, settings):
    client = signed_in(cast.student)
    key = client.session.session_key
    client.post(reverse("sign-out"))
    client.cookies[settings.SESSION_COOKIE_NAME] = key
    assert not is_signed_in(client)


def test_signing_in_over_a_session_leaves_nothing_of_the_first_person(cast):
    client = signed_in(cast.instructor)
    client.force_login(cast.student.user, "django.contrib.auth.backends.ModelBackend")
    assert client.get(reverse("account")).wsgi_request.user == cast.student.user
    assert not cast.instructor.user.sessions.exists()


def test_no_download_of_own_data_holds_a_session_key(cast):
    client = signed_in(cast.student)
    assert client.session.session_key not in client.get(reverse("own-data")).getvalue().decode()
