from django.utils import timezone

from tests.access.table import EVERYONE, NOBODY, SIGNED_IN, STUDENT, Row
from tirage.api.tokens import issue


def token(world):
    issue(world.student.user, "Sample", timezone.now(), days=1, can_write=False)
    return [world.student.user.api_tokens.get().pk]


# These clients hold session cookies, which open no operation. tests/api/ tries each one with tokens.
ROWS = [
    Row("api-tokens", SIGNED_IN),
    Row("api-tokens", SIGNED_IN, post={"name": "Sample", "days": 1}),
    Row("revoke-api-token", STUDENT, token, post={}),
    Row("api-description", EVERYONE),
    Row("api", NOBODY, lambda w: ["me"]),
    Row("api", NOBODY, lambda w: ["courses"], post={}),
]
