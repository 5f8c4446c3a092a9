import contextlib

import pytest
from django.forms.models import model_to_dict

from tests.lms.campus import Campus
from tirage.lms.keys import tool_key
from tirage.lms.models import ToolKey

_key = {}


@pytest.fixture
def new_campus(settle):
    if _key:  # Making a key takes longer than most tests.
        ToolKey.objects.create(**_key)
    _key.update(model_to_dict(tool_key()))
    with contextlib.ExitStack() as stack:
        yield lambda kind, **options: stack.enter_context(contextlib.closing(Campus(kind, settle, **options)))


@pytest.fixture(params=["moodle", "canvas"])
def lms(request, new_campus, cast):
    return new_campus(request.param).link(cast)


@pytest.fixture
def moodle(new_campus, cast):
    return new_campus("moodle").link(cast)


@pytest.fixture
def canvas(new_campus, cast):
    return new_campus("canvas").link(cast)
