"""A person's own data, and the administrator's pages for erasing."""

import json
from dataclasses import dataclass, field
from datetime import datetime

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from tirage.accounts.admin_views import require_admin
from tirage.accounts.models import User
from tirage.courses.models import Course, Enrolment, Job, Role, Sitting
from tirage.courses.refusal import Refusal
from tirage.forms import posted
from tirage.http import Request, download
from tirage.operations import erasing
from tirage.operations.own_data import own_data
from tirage.searching import matching


@dataclass
class _Line:
    course: Course
    instructors: list[Enrolment] = field(default_factory=list)
    last_used: datetime | None = None
    erasure: Job | None = None


class ConfirmationForm(forms.Form):
    name = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, request: Request, expected: str) -> None:
        super().__init__(posted(request), label_suffix="")
        self.expected = expected
        self.fields["name"].label = _("To confirm, type “%(name)s”") % {"name": expected}

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold().split() != self.expected.casefold().split():
            raise forms.ValidationError(_("This is not the same, so nothing was erased."))
        return self.expected


@require_GET
def download_own_data(request: Request) -> HttpResponse:
    content = json.dumps(own_data(request.user), cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    return download(content, "tirage-data.json", "application/json")


def erase_person(request: Request, user_id: int) -> HttpResponse:
    require_admin(request)
    person = get_object_or_404(User, pk=user_id)
    form = ConfirmationForm(request, person.username)
    if form.is_valid():
        try:
            erasing.erase_person(request.user, person)
            messages.success(request, _("The account and its work are erased."))
            return redirect("administration")
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "name": person,
        "places": person.enrolments.select_related("course").order_by("course__title"),
        "back": reverse("administration"),
    }
    return render(request, "operations/erase.html", context)


@require_GET
def all_courses(request: Request) -> HttpResponse:
    require_admin(request)
    courses = Course.objects.order_by("created_at", "pk")
    courses = matching(courses, request.GET.get("q", ""), ["title"])
    page = Paginator(courses, 50).get_page(request.GET.get("page"))
    lines = {course.pk: _Line(course) for course in page}
    for place in Enrolment.objects.filter(course__in=lines, role=Role.INSTRUCTOR, dropped=False):
        lines[place.course_id].instructors.append(place)
    sittings = Sitting.objects.filter(set__course__in=lines).values_list("set__course")
    for course_id, started_at in sittings.annotate(Max("started_at")):
        lines[course_id].last_used = started_at
    for job in erasing.erasures().filter(course__in=lines).order_by("pk"):
        lines[job.course_id].erasure = job
    return render(request, "operations/courses.html", {"page": page, "lines": lines.values()})


def erase_course(request: Request, course_id: int) -> HttpResponse:
    require_admin(request)
    course = get_object_or_404(Course, pk=course_id)
    form = ConfirmationForm(request, course.title)
    if form.is_valid():
        erasing.erase_course(request.user, course)
        messages.success(request, _("The course is closed, and is being erased."))
        return redirect("all-courses")
    context = {
        "form": form,
        "name": course,
        "course": course,
        "students": course.students().count(),
        "last_used": Sitting.objects.filter(set__course=course).aggregate(at=Max("started_at"))["at"],
        "back": reverse("all-courses"),
    }
    return render(request, "operations/erase.html", context)
