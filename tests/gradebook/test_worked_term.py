import io

import pytest
from python_calamine import CalamineWorkbook

from tests.gradebook.helpers import csv_rows, export, page, table_rows, words
from tests.gradebook.term import FIGURES, TITLES, play


@pytest.fixture
def term(cast, settle):
    return play(cast, settle)


def written(mark=".", excused="EX"):
    def text(value):
        return excused if value == "EX" else "" if value is None else str(value).replace(".", mark)

    return {number: list(map(text, values)) for number, values in FIGURES.items()}


def test_the_gradebook_shows_the_figures_with_their_states(term):
    _header, third, classmate, student, average = table_rows(
        page(term.assistant, "gradebook", term.course.pk)
    )
    assert student[1:] == ["8 late", "5 not among the best", "10", "5", "15.5", "18", "10", "15.5", "13.75"]
    missing = "–not started (counts as zero)"
    assert classmate[1:6] == ["EXexcused", "5 overridden", missing, "7.5 overridden", "EXexcused"]
    assert classmate[6:] == ["5", "15", "–", "10.56"]
    assert (third[1], third[-1]) == ("0", "0")
    assert (average[1], average[-1]) == ("4", "8.1")


def test_students_see_the_same_totals_and_their_working(term):
    own = words(page(term.student, "own-grades", term.course.pk))
    assert "(40 × 18 + 50 × 10 + 10 × 15.5) ÷ (40 + 50 + 10) = 13.75" in own
    assert "H2 It is not among the best marks" in own
    assert "In hospital" not in own
    other = words(page(term.classmate, "own-grades", term.course.pk))
    assert "(40 × 5 + 50 × 15) ÷ (40 + 50) = 10.56" in other
    assert "Excused: In hospital" in other
    assert "Exercise 1, part 2 was set to 2.5 / 2.5: Appeal upheld" in other


def test_the_spreadsheets_have_the_same_figures(term):
    for response in (page(term.instructor, "gradebook-csv", term.course.pk), export(term, format="csv")):
        header, *rows = csv_rows(response)
        assert [title.split(" (/")[0] for title in header[6:-1]] == TITLES
        assert {row[0]: row[6:-1] for row in rows} == written()
        assert (rows[0][1], rows[2][-1]) == ("'=1+1", "H1: late")

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(export(term, format="xlsx").content))
    _header, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert {row[0]: [None if x == "" else x for x in row[6:-1]] for row in rows} == FIGURES
    assert rows[0][1] == "=1+1"

    term.instructor.user.language = "fr"
    term.instructor.user.save()
    french = export(term, format="excel")
    assert french.content.startswith(b"\xef\xbb\xbf")
    assert {row[0]: row[6:-1] for row in csv_rows(french, ";")[1:]} == written(",")


def test_the_presets_have_the_same_figures(term):
    header, possible, *rows = csv_rows(export(term, format="canvas"))
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *TITLES]
    assert possible == ["Points Possible", "", "", "", "", *["10"] * 4, *["20"] * 5]
    assert {row[2]: row[5:] for row in rows} == written()
    assert {row[1] for row in rows} == {""}

    _header, *rows = csv_rows(export(term, format="moodle", key="student_id"))
    assert {row[2]: row[5::2] for row in rows} == written(excused="")
    assert rows[1][6:11:2] == ["Excused", "", "Not started"]

    header, *rows = csv_rows(export(term, format="brightspace"))
    assert header[:3] + header[-1:] == [
        "OrgDefinedId",
        "Username",
        "H1 Points Grade",
        "End-of-Line Indicator",
    ]
    assert {row[0]: row[2:] for row in rows} == {key: [*row, "#"] for key, row in written(excused="").items()}


def test_parts_and_exercises_add_up_to_the_same_figures(term):
    header, _third, classmate, student = csv_rows(export(term, format="csv", detail="part"))
    assert header[6:10] == [f"H1 · 1. {name} (/2.5)" for name in ("mean", "sd", "lower", "upper")]
    assert student[6:12] == ["2", "2", "2", "2", "8", "8"]
    assert classmate[6:24] == [*["EX"] * 6, "2.5", "2.5", "0", "0", "5", "5", *[""] * 6]
    _header, _third, classmate, student = csv_rows(export(term, format="csv", detail="exercise"))
    assert student[6:-1] == ["8", "8", "5", "5", "10", "10", "5", "5", "15.5", "18", "10", "15.5", "13.75"]
    assert classmate[12:14] == ["", "7.5"]
