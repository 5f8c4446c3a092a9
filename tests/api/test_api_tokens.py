import re
import subprocess
import sys

import pytest
from django.test import Client

from tests.api.calling import Caller, token_of
from tests.support.cast import days, signed_in
from tirage.accounts.limits import Limit
from tirage.api import routes
from tirage.api.models import Token


def me(token, client=None):
    return (client or Client()).get("/api/me", headers={"Authorization": f"Bearer {token}"})


def test_a_token_is_shown_once_stored_hashed_and_dead_once_revoked(cast):
    browser = signed_in(cast.student)
    page = browser.post("/account/tokens/", {"name": "R script", "days": 30})
    secret = re.search(r"tirage_[\w-]{43}", page.text)[0]
    assert secret[7:] not in browser.get("/account/tokens/").text + str(list(Token.objects.values()))
    assert me(secret).json()["username"] == "student"
    assert "last used on" in browser.get("/account/tokens/").text
    browser.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert (me(secret).status_code, me(secret)["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("end", ["expiry", "block", "new password"])
def test_a_token_ends(cast, end):
    secret, user = token_of(cast.student), cast.student.user
    assert me(secret).status_code == 200
    if end == "expiry":
        Token.objects.update(expires_at=days(-1))
    elif end == "block":
        user.is_active = False
    else:
        user.set_password("another sample password")
    user.save()
    assert me(secret).status_code == 401


def test_a_cookie_adds_nothing_to_a_token(cast):
    assert me(token_of(cast.student), signed_in(cast.instructor)).json()["username"] == "student"


def test_the_twenty_first_token_is_refused(cast):
    for _each in range(20):
        token_of(cast.student)
    assert "at most 20" in signed_in(cast.student).post("/account/tokens/", {"name": "x", "days": 1}).text


def test_one_person_is_slowed_down_whichever_token_they_use(cast, monkeypatch):
    monkeypatch.setattr(routes, "REQUESTS", Limit("sample", 2, 10**9))
    assert [me(token_of(cast.student)).status_code for _each in range(3)] == [200, 200, 429]
    assert me(token_of(cast.classmate)).status_code == 200


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ('{"title": "\\ud800"}', 400),
        ("[" * 100_000, 400),
        ('{"title": "\\u0000"}', 422),
        ("[]", 422),
    ],
    ids=["cut short", "half a character", "deep", "NUL", "no object"],
)
def test_a_bad_body_is_refused_in_json(cast, body, status):
    response = Caller(cast.instructor).client.post("/api/courses", body, "application/json")
    assert (response.status_code, bool(response.json()["detail"])) == (status, True)


def test_a_huge_body_is_refused(cast):
    assert (
        Caller(cast.instructor).client.post("/api/courses", " " * 6_000_000, "application/json").status_code
        == 413
    )


def test_unknown_addresses_and_methods_are_refused_in_json(cast):
    call = Caller(cast.student)
    assert "does not exist" in call("GET", "docs", status=404)["detail"]
    assert "only takes GET" in call("DELETE", "me", status=405)["detail"]


def test_serving_pages_loads_neither_ninja_nor_pydantic():
    code = "import sys, tirage.urls; print({'ninja', 'pydantic'} & sys.modules.keys())"
    command = [sys.executable, "-m", "tirage", "manage", "shell", "--no-imports", "-c", code]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"
