"""The outcome of marking, as stable codes."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from grading.problems import Problem


class Verdict(StrEnum):
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"


class PartMark(Struct, frozen=True, omit_defaults=True):
    """`credit` is the share of the part's weight that was earned."""

    verdict: Verdict
    credit: float = 0
    read_as: Any = None
    mistake: str | None = None
    too_coarse: bool = False
    problem: Problem | None = None
    details: tuple[str, ...] = ()


class Marks(Struct, frozen=True):
    """`score` runs from 0 to 1."""

    score: float
    parts: dict[str, PartMark]
