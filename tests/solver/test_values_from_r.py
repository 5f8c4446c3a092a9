"""Values from R, each under the call that gave it, for what the reference cases leave out."""

import numpy as np
import pytest

from solver import descriptive, glm, regression
from solver import distributions as d
from solver.hypothesis_tests import power_sample_size

X = [1, 2, 4, 7, 11, 16]
Y = [3, 2, 6, 7, 12, 14]
P = np.array([0, 0.25, 0.5, 0.8, 1])

CASES = [
    # dnorm(3, 1, 2)
    (d.normal_density, [3, 1, 2], 0.12098536226),
    # pnorm(-10)
    (d.normal_sf, [10], 7.61985302416e-24),
    # dt(1.5, 4)
    (d.t_pdf, [1.5, 4], 0.12288),
    # pt(-30, 9)
    (d.t_sf, [30, 9], 1.24185235208e-10),
    # qt(0.1, 4)
    (d.t_quantile, [0.1, 4], -1.53320627406),
    # dchisq(c(-1, 0, 3), 2)
    (d.chi2_pdf, [np.array([-1, 0, 3]), 2], [0, 0.5, 0.111565080074]),
    # pchisq(3, 5)
    (d.chi2_cdf, [3, 5], 0.300014164121),
    # df(c(-9, 0, 2), 2, 7)
    (d.f_pdf, [np.array([-9, 0, 2]), 2, 7], [0, 1, 0.130819985558]),
    # pf(2, 3, 7)
    (d.f_cdf, [2, 3, 7], 0.797306357513),
    # qf(0.95, 3, 7)
    (d.f_quantile, [0.95, 3, 7], 4.34683139991),
    # dbeta(c(0, 0.3, 2), 1, 4)
    (d.beta_pdf, [np.array([0, 0.3, 2]), 1, 4], [4, 1.372, 0]),
    # pbeta(0.3, 2, 4)
    (d.beta_cdf, [0.3, 2, 4], 0.47178),
    # dbinom(c(-1, 3, 11), 10, 0.3)
    (d.binomial_pmf, [np.array([-1, 3, 11]), 10, 0.3], [0, 0.266827932, 0]),
    # pbinom(c(-1, 3.5, 10), 10, 0.3)
    (d.binomial_cdf, [np.array([-1, 3.5, 10]), 10, 0.3], [0, 0.6496107184, 1]),
    # dpois(c(-1, 0, 4), 2.5)
    (d.poisson_pmf, [np.array([-1, 0, 4]), 2.5], [0, 0.0820849986239, 0.133601885781]),
    # ppois(c(-1, 4.5), 2.5)
    (d.poisson_cdf, [np.array([-1, 4.5]), 2.5], [0, 0.891178018914]),
    # cor(x, y)
    (descriptive.correlation, [X, Y], 0.975631790771),
    # ecdf(x)(7)
    (descriptive.ecdf, [X, 7], 0.666666666667),
    # predict(lm(y ~ x), list(x = 5), interval = 'p')[2:3]
    (regression.prediction_interval, [X, Y, 5, 0.95], [2.28252464, 9.4097830523]),
    # predict(lm(y ~ x), list(x = 5), interval = 'c')[2:3]
    (regression.mean_response_interval, [X, Y, 5, 0.95], [4.43229812829, 7.26000956402]),
    # ceiling(((qnorm(0.975) + qnorm(0.8)) / 0.5)^2)
    (power_sample_size, [0.5, 1, 0.05, 0.8], 32),
    # binomial('cloglog')$linkinv(0.4)
    (glm.inverse_link, [0.4, "cloglog"], 0.77503820645),
    # proportions(exp(c(0, 3, -1)))
    (glm.nominal_probabilities, [[[1, 2], [0, -1]], 1], [0.046612622578, 0.936239551877, 0.0171478255455]),
    # quantile(x, p, type = 1)
    (descriptive.quantile, [X, P, 1], [1, 2, 4, 11, 16]),
    # quantile(x, p, type = 2)
    (descriptive.quantile, [X, P, 2], [1, 2, 5.5, 11, 16]),
    # quantile(x, p, type = 3)
    (descriptive.quantile, [X, P, 3], [1, 2, 4, 11, 16]),
    # quantile(x, p, type = 4)
    (descriptive.quantile, [X, P, 4], [1, 1.5, 4, 10.2, 16]),
    # quantile(x, p, type = 5)
    (descriptive.quantile, [X, P, 5], [1, 2, 5.5, 12.5, 16]),
    # quantile(x, p, type = 6)
    (descriptive.quantile, [X, P, 6], [1, 1.75, 5.5, 14, 16]),
    # quantile(x, p, type = 7)
    (descriptive.quantile, [X, P, 7], [1, 2.5, 5.5, 11, 16]),
    # quantile(x, p, type = 8)
    (descriptive.quantile, [X, P, 8], [1, 1.91666666667, 5.5, 13, 16]),
    # quantile(x, p, type = 9)
    (descriptive.quantile, [X, P, 9], [1, 1.9375, 5.5, 12.875, 16]),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("function", "arguments", "expected"), CASES)
def test_the_value_is_the_one_r_gives(function, arguments, expected):
    np.testing.assert_allclose(function(*arguments), expected, rtol=1e-10)
