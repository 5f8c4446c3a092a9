"""Reporting a problem, and replying to it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from tirage.corrections.models import Report
from tirage.courses.log import record
from tirage.courses.models import Enrolment, Work
from tirage.courses.refusal import Refusal

MAX_AN_HOUR = 10
MAX_A_WORK = 20


@transaction.atomic
def report(work: Work, text: str, now: datetime) -> Report:
    """The same text sent twice is one report."""
    student = Enrolment.objects.select_for_update(no_key=True).get(pk=work.sitting.enrolment_id)
    if same := work.reports.filter(text=text, replied_at=None).first():
        return same
    if work.reports.count() >= MAX_A_WORK:
        raise Refusal(_("You have sent as many reports as one exercise takes. Speak to your instructor."))
    recent = Report.objects.filter(work__sitting__enrolment=student, sent_at__gt=now - timedelta(hours=1))
    if recent.count() >= MAX_AN_HOUR:
        raise Refusal(_("You have sent many reports in the last hour. Try again later."))
    return work.reports.create(text=text, sent_at=now)


@transaction.atomic
def reply(actor: Enrolment, report: Report, text: str, seen: str, now: datetime) -> None:
    """`seen` is the reply that the writer had before them, so that nobody overwrites a colleague unawares."""
    stored = Report.objects.select_for_update().get(pk=report.pk).reply
    if stored == text:
        return
    if stored.split() != seen.split():
        raise Refusal(_("A colleague has replied meanwhile. Send again to replace their reply, shown above."))
    Report.objects.filter(pk=report.pk).update(reply=text, replied_by=actor, replied_at=now, dismissed=False)
    sitting = report.work.sitting
    record(actor, "report-answered", sitting.set, sitting.enrolment, report=report.pk)
