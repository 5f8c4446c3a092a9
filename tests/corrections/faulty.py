"""The t interval, published with the normal quantile by mistake and then mended."""

from django.utils import timezone

from exercises.models import Exercise
from exercises.storage import store_version
from tests.support.cast import RIGHT, new_set
from tirage.corrections import regrading
from tirage.courses.models import Sitting

# On R's "sleep": 1.58 ± 1.96 × 1.23 / √10. The mended exercise gives it 75%, since one slip costs once.
WITH_Z = RIGHT | {"lower": "0.82", "upper": "2.34"}

WRONG_FORMULA = ('critical = "t_quantile(order, df)"', 'critical = "normal_quantile(order)"')
ITS_MISTAKE = ('{ critical = "normal_quantile(order)" }', '{ critical = "1" }')


def publish(*edits):
    """The built-in exercise with these replacements in all its files, as its latest version."""
    exercise = Exercise.objects.get(name="ci-mean-t", built_in=True)
    files = exercise.versions.get(number=1).files
    for old, new in edits:
        assert any(old in text for text in files.values())
        files = {name: text.replace(old, new) for name, text in files.items()}
    return store_version(exercise, files)


def faulty_set(course, kind="homework", **rules):
    publish(ITS_MISTAKE, WRONG_FORMULA)
    return new_set(course, kind, **rules)


def previewed(exercise_set, settle, version=None):
    regrade = regrading.preview(exercise_set.items()[0], version or publish())
    settle()
    regrade.refresh_from_db()
    return regrade


def applied(cast, regrade, settle, **options):
    regrading.apply(cast.instructor, regrade, timezone.now(), **options)
    settle()
    regrade.refresh_from_db()
    assert regrade.state == "applied"
    return regrade


def regraded(cast, exercise_set, settle, version=None, **options):
    return applied(cast, previewed(exercise_set, settle, version), settle, **options)


def undo(cast, regrade, settle):
    regrading.undo(cast.instructor, regrade, timezone.now())
    settle()
    regrade.refresh_from_db()
    assert regrade.state == "undone"


def points(student, exercise_set):
    return Sitting.objects.get(enrolment=student, set=exercise_set).points
