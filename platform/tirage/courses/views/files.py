"""Plots and data files. Each belongs to the statement or to the solution, and is served accordingly."""

from functools import lru_cache
from uuid import UUID

import msgspec
from django.http import Http404, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_GET

from exercises.expressions.values import from_json
from exercises.models import Variant, definition_of
from exercises.sheet import Sheet
from tirage.courses import access
from tirage.courses.drawing import note_solution_seen
from tirage.http import Request, download
from tirage.languages import active_language


@lru_cache(maxsize=128)
def _plot(version_id: UUID, given: bytes, language: str, name: str) -> str:
    """Keyed by all that the picture shows. Access is checked before the cache is asked."""
    from exercises.plotting import plot_svg  # matplotlib is slow to load, and most requests never need it.

    return plot_svg(Sheet(definition_of(version_id), from_json(msgspec.json.decode(given)), language), name)


def file_response(variant: Variant, kind: str, name: str) -> HttpResponse:
    definition = variant.definition
    if kind == "data" and name in definition.data:
        return download(Sheet(definition, variant.given_values, "en").csv(name), f"{name}.csv", "text/csv")
    if kind == "plot" and name in definition.plots:
        svg = _plot(variant.version_id, msgspec.json.encode(variant.given), active_language(), name)
        policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        return HttpResponse(svg, content_type="image/svg+xml", headers=policy)
    raise Http404


@require_GET
def work_file(request: Request, work_id: int, name: str, kind: str) -> HttpResponse:
    seat, work = access.work_to_see(request.user, work_id, timezone.now())
    variant = work.variant_in_force
    if seat and (kind, name) in variant.definition.in_statement:
        if seat.why_unseen():
            raise Http404
    elif seat:
        if seat.why_no_solution(work):
            raise Http404
        note_solution_seen(seat, work)
    return file_response(variant, kind, name)
