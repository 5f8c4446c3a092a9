"""Every errand on every built-in exercise, in a class of 30, of 500 and of 5,000 who have all answered it.

Each request is rolled back. The figures are for the slowest errands, and for any whose count of queries grows.
"""

import statistics
import time
from collections import defaultdict
from copy import copy
from typing import NamedTuple

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from bench.classes import add_students, answered_set
from bench.commands import SIZES
from bench.errands import errands
from exercises.folders import built_in_names
from tests.access.table import NoSuchFile, World
from tests.support.cast import Cast, new_set, opened
from tirage.operations.memory import settle_collector

SLOWEST_SHOWN = 12
SPARE_QUERIES = 2  # A score that happens to change is written, and one that does not is not.


class Cost(NamedTuple):
    ms: float
    queries: int


def answered_world(cast, exercise):
    world = World(cast)
    world.exercise, world.homework = exercise, answered_set(cast.course, [exercise], stock=20)
    world.work, world.exam = opened(cast.student, world.homework)[1], new_set(cast.course, "exam", [exercise])
    connection.cursor().execute("ANALYZE")
    return world


@transaction.atomic
def cost(errand, world):
    action = errand(copy(world))
    connection.queries_log.clear()
    with CaptureQueriesContext(connection) as queries:
        start = time.perf_counter()
        response = action()
        response.getvalue()
        seconds = time.perf_counter() - start
    assert response.status_code < 400, (response.request["PATH_INFO"], response.status_code, world.exercise)
    transaction.set_rollback(True)
    return Cost(1000 * seconds, len(queries))


@transaction.atomic
def costs_on(cast, exercise):
    world, found = answered_world(cast, exercise), {}
    for name, errand in errands().items():
        try:
            found[name] = cost(errand, world)
        except NoSuchFile:
            continue
    transaction.set_rollback(True)
    return found


def all_costs():
    """By errand and exercise, a cost for each size of class."""
    cast, costs = Cast(), defaultdict(lambda: defaultdict(list))
    for exercise in ("logistic-regression", "ci-mean-t"):  # These load every library and template.
        costs_on(cast, exercise)
    settle_collector()  # As a web process does.
    for size in SIZES:
        add_students(cast.course, range(cast.course.students().count(), size), "crowd")
        for exercise in built_in_names():
            for name, each in costs_on(cast, exercise).items():
                costs[name][exercise].append(each)
            connection.cursor().execute("VACUUM")
    return costs


def measure():
    costs, medians, worst = all_costs(), {}, {}
    for name, by_exercise in costs.items():
        by_size = zip(*by_exercise.values(), strict=True)
        medians[name] = [statistics.median(each.ms for each in of_size) for of_size in by_size]
        exercise = max(by_exercise, key=lambda exercise: by_exercise[exercise][-1].ms)
        worst[name] = exercise, [each.ms for each in by_exercise[exercise]]
    steepest = max(medians, key=lambda name: medians[name][-1] / medians[name][-2])
    figures = {
        "errands": len(costs),
        "timed": len(SIZES) * sum(map(len, costs.values())),
        f"most growth from 500 to 5,000: {steepest}": medians[steepest][-1] / medians[steepest][-2],
    }
    for name in sorted(worst, key=lambda name: -worst[name][1][-1])[:SLOWEST_SHOWN]:
        figures |= {f"{name}, median ms": medians[name], f"  on {worst[name][0]}: {name}": worst[name][1]}
    for name, by_exercise in costs.items():
        queries = [max(each.queries for each in size) for size in zip(*by_exercise.values(), strict=True)]
        if queries[-1] > queries[0] + SPARE_QUERIES:
            figures[f"{name}, queries"] = queries
    return figures
