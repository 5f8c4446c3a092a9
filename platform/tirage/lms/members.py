"""Giving a platform's people their places in a linked course. No account is chosen here."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from tirage.courses.log import record
from tirage.courses.models import Course, Enrolment, Role
from tirage.courses.models.course import new_code
from tirage.lms.claims import Person
from tirage.lms.columns import queue_course
from tirage.lms.models import CourseLink, Member

NAMES = ("first_name", "last_name")
KEYS = ("student_id", "username", "email")


def lock_course(link: CourseLink) -> None:
    """Held by whatever changes members, so that a launch and a sync cannot both add the same person."""
    Course.objects.select_for_update(no_key=True).get(pk=link.course_id)


class _Imported:
    """The course's listed places, by each detail that can tell who they are for."""

    def __init__(self, link: CourseLink) -> None:
        self.held = set(link.members.values_list("enrolment", flat=True))
        self.places: dict[tuple[str, str], list[Enrolment]] = defaultdict(list)
        for place in link.course.enrolments.filter(listed=True):
            self.add(place)

    def add(self, place: Enrolment) -> None:
        for key in KEYS:
            if value := getattr(place, key):
                self.places[key, value.casefold()].append(place)

    def has_number(self, number: str) -> bool:
        return bool(self.places.get(("student_id", number.casefold())))

    def take(self, person: Person) -> tuple[Enrolment | None, str]:
        """The one free place that is plainly this person's, and the detail that shows it."""
        for key in KEYS:
            found = self.places.get((key, getattr(person, key).casefold()), [])
            if len(found) != 1 or (place := found[0]).pk is None or place.pk in self.held:
                continue
            numbers = {number.casefold() for number in (place.student_id, person.student_id) if number}
            # People can often change their own address, so it never leads to a place that is in use.
            if place.role == person.role and len(numbers) < 2 and not (key == "email" and place.user_id):
                self.held.add(place.pk)
                return place, key
        return None, ""


@transaction.atomic
def admit(
    link: CourseLink, people: Sequence[Person], now: datetime, own: Enrolment | None = None
) -> tuple[list[Member], list[Member]]:
    """Returns the members that were known, and the new ones. `own` is the place of one person's proven account."""
    lock_course(link)
    by_subject = {person.subject: person for person in people if person.role}
    rows = link.members.filter(subject__in=by_subject)
    known = list(rows.select_related("enrolment"))
    rows.update(seen_at=now)
    for member in known:
        _follow(member, by_subject.pop(member.subject))
    new = _add(link, list(by_subject.values()), now, own) if by_subject else []
    queue_course(link, [member for member in new if member.matched_by or member.enrolment == own])
    return known, new


def _add(link: CourseLink, people: Sequence[Person], now: datetime, own: Enrolment | None) -> list[Member]:
    imported, members, fresh = _Imported(link), [], []
    own = own if own and own.pk not in imported.held else None
    for person in people:
        place, matched_by = (None, "") if own and (own.listed or own.is_staff) else imported.take(person)
        if place is None:
            place = own or Enrolment(course=link.course, last_name=f"{link.platform} {person.subject[:12]}")
            if not (place.listed or place.is_staff):
                _vouch_for(place, person, number_is_taken=imported.has_number(person.student_id))
                imported.add(place)
            if not place.is_staff:
                place.role = str(person.role)
            if place.pk:
                place.save()
            else:
                fresh.append(place)
        said = {"name": str(person), "role": person.role, "seen_at": now}
        members.append(
            Member(link=link, subject=person.subject, enrolment=place, matched_by=matched_by, **said)
        )
    Enrolment.objects.bulk_create(fresh)
    return Member.objects.bulk_create(members)


def _vouch_for(place: Enrolment, person: Person, *, number_is_taken: bool) -> None:
    """Nothing that a student typed may stay as a key of a listed place."""
    for name in (*KEYS, *(NAMES if str(person) else ())):
        setattr(place, name, getattr(person, name))
    place.student_id, place.listed = "" if number_is_taken else person.student_id, True


def _follow(member: Member, person: Person) -> None:
    """Carry over what has changed on the platform since it last spoke of this person."""
    place = member.enrolment
    changes: dict[str, object] = {}
    if str(person) and str(person) != member.name and not member.matched_by:
        changes |= {name: getattr(person, name) for name in NAMES}
    if person.email and not place.email:
        changes["email"] = person.email
    if person.role != member.role and not is_last_instructor(place):
        changes["role"] = person.role
    if member.left:
        changes["dropped"] = False
    if changes := {name: value for name, value in changes.items() if getattr(place, name) != value}:
        vars(place).update(changes)
        place.save(update_fields=list(changes))
        record(place, "place-changed", None, place, fields=list(changes))
    said = {"name": str(person) or member.name, "role": person.role, "left": False}
    if any(getattr(member, name) != value for name, value in said.items()):
        vars(member).update(said)
        member.save(update_fields=list(said))
    if changes.keys() & {"role", "dropped"}:
        queue_course(member.link, [member])


def is_last_instructor(place: Enrolment) -> bool:
    teaching = Enrolment.objects.filter(course=place.course_id, role=Role.INSTRUCTOR, dropped=False)
    return place.is_instructor and not teaching.filter(user__isnull=False).exclude(pk=place.pk).exists()


@transaction.atomic
def undo_match(actor: Enrolment, member: Member, now: datetime) -> None:
    """Give a wrongly matched person a place of their own. The imported place keeps its work."""
    link, place = member.link, member.enrolment
    lock_course(link)
    holder = link.platform.identities.filter(subject=member.subject, user=place.user_id or 0).first()
    if holder and not is_last_instructor(place):
        Enrolment.objects.filter(pk=place.pk).update(user=None, invitation_code=new_code())
    name = (member.name or f"{link.platform} {member.subject[:12]}")[:100]
    member.enrolment = link.course.enrolments.create(last_name=name, role=member.role, listed=True)
    member.matched_by, member.name = "", ""
    member.save()
    member.scores.update(points=None, maximum=None, due_at=now)
    record(actor, "lms-match-undone", None, place)
