"""The loader of a course's own exercise, which checks access."""

from collections.abc import Collection

from django.shortcuts import get_object_or_404

from tirage.accounts.models import User
from tirage.authoring.models import OwnExercise
from tirage.courses.access import INSTRUCTORS, member
from tirage.courses.models import Enrolment


def own_exercise(
    user: User, exercise_id: int, roles: Collection[str] = INSTRUCTORS
) -> tuple[Enrolment, OwnExercise]:
    """Sharing opens an exercise's published versions to the site, and never its draft."""
    found = OwnExercise.objects.select_related("exercise", "saved_by").defer("candidate", "datasets")
    own = get_object_or_404(found, pk=exercise_id)
    return member(user, own.course_id, roles), own
