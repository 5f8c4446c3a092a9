"""Every built-in exercise: drawing, marking, and each of its pages and files."""

import random
import statistics
import time
from collections import defaultdict

from django.urls import reverse

from bench.classes import new_class, typed_answers
from exercises.folders import built_in_names
from exercises.generator import draw
from exercises.models import Variant
from grading.marking import mark
from tests.support.cast import form_fields, new_set, opened, signed_in

DRAWS = 21


def timed(action, *arguments):
    start = time.perf_counter()
    outcome = action(*arguments)
    assert getattr(outcome, "status_code", 200) < 400, arguments
    return 1000 * (time.perf_counter() - start)


def times_of(student, client, name):
    """Milliseconds by step, once the exercise and the libraries that it needs are loaded."""
    _, work = opened(student, new_set(student.course, "practice", [name]))
    definition, found = work.variant.definition, defaultdict(list)
    graph, chance = definition.graph, random.Random(1)
    for seed in range(DRAWS):
        found["draw"].append(timed(draw, graph, seed))
        variant = Variant.of(work.variant.version_id, draw(graph, seed))
        given, answers = variant.given_values, variant.answer_values
        right = {n: part.as_typed(answers[n], "en") for n, part in graph.parts.items()}
        wrong = {
            n: f"{chance.uniform(0.1, 0.9):.4f}" if graph.parts[n].is_rounded else x for n, x in right.items()
        }
        found["mark_right"].append(timed(mark, graph, given, answers, right, "en"))
        found["mark_all_wrong"].append(timed(mark, graph, given, answers, wrong, "en"))
    for _each in range(3):
        found["page_with_solution"].append(timed(client.get, work.item.get_absolute_url()))
    texts = {n: x for n, x in typed_answers(work.variant, chance).items() if not graph.parts[n].options}
    found["submit"].append(timed(client.post, reverse("submit", args=[work.pk]), form_fields(work, texts)))
    for kind, names in (("plot", definition.plots), ("data", definition.data)):
        found[kind] = [timed(client.get, reverse(kind, args=[work.pk, each])) for each in names]
    return {step: statistics.median(times) for step, times in found.items() if times}


def measure():
    student = new_class(1, "library").course.students().get()
    client, by_step, figures = signed_in(student), defaultdict(dict), {}
    times_of(student, client, "logistic-regression")  # Loads matplotlib and statsmodels.
    for name in built_in_names():
        for step, milliseconds in times_of(student, client, name).items():
            by_step[step][name] = milliseconds
    for step, times in by_step.items():
        slowest = max(times, key=times.get)
        figures[f"{step}_median_ms"] = statistics.median(times.values())
        figures[f"{step}_slowest_ms ({slowest})"] = times[slowest]
    return figures
