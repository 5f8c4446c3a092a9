"""What a page shows of one part of an exercise. `tirage.courses.boxes` fills these in."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

NOTHING = SafeString()


@dataclass(frozen=True)
class Feedback:
    verdict: str
    name: str
    message: SafeString = NOTHING


Review = list[tuple[str, Feedback | None]]  # For each part: an earlier answer, and its feedback.


@dataclass(frozen=True)
class Option:
    html: SafeString
    checked: bool


@dataclass
class Row:
    field: SafeString
    name: str
    text: str
    feedback: Feedback | None
    prompt: SafeString = NOTHING
    unit: SafeString = NOTHING
    hint: SafeString = NOTHING
    wanted: str = ""
    symbols: SafeString = NOTHING
    several: bool = False
    options: Sequence[Option] = ()
    echo: SafeString = NOTHING
    unreadable: bool = False
    max_length: int = 0  # Only a written part has one.


def part_label(exercise: int, part: int) -> str:
    """A part's name away from its exercise, by the numbers that the student sees."""
    return _("Exercise %(exercise)d, part %(part)d") % {"exercise": exercise, "part": part}
