import json

import pytest

from tests.support.cast import signed_in
from tirage.lms.models import Platform
from tirage.lms.origins import origin_of

FIELDS = {"name": "Sample", "client_id": "abc", "deployment_ids": "1\r\n2", "active": "on"}


def register(cast, kind, address, **more):
    return signed_in(cast.admin).post(f"/lti/platforms/new/{kind}/", {**FIELDS, "address": address, **more})


def test_moodles_endpoints_follow_from_its_address_even_when_that_changes(cast):
    register(cast, "moodle", "https://old.example.edu/")
    fields = Platform.objects.values("id", "issuer", "token_url").get()
    address = "https://example.edu/moodle"
    signed_in(cast.admin).post(f"/lti/platforms/{fields['id']}/", {**FIELDS, **fields, "address": address})
    assert Platform.objects.values_list("issuer", "token_url").get() == (
        address,
        f"{address}/mod/lti/token.php",
    )


def test_a_hosted_canvas_is_registered_once_with_the_shared_issuer(cast):
    register(cast, "canvas", "https://sample.instructure.com")
    platform = Platform.objects.get()
    assert platform.issuer == "https://canvas.instructure.com"
    assert platform.origins == ["https://sample.instructure.com", "https://sso.canvaslms.com"]
    assert "already registered" in register(cast, "canvas", "https://other.instructure.com").text


def test_a_bad_address_is_named_and_what_was_typed_stays(cast):
    page = register(cast, "moodle", "http://example.edu", other_addresses="*")
    assert set(page.context["form"].errors) == {"address", "other_addresses"}
    assert 'value="abc"' in page.text
    assert "token_url" in register(cast, "other", "https://example.edu").context["form"].errors


def test_what_to_paste_comes_from_the_sites_own_address(cast, settings):
    settings.SITE_URL = "https://tirage.example.edu"
    admin = signed_in(cast.admin)
    assert 'value="https://tirage.example.edu/lti/jwks"' in admin.get("/lti/platforms/new/moodle/").text
    configuration = json.loads(admin.get("/lti/platforms/new/canvas/").context["configuration"])
    assert configuration["oidc_initiation_url"] == "https://tirage.example.edu/lti/login"


def test_the_published_key_is_stable_and_has_no_private_part(client, db):
    (key,) = client.get("/lti/jwks").json()["keys"]
    assert set(key) == {"kty", "n", "e", "alg", "use", "kid"}
    assert client.get("/lti/jwks").json()["keys"] == [key]


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        ("HTTPS://Example.edu:443/a?b=c", "https://example.edu"),
        ("http://localhost:81", "http://localhost:81"),
        ("https://example.edu@elsewhere.example/", None),
        ("https://example.edu\\.elsewhere.example/", None),
        ("https://example.edu; script-src *", None),
        ("javascript:alert(1)", None),
    ],
)
def test_origins_are_read_strictly(address, origin):
    assert origin_of(address) == origin
