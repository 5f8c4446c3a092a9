import re

import pytest

from exercises.errors import ExerciseError
from tests.exercises.small import exercise, one_step, sheet

ATTACK = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def html(text, more="", words=None, language="en"):
    small = exercise(one_step("x", more=more), {"statement": text, **(words or {})})
    return sheet(small, language).html("statement")


def outline(text):
    return (
        re.sub(r"<math.*?</math>", "M", html(text))
        .replace('<span class="nowrap">', "<")
        .replace("</span>", ">")
    )


@pytest.mark.parametrize(
    "text",
    [
        ATTACK,
        f"`{ATTACK}`",
        f"```{ATTACK}\n{ATTACK}\n```",
        f"| {ATTACK} |\n|-|",
        "&lt;script&gt;",
        f"${ATTACK}$",
        rf"$$\text{{{ATTACK}}}$$",
        rf"$\operatorname{{{ATTACK}}}$",
        "[a](javascript:alert(1))",
        "[a](JaVa&#115;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a](data:text/html,x)",
        "[a](/x '\" onclick=\"alert(1)')",
        "![a](/tracker.png)",
    ],
)
def test_no_html_or_script_gets_through_a_text(text):
    assert not re.search(r'(?i)<script|<img|href="(javascript|data)|" onclick', html(text))


@pytest.mark.parametrize("tex", [r"\href{javascript:x}{y}", r'\color{red" onload="x}y', r"\def\a{x}\a"])
def test_mathematics_cannot_link_style_or_define(tex):
    with pytest.raises(ExerciseError):
        html(f"${tex}$")


def test_no_html_gets_through_labels_data_or_a_plots_text():
    more = f"""
        [tables.t]
        columns = [{{ label = "k", values = "['k']" }}]
        [data.d]
        x = "['{ATTACK}']"
        [plots.p]
        layers = [{{ kind = "line", x = 1 }}]
    """
    words = {"labels": f"- k: {ATTACK}", "plot p": f'">{ATTACK}'}
    assert html("{{table t}}\n\n{{data d}}\n\n{{plot p}}", more, words).count("&lt;script&gt;") == 4


def test_a_data_file_holds_no_spreadsheet_formula():
    small = exercise(one_step("x", more="[data.d]\nname = \"['=1+1', 'b']\"\nsize = \"[-1.5, x]\""))
    assert sheet(small).csv("d") == "name,size\n'=1+1,-1.5\nb,2\n"


def test_dollars_stay_money():
    assert html("It costs $5 and $10.") == "It costs $5 and $10."


def test_markdown_and_mathematics_are_rendered_with_the_students_values():
    assert html("**Take** $x = {{x}}$") == "<strong>Take</strong> <math><mi>x</mi><mo>=</mo><mn>2</mn></math>"


def test_a_block_is_chosen_by_a_value():
    assert html("{{block x}}", words={"block x = 1": "One.", "block x = 2": "Two."}) == "Two."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the mean ($m$), then", "the mean <(M),> then"),
        ("$a$, $b$ and $c$.", "<M,> M and <M.>"),
        ("$a$($b$)", "M<(M)>"),
        ("the $p$-value", "the <M->value"),
        ("«\u00a0$a$\u00a0» vaut $b$\u202f?", "<«\u00a0M\u00a0»> vaut <M\u202f?>"),
    ],
)
def test_inline_mathematics_keeps_its_brackets_and_punctuation_on_its_line(text, expected):
    assert outline(text) == expected


def test_displayed_mathematics_is_never_held_on_a_line():
    assert "nowrap" not in html("So ($$a$$).")
