"""The administrator registers platforms."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from tirage.accounts.admin_views import require_admin
from tirage.forms import posted
from tirage.http import Request, site_link
from tirage.lms.models import Platform
from tirage.lms.registration import ENDPOINTS, PlatformForm, canvas_configuration


def list_platforms(request: Request) -> HttpResponse:
    require_admin(request)
    platforms = Platform.objects.annotate(courses=Count("links")).order_by("name", "pk")
    return render(request, "lms/platforms.html", {"platforms": platforms})


def new_platform(request: Request, kind: str) -> HttpResponse:
    require_admin(request)
    if kind not in Platform.Kind.values:
        raise Http404
    return _page(request, Platform(kind=kind, name="" if kind == Platform.Kind.OTHER else kind.title()))


def edit_platform(request: Request, platform_id: int) -> HttpResponse:
    require_admin(request)
    return _page(request, get_object_or_404(Platform, pk=platform_id))


def _page(request: Request, platform: Platform) -> HttpResponse:
    title = platform.name if platform.pk else platform.get_kind_display()
    form = PlatformForm(posted(request), instance=platform)
    if form.is_valid():
        form.store()
        messages.success(
            request, _("Saved. Instructors can now add Tirage to their courses on the platform.")
        )
        return redirect("lti-platforms")
    folded = [form[name] for name in (*ENDPOINTS, "other_addresses")]
    context = {
        "title": title,
        "kind": platform.kind,
        "form": form,
        "main_fields": [(field, field.errors) for field in form if field not in folded],
        "folded_fields": [(field, field.errors) for field in folded],
        "unfold": platform.kind == Platform.Kind.OTHER or any(field.errors for field in folded),
        "urls": {name: site_link(f"lti-{name}") for name in ("login", "launch", "keys")},
        "configuration": canvas_configuration(),
        "insecure": not settings.SITE_URL.startswith("https://"),
    }
    return render(request, "lms/platform.html", context)
