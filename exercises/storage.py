"""Putting exercises into the database."""

from collections.abc import Mapping

from django.db import transaction

from exercises.folders import LIBRARY, built_in_names, read_files
from exercises.models import Exercise, ExerciseVersion


@transaction.atomic
def store_version(exercise: Exercise, files: Mapping[str, str]) -> ExerciseVersion:
    """Make `files` the exercise's latest version, unless they already are."""
    latest = Exercise.objects.select_for_update().get(pk=exercise.pk).latest
    if latest is None or latest.files != files:
        latest = exercise.versions.create(number=latest.number + 1 if latest else 1, files=files)
        Exercise.objects.filter(pk=exercise.pk).update(latest=latest)
    exercise.latest = latest
    return latest


@transaction.atomic
def store_library() -> None:
    """Store this release's built-in exercises. Sets keep the versions that they were made with."""
    for name in built_in_names():
        exercise, _ = Exercise.objects.get_or_create(name=name, built_in=True)
        store_version(exercise, read_files(LIBRARY / name))
