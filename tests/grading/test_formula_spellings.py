import pytest

from exercises.folders import find
from exercises.generator import draw
from exercises.parts import Kind, Part
from exercises.reach import Reach
from grading.marking import mark
from grading.reading import read

PART = Part("f", Kind.FORMULA, symbols={"theta": (0.1, 0.9), "n": (5, 50)})


@pytest.mark.parametrize("text", ["n ln θ - ln(1-θ)", "-ln(1-θ) + n lnθ", "(n ln theta) - ln(1 - theta)"])
def test_a_lone_argument_needs_no_brackets(text):
    assert PART.matches(read(PART, text, "en").value, [Reach("n*ln(theta) - ln(1-theta)")])


@pytest.mark.parametrize("text", ["ln θ/2", "ln θ^2", "ln 2θ", "ln θ n"])
def test_an_argument_whose_end_is_unclear_is_unreadable(text):
    assert read(PART, text, "en").problem


def test_a_number_disguised_as_a_formula_earns_no_follow_through():
    graph = find("risk-at-thresholds").graph
    drawn = draw(graph, 1)
    texts = {name: "0.3+t/100000" if "t" in part.symbols else "0.300" for name, part in graph.parts.items()}
    assert mark(graph, drawn.given, drawn.answers, texts, "en").score == 0
