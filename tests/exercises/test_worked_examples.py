import pytest

from exercises.expressions.values import from_json
from exercises.folders import find
from exercises.generator import draw

SLEEP = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]  # R's sleep$extra[1:10]


def shown(name, **pinned):
    graph = find(name).graph
    answers = draw(graph, 1, from_json(pinned)).answers
    return [part.written(answers[part.name]) for part in graph.parts.values()]


@pytest.mark.parametrize(
    ("sign", "expected"),
    [
        (1, ["2.500", "-1.244", "0.498", "0.099", "0.058", "0.961"]),
        (-1, ["-2.500", "-1.244", "-0.498", "0.099", "-0.058", "0.961"]),
    ],
)
def test_the_two_gaussians_of_the_tutorial_and_their_mirror_image(sign, expected):
    assert shown("two-gaussians", mu0=-sign, mu1=1.5 * sign, sigma=1, pi1=0.35, cost=3) == expected


def test_the_screening_test_in_the_street_and_in_a_clinic():
    test = {"sensitivity": 0.95, "specificity": 0.9}
    assert shown("bayes-screening", prevalence=0.01, **test) == ["0.1085", "0.0876", "0.9994", "0.477"]
    assert shown("bayes-screening", prevalence=0.3, **test)[1] == "0.803"


def test_students_sleep_data_give_the_interval_of_rs_t_test():
    assert shown("ci-mean-t", x=SLEEP, level=0.95) == ["0.75", "1.79", "-0.53", "2.03"]


def test_the_normal_likelihood_peaks_where_hand_arithmetic_says():
    # −4 (ln(2π × 4) + 1) = −16.897
    assert shown("mle-normal", x=[2, 4, 4, 4, 5, 5, 7, 9]) == ["5.00", "4.00", "-16.90"]
