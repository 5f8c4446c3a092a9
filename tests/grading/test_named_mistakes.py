import pytest

from tests.exercises.small import exercise, marks, verdicts

# sd = 10.954, and 10 with the divisor n. R: qt(0.975, 5) = 2.570582, qnorm(0.975) = 1.959964.
MARGIN = """
    [draw]
    x = "2"
    [steps]
    sd = "sqrt(300 * x / 5)"
    critical = "t_quantile(0.975, 5)"
    margin = "100 * critical * sd"
    width = "2 * margin"
    [parts]
    sd = { decimals = 2 }
    margin = { decimals = 2 }
    width = { decimals = 2 }
    [mistakes]
    divides-by-n = { sd = "sqrt(300 * x / 6)" }
    z-for-t = { critical = "normal_quantile(0.975)" }
"""


@pytest.mark.parametrize("margin", ["2147.03", "2146.16", "2147.07", "2146.20"])
def test_a_mistake_is_named_whether_worked_exactly_with_rounding_or_with_tables(margin):
    assert verdicts(exercise(MARGIN), sd="10.95", margin=margin) == ["correct", "z-for-t"]


def test_a_mistake_is_named_when_worked_from_the_students_own_slip():
    assert verdicts(exercise(MARGIN), sd="7", margin="1372") == ["wrong", "z-for-t"]


def test_two_mistakes_on_one_sheet_are_both_named():
    assert verdicts(exercise(MARGIN), sd="10.00", margin="1960") == ["divides-by-n", "z-for-t"]


def test_a_mistake_costs_only_the_part_where_it_is_named():
    marked = marks(exercise(MARGIN), sd="10.00", margin="2570.58", width="5141.16")
    assert [part.mistake for part in marked.parts.values()] == ["divides-by-n", None, None]
    assert marked.score == pytest.approx(2 / 3)


def test_a_mistake_is_named_later_if_its_first_box_is_blank():
    assert verdicts(exercise(MARGIN), margin="2570.58") == ["divides-by-n"]


def test_a_correct_earlier_answer_rules_a_mistake_out():
    assert verdicts(exercise(MARGIN), sd="10.95", margin="2570.58") == ["correct", "wrong"]


def test_a_mistake_is_not_named_on_a_draw_where_it_cannot_be_made():
    small = exercise(MARGIN.replace('6)" }', '6)", when = "x > 5" }'))
    assert verdicts(small, sd="10.00") == ["wrong"]


def test_an_answer_refused_follow_through_is_not_blamed_on_a_mistake_behind_the_slip():
    small = exercise("""
        draw = { x = "2" }
        steps = { a = "x / 4", y = "normal_cdf(a)" }
        parts = { a = { decimals = 2 }, y = { decimals = 2 } }
        mistakes = { halves = { a = "x / 8" } }
    """)
    assert verdicts(small, a="50", y="1.00") == ["wrong", "wrong"]
