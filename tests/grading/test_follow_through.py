import pytest

from tests.exercises.small import exercise, marks, verdicts

CHAIN = """
    draw = { x = "2" }
    steps = { a = "x + 1", b = "x + 3", y = "10 * a + b", z = "y / 2" }
    parts = { a = { decimals = 2 }, b = { decimals = 2 }, y = { decimals = 2 }, z = { decimals = 2 } }
"""


def after(first, formula, part="decimals = 2"):
    return exercise(f"""
        draw = {{ x = "2" }}
        steps = {{ a = "0.3", y = "{formula}" }}
        parts = {{ a = {{ {first} }}, y = {{ {part} }} }}
    """)


def test_one_slip_costs_once():
    marked = marks(exercise(CHAIN), a="4", b="5", y="45", z="22.5")
    assert [p.verdict for p in marked.parts.values()] == ["wrong", "correct", *["follow-through"] * 2]
    assert marked.score == 0.75


def test_the_author_may_give_follow_through_a_share_of_the_marks():
    assert marks(exercise("    follow_through = 0.5" + CHAIN), a="4", b="5", y="45", z="22.5").score == 0.5


def test_the_true_answer_stays_correct_after_a_slip():
    assert verdicts(exercise(CHAIN), a="4", y="35") == ["wrong", "correct"]


def test_it_passes_through_a_blank_box():
    assert verdicts(exercise(CHAIN), a="4", z="22.5") == ["wrong", "follow-through"]


@pytest.mark.parametrize("y", ["46", "45", "36"])
def test_it_may_rest_on_any_of_several_slips(y):
    assert verdicts(exercise(CHAIN), a="4", b="6", y=y)[-1] == "follow-through"


@pytest.mark.parametrize(
    ("a", "y", "verdict"),
    [("4.1", "46.43", "follow-through"), ("4.1", "46.6", "wrong"), ("4", "45.3", "wrong")],
)
def test_a_slip_of_two_or_more_digits_stands_for_all_that_rounds_to_it(a, y, verdict):
    assert verdicts(exercise(CHAIN), a=a, y=y)[-1] == verdict


def test_there_is_none_from_zeros():
    assert verdicts(exercise(CHAIN), a="0", b="0", y="5", z="0") == ["wrong"] * 4


@pytest.mark.parametrize(("p", "y", "verdict"), [("1", "4", "wrong"), ("0.5", "3.5", "follow-through")])
def test_there_is_none_from_a_certain_probability(p, y, verdict):
    assert verdicts(after('kind = "probability", decimals = 2', "a + 3"), a=p, y=y)[-1] == verdict


def test_there_is_none_from_one_number_copied_from_box_to_box():
    assert verdicts(after("decimals = 2", "a^2 / 7"), a="7", y="7") == ["wrong", "wrong"]
    assert verdicts(exercise(CHAIN), a="7", b="7", y="77") == ["wrong"] * 3


def test_there_is_none_where_twice_the_slip_would_match_as_well():
    assert verdicts(after("decimals = 2", "normal_cdf(a)"), a="50", y="1.00") == ["wrong", "wrong"]


def test_a_number_follows_the_students_own_formula_unless_that_is_a_bare_constant():
    small = exercise("""
        draw = { x = "2" }
        steps = { f = "'n^2'", y = "at(f, 'n', 3)" }
        parts = { f = { kind = "formula", symbols = { n = [1, 5] } }, y = { decimals = 1 } }
    """)
    assert verdicts(small, f="2n", y="6") == ["wrong", "follow-through"]
    assert verdicts(small, f="0", y="0") == ["wrong", "wrong"]
    assert verdicts(small, f="5", y="5") == ["wrong", "wrong"]
