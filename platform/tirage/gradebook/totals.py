"""Adding a student's marks up. Nothing here touches the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    NOT_STARTED = "not-started"
    STARTED = "started"  # With nothing graded yet.
    SCORED = "scored"
    EXCUSED = "excused"
    WITHHELD = "withheld"  # Only in what a student sees.


class Cell(NamedTuple):
    """One student in one column. `share` is what enters the total, or None if nothing does."""

    state: State
    points: float | None = None
    share: float | None = None
    late: bool = False
    pending: bool = False
    overridden: bool = False


@dataclass(frozen=True)
class Pot:
    """Columns that are averaged together: a category, or the whole of a course that has none."""

    weight: float
    best: int | None
    members: Sequence[tuple[int, float]]  # The position and the weight of each column.


class Sum(NamedTuple):
    total: float | None  # A share, like those of the pots.
    pots: list[float | None]
    dropped: list[int]  # The positions of the marks that "best N" leaves out.


def add_up(cells: Sequence[Cell], pots: Sequence[Pot]) -> Sum:
    """Weighted means, in which whatever has no share leaves its weight to the rest."""
    shares: list[float | None] = []
    dropped: list[int] = []
    earned = possible = 0.0
    for pot in pots:
        marks = [(share, weight, at) for at, weight in pot.members if (share := cells[at].share) is not None]
        if pot.best and len(marks) > pot.best:
            # Of two equally low marks, the student is better off without the heavier.
            marks.sort(key=lambda mark: (-round(mark[0], 9), mark[1]))
            dropped += [at for _share, _weight, at in marks[pot.best :]]
            del marks[pot.best :]
        if not marks:
            shares.append(None)
            continue
        mean = sum([share * weight for share, weight, _at in marks]) / sum([mark[1] for mark in marks])
        shares.append(mean)
        earned += mean * pot.weight
        possible += pot.weight
    return Sum(earned / possible if possible else None, shares, dropped)
