import re
from html import unescape
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.cast import new_member, signed_in
from tirage.courses.models import Course

FOLDER = Path(__file__).parents[1] / "reference" / "rosters"


@pytest.fixture
def bring_in(cast):
    """Previews a file or a pasted text, then confirms. Returns the preview."""
    client, address = signed_in(cast.outsider), reverse("import-roster", args=[cast.outsider.course_id])

    def post(source, fields=None, **more):
        is_file = (FOLDER / source[:50]).is_file()
        form = (
            {"file": SimpleUploadedFile(source, (FOLDER / source).read_bytes())}
            if is_file
            else {"text": source}
        )
        page = client.post(address, form).text
        rows, shown = (
            unescape(re.search(f'name="{name}" value="(.*?)"', page)[1]) for name in ("rows", "shown")
        )
        fields = fields or shown.split(",")
        client.post(address, {"rows": rows, "field": fields, "shown": ",".join(fields), "import": 1, **more})
        return page

    return post


def students(cast):
    return cast.outsider.course.students()


def test_the_same_class_from_six_systems_is_six_students(cast, bring_in):
    for path in sorted(FOLDER.glob("*-*")):
        bring_in(path.name)
    place = students(cast).get(student_id="04120733")
    assert students(cast).count() == 6
    assert (place.first_name, place.last_name, place.email, place.group) == (
        "Jiří",
        "Dvořák",
        "jdvorak@example.edu",
        "A",
    )
    assert not Course.objects.get(pk=place.course_id).join_open


def test_a_list_that_lost_its_leading_zeros_finds_the_same_students(cast, bring_in):
    bring_in("ID;Name\n0042;Sample, One")
    bring_in("ID;Name;Group\n42;Sample, One;B")
    assert list(students(cast).values_list("student_id", "group")) == [("0042", "B")]


def test_namesakes_with_other_numbers_are_other_people(cast, bring_in):
    bring_in("ID;Name\n1;Sample, One")
    bring_in("ID;Name\n2;Sample, One")
    assert students(cast).count() == 2


def test_an_address_that_belongs_to_another_number_is_named(cast, bring_in):
    bring_in("ID;Name;Email\n1;Sample, One;one@example.org")
    assert "Row 2: Two Sample has the details of another place" in bring_in(
        "ID;Name;Email\n2;Sample, Two;one@example.org"
    )
    assert students(cast).get().first_name == "One"


def test_columns_can_be_reassigned(cast, bring_in):
    bring_in("One\tSample\t0001\nTwo\tSample\t0002", ["first_name", "last_name", "student_id"])
    assert students(cast).get(student_id="0002").first_name == "Two"


def test_those_no_longer_listed_are_dropped_only_on_request(cast, bring_in):
    bring_in("ID\n1\n2")
    bring_in("ID\n1")
    assert students(cast).count() == 2
    bring_in("ID\n1", drop_absent="on")
    assert students(cast).get().student_id == "1"


def test_an_import_never_hands_a_place_to_someone_who_typed_its_number(cast, bring_in):
    new_member(cast.outsider.course, "pretender", student_id="1")
    bring_in("ID;Name\n1;Sample, One")
    assert students(cast).get(listed=True).user is None
