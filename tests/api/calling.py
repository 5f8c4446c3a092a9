"""Calling the API with a token."""

import json

from django.test import Client
from django.utils import timezone

from tirage.api.tokens import issue


def token_of(who, *, can_write=True):
    return issue(getattr(who, "user", who), "Sample", timezone.now(), days=1, can_write=can_write)


def send(client, method, path, body=None):
    content = "" if body is None else json.dumps(body)
    return client.generic(method, f"/api/{path}", content, "application/json")


class Caller:
    """`who` is an enrolment or a user."""

    def __init__(self, who, **options):
        self.token = token_of(who, **options)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def __call__(self, method, path, body=None, status=None):
        """The answer's JSON, once its status is as expected: by default, a success."""
        response = send(self.client, method, path, body)
        assert response.status_code in ([status] if status else [200, 201, 204]), response.text
        return response.json() if response.content else None
