"""Giving people the class-list entries that their verified claim names."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin

from tirage.accounts.models import User
from tirage.courses.models import Enrolment
from tirage.courses.people import claim
from tirage.courses.refusal import Refusal

# The claim lasts only as long as the sign-in that proved it: universities give old addresses to new people.
SESSION_KEY = "sso_claim"


def link_entries(user_id: int, column: str, keys: Sequence[str]) -> list[Enrolment]:
    """Returns the entries linked. Where a course has two for one person, its instructor must choose."""
    if not keys:
        return []
    free = Enrolment.objects.filter(user=None, listed=True, dropped=False).select_related("course")
    alike = free.filter(Q(*[(f"{column}__iexact", key) for key in keys], _connector=Q.OR)).order_by("pk")
    # PostgreSQL compares capitals, in which a dotless ı is an i.
    places = [place for place in alike if getattr(place, column).lower() in map(str.lower, keys)]
    in_course, linked = Counter(place.course_id for place in places), []
    for place in places:
        if in_course[place.course_id] == 1:
            with suppress(Refusal):
                claim(place, User.objects.get(pk=user_id))
                linked.append(place)
    return linked


def link_for_session(request: HttpRequest) -> list[Enrolment]:
    proved = request.session.get(SESSION_KEY)
    return link_entries(request.user.pk, *proved) if proved and request.user.pk else []


class LinkLaterEntries(MiddlewareMixin):
    """For class lists imported since the sign-in. Pages inside a course that is theirs cost no query."""

    def process_view(self, request: HttpRequest, *view: object) -> None:
        if request.resolver_match and request.resolver_match.url_name == "home":
            link_for_session(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Http404) and request.method == "GET" and link_for_session(request):
            return HttpResponseRedirect(request.get_full_path())
        return None
