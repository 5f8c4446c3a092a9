import pytest
from django.db import transaction
from django.test import Client

from tests.access.table import ROLES, World
from tests.api.calling import Caller, send
from tests.api.operations import OPERATIONS, prepared
from tests.support.cast import signed_in
from tirage import dispatch


def test_every_operation_is_in_the_table(client, db):
    paths = client.get("/api/openapi.json").json()["paths"]
    described = {f"{method.upper()} {path.removeprefix('/api/')}" for path in paths for method in paths[path]}
    assert described == OPERATIONS.keys()


@pytest.mark.parametrize("operation", OPERATIONS)
def test_each_role_is_allowed_or_refused(cast, monkeypatch, operation):
    monkeypatch.setattr(dispatch, "grade_and_wait", lambda submission_id: None)
    allowed, request = prepared(World(cast), operation, *OPERATIONS[operation])
    found = {}
    for role in ROLES:
        with transaction.atomic():
            status = send(
                Client() if role == "visitor" else Caller(getattr(cast, role)).client, *request
            ).status_code
            found[role] = "allowed" if status < 300 else "refused" if status in (401, 403, 404) else status
            transaction.set_rollback(True)
    assert found == {role: "allowed" if role in allowed else "refused" for role in ROLES}

    entitled = getattr(cast, min(allowed))
    assert send(signed_in(entitled), *request).status_code == 401
    reader = Caller(entitled, can_write=False).client
    assert send(reader, *request).status_code == (200 if request[0] == "GET" else 403)
