import numpy as np
import pytest

from exercises.folders import find
from tests.exercises.small import verdicts
from tests.independent.simulation import simulate, unfair
from tests.independent.students import PAPERS


@pytest.mark.parametrize("name", PAPERS)
def test_honest_students_lose_nothing_and_every_named_mistake_is_caught(name):
    assert unfair(simulate(name, 25)) == {}


def test_a_predictive_value_may_be_worked_as_a_complement_of_the_rounded_total():
    # 1 − 0.992 × 0.145 / 0.1502 = 0.04234, where the exact value is 0.04260.
    pinned = {"prevalence": 0.008, "sensitivity": 0.8, "specificity": 0.855}
    assert verdicts(find("bayes-screening"), pinned, p_positive="0.1502", ppv="0.0423") == ["correct"] * 2


def test_a_dropped_constant_is_named_when_the_likelihood_is_summed_with_a_rounded_variance():
    # The variance is Σx²/n − 17.56², and −5.5 ln 1.72 − 17.5056 / 3.44 = −8.072.
    pinned = {"x": np.array([17.3, 19.4, 18.4, 16.6, 19.3, 15.9, 18.8, 18.4, 16.6, 16.4, 16.1])}
    found = verdicts(find("mle-normal"), pinned, mean="17.56", variance="1.72", loglik="-8.07")
    assert found == ["correct", "correct", "drops-constant"]
