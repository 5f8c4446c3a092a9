"""Generated requests, well-formed or not, on ids that exist. Each is taken back before the next."""

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.specs.openapi import checks

from tests.access.table import World
from tests.api.calling import token_of
from tests.support.cast import HALF_RIGHT, answer
from tirage import dispatch

EXAMPLES = 4
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]


@pytest.fixture
def application(monkeypatch):
    """Like Django's test client, it must leave the test's own connection open."""
    monkeypatch.setattr(dispatch, "grade_and_wait", lambda submission_id: None)
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_no_generated_request_breaks_the_server_or_its_description(cast, application):
    world = World(cast)
    ids = {
        "course_id": cast.course.pk,
        "person_id": cast.student.pk,
        "set_id": world.homework.pk,
        "item_id": world.item.pk,
        "work_id": answer(cast.instructor, world.homework, HALF_RIGHT).pk,
        "submission_id": world.work.submissions().get().pk,
        "extension_id": world.homework.extensions.create(group="B", extra_attempts=1).pk,
    }
    headers, statuses = {"Authorization": f"Bearer {token_of(cast.instructor)}"}, set()
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", application)
    for found in schema.get_all_operations():
        operation = found.ok()
        known = {name: value for name, value in ids.items() if f"{{{name}}}" in operation.path}
        modes = list(schemathesis.GenerationMode)[: 2 if list(operation.body) else 1]
        for mode in modes:

            @seed(1)
            @settings(
                max_examples=EXAMPLES,
                deadline=None,
                database=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(mode, path_parameters=known, headers=headers))
            def send(case):
                with transaction.atomic():
                    statuses.add(case.call_and_validate(checks=CHECKS).status_code)
                    transaction.set_rollback(True)

            send()
    assert {200, 201, 204, 409, 422} <= statuses
