"""Links that let someone in: staff invitations, password resets, and the demo's."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tirage.accounts.models import Invitation, User
from tirage.digests import digest
from tirage.http import site_link

INVITATION_LIFE = timedelta(days=7)


def invite(role: Invitation.Role) -> str:
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest(token), role=role, expires_at=timezone.now() + INVITATION_LIFE)
    return site_link("staff-invitation", token)


def open_invitations(token: str) -> QuerySet[Invitation]:
    return Invitation.objects.filter(digest=digest(token), expires_at__gt=timezone.now())


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> bool:
    """Saves `user` with the invitation's role, unless someone else has just used it."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        return False
    user.can_teach = True
    user.is_admin |= invitation.role == Invitation.Role.ADMIN
    user.save()
    return True


def may_reset(issuer: User, user: User) -> bool:
    """An instructor may only let someone into an account that reaches nowhere beyond their own courses."""
    if issuer.is_admin:
        return True
    if user.is_admin or user.can_teach or user.sso_identities.exists():
        return False
    taught = issuer.enrolments.filter(role="instructor", dropped=False).values("course")
    return (
        user.enrolments.exists() and not user.enrolments.exclude(course__in=taught, role="student").exists()
    )


def reset_link(user: User, issuer: User | None = None) -> str:
    """Works once, for a day. `issuer` is whoever will see the link besides its owner."""
    content = [user.pk, issuer and issuer.pk, default_token_generator.make_token(user)]
    return site_link("reset-password", signing.dumps(content, salt="reset"))


def user_to_reset(token: str) -> User | None:
    try:
        user_id, issuer_id, proof = signing.loads(token, salt="reset")
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, proof):
        return None
    # Asked again here, since the account may have joined another course after the link was made.
    issuer = User.objects.filter(pk=issuer_id, is_active=True).first()
    return user if issuer_id is None or (issuer and may_reset(issuer, user)) else None


def demo_link(user: User) -> str:
    return site_link("demo-sign-in", signing.dumps(user.pk, salt="demo"))


def demo_user(token: str) -> User | None:
    try:
        user_id = signing.loads(token, salt="demo", max_age=INVITATION_LIFE)
    except signing.BadSignature:
        return None
    return User.objects.filter(pk=user_id).first() if settings.DEMO else None
