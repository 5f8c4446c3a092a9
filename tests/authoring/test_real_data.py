import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from exercises.datasets import read_dataset
from exercises.errors import ExerciseError
from exercises.files import as_text
from exercises.generator import can_share, draw
from exercises.loading import load
from exercises.storage import store_version
from tests.authoring.drafting import changed, new_draft, press
from tests.support.cast import answer, new_set, opened
from tirage.courses import editing

# Each height is ten times its girth, so that a row that has come apart shows.
TREES = (
    "girth,height,kind\n"
    + "".join(f"{n},{10 * n},{'oak' if n % 2 else 'ash'}\n" for n in range(1, 31))
    + "99,NA,elm\n"
)


def sampling(formula, column="rows['girth']", data=TREES):
    files = changed('x = "integer(1000, 90000)"', f'rows = "{formula}"\nx = "sum({column})"')
    return {**files, "trees.csv": data}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffespèce,poids\r\nchêne,1234.5\r\nhêtre,\r\n".encode(),
        "espèce;poids\r\nchêne;1\u00a0234,5\r\nhêtre;#N/A\r\n;\r\n".encode("cp1252"),
        "espèce\tpoids\r\nchêne\t1.234,5\r\nhêtre\t\r\n".encode("utf-16"),
        '"","espèce","poids"\n"1","chêne",1234.5\n"2","hêtre",NA\n'.encode(),
        'sep=,\respèce, poids\rchêne, "1,234.5"\rhêtre, .\r'.encode(),
        'espèce,poids,\nchêne,"1234,5",\n\nhêtre,,\n'.encode(),
    ],
)
def test_a_csv_is_read_as_people_save_it(content):
    columns = read_dataset("a.csv", as_text("a.csv", content)).columns
    assert list(columns) == ["espèce", "poids"]
    assert columns["espèce"].tolist() == ["chêne", "hêtre"]
    np.testing.assert_array_equal(columns["poids"], [1234.5, np.nan])


@pytest.mark.parametrize(
    "text",
    [
        "x\n1,25\n2,5\n",
        "x;y, in kg\n1,250;1,5\n2,500;2,5\n",
        "x\n1.250\n2.500\n",
        "x;y, kg\n1,25;a;\n2,5;b;\n",
    ],
)
def test_a_decimal_comma_is_not_taken_for_a_separator(text):
    assert read_dataset("a.csv", text).columns["x"].tolist() == [1.25, 2.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3,4\n", "must name the columns"),
        ("x,x\n3,4\n", "used twice"),
        ("x,y\n1,2\n3\n", "line 3 cannot be read: it has 1 cells"),
        ("sep=;\nx;y\n1;2\n3\n", "line 4 cannot be read"),
        ('x,y\n1,"2\n3,4\n', "cannot be read"),
        ('x,y\n"1,250",2\n', "decimals or thousands"),
        ("x,y\n", "and then the data"),
        ("x\n" + "1\n" * 20_001, "over 20,000 rows"),
        ("x\n" + "a\n" * 19_000 + "b" * 400, "too long"),
    ],
    ids=range(9),
)
def test_a_csv_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(ExerciseError, match=cause):
        read_dataset("a.csv", text)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", bytes(range(256))), ("en.md", "# Chêne".encode("cp1252"))],
    ids=["data", "words"],
)
def test_a_file_that_is_not_text_is_refused(name, content):
    with pytest.raises(ExerciseError, match="not UTF-8 text"):
        as_text(name, content)


def test_a_sample_is_of_whole_different_rows_with_nothing_missing():
    rows = draw(load("a", sampling("sample(trees, 30, 'girth', 'height')")).graph, 1).given["rows"]
    assert sorted(zip(rows["girth"], rows["height"], strict=True)) == [(n, 10 * n) for n in range(1, 31)]


def test_each_student_gets_their_own_sample_of_a_group():
    graph = load("a", sampling("sample(trees['girth'][trees['kind'] == 'oak'], 5)", "rows")).graph
    samples = [tuple(draw(graph, seed).given["rows"]) for seed in (1, 2, 1)]
    assert samples[0] == samples[2] != samples[1]
    assert set(samples[0]) < set(range(1, 31, 2))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (sampling("sample(trees, 31)"), "the 30 complete rows, not 31"),
        (sampling("sample(trees, 3, 'width')"), "the columns are girth, height, kind, not width"),
        (sampling("trees"), "a value is missing"),
        (changed("x / 2", "sum(trees['girth'])") | {"trees.csv": TREES}, "can only be read in"),
    ],
)
def test_a_sample_that_cannot_be_taken_says_why(files, cause):
    with pytest.raises(ExerciseError, match=cause):
        draw(load("a", files).graph, 1)


def test_exercises_share_a_sample_only_of_the_same_file():
    one, same, other = (
        load("a", sampling("sample(trees, 3)", data=d)).graph for d in (TREES, TREES, TREES + "1,1,a\n")
    )
    assert (can_share([one, same]), can_share([one, other])) == (True, False)


def test_only_the_sample_of_an_uploaded_file_is_stored_for_a_student(cast):
    own, homework = (
        new_draft(cast.instructor, sampling("sample(trees, 3, 'girth')", data="x\n1")),
        new_set(cast.course),
    )
    page = press(cast.instructor, own, "add-data", csv=SimpleUploadedFile("Trees.CSV", TREES.encode()))
    assert "31 rows" in page.text
    editing.add_exercises(homework, [store_version(own.exercise, own.files).pk])
    given = opened(cast.student, homework, 1)[1].variant.given
    girths = given["rows"]["girth"]
    assert (given, len(girths)) == ({"rows": {"girth": girths}, "x": sum(girths)}, 3)
    assert answer(cast.student, homework, {"half": str(sum(girths) / 2)}, 1).score == 1
