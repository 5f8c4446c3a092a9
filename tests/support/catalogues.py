"""``make messages``: brings the translation catalogues up to date with the source, and compiles them."""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from django.core.management import call_command
from django.core.management.commands.makemessages import Command

from tests.support.services import ROOT, program
from tirage.languages import LANGUAGES, LOCALE_PATHS, set_up_translation

SOURCES = ["platform", "templates", "exercises", "grading"]
TRANSLATED = [code for code, _name in LANGUAGES if code != "en"]


def catalogue(folder, language):
    return Path(folder, language, "LC_MESSAGES", "django.po")


def update(folder):
    """Makes the catalogues in `folder` list exactly the texts of the source. It works on a copy of that."""
    program("xgettext", "gettext")
    with tempfile.TemporaryDirectory() as copy, contextlib.chdir(copy):
        for name in SOURCES:
            shutil.copytree(
                ROOT / name, name, ignore=shutil.ignore_patterns("locale", "static", "library/*.md")
            )
        shutil.copytree(folder, "locale")
        command = Command()
        command.msgmerge_options = ["-q", "--backup=none", "--no-fuzzy-matching", "--update"]
        call_command(
            command, locale=TRANSLATED, no_wrap=True, add_location="file", no_obsolete=True, verbosity=0
        )
        for language in TRANSLATED:
            lines = catalogue("locale", language).read_text().splitlines(keepends=True)
            catalogue(folder, language).parent.mkdir(parents=True, exist_ok=True)
            catalogue(folder, language).write_text(
                "".join(x for x in lines if not x.startswith('"POT-Creation-Date'))
            )


def compiled(path):
    return subprocess.run(
        [program("msgfmt", "gettext"), "--check-format", "-o", "-", path], check=True, stdout=subprocess.PIPE
    ).stdout


if __name__ == "__main__":
    set_up_translation()
    update(LOCALE_PATHS[0])
    for code in TRANSLATED:
        path = catalogue(LOCALE_PATHS[0], code)
        path.with_suffix(".mo").write_bytes(compiled(path))
