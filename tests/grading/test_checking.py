import pytest

from exercises.folders import find
from grading.checking import check
from tests.exercises.small import exercise, one_step
from tirage.languages import set_up_translation


def faults(toml, words=None, count=5):
    set_up_translation()
    return " ".join(check(exercise(toml, words), count).faults)


def drawing(formula, more=""):
    return one_step("x", more=more).replace('"2"', f'"{formula}"')


def test_a_sound_exercise_has_no_faults():
    set_up_translation()
    report = check(find("bayes-screening"), 10)
    assert (report.faults, report.draws) == ([], 10)


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (drawing("uniform(0, 1)"), "the drawn value “x” is not rounded"),
        (drawing("integer(1, 9)", '[conditions]\nlarge = "x > 9"'), "the condition “large” fails"),
        (drawing("integer(1, 9)", '[mistakes]\ntiny = { y = "x + 0.001" }'), "“tiny” could pass at “y”"),
        (one_step("1 / (x - 2)"), "the step “y” has no value"),
    ],
)
def test_unsound_mathematics_is_reported_with_its_seed_and_cause(toml, cause):
    assert faults(toml).startswith("seed 1: ")
    assert cause in faults(toml)


def test_students_who_share_their_answers_too_often_are_reported():
    assert "draw from wider ranges" in faults(drawing("integer(1, 3)"), count=30)


def test_a_mistake_that_can_never_be_made_is_reported():
    toml = drawing("integer(1, 99999)", '[mistakes]\nnever = { y = "2 * x", when = "x < 0" }')
    assert "“never” could be made on none of the draws" in faults(toml, count=100)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"solution": r"$\nonsense$"}, "cannot be typeset"),
        ({"statement": "{{block x}}", "block x = 0": "None."}, "the text for “block x = 2” is missing"),
    ],
)
def test_words_that_cannot_be_shown_are_reported_with_their_file(words, cause):
    assert "en.md: " in faults(one_step("x"), words)
    assert cause in faults(one_step("x"), words)
