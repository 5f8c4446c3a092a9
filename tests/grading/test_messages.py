import pytest
from django.utils import translation

from exercises.parts import Kind, Part
from grading.messages import echo, precision_wanted, problem_message, remark, verdict_name
from grading.problems import Problem
from grading.reading import read
from grading.verdicts import PartMark, Verdict
from tirage.languages import set_up_translation

NUMBER = Part("y", decimals=2)
PROBABILITY = Part("y", Kind.PROBABILITY, significant=3)


@pytest.fixture(autouse=True)
def _in_english():
    set_up_translation()
    with translation.override("en"):
        yield


def echoed(part, text, language="en"):
    return echo(part, read(part, text, language), language)


def test_the_echo_gives_the_value_as_read_with_the_languages_decimal_mark():
    assert echoed(PROBABILITY, "8,75 %") == "Read as 0.0875"
    assert echoed(NUMBER, "-1.250", "fr") == "Read as −1,250"
    assert echoed(NUMBER, "  ") == ""


def test_fewer_digits_than_asked_draw_a_notice_on_form_alone():
    assert "fewer digits" in echoed(PROBABILITY, "0.09")
    assert "fewer digits" not in echoed(PROBABILITY, "0.0900")
    assert "fewer digits" not in echoed(PROBABILITY, "1/2")


def test_a_message_offers_what_to_type_instead():
    assert "1234 or 1.234" in echoed(NUMBER, "1,234")
    assert "ln or log10" in echoed(NUMBER, "log(2)")
    assert "8.75 %" in echoed(PROBABILITY, "8.75")


def test_a_formula_is_echoed_typeset():
    part = Part("y", Kind.FORMULA, symbols={"n": (1, 9), "lambda": (1, 2)})
    assert "<mfrac><mi>n</mi><mi>λ</mi></mfrac>" in echoed(part, "n/lambda")


def test_every_problem_and_verdict_has_words():
    assert all(problem_message(problem, ("1", "2"), "en") for problem in Problem)
    assert len({verdict_name(verdict) for verdict in Verdict}) == len(Verdict)


def test_a_coarse_answer_is_told_the_precision_wanted():
    assert precision_wanted(NUMBER) == "2 decimals"
    assert "3 significant figures" in remark(PROBABILITY, PartMark(Verdict.WRONG, too_coarse=True), "en")
