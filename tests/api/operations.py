"""The table of every operation of the API, with who may call it."""

from tests.access.table import INSTRUCTOR, MEMBERS, SIGNED_IN, STAFF, STUDENT, TEACHERS
from tirage.courses import access, exams

# The method and the address; who may; the body; which set it is tried on, if not the answered homework.
OPERATIONS = {
    "GET me": (SIGNED_IN,),
    "GET courses": (SIGNED_IN,),
    "POST courses": (TEACHERS, {"title": "New"}),
    "GET courses/{course_id}": (MEMBERS,),
    "PATCH courses/{course_id}": (INSTRUCTOR, {"title": "New"}),
    "POST courses/{course_id}/copy": (INSTRUCTOR, {"title": "New"}),
    "GET courses/{course_id}/people": (STAFF,),
    "POST courses/{course_id}/people": (INSTRUCTOR, {"student_id": "9"}),
    "POST courses/{course_id}/people/import": (INSTRUCTOR, {"students": [{"student_id": "9"}]}),
    "GET people/{person_id}": (STAFF,),
    "PATCH people/{person_id}": (INSTRUCTOR, {"role": "assistant"}),
    "GET courses/{course_id}/sets": (MEMBERS,),
    "POST courses/{course_id}/sets": (INSTRUCTOR, {"kind": "practice", "title": "New"}),
    "GET sets/{set_id}": (MEMBERS,),
    "PATCH sets/{set_id}": (INSTRUCTOR, {"title": "New"}),
    "DELETE sets/{set_id}": (INSTRUCTOR, None, "exam"),
    "PUT sets/{set_id}/published": (INSTRUCTOR, {"value": False}),
    "PUT sets/{set_id}/released": (INSTRUCTOR, {"value": True}),
    "GET exercises": (TEACHERS | STAFF,),
    "GET sets/{set_id}/items": (MEMBERS,),
    "POST sets/{set_id}/items": (INSTRUCTOR, lambda w: {"exercise_ids": [w.item.version.exercise_id]}),
    "PATCH items/{item_id}": (INSTRUCTOR, {"points": 5}),
    "GET sets/{set_id}/extensions": (STAFF,),
    "POST sets/{set_id}/extensions": (STAFF, {"group": "A", "extra_attempts": 1}),
    "DELETE extensions/{extension_id}": (STAFF,),
    "GET sets/{set_id}/submissions": (MEMBERS,),
    "GET submissions/{submission_id}": (STUDENT | STAFF,),
    "POST items/{item_id}/open": (MEMBERS,),
    "PUT works/{work_id}/draft": (STUDENT, lambda w: {"answers": w.right_answers}),
    "POST works/{work_id}/submissions": (STUDENT, lambda w: {"answers": w.right_answers}),
    "GET sets/{set_id}/sitting": (MEMBERS,),
    "POST sets/{set_id}/start": (MEMBERS, {}, "exam"),
    "POST sets/{set_id}/hand-in": (MEMBERS, None, "running"),
    "GET courses/{course_id}/grades": (MEMBERS,),
}


def prepared(world, operation, allowed, body=None, on="homework"):
    exercise_set = world.homework if on == "homework" else world.exam
    for role in MEMBERS if on == "running" else []:
        exams.start(access.seat_at(getattr(world, role), exercise_set, world.course.created_at), "")
    method, path = operation.split()
    path = path.format(
        course_id=world.course.pk,
        person_id=world.student.pk,
        set_id=exercise_set.pk,
        item_id=world.item.pk,
        work_id=world.work.pk,
        submission_id=world.work.submissions().get().pk,
        extension_id=world.homework.extensions.create(group="B", extra_attempts=1).pk,
    )
    return allowed, (method, f"{path}?confirm=true", body(world) if callable(body) else body)
