"""Feeds hostile texts to the reader, the marker and the authors' evaluator, and reports CPU times.

python -m tests.independent.fuzz [--count 20000] [--seed 1]
"""

import argparse
import contextlib
import gc
import resource
import sys
import time
from functools import partial
from random import Random

import numpy as np

from exercises.errors import ExerciseError
from exercises.folders import find
from exercises.generator import draw
from tests.exercises.small import files, one_step
from tests.independent import hostile
from tests.independent.students import PAPERS
from tirage.languages import set_up_translation

MEMORY_LIMIT = 4 * 2**30  # A runaway allocation must fail here, and not exhaust the machine.


def joined(random, pieces):
    return "".join(random.choices(pieces, k=random.choice([1, 2, 3, 5, 8, 30, 150])))


def typed_texts(random, count):
    for _ in range(count):
        part, text = random.choice(hostile.PARTS), joined(random, hostile.TYPED_PIECES)
        yield (part.name, text), partial(hostile.read_and_echo, part, text, random.choice(["en", "fr"]))


def submissions(random, count):
    variants = [(graph := find(name).graph, draw(graph, seed)) for name in PAPERS for seed in range(5)]

    def text():
        number = f"{random.uniform(-1, 1):.{random.randint(1, 5)}f}"
        extreme = f"{number}e{random.randint(-330, 310)}"
        return random.choice([number, number, extreme, joined(random, hostile.TYPED_PIECES)])

    for _ in range(count // 5):
        graph, drawn = random.choice(variants)
        texts = {name: text() for name in graph.parts}
        yield texts, partial(hostile.mark_anything, graph, drawn, texts, "en")


def expressions(random, count):
    for _ in range(count):
        text = joined(random, hostile.AUTHOR_PIECES)
        yield text, partial(hostile.evaluate_anything, text, np.random.default_rng(1))


def call(random, name):
    count = hostile.ARITIES[name] - (random.random() < 0.2)
    return f"{name}({', '.join(random.choices(hostile.ARGUMENTS, k=count))})"


def calls(random, count):
    for name in hostile.ARITIES:
        for _ in range(max(count // len(hostile.ARITIES), 1)):
            text = call(random, name)
            yield text, partial(hostile.evaluate_anything, text, np.random.default_rng(1))


def use_or_refuse(sources):
    with contextlib.suppress(ExerciseError):
        hostile.use_in_full(sources)


def odd_exercises(random, count):
    kinds = ["decimals = 2", "significant = 2", 'kind = "count"', 'kind = "choice", options = ["less", "x"]']
    kinds.append('kind = "formula", symbols = { x = [1, 2] }')
    for _ in range(count // 10):
        values = [random.choice([*hostile.ARGUMENTS, "x"]) for _ in range(3)]
        answer = random.choice(["x", values[0], call(random, random.choice(list(hostile.ARITIES)))])
        more = f"""
            [mistakes]
            slip = {{ y = "{values[1]}", when = "{random.choice(["true", values[2]])}" }}
            [tables.t]
            columns = [{{ label = "less", values = "z" }}]
            [data.d]
            z = "z"
            [code]
            r = "{{{{z}}}}"
        """
        toml = one_step(answer, random.choice(kinds), more).replace("[steps]", f'[steps]\nz = "{values[2]}"')
        shown = random.choice(["{{z}}", "${{z:9%}}$", "{{z:1s}}", "{{table t}}", "{{data d}}", "{{block z}}"])
        words = {"solution": shown, "labels": "- less: k", "block z = 1": "One."}
        yield (toml, shown), partial(use_or_refuse, files(toml, words))


def greedy_exercises(random, count):
    for name, sources in hostile.greedy_exercises().items():
        yield name, partial(use_or_refuse, sources)


TARGETS = {
    "Typed texts, read and echoed": typed_texts,
    "Submissions to the core four": submissions,
    "Authors' expressions": expressions,
    "Calls with hostile arguments": calls,
    "Exercises with odd values": odd_exercises,
    "Greedy exercises": greedy_exercises,
}


def timed(action):
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def fuzz(title, cases):
    times, crashes = [], {}
    slowest = 0, None
    for case, action in cases:
        try:
            taken = timed(action)
            if slowest[0] < taken < 500:
                taken = min(taken, timed(action))  # The first run may have paid for an import.
        except Exception as error:
            crashes.setdefault(repr(error)[:100], case)
            continue
        times.append(taken)
        slowest = max(slowest, (taken, case), key=lambda pair: pair[0])
    median, high = np.percentile(times, [50, 99])
    print(f"| {title} | {len(times):,} | {len(crashes)} | {median:.2f} | {high:.2f} | {slowest[0]:,.1f} |")
    print(f"  slowest: {slowest[1]!a:.200}", file=sys.stderr)
    for error, case in crashes.items():
        print(f"  {error!a}: {case!a:.400}", file=sys.stderr)
    return bool(crashes)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    set_up_translation()
    gc.freeze()
    print("| Target | Cases | Crashes | Median (ms) | 99th percentile (ms) | Slowest (ms) |")
    print("|---|--:|--:|--:|--:|--:|")
    failures = [
        fuzz(title, cases(Random(arguments.seed), arguments.count)) for title, cases in TARGETS.items()
    ]
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
