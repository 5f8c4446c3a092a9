"""From a person to an account. Only the issuer and the subject lead to one, never a name or an address."""

import re
import secrets

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from tirage.accounts.models import User
from tirage.courses.refusal import Refusal
from tirage.sso.models import Identity
from tirage.sso.person import Person


def _identity(person: Person) -> Identity | None:
    return (
        Identity.objects.select_related("user").filter(issuer=person.issuer, subject=person.subject).first()
    )


def account_for(person: Person) -> tuple[User, bool]:
    """The person's account, and whether it is new."""
    name = User.normalize_username(person.username or person.email)
    name = re.sub(r"[^\w.@+-]", "", name)[:130] or "user"
    for username in (name, f"{name}-{secrets.token_hex(2)}", f"{name}-{secrets.token_hex(8)}"):
        if identity := _identity(person):
            if not identity.user.is_active:
                raise Refusal(_("This account is blocked. Ask the site's administrator."))
            return identity.user, False
        try:
            return _create(person, username), True
        except IntegrityError:  # The username is taken, or another tab has just made the account.
            continue
    raise Refusal(_("Your account could not be made. Try again."))


@transaction.atomic
def _create(person: Person, username: str) -> User:
    user = User(
        username=username, first_name=person.first_name, last_name=person.last_name, email=person.email
    )
    user.set_unusable_password()
    user.save()
    Identity.objects.create(user=user, issuer=person.issuer, subject=person.subject)
    return user


@transaction.atomic
def connect(user: User, person: Person) -> None:
    """For someone who has just proved that both the account and the identity are theirs."""
    taken = _("This university sign-in already leads to another account here, which is in use.")
    if identity := _identity(person):
        other = identity.user
        if other == user:
            return
        # Whoever tried the button before connecting has an empty account, which must not stand in their way.
        if other.has_usable_password() or other.can_teach or not other.is_active or other.enrolments.exists():
            raise Refusal(taken)
        User.objects.filter(pk=other.pk).update(is_active=False, email="")
        identity.delete()
    if user.sso_identities.filter(issuer=person.issuer).exists():
        raise Refusal(_("Your account is already connected to another university sign-in."))
    try:
        Identity.objects.create(user=user, issuer=person.issuer, subject=person.subject)
    except IntegrityError:
        raise Refusal(taken) from None


def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise Refusal(_("Your account has no password, so you could not sign in again."))
    user.sso_identities.all().delete()
