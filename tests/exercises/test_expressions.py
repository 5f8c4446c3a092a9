from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.errors import ExpressionError
from exercises.expressions.formula import Formula
from exercises.expressions.values import as_json
from tests.independent import fuzz, hostile


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2 + 2^3^2 - 6 / 3 * 2", 504),
        ("not 1 > 2 and (false or 2 >= 2)", True),
        ("[1, 2, 3] * 2 + [1, 0, 1]", [3, 4, 7]),
        ("[5, 6, 7][[1, 0, 1] == 1]", [5, 7]),
        ("[[1, 2], [3, 4]][2, 1] + sum([[1, 2], [3, 4]][1])", 6),
        ("if(true, 1, 1 / 0)", 1),
        ("if([true, false], 'a', 'b')", ["a", "b"]),
        ("pick('b', 'a', 1 / 0, 'b', 2)", 2),
        ("round([2.675, -0.125], 2)", [2.68, -0.13]),
        ("[floor(0.29 * 100), ceil(0.07 * 100)]", [29, 7]),
        ("at(formula(-3, 'x^', 2), 'x', 2)", -12),
    ],
)
def test_an_expression_has_the_value_that_hand_arithmetic_gives(text, value):
    assert as_json(Formula(text).evaluate({})) == value


@pytest.mark.parametrize(
    "text",
    [
        *("__import__('os')", "eval('1')", "'a'.upper()", "[1].__class__", "at('open(1)')", "'a' * 9"),
        *("9^9^9", "(-8)^0.5", "[1, 2][0]", "[1, 2][3]", "sequence(1, 1e9)", "repeat([1, 2], [1e9, -1e9])"),
    ],
)
def test_code_and_values_that_do_not_exist_are_refused(text):
    with pytest.raises(ExpressionError):
        Formula(text).evaluate({})


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(max_size=30) | st.lists(st.sampled_from(hostile.AUTHOR_PIECES), max_size=12).map("".join))
def test_no_text_crashes_the_authors_parser_or_evaluator(text):
    hostile.evaluate_anything(text, np.random.default_rng(1))


def test_no_function_crashes_on_hostile_arguments():
    for _, call in fuzz.calls(Random(1), 4000):
        call()
