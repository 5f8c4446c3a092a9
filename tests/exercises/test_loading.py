import pytest

from exercises.errors import ExerciseError
from exercises.folders import find
from exercises.loading import load
from tests.exercises.small import exercise, files, one_step


def refusal(sources):
    with pytest.raises(ExerciseError) as caught:
        load("small", sources)
    return str(caught.value)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("xx + 1", "“xx” is not defined before this point; did you mean “x”?"),
        ("y + 1", "“y” is not defined before this point"),
        ("sqr(x)", "there is no function “sqr”; did you mean “sqrt”?"),
        ("log(x)", "write ln or log10"),
        ("t_quantile(x)", "the arguments of t_quantile are (p, df)"),
        ("normal(0, 1)", "random functions belong in [draw]"),
        ("(x + 1", "is a bracket left open?"),
        ("x.real", "cannot be read from “.real”"),
        ("x" + "+1" * 1000, "longer than 2000 characters"),
        ("-" * 61 + "x", "nested more than 60 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_step_is_refused_with_its_file_line_and_cause(formula, cause):
    message = refusal(files(one_step(formula)))
    assert message.startswith("exercise.toml, line 5, [steps] y: ")
    assert cause in message


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("weight = 1", "give either decimals or significant"),
        ("decimal = 2", "unknown field `decimal`"),
        ('kind = "count", decimals = 2', "takes neither"),
        ('kind = "choice"', "two or more different options"),
        ('kind = "formula", symbols = { n = [5, 1] }', "the lower first"),
        ("decimals = 2, above = nan", "a bound is a finite number"),
    ],
)
def test_a_faulty_part_is_refused_with_its_line_and_cause(part, cause):
    message = refusal(files(one_step("x", part)))
    assert message.startswith("exercise.toml, line 7, [parts] y: ")
    assert cause in message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"part y": None}, "the text for “part y” is missing"),
        ({"hint z": "A hint."}, "“hint z” belongs to nothing"),
        ({"remarks": "Some."}, "“## remarks” is no section"),
        ({"statement": "{{xx}}"}, "there is no value “xx”"),
        ({"statement": "{{x.real}}"}, "is no placeholder"),
        ({"statement": "{{block x}}", "block x = 2": "{{block x}}"}, "includes itself"),
        ({"labels": "no dash"}, "write each line as “- key: text”"),
    ],
)
def test_faulty_words_are_refused_with_their_file_and_cause(words, cause):
    message = refusal(files(one_step("x"), words, "fr"))
    assert message.startswith("fr.md: ")
    assert cause in message


def test_broken_and_missing_files_are_named():
    sound = files(one_step("x"))
    assert "line 2" in refusal(sound | {"exercise.toml": 'topic = "tests"\n[draw\n'})
    assert "exercise.toml: " in refusal(sound | {"exercise.toml": "topic = " + "9" * 5000})
    assert "exercise.toml is missing" in refusal({"en.md": sound["en.md"]})
    assert "add a file such as en.md" in refusal({"exercise.toml": sound["exercise.toml"]})
    assert "en.md is longer than 100,000" in refusal(sound | {"en.md": "a" * 100_001})
    assert "en.md is not UTF-8" in refusal(sound | {"en.md": "# \ud800"})


def test_parts_are_asked_in_the_order_in_which_they_are_worked():
    toml = 'draw = {}\nsteps = { a = "1", b = "a" }\nparts = { b = { decimals = 1 }, a = { decimals = 1 } }'
    assert "“a”, which must be asked before it" in refusal(files(toml))


def test_a_folder_saved_on_windows_loads(tmp_path):
    for name, text in files(one_step("x")).items():
        (tmp_path / name).write_text(text, "utf-8-sig", newline="\r\n")
    assert find(str(tmp_path)).words["en"].title == "A title"


def test_a_missing_language_falls_back_on_one_that_is_written():
    assert exercise(one_step("x"), language="cs").language_for("fr") == "cs"
