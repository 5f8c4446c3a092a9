"""A work's attempts, as pages show them."""

from datetime import datetime

import msgspec

from grading.models import Submission
from grading.verdicts import PartMark
from tirage.courses.models import Work
from tirage.prebuilt import Columns

MAX_SHOWN = 20


class Attempt(msgspec.Struct, frozen=True, array_like=True):
    """A submission with its result. The work's figures are read with it, so that they go with its verdicts."""

    pk: int
    received_at: datetime
    state: str
    texts: dict[str, str]
    score: float | None
    marks: dict[str, PartMark] | None
    work_score: float | None
    attempts_used: int


_rows = Columns(
    Submission.objects.order_by("-pk"),
    *("pk", "received_at", "state", "texts", "result__score", "result__parts"),
    *("variant__work__score", "variant__work__attempts_used"),
)


def attempts_at(work: Work, limit: int = MAX_SHOWN) -> list[Attempt]:
    """The latest first."""
    if not work.attempts_used and not work.draft:
        return []
    return msgspec.convert(_rows.find(limit, variant=work.variant_id), list[Attempt])


def as_notice(graded: list[Attempt]) -> bytes:
    """What a grader has just stored, so that the request which waits need not read it back."""
    return msgspec.json.encode(graded)


def from_notice(notice: bytes | None) -> Attempt | None:
    try:
        return next(iter(msgspec.json.decode(notice or b"[]", type=list[Attempt])), None)
    except msgspec.DecodeError:  # During an upgrade, the worker may be of another release.
        return None
