from django.utils import timezone

from tests.access.rows.courses import course, item, work
from tests.access.table import INSTRUCTOR, MEMBERS, STAFF, STUDENT, Row
from tirage.corrections import regrading, reporting


def regrade(world):
    return [regrading.preview(world.item, world.item.version).pk]


def report(world):
    return [reporting.report(world.work, "Why?", timezone.now()).pk]


def notice(world):
    return [world.course.pk, *report(world)]


ROWS = [
    Row("item-versions", INSTRUCTOR, item),
    Row("item-versions", INSTRUCTOR, item, post={"action": "full-marks"}),
    Row("regrade", INSTRUCTOR, regrade),
    Row("regrade", INSTRUCTOR, regrade, post={"action": "apply"}),
    Row("report-problem", STUDENT, work),
    Row("report-problem", STUDENT, work, post={"text": "Why?"}),
    Row("reports", STAFF, course),
    Row("report", STAFF, report),
    Row("report", STAFF, report, post={"text": "Because."}),
    Row("dismiss-reply", MEMBERS, notice, post={}),
    Row("dismiss-notice", MEMBERS, notice, post={}),
]
