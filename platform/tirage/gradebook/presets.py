"""The grades as the import pages of learning platforms expect them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from tirage.courses.models import Enrolment
from tirage.gradebook.exports import Table
from tirage.gradebook.series import Series, figure
from tirage.gradebook.totals import Cell, State

# Canvas ignores a column whose title holds one of these, and takes a closing “(12)” for its own id.
_CANVAS_OWN = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade|Status)", re.IGNORECASE)
_CANVAS_ID = re.compile(r"\((\d+)\)\s*$")


def unrecognisable(students: Sequence[Enrolment], platform: str, moodle_key: str) -> list[Enrolment]:
    """Those whom the platform could not tell apart. A student may type anyone's number, so the class list's wins."""
    keys: dict[str, Callable[[Enrolment], str]] = {
        "moodle": lambda student: getattr(student, moodle_key),
        "canvas": lambda student: student.student_id or student.username or student.email or str(student),
        "brightspace": lambda student: student.student_id or student.username,
    }
    known = {student: keys[platform](student).casefold() for student in students}
    everyone = Counter(known.values())
    listed = Counter(key for student, key in known.items() if student.listed)
    return [
        student
        for student, key in known.items()
        if not key or (listed if student.listed else everyone)[key] > 1
    ]


def moodle(students: Sequence[Enrolment], series: Sequence[Series]) -> Table:
    """Any text among the grades cancels Moodle's import, so why a grade is empty goes in a feedback column."""

    def plain(text: str) -> str:
        return text.replace("\\", "/")  # Moodle's escape character.

    words = {State.EXCUSED: _("Excused"), State.NOT_STARTED: _("Not started"), State.STARTED: _("Started")}

    def pair(cell: Cell) -> tuple[float | None, str]:
        return cell.points, words.get(cell.state, "")

    table: Table = [["First name", "Last name", "ID number", "Email address", "Username"]]
    table += [[plain(s.first_name), plain(s.last_name), s.student_id, s.email, s.username] for s in students]
    for each in series:
        table[0] += [plain(each.title), _("%(title)s (feedback)") % {"title": plain(each.title)}]
        for row, cell in zip(table[1:], each.cells, strict=True):
            row += pair(cell)
    return table


def canvas(students: Sequence[Enrolment], series: Sequence[Series]) -> Table:
    """``ID`` is Canvas's own, and stays empty."""
    titles = [_CANVAS_ID.sub(r"[\1]", _CANVAS_OWN.sub(r"\1-", each.title)) for each in series]
    table: Table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", "", "", "", "", *(each.maximum for each in series)],
    ]
    for at, student in enumerate(students):
        name = ", ".join(filter(None, [student.last_name, student.first_name])) or str(student)
        who = [name, "", student.student_id, student.username or student.email, student.group]
        table.append([*who, *(figure(each.cells[at]) for each in series)])
    return table


def brightspace(students: Sequence[Enrolment], series: Sequence[Series]) -> Table:
    titles = [f"{each.title} Points Grade" for each in series]
    table: Table = [["OrgDefinedId", "Username", *titles, "End-of-Line Indicator"]]
    for at, student in enumerate(students):
        table.append([student.student_id, student.username, *(each.cells[at].points for each in series), "#"])
    return table


PRESETS = {"moodle": moodle, "canvas": canvas, "brightspace": brightspace}
