from tests.access.table import INSTRUCTOR, MEMBERS, NOBODY, STAFF, Row
from tests.gradebook.helpers import with_written
from tests.support.cast import answer


def course(world):
    return [world.work.item.set.course_id]


def column(world):
    return [world.course.columns.create(title="Project", maximum=20).pk]


def sitting(world):
    return [world.work.item.set_id, world.student.pk]


def script(world):
    work = answer(world.student, with_written(world.course), {"area": "By independence."})
    return [work.submissions().get().pk, "area"]


ROWS = [
    Row("own-grades", MEMBERS, course),
    Row("gradebook", STAFF, course),
    Row("gradebook-csv", STAFF, course),
    Row("grade-exports", STAFF, course),
    Row("fill-file", STAFF, course),
    Row("grade-scheme", INSTRUCTOR, course),
    Row("grade-scheme", INSTRUCTOR, course, post={"scale": "20"}),
    Row("new-column", INSTRUCTOR, course),
    Row("student-grades", STAFF, lambda w: [w.student.pk]),
    Row("student-grades", NOBODY, lambda w: [w.assistant.pk]),
    Row("outside-marks", STAFF, column),
    Row("outside-marks", STAFF, column, post={}),
    Row("edit-column", INSTRUCTOR, column),
    Row("import-marks", STAFF, column),
    Row("course-log", STAFF, course),
    Row("set-results", STAFF, lambda w: [w.work.item.set_id]),
    Row("override", STAFF, sitting, post={"target": "set", "points": "10", "reason": "Appeal"}),
    Row("override", NOBODY, lambda w: [w.homework.pk, w.outsider.pk]),
    Row("withdraw-override", STAFF, lambda w: [*sitting(w), 1], post={}),
    Row("next-written", STAFF, lambda w: [w.item.pk, "area"]),
    Row("mark-written", STAFF, script),
    Row("mark-written", STAFF, script, post={"points": "1"}),
]
