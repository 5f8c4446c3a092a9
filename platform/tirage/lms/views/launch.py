"""The steps of a launch.

A launch must be finished by the browser that began it. In a window of its own, a cookie shows that; the platform's
post does not carry it, so a redirect comes first. In a frame there is no cookie, so the person presses a button
that opens a window, on a page that only the platform may frame.
"""

import secrets

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST, require_safe

from tirage.courses.refusal import Refusal
from tirage.digests import digest
from tirage.lms import arriving, launches
from tirage.lms.claims import tidy
from tirage.lms.keys import tool_key
from tirage.lms.views import picker, welcome
from tirage.lms.views.frames import framed, launch_step, require_own_form

COOKIE_PATH = "/lti/enter/"


def _cookie_name(nonce: str) -> str:
    return f"lti-{nonce[:12]}"  # One for each launch, since several tabs may be on their way.


@login_not_required
@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [tool_key().public_jwk]})


@launch_step
def login(request: HttpRequest) -> HttpResponse:
    secret = secrets.token_urlsafe(24)
    response = HttpResponseRedirect(launches.begin(request.POST or request.GET, secret))
    response.set_cookie(
        _cookie_name(digest(secret)),
        secret,
        max_age=launches.STATE_LIFE,
        path=COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@launch_step
def launch(request: HttpRequest) -> HttpResponse:
    if error := request.POST.get("error"):
        cause = tidy(request.POST.get("error_description") or error, 200)
        raise Refusal(_("The platform did not sign you in: %(cause)s") % {"cause": cause})
    visit, ticket = launches.accept(
        request.POST.get("state", ""), request.POST.get("id_token", ""), timezone.now()
    )
    arriving.check_role(visit, visit.link())
    destination = request.headers.get("Sec-Fetch-Dest")
    if visit.message.picking and destination != "document":
        return picker.page(request, visit, ticket)
    if destination in ("iframe", "frame"):
        return framed(request, visit.platform, "lms/open.html", message=visit.message, ticket=ticket)
    return HttpResponseRedirect(reverse("lti-enter", args=[ticket]), status=303)


@launch_step
@require_GET
def enter(request: HttpRequest, ticket: str) -> HttpResponse:
    visit = launches.find(timezone.now(), ticket_digest=digest(ticket))
    cookie = _cookie_name(visit.launch.nonce)
    if digest(request.COOKIES.get(cookie, "")) != visit.launch.nonce:
        raise Refusal(
            _("This browser did not begin the launch, or blocks cookies. Open Tirage in a new window.")
        )
    response = (
        picker.page(request, visit, ticket) if visit.message.picking else welcome.let_in(request, visit)
    )
    response.delete_cookie(cookie, COOKIE_PATH)
    return response


@launch_step
@require_POST
def open_window(request: HttpRequest) -> HttpResponse:
    require_own_form(request)
    visit = launches.find(timezone.now(), ticket_digest=digest(request.POST.get("ticket", "")))
    return welcome.let_in(request, visit)
