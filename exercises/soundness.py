"""The reasons for which a draw could not be marked fairly."""

from itertools import combinations

from exercises.graph import Mistake
from exercises.numbers import LARGEST
from exercises.parts import Kind, Part, chosen
from exercises.reach import Reach
from exercises.working import Working


def flaw(working: Working) -> str | None:
    """The first reason to reject the draw. `working` follows every route that a student could type."""
    for part in working.graph.parts.values():
        if reason := _part_flaw(part, working.reaches(part.name)):
            return reason

    first_seen: dict[str, list[tuple[Mistake, list[Reach]]]] = {}
    for mistake in working.possible_mistakes():
        part = working.graph.affected_parts(mistake)[0]
        reaches = working.replacing(mistake.steps).reaches(part.name)
        if fault := (part.fault(reaches[0].value) if reaches else "has no value"):
            return f"with the mistake “{mistake.name}”, “{part.name}” {fault}"
        if _confusable(working, part, reaches, working.reaches(part.name)):
            return f"the mistake “{mistake.name}” could pass at “{part.name}”"
        first_seen.setdefault(part.name, []).append((mistake, reaches))

    for name, mistakes in first_seen.items():
        for (one, its_reaches), (other, reaches) in combinations(mistakes, 2):
            if _confusable(working, working.graph.parts[name], its_reaches, reaches):
                return f"the mistakes “{one.name}” and “{other.name}” could give the same “{name}”"
    return None


def _part_flaw(part: Part, reaches: list[Reach]) -> str | None:
    values = [value for reach in reaches for value in reach.outcomes()]
    if part.is_rounded and all(type(value) is float for value in values):
        values = [min(values), max(values)]
    for value in values:
        if fault := part.fault(value):
            return f"a legitimate value of “{part.name}” {fault}"
    if part.kind is Kind.CHOICE and len(set(map(chosen, values))) > 1:
        return f"legitimate routes disagree about “{part.name}”"
    if part.kind is Kind.PROBABILITY:
        for certainty in (0.0, 1.0):
            if reaches[0].value != certainty and part.matches(certainty, reaches):
                return f"{certainty:g} would pass for the probability “{part.name}”"
    return None


def _confusable(working: Working, part: Part, some: list[Reach], others: list[Reach]) -> bool:
    """Whether one answer could stand both for one of `some` and for one of `others`."""
    working.budget.spend(4 * (len(some) + len(others)))
    if not part.is_numeric:
        working.budget.spend(30 * len(some) * len(others))
        return any(part.matches(reach.value, others) for reach in some)
    its_windows, windows = _windows(part, some), _windows(part, others)
    working.budget.spend(len(its_windows) * len(windows) / 10)
    return any(low <= end and start <= high for low, high in its_windows for start, end in windows)


def _windows(part: Part, reaches: list[Reach]) -> set[tuple[float, float]]:
    return {
        (part.neighbours(reach.span()[0])[0], part.neighbours(reach.span()[1])[1])
        if reach.sways
        else part.neighbours(reach.value)
        for reach in reaches
        if type(reach.value) is float and max(map(abs, reach.span())) < LARGEST
    }
