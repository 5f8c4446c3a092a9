"""A course with a past, and a way to fill every table, including those that apps add later."""

import uuid

from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from exercises.models import Exercise, ExerciseVersion
from tests.support.cast import HALF_RIGHT, RIGHT, answer, new_set
from tirage.accounts.models import Session
from tirage.courses.log import record
from tirage.courses.models import Pool

_SAMPLES = {
    models.JSONField: dict,
    models.DateTimeField: timezone.now,
    models.UUIDField: uuid.uuid4,
    models.BooleanField: bool,
    models.IntegerField: lambda: 1,
    models.FloatField: lambda: 0.1,
    models.Field: lambda: "sample",
}


def site_models():
    left_out = ("auth", "contenttypes", "sessions")
    return [m for m in apps.get_models(True) if m._meta.app_label not in left_out and m is not Session]


def live_a_term(cast):
    """Afterwards every table has a row. Those that the course's own work leaves empty are about `student`."""
    homework = new_set(cast.course)
    answer(cast.classmate, homework, RIGHT)
    work = answer(cast.student, homework, HALF_RIGHT)
    record(cast.instructor, "sample", homework, cast.student, reason="Sample")
    own = Exercise.objects.create(name="own")
    version = ExerciseVersion.objects.create(exercise=own, number=1, files=work.variant.version.files)
    Exercise.objects.filter(pk=own.pk).update(latest=version)
    homework.all_items.create(position=9, pool=(pool := Pool.objects.create()), removed=True)
    pool.versions.add(version)
    near = [
        cast.course,
        cast.student,
        cast.student.user,
        homework,
        work,
        work.sitting,
        work.item,
        own,
        version,
    ]
    known = {type(each): each for each in near}

    def value(field):
        if not field.is_relation:
            return next(make for kind, make in _SAMPLES.items() if isinstance(field, kind))()
        if field.name == "actor" or field.name.endswith("_by"):
            return cast.assistant
        return known.get(field.related_model) or row_of(field.related_model)

    def row_of(model):
        needed = [f for f in model._meta.concrete_fields if not (f.null or f.has_default() or f.auto_created)]
        return model.objects.first() or model.objects.create(**{f.name: value(f) for f in needed})

    for model in site_models():
        row_of(model)
    connection.check_constraints()
    return work


def every_row():
    return {model._meta.label: list(model.objects.order_by("pk").values()) for model in site_models()}
