import pytest

from exercises.errors import ExerciseError
from exercises.expressions.values import as_json
from exercises.folders import find
from exercises.generator import can_share, draw, draw_together
from tests.exercises.small import exercise, one_step

DECISION = 'kind = "choice", options = ["reject", "keep"]'


def graph(drawn, more=""):
    return exercise(one_step("x", more=more).replace('x = "2"', drawn)).graph


def test_a_seed_always_gives_the_same_numbers_and_another_seed_others():
    first, again, other = (as_json(draw(find("ci-mean-t").graph, seed).given) for seed in (5, 5, 6))
    assert first == again != other


def test_drawn_values_carry_no_floating_point_noise():
    assert {draw(graph('x = "grid(0.1, 0.3, 0.1)"'), seed).given["x"] for seed in range(30)} == {
        0.1,
        0.2,
        0.3,
    }


def test_draws_are_repeated_until_the_conditions_hold():
    small = graph('x = "integer(1, 10)"', '[conditions]\nlarge = "x > 8"')
    assert {draw(small, seed).given["x"] for seed in range(20)} == {9, 10}


@pytest.mark.parametrize(
    ("toml", "reason"),
    [
        (one_step("x", more='[conditions]\nlarge = "x > 8"'), "the condition “large” fails"),
        (one_step("x", more='[mistakes]\nm = { y = "x + 0.004" }'), "“m” could pass at “y”"),
        (one_step("x", more='[mistakes]\nm = { y = "5" }\nn = { y = "5.001" }'), "could give the same “y”"),
        (one_step("-x", "decimals = 2, above = 0"), "is out of its range"),
        (one_step("0.004", 'kind = "probability", decimals = 2'), "0 would pass"),
        (one_step("0.996", 'kind = "probability", decimals = 2'), "1 would pass"),
        (one_step("x / 4", 'kind = "count"'), "is not a whole number"),
        (one_step("if(1.647 > normal_quantile(0.95), 'reject', 'keep')", DECISION), "routes disagree"),
        (one_step("exp(1000 * x)"), "has no value"),
        (one_step("linear_regression([1, 1, 1], [1, 2, 4])['sigma']"), "constant or collinear"),
    ],
)
def test_a_draw_that_could_not_be_marked_fairly_is_rejected(toml, reason):
    with pytest.raises(ExerciseError, match=f"none of 300 draws was sound.*{reason}"):
        draw(exercise(toml).graph, 1)


def test_a_pinned_value_skips_conditions_and_rejections():
    small = graph('x = "integer(1, 10)"', '[conditions]\nlarge = "x > 8"\n[mistakes]\nm = { y = "x^2" }')
    assert draw(small, 1, {"x": 1.0}).answers == {"y": 1}


def test_pinning_one_value_moves_no_other():
    small = graph('w = "integer(1, 9999)"\nx = "integer(1, 9999)"')
    assert draw(small, 1, {"w": 3.0}).given == {"w": 3, "x": draw(small, 1).given["x"]}


def test_a_shared_draw_has_one_value_for_each_name_and_suits_every_exercise():
    low = graph('x = "integer(1, 10)"', '[conditions]\nlow = "x < 6"')
    high = graph('w = "1"\nx = "integer(1,10)"', '[conditions]\nhigh = "x > 4"')
    assert can_share([low, high])
    assert [each.given for each in draw_together([low, high], 1)] == [{"x": 5}, {"w": 1, "x": 5}]


def test_exercises_that_draw_a_name_differently_cannot_share():
    graphs = [graph('x = "integer(1, 10)"'), graph('x = "integer(1, 11)"')]
    assert not can_share(graphs)
    with pytest.raises(ExerciseError, match="must draw “x” by the same formula"):
        draw_together(graphs, 1)
