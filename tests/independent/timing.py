"""CPU time of a draw, of a right submission and of one with every box wrong, for the core four.

python -m tests.independent.timing
"""

import time
from functools import partial

import numpy as np

from exercises.folders import find
from exercises.generator import draw
from grading.marking import mark
from tests.independent.students import PAPERS

VARIANTS = 300


def milliseconds(actions):
    times = []
    for action in actions:
        start = time.process_time()
        action()
        times.append(1000 * (time.process_time() - start))
    return f"{np.mean(times):.2f} ({np.percentile(times, 95):.2f})"


def submission(graph, drawn, shrink):
    texts = {
        name: part.written(drawn.answers[name] * (1 - shrink * (5 + position)))
        for position, (name, part) in enumerate(graph.parts.items())
    }
    return partial(mark, graph, drawn.given, drawn.answers, texts, "en")


def main():
    print("| Mean (95th percentile), ms | Draw | All right | All wrong |\n|---|--:|--:|--:|")
    for name in PAPERS:
        graph = find(name).graph
        draws = [draw(graph, seed) for seed in range(VARIANTS)]
        cells = [milliseconds(partial(draw, graph, seed) for seed in range(VARIANTS))]
        cells += [milliseconds(submission(graph, drawn, shrink) for drawn in draws) for shrink in (0, 0.03)]
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
