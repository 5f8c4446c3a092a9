"""The fault run's zeros mean something only if its audit can count."""

from dataclasses import replace

import pytest

from bench.faults import audit
from bench.faults.clients import Receipt

RECEIPT = Receipt(work=1, texts={"mean": "1.58"}, score=0.25, at=100)
STORED = audit.Stored(work=1, texts={"mean": "1.58"}, state="graded", score=0.25, graded_at=139, results=1)


@pytest.mark.parametrize(
    ("stored", "faults"),
    [
        ([STORED], set()),
        ([replace(STORED, texts={"mean": "1.5"})], {"lost"}),
        ([STORED, STORED], {"doubled"}),
        ([replace(STORED, results=2)], {"doubled"}),
        ([replace(STORED, state="pending")], {"ungraded"}),
        ([replace(STORED, score=0.5)], {"ungraded"}),
        ([replace(STORED, graded_at=141)], {"ungraded"}),
    ],
)
def test_each_kind_of_loss_is_counted(stored, faults):
    counts = audit.count([RECEIPT], stored, outages=[(99, 110), (120, 130)])
    assert {name for name, count in counts.items() if count} == {"acknowledged", *faults}


def test_an_attempt_past_the_limit_is_found():
    assert audit.wrong_works([RECEIPT] * 2, [(1, 2, 0.25, 2)]) == []
    assert audit.wrong_works([RECEIPT] * 3, [(1, 3, 0.25, 2)]) == [1]
