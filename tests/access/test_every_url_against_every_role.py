import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.access.table import ROLES, World, all_rows
from tests.support.cast import signed_in

ROWS = all_rows()


def url_names(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(
                pattern.url_patterns, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix
            )
        else:
            yield f"{prefix}{pattern.name or pattern.pattern}"


def test_every_url_has_a_row():
    assert set(url_names(get_resolver().url_patterns)) == {row.name for row in ROWS}


def outcome(response):
    if response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/sign-in/?next="):
        return "refused"
    return "allowed" if response.status_code < 400 else response.status_code


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name + ("" if row.post is None else " POST"))
def test_each_role_is_allowed_or_refused(cast, row):
    url, data = row.request(World(cast))
    found = {}
    for role in ROLES:
        with transaction.atomic():
            client = Client() if role == "visitor" else signed_in(getattr(cast, role))
            found[role] = outcome(client.get(url) if data is None else client.post(url, data))
            transaction.set_rollback(True)
    assert found == {role: "allowed" if role in row.allowed else "refused" for role in ROLES}
