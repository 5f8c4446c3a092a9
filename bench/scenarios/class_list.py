"""Importing 2,000 students through the page: the upload and its preview, then the confirmation."""

import time

from django.core.files.uploadedfile import SimpleUploadedFile

from bench.classes import new_class
from bench.errands import import_class_list
from tests.support.cast import signed_in

STUDENTS = 2000


def measure():
    instructor, figures = new_class(0, "class-list"), {}
    client = signed_in(instructor)
    for name, groups in (("first_import_s", 12), ("again_with_new_groups_s", 7)):
        lines = [f"Sample;Student {n};{n:08};s{n}@example.org;G{n % groups}\n" for n in range(STUDENTS)]
        content = "Prénom;Nom;Numéro d'identification;Adresse de courriel;Groupes\n" + "".join(lines)
        start = time.perf_counter()
        import_class_list(
            client, instructor.course, {"file": SimpleUploadedFile("list.csv", content.encode("cp1252"))}
        )
        figures[name] = time.perf_counter() - start
        assert instructor.course.students().values("group").distinct().count() == groups
        assert instructor.course.students().count() == STUDENTS
    return figures
