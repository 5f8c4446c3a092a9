from tests.access.table import ADMIN, EVERYONE, NOBODY, SIGNED_IN, Row

ROWS = [
    Row("health", EVERYONE),
    Row("ready", EVERYONE),
    Row("metrics", NOBODY),
    Row("own-data", SIGNED_IN),
    Row("all-courses", ADMIN),
    Row("erase-person", ADMIN, lambda w: [w.student.user_id]),
    Row("erase-person", ADMIN, lambda w: [w.student.user_id], post={"name": "student"}),
    Row("erase-course", ADMIN, lambda w: [w.course.pk]),
    Row("erase-course", ADMIN, lambda w: [w.course.pk], post={"name": "Statistics"}),
]
