# mypy: disable-error-code="import-untyped"
"""allauth's apps without their tables, which Tirage never reads or writes.

The database is thus the same with single sign-on as without, and a backup of either restores into the other.
"""

from collections.abc import Iterator

from allauth.account.apps import AccountConfig
from allauth.socialaccount.apps import SocialAccountConfig


class WithoutModels:
    def get_models(self, *arguments: object, **options: object) -> Iterator:
        return iter(())


class Account(WithoutModels, AccountConfig):
    pass


class SocialAccount(WithoutModels, SocialAccountConfig):
    pass
