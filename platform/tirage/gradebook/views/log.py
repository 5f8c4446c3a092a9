"""The course's log: who changed what."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from tirage.courses import access
from tirage.gradebook.log_words import action_words, detail_words
from tirage.http import Request
from tirage.searching import matching

PAGE_SIZE = 50
SEARCHED = (
    "student__first_name",
    "student__last_name",
    "student__student_id",
    "actor__last_name",
    "set__title",
)


@require_GET
def course_log(request: Request, course_id: int) -> HttpResponse:
    enrolment = access.member(request.user, course_id, access.STAFF)
    entries = enrolment.course.log.select_related("actor", "student", "set").order_by("-pk")
    entries = matching(entries, request.GET.get("q", "").replace("\0", " ")[:200], SEARCHED)
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    lines = [(entry, action_words(entry.action), detail_words(entry.details)) for entry in page]
    return render(request, "gradebook/log.html", {"enrolment": enrolment, "page": page, "lines": lines})
