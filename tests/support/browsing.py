"""Getting a browser into a real site."""

import json

_PRELUDE = """
import json
from django.conf import settings
from tests.support.cast import *
cast = Cast()
facts = {}
"""
_SESSIONS = """
for role in ("instructor", "assistant", "student", "classmate", "admin"):
    facts[role] = signed_in(getattr(cast, role)).cookies[settings.SESSION_COOKIE_NAME].value
print(json.dumps(facts))
"""


def stage(site, code=""):
    """Makes the cast on a real site, runs `code`, and returns its `facts` with a session for each role."""
    return json.loads(site.python(_PRELUDE + code + _SESSIONS).splitlines()[-1])


def sign_in(page, site, session):
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    return page
