"""How answers are marked, and the printable tables. These pages are public."""

from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from exercises.printed_tables import TABLES, PrintedTable
from tirage.languages import active_language


def _follow_page_language(request: HttpRequest) -> str:
    """An exercise page passes its course's language on."""
    language = request.GET.get("language", "")
    if language in dict(settings.LANGUAGES) and not getattr(request.user, "language", ""):
        translation.activate(language)
    return active_language()


@login_not_required
def marking(request: HttpRequest) -> HttpResponse:
    _follow_page_language(request)
    return render(request, "help/marking.html")


@cache
def _tables(name: str, language: str) -> list[PrintedTable]:
    return TABLES[name](language)


@login_not_required
def tables(request: HttpRequest, name: str) -> HttpResponse:
    if name not in TABLES:
        raise Http404
    return render(
        request, "help/tables.html", {"name": name, "tables": _tables(name, _follow_page_language(request))}
    )
