"""The faults need work to pile up while grading is held, whatever happened before."""

import threading
from dataclasses import dataclass, field

import pytest

from bench.faults.clients import MAX_UNMARKED, Load

STUDENTS = 20


@dataclass
class TwoOutages:
    """The first submissions get their marks late, and from `freezes_after` on none gets any."""

    freezes_after: int
    submissions: int = 0
    stalled: threading.Event = field(default_factory=threading.Event)


class Student:
    def __init__(self, site):
        self.site, self.frozen, self.awaits_marks = site, False, False

    def submit(self, *_):
        self.site.submissions += 1
        self.frozen = self.site.submissions > self.site.freezes_after
        self.awaits_marks = self.frozen or self.site.submissions <= MAX_UNMARKED
        return True

    def has_marks(self, _item):
        if self.frozen:
            self.site.stalled.set()
        return not self.frozen

    def race(self, _item):
        pass


@pytest.mark.parametrize("freezes_after", range(MAX_UNMARKED, MAX_UNMARKED + STUDENTS, 2))
def test_a_thread_stalls_only_once_enough_students_lack_their_marks(freezes_after):
    site = TwoOutages(freezes_after)
    load = Load([Student(site) for _ in range(STUDENTS)], {"steady": 1, "limited": 2}, 1, per_second=1e6)
    assert site.stalled.wait(30)
    load.stop()
    assert not load.errors
    assert site.submissions - freezes_after == MAX_UNMARKED + 1
