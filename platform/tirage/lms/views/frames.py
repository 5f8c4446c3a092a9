"""Pages that a platform may show in a frame, where browsers withhold cookies."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from tirage.courses.refusal import Refusal
from tirage.lms.models import Platform
from tirage.middleware import CONTENT_SECURITY_POLICY

View = Callable[..., HttpResponse]


def framed(request: HttpRequest, platform: Platform, template: str, **context: object) -> HttpResponse:
    """Only this platform may frame the page, and its forms may post there."""
    origins = " ".join(platform.origins)
    response = render(request, template, {"platform": platform, **context})
    response["Content-Security-Policy"] = _policy(ancestors=origins, forms=f"'self' {origins}")
    return response


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Anyone may frame it: it has no control, and the platform may be the very thing that is unknown."""
    response = render(request, "lms/refused.html", {"reason": str(refusal)}, status=403)
    response["Content-Security-Policy"] = _policy(ancestors="*", forms="'none'")
    return response


def _policy(ancestors: str, forms: str) -> str:
    own = {"frame-ancestors": ancestors, "form-action": forms}
    rules = dict(rule.strip().split(" ", 1) for rule in CONTENT_SECURITY_POLICY.split(";"))
    return "; ".join(f"{name} {sources}" for name, sources in (rules | own).items())


def launch_step(view: View) -> View:
    """A view that rests on a signed message or a ticket, and not on the sign-in cookie."""

    @wraps(view)
    def step(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            return refused(request, refusal)

    return login_not_required(csrf_exempt(xframe_options_exempt(step)))


def require_own_form(request: HttpRequest) -> None:
    """Stands in for the CSRF cookie: another site must not make a browser use a stranger's ticket."""
    own = {*settings.CSRF_TRUSTED_ORIGINS, f"{request.scheme}://{request.get_host()}"}
    if request.headers.get("Origin") not in {None, *own}:
        raise Refusal(_("This launch began in another browser or on another site."))
