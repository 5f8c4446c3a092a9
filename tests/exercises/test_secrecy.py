import pytest

from exercises.errors import ExerciseError
from tests.exercises.small import exercise, one_step, sheet

LABELS = {"labels": "- k: A label\n- leak: It is {{y}}"}


def table(values, label="k"):
    return f'[tables.t]\ncolumns = [{{ label = "{label}", values = "{values}" }}]'


def plot(x):
    return f'[plots.p]\nlayers = [{{ kind = "line", x = "{x}" }}]'


@pytest.mark.parametrize("key", ["statement", "part y", "unit y", "hint y", "mistake m"])
@pytest.mark.parametrize("text", ["{{y}}", "$y = {{y:1}}$", "{{block x}}", "{{block y}}"])
def test_no_text_before_the_solution_may_show_an_answer(key, text):
    words = {key: text, "block x = 2": "{{y}}", "block y = 2": "Two."}
    with pytest.raises(ExerciseError, match=f"“{key}” would show the answer to “y”"):
        exercise(one_step("x", more='[mistakes]\nm = { y = "0" }'), words)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (table("y"), {"statement": "{{table t}}"}),
        (table("[x, y]"), {"statement": "{{table t}}"}),
        (table("x", "leak"), {"statement": "{{table t}}"}),
        (table("['leak']"), {"statement": "{{table t}}"}),
        (plot("y"), {"statement": "{{plot p}}"}),
        (plot("x"), {"statement": "{{plot p}}", "plot p": "At {{y}}."}),
        ('[data.d]\nvalue = "y"', {"statement": "{{data d}}"}),
    ],
)
def test_no_table_plot_or_data_file_of_the_statement_may_show_an_answer(more, words):
    with pytest.raises(ExerciseError, match="would show the answer to “y”"):
        exercise(one_step("x", more=more), LABELS | words)


def test_a_label_cannot_bring_in_a_table_or_a_plot():
    with pytest.raises(ExerciseError, match="cannot hold the table “t”"):
        exercise(one_step("x", more=table("x")), {"labels": "- k: {{table t}}"})


@pytest.mark.parametrize("text", ["&#123;&#123;y}}", r"\{\{y\}\}", "{&#123;unknown}}"])
def test_a_disguised_placeholder_is_never_filled(text):
    with pytest.raises(ExerciseError, match="without entities or backslashes"):
        sheet(exercise(one_step("x"), {"statement": text})).html("statement")


def test_only_what_the_statement_shows_may_be_served_before_the_solution():
    words = {"statement": "{{data d}}", "solution": "{{y}}\n\n{{plot p}}"}
    assert exercise(one_step("x", more=plot("y") + '\n[data.d]\nx = "x"'), words).in_statement == {
        ("data", "d")
    }
