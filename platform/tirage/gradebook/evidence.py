"""Reading all that the scores of some sittings rest on. Ordinary grading takes one query."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from exercises.models import definition_of
from grading.models import Submission
from tirage.courses.models import ExerciseSet, Sitting, Work
from tirage.gradebook.models import Override, WrittenMark, digest_of
from tirage.prebuilt import Columns, among


class Scored(NamedTuple):
    """An attempt, as far as scoring needs it."""

    submission_id: int
    received_at: datetime
    score: float | None  # None while it is being graded.
    granted: float = 0  # The share that overrides of parts add, which no penalty touches.


class Item(NamedTuple):
    pk: int
    points: float
    removed: bool
    written: bool
    full_marks: bool


class Parts(NamedTuple):
    """One graded attempt, part by part."""

    version_id: UUID
    credits: dict[str, float]
    unmarked: tuple[str, ...] = ()  # Written parts whose text has no mark.


@dataclass
class ItemEvidence:
    """A sitting's attempts at one item, over all the numbers that it has had."""

    item: Item
    stored: dict[int, float | None] = field(default_factory=dict)  # The scores of its works, by id.
    used: dict[int, int] = field(default_factory=dict)  # And their counts of attempts.
    attempts: list[Scored] = field(default_factory=list)
    overrides: dict[str, float] = field(default_factory=dict)  # By part; under "", of the whole item.
    # These two are only read where parts matter.
    version_id: UUID | None = None
    parts: dict[int, Parts] = field(default_factory=dict)  # By submission.


@dataclass
class Evidence:
    items: dict[int, ItemEvidence] = field(default_factory=dict)
    override: float | None = None
    excused: bool = False


def part_shares(version_id: UUID, written: bool) -> dict[str, float]:
    """Each part's share of its exercise."""
    definition = definition_of(version_id)
    weights = {name: part.weight for name, part in definition.graph.parts.items()}
    weights |= definition.written if written else {}
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def gather(exercise_set: ExerciseSet, sittings: Sequence[Sitting], by_part: bool) -> dict[int, Evidence]:
    """By sitting."""
    found = {sitting.pk: Evidence() for sitting in sittings}
    overridden = _read_attempts(found)
    if overridden or exercise_set.has_full_marks or not all(evidence.items for evidence in found.values()):
        _read_decisions(exercise_set, found)
    detailed = {
        work_id: each
        for evidence in found.values()
        for each in evidence.items.values()
        if by_part or each.item.written or any(each.overrides)
        for work_id in each.stored
    }
    if detailed:
        _read_parts(list(found), detailed)
    return found


_attempt_rows = Columns(
    Work.objects.filter(void=False).annotate(
        overridden=Exists(Override.objects.filter(sitting=OuterRef("sitting")))
    ),
    *("overridden", "sitting", "pk", "score", "attempts_used"),
    *(f"variant__submissions__{name}" for name in ("state", "pk", "received_at", "result__score")),
    *("item", *(f"item__{name}" for name in Item._fields[1:])),
)


def _read_attempts(found: dict[int, Evidence]) -> bool:
    """Whether there is an override."""
    rows = _attempt_rows.find(**among("sitting", list(found)))
    for _overridden, sitting_id, work_id, score, used, state, pk, received_at, earned, *facts in rows:
        items = found[sitting_id].items
        each = items.get(facts[0]) or items.setdefault(facts[0], ItemEvidence(Item(*facts)))
        each.stored[work_id], each.used[work_id] = score, used
        if state in (Submission.State.PENDING, Submission.State.GRADED):
            each.attempts.append(Scored(pk, received_at, earned))
    return any(row[0] for row in rows)


def _read_decisions(exercise_set: ExerciseSet, found: dict[int, Evidence]) -> None:
    """These also reach items for which a student has no work."""
    items = [Item(*row) for row in exercise_set.all_items.values_list(*Item._fields)]
    for evidence in found.values():
        evidence.items |= {item.pk: ItemEvidence(item) for item in items if item.pk not in evidence.items}
    overrides = Override.objects.filter(sitting__in=list(found))
    for sitting_id, item_id, part, value in overrides.values_list("sitting", "item", "part", "value"):
        evidence = found[sitting_id]
        if item_id is None:
            evidence.override, evidence.excused = value, value is None
        elif value is not None:
            evidence.items[item_id].overrides[part] = value


def _read_parts(sitting_ids: list[int], detailed: dict[int, ItemEvidence]) -> None:
    marks: dict[int, dict[tuple[str, str], float]] = defaultdict(dict)
    if any(each.item.written for each in detailed.values()):
        written = WrittenMark.objects.filter(work__sitting__in=sitting_ids)
        for work_id, part, digest, credit in written.values_list("work", "part", "digest", "credit"):
            marks[work_id][part, digest] = credit
    works = Work.objects.filter(
        sitting__in=sitting_ids, item__in={each.item.pk for each in detailed.values()}, void=False
    )
    submission = ("pk", "texts", "result__parts", "result__variant__version")
    rows = works.order_by("pk").values_list(
        "pk",
        Coalesce("regraded__version", "variant__version"),
        *(f"variant__submissions__{name}" for name in submission),
    )
    for work_id, in_force, submission_id, texts, verdicts, version_id in rows:
        if (each := detailed.get(work_id)) is None:
            continue
        each.version_id = in_force
        if verdicts is None:
            continue
        credits, unmarked = {name: mark.get("credit", 0) for name, mark in verdicts.items()}, []
        for name in texts.keys() & definition_of(version_id).written.keys() if each.item.written else ():
            if (key := (name, digest_of(texts[name]))) in marks[work_id]:
                credits[name] = marks[work_id][key]
            else:
                unmarked.append(name)
        each.parts[submission_id] = Parts(version_id, credits, tuple(unmarked))
