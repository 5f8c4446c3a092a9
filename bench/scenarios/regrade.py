"""Regrading 10,000 submissions, one for each student, after a wrong formula has been mended."""

import time
from unittest.mock import patch

from django.db import connection
from django.utils import timezone

from bench import classes
from exercises.models import Exercise, Variant
from exercises.storage import store_version
from tirage import dispatch
from tirage.corrections import regrading

STUDENTS = 10_000


def _run(start, queue, slices):
    """Seconds from the request to the end of its jobs, whose slices are run here one after another."""
    started = time.perf_counter()
    made = start()
    while queue:
        began = time.perf_counter()
        dispatch.perform(*(task := queue.pop(0)))
        if task[0] == "job":
            slices.append(time.perf_counter() - began)
    return made, time.perf_counter() - started


def _answered_while_faulty(course):
    """The item, and the mended version. Three students in five are right; the others make a named mistake."""
    exercise = Exercise.objects.get(name="ci-mean-t", built_in=True)
    mended, typed_answers = exercise.latest, classes.typed_answers
    faulty = mended.files["exercise.toml"].replace('"t_quantile(order, df)"', '"t_quantile(order, n / 2)"')
    store_version(exercise, mended.files | {"exercise.toml": faulty})

    def by_the_book(variant, chance):
        return typed_answers(Variant(version=mended, given=variant.given), chance)

    with patch.object(classes, "typed_answers", by_the_book):
        item = classes.answered_set(course, stock=400).items().get()
    return item, store_version(exercise, mended.files)


def measure(students: int = STUDENTS) -> dict[str, float]:
    instructor = classes.new_class(students, "regrade")
    item, version = _answered_while_faulty(instructor.course)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    queue, slices = [], []
    with patch.object(dispatch, "send", lambda *task: queue.append(task) or True):
        regrade, preview = _run(lambda: regrading.preview(item, version), queue, slices)
        _, apply = _run(
            lambda: regrading.apply(instructor, regrade, timezone.now(), never_lower=False), queue, slices
        )
        changed = sum(before != after for before, after in regrade.outcomes.values_list("before", "after"))
        assert regrade.outcomes.filter(stage="applied").count() == students
        _, undo = _run(lambda: regrading.undo(instructor, regrade, timezone.now()), queue, slices)
    assert regrade.outcomes.filter(stage="undone").count() == students
    return {
        "regrade_preview_s": preview,
        "regrade_apply_s": apply,
        "regrade_total_s": preview + apply,
        "regrade_undo_s": undo,
        "regrade_longest_slice_s": max(slices),
        "regrade_scores_changed": changed,
    }
