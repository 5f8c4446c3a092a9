"""Drawing a student's numbers."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from exercises.datasets import read_dataset
from exercises.errors import ExerciseError, ExpressionError, TooMuchWork
from exercises.expressions.budget import MAX_WORK, Budget, held_bytes
from exercises.expressions.formula import Formula, suggestion
from exercises.expressions.values import Value, Values
from exercises.graph import Graph
from exercises.numbers import LARGEST, round_to
from exercises.soundness import flaw
from exercises.working import Routes, Working

MAX_TRIES = 300  # For each exercise that takes part in the draw.
MAX_DRAWN_BYTES = 800_000  # 100,000 numbers. Drawn values are stored for every student.


@dataclass(frozen=True)
class Draw:
    seed: int
    given: Values
    answers: Values
    rejections: tuple[str, ...] = ()


def draw(graph: Graph, seed: int, pinned: Values | None = None, *, vetted: bool = False) -> Draw:
    """One sound draw. Pinned values skip every condition and rejection, unless `vetted`."""
    if not pinned or vetted:
        return draw_together([graph], seed, pinned)[0]
    budget = Budget()
    given = _given(_shared_formulas([graph]), graph.datasets, seed, 0, pinned, budget)
    return Draw(seed, given, answers(Working(graph, given, budget=budget)))


def first_try(graph: Graph, seed: int, budget: Budget) -> Values:
    """The values that a seed gives before any condition or rejection."""
    return _given(graph.draw, graph.datasets, seed, 0, {}, budget)


def draw_together(
    graphs: Sequence[Graph], seed: int, pinned: Values | None = None, budget: Budget | None = None
) -> list[Draw]:
    """One draw for each exercise, in which a name has the same value for all, and which is sound for all."""
    formulas = _shared_formulas(graphs)
    datasets = {name: text for graph in graphs for name, text in _datasets_read(graph).items()}
    rejections: list[str] = []
    budget = budget or Budget(MAX_WORK * len(graphs))
    for attempt in range(MAX_TRIES * len(graphs)):
        given = _given(formulas, datasets, seed, attempt, pinned or {}, budget)
        workings = [Working(g, {n: given[n] for n in g.draw}, Routes.ANY_TYPED, budget) for g in graphs]
        if reason := _rejection(workings):
            rejections.append(reason)
        else:
            return [Draw(seed, w.given, answers(w), tuple(rejections)) for w in workings]
    reason, times = Counter(rejections).most_common(1)[0]
    raise ExerciseError(f"none of {len(rejections)} draws was sound; in {times} of them, {reason}")


def answers(working: Working) -> dict[str, Value]:
    found = {name: working.value(name) for name in working.graph.parts}
    for name, part in working.graph.parts.items():
        if part.is_numeric and (type(found[name]) is not float or abs(found[name]) > LARGEST):
            raise ExerciseError(f"the answer to “{name}” is not a single number of a usable size")
        if not part.is_numeric and (fault := part.fault(found[name])):
            raise ExerciseError(f"the answer to “{name}” {fault}")
    return found


def can_share(graphs: Sequence[Graph]) -> bool:
    """Whether the exercises have a drawn name in common, and draw each shared name in the same way."""
    try:
        _shared_formulas(graphs)
    except ExerciseError:
        return False
    return any(all(name in graph.draw for graph in graphs) for name in graphs[0].draw)


def _shared_formulas(graphs: Sequence[Graph]) -> dict[str, Formula]:
    formulas: dict[str, Formula] = {}
    datasets: dict[str, str] = {}
    for graph in graphs:
        for name, text in _datasets_read(graph).items():
            if datasets.setdefault(name, text) != text or any(name in other.draw for other in graphs):
                raise ExerciseError(f"exercises that share a draw must carry the same {name}.csv")
        for name, formula in graph.draw.items():
            if formulas.setdefault(name, formula).tree != formula.tree:
                raise ExerciseError(f"exercises that share a draw must draw “{name}” by the same formula")
    return formulas


def _datasets_read(graph: Graph) -> dict[str, str]:
    return {
        name: text
        for name, text in graph.datasets.items()
        if any(name in f.names for f in graph.draw.values())
    }


def _given(
    formulas: Mapping[str, Formula],
    datasets: Mapping[str, str],
    seed: int,
    attempt: int,
    pinned: Values,
    budget: Budget,
) -> dict[str, Value]:
    for name in pinned.keys() - formulas.keys():
        hint = suggestion(name, formulas) or f"; the drawn values are {', '.join(formulas)}"
        raise ExerciseError(f"“{name}” is not a drawn value{hint}")
    given: dict[str, Value] = {}
    for name, formula in formulas.items():
        if name in pinned:
            given[name] = pinned[name]
            continue
        # Each name has a stream of its own, so that pinning one value moves no other.
        rng = np.random.default_rng([seed, attempt, zlib.crc32(name.encode())]) if formula.is_random else None
        budget.spend(50 + 3 * formula.size)
        data = {
            each: read_dataset(f"{each}.csv", datasets[each]).columns
            for each in formula.names
            if each in datasets
        }
        try:
            with budget.paying():
                given[name] = _without_noise(formula.evaluate(given | data if data else given, rng))
        except ExpressionError as error:
            raise ExerciseError(f"“{name}” cannot be drawn: {error}") from error
        budget.spend(held_bytes(given[name]) / 100)
    if held_bytes(given) > MAX_DRAWN_BYTES:
        raise ExerciseError(f"the drawn values take more room than {MAX_DRAWN_BYTES // 8:,} numbers")
    return given


def _without_noise(value: Value) -> Value:
    """0.1 + 0.2 is stored as 0.3, so that the number shown is the number used."""
    if isinstance(value, dict):
        return {name: _without_noise(field) for name, field in value.items()}
    if np.asarray(value).dtype.kind != "f":
        return value
    largest = float(np.max(np.abs(value), initial=1))
    if not np.isfinite(largest):
        raise ExpressionError("a value is missing, or is not a finite number")
    return round_to(value, 12 - len(f"{largest:.0f}"))


def _rejection(workings: Sequence[Working]) -> str | None:
    try:
        for working in workings:
            for name, condition in working.graph.conditions.items():
                if not working.holds(condition):
                    return f"the condition “{name}” fails"
        return next(filter(None, map(flaw, workings)), None)
    except TooMuchWork:
        raise
    except ExerciseError as error:
        return str(error)
