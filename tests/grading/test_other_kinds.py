import pytest

from tests.exercises.small import exercise, marks, one_step, verdicts

SYMBOLS = 'kind = "formula", symbols = { mu0 = [-2, 0], mu1 = [1, 3], sigma = [1, 2], lambda = [1, 4] }'
OPTIONS = 'kind = "choice", options = ["a", "b", "c"]'


def judged(formula, part, *texts):
    small = exercise(one_step(formula, part))
    return [verdicts(small, y=text)[0] for text in texts]


def test_a_count_is_right_only_when_exact():
    found = judged("1085", 'kind = "count"', "1,085", "1.085", "1085.0", "1084", "1085.5")
    assert found == ["correct", "correct", "correct", "wrong", "unreadable"]


def test_a_single_choice_takes_one_of_its_options():
    found = judged("'b'", OPTIONS, "b", "a", "", "a,b", "d", "b," * 5000)
    assert found == ["correct", "wrong", "blank", "unreadable", "unreadable", "unreadable"]


def test_a_multiple_choice_needs_every_right_option_and_no_other():
    found = judged("['a', 'b', 'c'][[true, x > 5, true]]", OPTIONS + ", several = true", "c,a", "a", "a,b,c")
    assert found == ["correct", "wrong", "wrong"]


def test_options_are_shuffled_by_variant_and_stay_put_within_one():
    part = exercise(one_step("'a'", OPTIONS)).graph.parts["y"]
    assert len({tuple(part.shuffled_options(seed)) for seed in range(60)}) == 6
    assert part.shuffled_options(7) == part.shuffled_options(7)


@pytest.mark.parametrize(
    "text",
    ["(μ1 − μ0)/σ²", "(mu_1-mu_0)/sigma**2", "Mu1/σ^2 - μ₀σ^-2", "2(mu1-mu0)/(2σσ)", "0,5(μ1-μ0)*2/σ^2"],
)
def test_a_formula_is_right_in_any_equivalent_form(text):
    assert judged("'(mu1 - mu0)/sigma^2'", SYMBOLS, text) == ["correct"]


def test_a_formula_that_differs_anywhere_in_the_ranges_is_wrong():
    assert judged("'mu0/lambda'", SYMBOLS, "abs(mu0)/λ", "1.0001mu0/λ", "mu0/(λ-λ)") == ["wrong"] * 3


def test_a_very_small_formula_is_not_matched_by_zero_or_by_another_small_one():
    found = judged("'exp(-50lambda)'", SYMBOLS, "0", "exp(-60λ)", "1/e^(50λ)")
    assert found == ["wrong", "wrong", "correct"]


def test_a_formula_that_is_zero_allows_for_floating_point_noise():
    assert judged("'0'", SYMBOLS, "0.1λ + 0.2λ - 0.3λ", "λ/1000") == ["correct", "wrong"]


def test_phi_is_read_only_where_the_part_allows_it():
    assert judged("'1 - Phi(mu0)'", SYMBOLS + ", phi = true", "Φ(-μ0)", "pnorm(-mu0)") == ["correct"] * 2
    assert judged("'mu0'", SYMBOLS, "Phi(mu0)") == ["unreadable"]


def test_an_unknown_symbol_is_unreadable_and_named():
    mark = marks(exercise(one_step("'mu0'", SYMBOLS)), y="theta + 1").parts["y"]
    assert (mark.problem, mark.details) == ("unknown-symbol", ("theta",))
