"""The site's languages, and translation for commands that run without the site."""

from pathlib import Path

import django
from django.conf import settings
from django.utils import translation

LANGUAGES: list[tuple[str, str]] = [
    ("en", "English"),
    ("fr", "Français"),
    ("es", "Español"),
    ("cs", "Čeština"),
]
LOCALE_PATHS: list[Path] = [Path(__file__).parent / "locale"]


def active_language() -> str:
    return translation.get_language() or "en"


def language_or_active(code: str | None) -> str:
    """`code` if it names one of the site's languages."""
    return code if code and code in dict(LANGUAGES) else active_language()


def set_up_translation() -> None:
    if not settings.configured:
        settings.configure(LANGUAGE_CODE="en", LANGUAGES=LANGUAGES, LOCALE_PATHS=LOCALE_PATHS)
        django.setup()
