"""Carrying a course's way of adding up over to its copy."""

from collections.abc import Mapping

from tirage.courses.models import Course, ExerciseSet
from tirage.gradebook.models import Scheme


def copy_scheme(original: Course, course: Course, sets: Mapping[int, ExerciseSet]) -> None:
    """The scale, categories, weights and outside columns, without any mark. `sets` are by their originals' ids."""
    if scheme := Scheme.objects.filter(course=original).first():
        Scheme.objects.create(course=course, scale=scheme.scale)
    categories = {
        each.pk: course.categories.create(name=each.name, weight=each.weight, best=each.best)
        for each in original.categories.order_by("pk")
    }
    for column in original.columns.order_by("pk"):
        if column.set_id is None or column.set_id in sets:
            column.pk, column.course = None, course
            column.set, column.category = (
                sets.get(column.set_id or 0),
                categories.get(column.category_id or 0),
            )
            column.save()
