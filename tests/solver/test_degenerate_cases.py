import numpy as np
import pytest

from solver import anova, bayes, chi_square, classifiers, descriptive, glm, likelihood, regression
from solver.hypothesis_tests import power_sample_size, t_test, z_p_value
from solver.intervals import sample_size_from, t_interval
from solver.two_gaussians import posterior_threshold


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (descriptive.mean, ([],), "too small"),
        (descriptive.mean, ([1, np.nan],), "missing"),
        (descriptive.quantile, ([1, 2], 0.5, 10), "1 to 9"),
        (t_interval, ([1], 0.95), "too small"),
        (t_interval, ([1, 2], 95), "level"),
        (t_test, ([0.1, 0.1, 0.1], 0), "standard error"),
        (z_p_value, (1, "both"), "alternative"),
        (power_sample_size, (1, 1, 0.05, 0.8, "less"), "shift"),
        (posterior_threshold, (0, 1), "slope"),
        (bayes.positive_predictive_value, (0, 0.9, 1), "probability 0"),
        (likelihood.normal_mle, ([0.1, 0.1, 0.1],), "constant"),
        (chi_square.chi_square_fit, ([3, 4], [0.5, 0.6]), "add up"),
        (anova.one_way_anova, ([1, 1, 2, 2], [0, 0, 1, 1]), "no variation"),
        (classifiers.empirical_auc, ([1, 2], [1, 1]), "class 0"),
        (regression.linear_regression, ([2, 2, 2], [1, 2, 4]), "collinear"),
        (regression.cooks_distances, ([1, 2, 3], [2, 4, 6]), "perfect"),
        (glm.binomial_regression, ([1, 2, 3, 4], [0, 0, 1, 1]), "separated"),
        (glm.binomial_regression, ([1, 2, 2, 3], [0, 0, 1, 1]), "separated"),
        (glm.poisson_regression, ([0, 0, 1, 1], [0, 0, 3, 5]), "separated"),
        (glm.nominal_regression, ([1, 2, 3, 4, 8, 9], [0, 1, 0, 1, 2, 2], 0), "separated"),
    ],
)
def test_a_degenerate_case_names_its_cause(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


def test_a_saturated_fit_is_not_taken_for_separation():
    # By hand: the odds are 1/4 and 1, and the rates 2 and 6.
    assert np.exp(glm.binomial_regression([0, 1], [2, 5], 10).coefficients) == pytest.approx([0.25, 4])
    assert np.exp(glm.poisson_regression([0, 1], [2, 6]).coefficients) == pytest.approx([2, 3])


def test_whole_numbers_survive_floating_point():
    # By hand: 100 × 0.07 = 7, and (2 × 2.1 / 0.3)² = 196.
    assert descriptive.quantile(np.arange(1.0, 101), 0.07, 1) == 7
    assert sample_size_from(2.1, 0.3, 2) == 196
