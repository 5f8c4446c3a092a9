"""Opening the gradebook and downloading its CSV for 2,000 students and 20 sets, and rescoring 10,000 works."""

import random
import statistics
import time
from collections.abc import Callable

from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from bench.classes import answered_set, new_class
from tests.support.cast import days, new_set, signed_in
from tirage.courses.models import Course, Sitting, Work
from tirage.courses.scoring import rescore_set

STUDENTS, SETS, RUNS = 2000, 20, 5
EXERCISES = ["ci-mean-t", "bayes-screening", "mle-normal", "ci-proportion", "two-gaussians"]


def _scored_set(course: Course, chance: random.Random) -> None:
    """The gradebook reads only sittings, so these have scores and no works."""
    exercise_set, now = new_set(course, due_at=days(-1)), timezone.now()
    Sitting.objects.bulk_create(
        Sitting(
            enrolment=student,
            set=exercise_set,
            started_at=now,
            points=chance.randint(0, 200) / 20,
            late=chance.random() < 0.05,
        )
        for student in course.students()
        if chance.random() < 0.95
    )


def measure(clock: Callable[[], float] = time.perf_counter) -> dict[str, float]:
    instructor, chance = new_class(STUDENTS, name="gradebook"), random.Random(1)
    course, client = instructor.course, signed_in(instructor)
    worked = answered_set(course, EXERCISES, stock=20)
    for _ in range(SETS - 1):
        _scored_set(course, chance)
    category = course.categories.create(name="Homework", weight=1, best=SETS - 2)
    for exercise_set in course.all_sets.all():
        course.columns.create(set=exercise_set, category=category)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")

    def seconds(name: str, pk: int) -> float:
        """The median, through all the middleware and without a network."""
        times = []
        for _ in range(RUNS):
            start = clock()
            assert client.get(reverse(name, args=[pk]), SERVER_NAME="localhost").status_code == 200
            times.append(clock() - start)
        return statistics.median(times)

    figures = {
        "gradebook_open_s": seconds("gradebook", course.pk),
        "gradebook_csv_s": seconds("gradebook-csv", course.pk),
        "set_results_s": seconds("set-results", worked.pk),
    }
    Work.objects.filter(item__set=worked).update(score=None)
    worked.sittings.update(points=None)
    start = clock()
    with transaction.atomic():
        rescore_set(worked)
    return figures | {"rescore_10000_works_s": clock() - start}
