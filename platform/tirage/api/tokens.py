"""Making tokens, and recognising them."""

import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tirage.accounts.models import User
from tirage.api.models import Token
from tirage.courses.refusal import Refusal
from tirage.digests import digest

MAX_TOKENS = 20
USE_PRECISION = timedelta(hours=1)


def live_tokens(user: User, now: datetime) -> QuerySet[Token]:
    """A new password ends them, as it ends sessions: whoever had the old one may have made a token."""
    return user.api_tokens.filter(expires_at__gt=now, password_digest=digest(user.password))


@transaction.atomic
def issue(user: User, name: str, now: datetime, *, days: int, can_write: bool) -> str:
    """Returns the secret, which cannot be had again."""
    live = live_tokens(user, now)
    user.api_tokens.exclude(pk__in=live).delete()
    if live.count() >= MAX_TOKENS:
        raise Refusal(_("You can have at most %(count)d tokens. Revoke one first.") % {"count": MAX_TOKENS})
    secret = f"tirage_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(
        name=name,
        digest=digest(secret),
        password_digest=digest(user.password),
        can_write=can_write,
        created_at=now,
        expires_at=now + timedelta(days=days),
    )
    return secret


def recognise(secret: str, now: datetime) -> Token | None:
    found = Token.objects.filter(digest=digest(secret), expires_at__gt=now, user__is_active=True)
    token = found.select_related("user").first()
    if token is None or token.password_digest != digest(token.user.password):
        return None
    if token.used_at is None or now - token.used_at > USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token
