"""The caller, and their courses."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from pydantic import Field

from tirage.api.paging import Page, Paging
from tirage.api.problems import PROBLEMS
from tirage.api.shapes import Given, Id, Shown, optional, validated
from tirage.courses import access, copying
from tirage.courses.forms import CopyCourseForm, CourseForm
from tirage.courses.models import Course as CourseRow
from tirage.courses.models import Enrolment, Role
from tirage.http import Request

router = Router()


class Account(Shown):
    username: str
    first_name: str
    last_name: str
    email: str
    can_teach: bool


class Course(Shown):
    id: int
    title: str
    language: str
    time_zone: str
    role: Role = Field(description="The caller's.")
    person_id: int = Field(description="The caller's place on the class list.")


class CourseChange(Given):
    title: str = optional()
    language: str = optional(examples=["en"])
    time_zone: str = optional(examples=["Europe/Paris"])


class NewCourse(CourseChange):
    title: str


class CourseCopy(Given):
    title: str
    days: int = optional(description="How far the dates move; by default 364.")


def _shown(enrolment: Enrolment) -> dict:
    return vars(enrolment.course) | {"role": enrolment.role, "person_id": enrolment.pk}


def _require_right_to_create(request: Request) -> None:
    if not request.user.can_teach:
        raise PermissionDenied(_("Ask the site's administrator to let you create courses."))


@router.get("me", response={200: Account, **PROBLEMS})
def get_account(request: Request) -> object:
    return request.user


@router.get("courses", response={200: Page[Course], **PROBLEMS})
def list_courses(request: Request, paging: Query[Paging]) -> dict:
    places = request.user.enrolments.filter(dropped=False).select_related("course")
    return paging.of_pairs(request, ((place.course_id, place) for place in places), _shown)


@router.post("courses", response={201: Course, **PROBLEMS})
def create_course(request: Request, body: NewCourse) -> Status:
    _require_right_to_create(request)
    form = validated(CourseForm(instance=CourseRow()), body.sent())
    course = copying.create_course(form.instance, request.user)
    return Status(201, _shown(access.member(request.user, course.pk)))


@router.get("courses/{course_id}", response={200: Course, **PROBLEMS})
def get_course(request: Request, course_id: Id) -> dict:
    return _shown(access.member(request.user, course_id))


@router.patch("courses/{course_id}", response={200: Course, **PROBLEMS})
def change_course(request: Request, course_id: Id, body: CourseChange) -> dict:
    enrolment = access.member(request.user, course_id, access.INSTRUCTORS)
    form = validated(CourseForm(instance=enrolment.course), body.sent())
    enrolment.course.save(update_fields=form.changed_data)
    return _shown(enrolment)


@router.post("courses/{course_id}/copy", response={201: Course, **PROBLEMS})
def copy_course(request: Request, course_id: Id, body: CourseCopy) -> Status:
    """The sets are copied as drafts, with their rules. People, work and extensions are not."""
    enrolment = access.member(request.user, course_id, access.INSTRUCTORS)
    _require_right_to_create(request)
    form = validated(CopyCourseForm(), body.sent())
    course = copying.copy_course(enrolment.course, request.user, **form.cleaned_data)
    return Status(201, _shown(access.member(request.user, course.pk)))
