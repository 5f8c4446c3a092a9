import pytest

from tests.exercises.small import exercise, marks, one_step, verdicts

FIGURES = 'kind = "probability", significant = 3'
SAMPLE_SIZE = "ceil((normal_quantile(0.995) / 0.02)^2 / 4)"


@pytest.mark.parametrize(
    ("formula", "part", "right", "wrong"),
    [
        ("0.087558", FIGURES, ["8,75 %", "0.0876", "95/1085", "0.087558"], ["0.0877", "0.09"]),
        ("normal_cdf(-2.347)", FIGURES, ["0.00946", "0.0094"], ["0.0189", "0.00943"]),
        (SAMPLE_SIZE, 'kind = "count"', ["4145", "4147", "4148", "4161"], ["4146", "4150"]),
        ("3.2e-15", "significant = 2", ["3.2e-15"], ["0", "9e-14"]),
        ("0.1 + 0.2 - 0.3", "decimals = 2", ["0", "0.00", "-0"], ["0.01", "-0.01"]),
        ("2.675", "decimals = 2", ["2.68", "2.67"], ["2.69", "2.66"]),
        ("1.1 * 3", "decimals = 1", ["3.3", "3.39"], ["3.4", "3.2"]),
        ("-1.2399", "decimals = 2", ["-1.23", "-1.24"], ["-1.25", "1.24"]),
        ("0.09996", "significant = 3", ["0.100", "0.0999"], ["0.101", "0.0998"]),
        ("123456", "significant = 2", ["1.2e5", "130000"], ["110000"]),
        # R: qt(0.975, 9) = 2.262157, qchisq(0.95, 3) = 7.814728, qf(0.95, 2, 10) = 4.102821.
        ("1000 * t_quantile(0.975, 9)", "decimals = 2", ["2262.16", "2262.00"], ["2262.08"]),
        ("chi2_quantile(0.95, 3)", "decimals = 5", ["7.81473", "7.815", "7.81"], ["7.812"]),
        ("f_quantile(0.95, 2, 10)", "decimals = 4", ["4.1028", "4.10"], ["4.1014"]),
        ("normal_quantile(0.95)", "decimals = 4", ["1.6449", "1.64", "1.645", "1.65"], ["1.647"]),
        ("normal_quantile(0.005)", "decimals = 4", ["-2.57", "-2.575", "-2.576", "-2.58"], ["-2.578"]),
        # Tables: Φ(1.12) = 0.8686, Φ(1.13) = 0.8708, Φ(0.37) = 0.6443, Φ(0.38) = 0.6480.
        ("normal_sf(1.125)", "decimals = 4", ["0.1314", "0.1292"], ["0.1310"]),
        (
            "normal_cdf(1.125) - normal_cdf(0.375)",
            "decimals = 4",
            ["0.2243", "0.2206", "0.2265", "0.2228"],
            ["0.2255"],
        ),
    ],
)
def test_an_answer_is_right_within_one_unit_of_a_legitimate_value(formula, part, right, wrong):
    small = exercise(one_step(formula, part))
    found = {text: verdicts(small, y=text)[0] for text in right + wrong}
    assert found == dict.fromkeys(right, "correct") | dict.fromkeys(wrong, "wrong")


def test_a_right_rounding_that_is_too_coarse_is_wrong_and_told_so():
    small = exercise(one_step("0.087558", FIGURES))
    coarse = {
        text: marks(small, y=text).parts["y"].too_coarse for text in ("0.09", "0.088", "0.07", "0.0877")
    }
    assert coarse == {"0.09": True, "0.088": True, "0.07": False, "0.0877": False}


def test_few_digits_are_right_when_the_value_has_no_more():
    assert verdicts(exercise(one_step("0.5", "decimals = 4")), y="0.5") == ["correct"]


def test_each_listed_convention_is_right_and_nothing_between_them():
    small = exercise(one_step("#").replace('"#"', '["quantile([1, 2, 4, 8], 0.75)", "4"]'))
    assert [verdicts(small, y=text)[0] for text in ("5", "4", "4.5")] == ["correct", "correct", "wrong"]


def test_the_score_weighs_parts_and_counts_blank_and_unreadable_boxes_as_nothing():
    small = exercise("""
        draw = { x = "2" }
        steps = { a = "x", b = "x", c = "x" }
        parts = { a = { decimals = 1, weight = 3 }, b = { decimals = 1 }, c = { decimals = 1 } }
    """)
    marked = marks(small, a="2", b="two")
    assert marked.score == 0.6
    assert [part.verdict for part in marked.parts.values()] == ["correct", "unreadable", "blank"]
