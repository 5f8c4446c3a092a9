from tests.exercises.small import exercise, marks, verdicts

# Tables: 1 − Φ(1.8) = 0.0359, 1 − Φ(2.5) = 0.0062.
Z_TEST = """
    [draw]
    x = "2"
    [steps]
    z = "0.9 * x"
    p = "2 * normal_sf(z)"
    decision = "if(p < 0.05, 'reject', 'keep')"
    [parts]
    z = { decimals = 2 }
    p = { kind = "probability", decimals = 3 }
    decision = { kind = "choice", options = ["reject", "keep"] }
    [mistakes]
    one-tail = { p = "normal_sf(z)" }
    wrong-scale = { z = "1.5 * x" }
"""


def test_a_conclusion_must_agree_with_a_correct_p_value():
    assert verdicts(exercise(Z_TEST), p="0.072", decision="keep") == ["correct", "correct"]
    assert verdicts(exercise(Z_TEST), p="0.072", decision="reject") == ["correct", "wrong"]


def test_a_conclusion_follows_from_a_named_mistake():
    assert verdicts(exercise(Z_TEST), p="0.036", decision="reject") == ["one-tail", "follow-through"]
    assert verdicts(exercise(Z_TEST), z="3.00", decision="reject") == ["wrong-scale", "follow-through"]


def test_a_conclusion_follows_from_a_p_value_that_is_itself_follow_through():
    found = verdicts(exercise(Z_TEST), z="2.50", p="0.012", decision="reject")
    assert found == ["wrong", "follow-through", "follow-through"]


def test_a_made_up_p_value_or_statistic_buys_no_conclusion():
    assert verdicts(exercise(Z_TEST), p="0.021", decision="reject") == ["wrong", "wrong"]
    assert marks(exercise(Z_TEST), z="7.7", decision="reject").score == 0


def test_the_true_conclusion_stays_correct_after_a_slip():
    assert verdicts(exercise(Z_TEST), p="0.036", decision="keep") == ["one-tail", "correct"]
