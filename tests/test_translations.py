import ast
import re
import shutil

import pytest
from babel.messages.pofile import read_po
from django.urls import reverse

from tests.support import catalogues
from tests.support.cast import answer, new_set, signed_in
from tests.support.services import ROOT
from tirage.courses.models import Course
from tirage.languages import LOCALE_PATHS

LOCALE = LOCALE_PATHS[0]
every_language = pytest.mark.parametrize("language", catalogues.TRANSLATED)


def messages(folder, language):
    with catalogues.catalogue(folder, language).open("rb") as file:
        return {(message.context, message.id): message for message in read_po(file) if message.id}


def forms(text):
    return text if isinstance(text, tuple) else (text,)


def test_the_catalogues_list_every_text_of_the_source(tmp_path):
    shutil.copytree(LOCALE, tmp_path / "locale")
    catalogues.update(tmp_path / "locale")
    for language in catalogues.TRANSLATED:
        assert messages(tmp_path / "locale", language).keys() == messages(LOCALE, language).keys(), (
            "make messages"
        )


@every_language
def test_every_text_is_translated_with_its_placeholders(language):
    for message in messages(LOCALE, language).values():
        wanted = set(re.findall(r"%\(\w+\)", forms(message.id)[-1]))
        assert not message.fuzzy
        assert all(text and set(re.findall(r"%\(\w+\)", text)) == wanted for text in forms(message.string)), (
            message.id
        )


@every_language
def test_the_compiled_catalogue_is_up_to_date(language):
    path = catalogues.catalogue(LOCALE, language)
    assert path.with_suffix(".mo").read_bytes() == catalogues.compiled(path), "make messages"


def test_a_persons_language_comes_before_the_courses_and_changes_no_number_or_mark(cast):
    Course.objects.update(language="cs")
    work = answer(cast.student, new_set(cast.course), {"mean": "1,580"}, language="fr")
    client, address = signed_in(cast.student), work.item.get_absolute_url()
    czech = client.get(address).text
    client.post(reverse("choose-language"), {"language": "en"})
    english = client.get(address).text
    assert all(text in czech for text in ('<html lang="cs"', "<li>4,6</li>", 'id="score">2,5', "2 pokusy"))
    assert all(
        text in english for text in ('<html lang="en"', "<li>4.6</li>", 'id="score">2.5', "2 attempts")
    )


def test_no_text_hides_in_an_f_string_where_gettext_would_not_find_it():
    hidden = [
        f"{path.name}:{call.lineno}"
        for source in catalogues.SOURCES
        for path in (ROOT / source).rglob("*.py")
        for text in ast.walk(ast.parse(path.read_text()))
        if isinstance(text, ast.JoinedStr)
        for call in ast.walk(text)
        if isinstance(call, ast.Call) and re.fullmatch(r"_|n?p?gettext(_lazy)?", getattr(call.func, "id", ""))
    ]
    assert hidden == []
