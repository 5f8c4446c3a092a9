"""The grades as tables for a spreadsheet: by set, by exercise or by part."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from exercises.models import definition_of
from tirage import spreadsheets
from tirage.courses.models import Enrolment, ExerciseSet, SetItem
from tirage.courses.scoring import Assessment, assess
from tirage.gradebook.evidence import part_shares
from tirage.gradebook.series import Series, figure
from tirage.gradebook.table import Grades, rounded
from tirage.gradebook.totals import Cell, State
from tirage.languages import active_language
from tirage.template_filters import labelled, points

Table = list[list[spreadsheets.Cell]]

NAME_COLUMNS = 3


def item_name(item: SetItem) -> str:
    if item.version_id is None:
        return _("Drawn from a pool")
    return definition_of(item.version_id).words_for(active_language()).title


def grade_table(grades: Grades, series: Sequence[Series], detail: str = "set") -> Table:
    """With the `detail` ``exercise`` or ``part``, each set's column comes after those that make it up."""
    students = [row.student for row in grades.rows]
    sets = {each.key: each.set for each in grades.headings if each.set and detail != "set"}
    columns: list[Series] = []
    for each in series:
        if each.key in sets:
            columns += _details(sets[each.key], each, students, by_part=detail == "part")
        columns.append(each)
    who = [
        _("Student number"),
        _("Last name"),
        _("First name"),
        _("E-mail address"),
        _("Username"),
        _("Group"),
    ]
    table: Table = [[*who, *(f"{each.title} (/{points(each.maximum)})" for each in columns), _("Notes")]]
    flags = {"late": _("late"), "pending": _("awaiting a mark"), "overridden": _("overridden")}
    for at, student in enumerate(students):
        notes = [
            labelled(each.title, ", ".join(word for flag, word in flags.items() if getattr(cell, flag)))
            for each in series
            if (cell := each.cells[at]).late or cell.pending or cell.overridden
        ]
        names = [student.student_id, student.last_name, student.first_name]
        figures = [figure(each.cells[at]) for each in columns]
        table.append([*names, student.email, student.username, student.group, *figures, " | ".join(notes)])
    return table


def _details(
    exercise_set: ExerciseSet, whole: Series, students: Sequence[Enrolment], by_part: bool
) -> Iterator[Series]:
    """Points are after penalties, so the parts of an exercise add up to it unless it is overridden."""
    items, positions = list(exercise_set.items()), {student.pk: at for at, student in enumerate(students)}
    empty = [cell if cell.state is State.EXCUSED else Cell(State.NOT_STARTED) for cell in whole.cells]
    sittings = [each for each in exercise_set.sittings.all() if each.enrolment_id in positions]
    for sitting in sittings:
        sitting.enrolment = students[positions[sitting.enrolment_id]]
    columns: dict[int, dict[str, Series]] = {item.pk: {} for item in items}
    cells: dict[float, Cell] = {}

    def put(assessment: Assessment, series: Series, earned: float | None) -> None:
        if earned is not None and not assessment.standing.excused:
            cell = cells.get(earned) or cells.setdefault(earned, Cell(State.SCORED, rounded(earned)))
            series.cells[positions[assessment.sitting.enrolment_id]] = cell

    totals = {
        item.pk: Series("", f"{whole.title} · {number}. {item_name(item)}", item.points, list(empty))
        for number, item in enumerate(items, start=1)
    }
    for assessment in assess(exercise_set, sittings, by_part=by_part):
        for number, item in enumerate(items, start=1):
            if (scored := assessment.items.get(item.pk)) is None or scored.score is None:
                continue
            put(assessment, totals[item.pk], scored.score * item.points)
            if not (by_part and scored.version_id):
                continue
            exercise = f" {definition_of(scored.version_id).name} ·" if item.pool_id else ""
            for name, share in part_shares(scored.version_id, item.written).items():
                title = f"{whole.title} · {number}.{exercise} {name}"
                if title not in columns[item.pk]:
                    columns[item.pk][title] = Series("", title, share * item.points, list(empty))
                if name in scored.parts:
                    put(assessment, columns[item.pk][title], scored.parts[name] * item.points)
    for item in items:
        yield from [*columns[item.pk].values(), totals[item.pk]]
