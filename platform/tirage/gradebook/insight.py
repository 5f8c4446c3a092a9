"""What a class made of a set: how each part went, which mistakes were made, and who is stuck."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import F

from exercises.models import definition_of
from grading.models import Submission
from grading.verdicts import Verdict
from tirage.courses.models import ExerciseSet
from tirage.gradebook.evidence import part_shares

BINS = 10
MIN_FOR_DISCRIMINATION = 5

_SUCCESSES = (Verdict.CORRECT, Verdict.FOLLOW_THROUGH)
_FAILURES = (Verdict.WRONG, Verdict.UNREADABLE)


@dataclass
class PartInsight:
    """Students are given by their enrolments' ids."""

    worth: float  # In points.
    first: dict[int, float] = field(default_factory=dict)  # The credit at each student's first attempt.
    right_at_first: int = 0
    solved: set[int] = field(default_factory=set)
    tries: Counter[int] = field(default_factory=Counter)  # Wrong attempts, by student.
    wrong_answers: dict[object, set[int]] = field(default_factory=lambda: defaultdict(set))
    discrimination: float | None = None

    @property
    def stuck(self) -> list[tuple[int, int]]:
        """Those who have had it wrong and never right, with their tries, the most tries first."""
        return [(student, count) for student, count in self.tries.most_common() if student not in self.solved]

    def common_answers(self, count: int) -> list[tuple[object, int]]:
        shared = Counter({answer: len(who) for answer, who in self.wrong_answers.items() if len(who) > 1})
        return shared.most_common(count)


@dataclass
class ExerciseInsight:
    sample_work: int  # Words need somebody's numbers.
    students: set[int] = field(default_factory=set)
    parts: dict[str, PartInsight] = field(default_factory=dict)
    mistakes: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


def study(exercise_set: ExerciseSet, students: Collection[int]) -> dict[tuple[int, str], ExerciseInsight]:
    """By item and exercise, since a pool has several. It reads the automatic verdicts, before any override."""
    graded = Submission.objects.annotate(work=F("variant__work"), item=F("variant__work__item")).filter(
        variant__work__item__set=exercise_set,
        variant__work__item__removed=False,
        variant__work__void=False,
        state=Submission.State.GRADED,
    )
    rows = graded.order_by("pk").values_list(
        "variant__work__sitting__enrolment",
        "work",
        "item",
        "variant__work__item__points",
        "result__variant__version",
        "result__parts",
    )
    found: dict[tuple[int, str], ExerciseInsight] = {}
    for student, work_id, item_id, points, version_id, verdicts in rows.iterator():
        if student in students:
            key = (item_id, definition_of(version_id).name)
            exercise = found.get(key) or found.setdefault(key, ExerciseInsight(work_id))
            _count(exercise, student, verdicts, version_id, points)
    _discriminate([part for exercise in found.values() for part in exercise.parts.values()])
    return found


def _count(exercise: ExerciseInsight, student: int, verdicts: dict, version_id: UUID, points: float) -> None:
    exercise.students.add(student)
    for name, mark in verdicts.items():
        if name not in exercise.parts:
            exercise.parts[name] = PartInsight(points * part_shares(version_id, written=False)[name])
        part, is_right = exercise.parts[name], mark["verdict"] in _SUCCESSES
        if student not in part.first:
            part.first[student] = mark.get("credit", 0)
            part.right_at_first += is_right
        if is_right:
            part.solved.add(student)
        elif mark["verdict"] in _FAILURES:
            part.tries[student] += 1
            if (answer := mark.get("read_as")) is not None:
                part.wrong_answers[tuple(answer) if isinstance(answer, list) else answer].add(student)
        if mistake := mark.get("mistake"):
            exercise.mistakes[mistake].add(student)


def _discriminate(parts: Sequence[PartInsight]) -> None:
    """The corrected item-total correlation: Pearson's, of a part with the rest of the set, at first attempts."""
    totals: dict[int, float] = defaultdict(float)
    for part in parts:
        for student, credit in part.first.items():
            totals[student] += credit * part.worth
    for part in parts:
        credits = list(part.first.values())
        rest = [round(totals[student] - credit * part.worth, 9) for student, credit in part.first.items()]
        if len(credits) >= MIN_FOR_DISCRIMINATION and len(set(credits)) > 1 and len(set(rest)) > 1:
            part.discrimination = statistics.correlation(credits, rest)


def distribution(shares: Iterable[float]) -> list[int]:
    """Counts by tenth. A score on a boundary goes up, and full marks go in the last."""
    counts = Counter(min(int(share * BINS + 1e-9), BINS - 1) for share in shares)
    return [counts[position] for position in range(BINS)]
