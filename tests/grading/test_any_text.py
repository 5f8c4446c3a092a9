from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.folders import find
from exercises.generator import draw
from exercises.numbers import localised
from exercises.parts import Part
from exercises.reach import Reach
from grading.reading import read
from tests.independent import hostile
from tests.independent.students import PAPERS
from tirage.languages import set_up_translation

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)
languages = st.sampled_from(["en", "fr", "es", "cs"])
texts = st.text(max_size=40) | st.lists(st.sampled_from(hostile.TYPED_PIECES), max_size=12).map("".join)
decimals = st.decimals(-(10**7), 10**7, places=6)


@pytest.fixture(autouse=True, scope="module")
def _translation():
    set_up_translation()


@quick
@given(texts, languages)
def test_no_text_crashes_the_reader_or_the_echo(text, language):
    for part in hostile.PARTS:
        hostile.read_and_echo(part, text, language)


@settings(quick, max_examples=100)
@given(st.sampled_from(list(PAPERS)), st.lists(texts | st.floats().map(repr), min_size=6, max_size=6))
def test_no_submission_crashes_the_marker(name, typed):
    graph = find(name).graph
    hostile.mark_anything(graph, draw(graph, 1), dict(zip(graph.parts, typed, strict=False)), "en")


@quick
@given(decimals, languages)
def test_a_number_as_the_site_writes_it_is_read_back_unchanged(number, language):
    assert read(Part("y", decimals=2), localised(f"{number:f}", language), language).value == float(number)


@quick
@given(decimals, st.integers(0, 5), st.sampled_from([ROUND_DOWN, ROUND_HALF_UP]), st.integers(-2, 2))
def test_the_tolerance_is_that_of_decimal_arithmetic(value, places, rounding, units):
    unit = Decimal(1).scaleb(-places)
    answer = value.quantize(unit, rounding) + units * unit
    is_right = Part("y", decimals=places).matches(float(answer), [Reach(float(value))])
    assert is_right == (abs(answer - value) < unit)
