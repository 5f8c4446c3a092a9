import os
import subprocess
import sys

import pytest

from tirage.sso.configuration import read

WHOLE = {
    "TIRAGE_SSO_ISSUER": "https://id.example.edu/",
    "TIRAGE_SSO_CLIENT_ID": "tirage",
    "TIRAGE_SSO_CLIENT_SECRET": "sample-secret",
}


def test_empty_variables_leave_it_off():
    assert read({"TIRAGE_SSO_ISSUER": "", "TIRAGE_URL": "https://tirage.example.edu"}) is None


def test_three_variables_are_enough_and_the_secret_is_never_printed():
    found = read(WHOLE)
    assert (found.issuer, found.claim, found.column) == ("https://id.example.edu", "email", "email")
    assert "sample-secret" not in repr(found)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"TIRAGE_SSO_CLIENT_SECRET": ""}, "needs TIRAGE_SSO_CLIENT_SECRET"),
        ({"TIRAGE_SSO_ISSUER": "http://id.example.edu"}, "https://"),
        ({"TIRAGE_SSO_CLAIM": "uid"}, "TIRAGE_SSO_COLUMN"),
        ({"TIRAGE_SSO_COLUMN": "last_name"}, "TIRAGE_SSO_COLUMN"),
        ({"TIRAGE_SSO_CLAIMS": "uid"}, "TIRAGE_SSO_CLAIMS is not"),
        ({"TIRAGE_SSO_ALWAYS_ASK": "perhaps"}, "0 or 1"),
    ],
)
def test_a_faulty_configuration_names_its_fault(change, named):
    with pytest.raises(ValueError, match=named):
        read(WHOLE | change)


def test_a_partial_configuration_stops_the_site_with_one_line():
    command = [sys.executable, "-m", "tirage", "manage", "check"]
    done = subprocess.run(
        command, env=os.environ | {"TIRAGE_SSO_NAME": "Sample"}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith("Single sign-on is not set up properly: it also needs TIRAGE_SSO_ISSUER")


def test_a_site_without_it_shows_no_button_and_never_loads_allauth(client, db):
    assert "/sso/" not in client.get("/sign-in/").text
    assert "allauth" not in sys.modules
