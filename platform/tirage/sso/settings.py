"""What single sign-on adds to the site's settings. A site without it never loads allauth."""

import os

from tirage.sso.configuration import read

try:
    CONFIGURATION = read(os.environ)
except ValueError as error:
    raise SystemExit(f"Single sign-on is not set up properly: {error}") from None

APPS: list[str] = []
MIDDLEWARE: list[str] = []
SETTINGS: dict[str, object] = {}

if CONFIGURATION:
    APPS += ["tirage.sso.tableless.Account", "tirage.sso.tableless.SocialAccount"]
    MIDDLEWARE += ["allauth.account.middleware.AccountMiddleware", "tirage.sso.linking.LinkLaterEntries"]
    SETTINGS["MIGRATION_MODULES"] = {"account": None, "socialaccount": None}
    SETTINGS["SOCIALACCOUNT_REQUESTS_TIMEOUT"] = 5
