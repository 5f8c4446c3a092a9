from xml.etree import ElementTree

import pytest

from exercises.errors import ExerciseError
from exercises.plotting import check_plot, plot_svg
from tests.exercises.small import exercise, one_step, sheet

EVERY_SHAPE = """
    { kind = "curve", y = "t^2", label = "k" }, { kind = "area", y = "t^2", start = 0, end = 0.5 },
    { kind = "path", x = "[0, 1]", y = "[1, 0]" }, { kind = "points", x = "[0, 1]", y = 1 },
    { kind = "bars", x = "[0, 1]", y = "[1, 2]" }, { kind = "segments", x = 0, y = 0, x2 = 1, y2 = 1 },
    { kind = "line", y = "x" }, { kind = "line", x = 0, when = "x > 5", label = "hidden" }
"""


def plotted(layers, label="A label", language="en"):
    more = f'[plots.p]\nx = [0, 1]\nx_label = "k"\nlayers = [{layers}]'
    words = {"labels": f"- k: {label}\n- hidden: Hidden"}
    return sheet(exercise(one_step("x", more=more), words, language), language)


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_a_plot_is_svg_in_the_readers_language_and_colour_scheme():
    svg = plot_svg(plotted(EVERY_SHAPE, "Seuil {{x:1}}", "fr"), "p")
    assert {"Seuil 2,0", "0,2"} <= set(texts(svg))
    assert "Hidden" not in svg
    assert "prefers-color-scheme:dark" in svg


def test_a_label_is_plain_text_and_the_same_plot_is_the_same_file():
    label = "</text><script>alert(1)</script> $a$"
    one, again = (plot_svg(plotted('{ kind = "line", x = 0 }', label), "p") for _ in range(2))
    assert label in texts(one)
    assert "<script" not in one
    assert one == again


def test_a_tree_shows_the_count_at_each_node():
    svg = plot_svg(plotted('{ kind = "tree", y = "[100, 95, 5]", labels = ["k", "k", "k"] }'), "p")
    assert {"100", "95", "5"} <= set(texts(svg))


@pytest.mark.parametrize("action", [check_plot, plot_svg])
@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        ('{ kind = "points", x = 1, y = "\'a\'" }', "something other than numbers"),
        ('{ kind = "points", x = "transpose([[1, 2]])", y = "[1, 2]" }', "something other than numbers"),
        ('{ kind = "curve", y = "t", start = "[0, 1]" }', "must be one number"),
        ('{ kind = "bars", x = "sequence(1, 20000)", y = 1 }', "300 bars"),
        ('{ kind = "points", x = "sequence(1, 20000)", y = 1 },' * 3, "40,000 points"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(action, layers, cause):
    with pytest.raises(ExerciseError, match=cause):
        action(plotted(layers), "p")
