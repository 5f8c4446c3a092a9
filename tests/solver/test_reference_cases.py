"""Every figure of every case that R computed in tests/reference/solver-cases.json."""

import json
from pathlib import Path

import numpy as np
import pytest

from solver import anova, bayes, chi_square, classifiers, descriptive, glm, intervals, likelihood, regression
from solver import hypothesis_tests as means
from solver import two_gaussians as gauss
from solver.distributions import chi2_quantile

CASES = json.loads((Path(__file__).parents[1] / "reference/solver-cases.json").read_text("utf-8"))["cases"]


def named(names, values):
    return dict(zip(names.split(), values, strict=True))


def two_gaussians(mu0, mu1, sigma, pi1, cost):
    model = mu0, mu1, sigma
    a, b = gauss.posterior_slope(mu0, mu1, sigma**2), gauss.posterior_intercept(mu0, mu1, sigma**2, pi1)
    t, costly = gauss.posterior_threshold(a, b), gauss.posterior_threshold(a, b, cost)
    tpr, fpr = gauss.true_positive_rate(t, *model), gauss.false_positive_rate(t, *model)
    risks = gauss.gaussian_risk(np.array([t, costly, (mu0 + mu1) / 2]), *model, pi1)
    return {
        **named("a b threshold cost_threshold tpr fpr", [a, b, t, costly, tpr, fpr]),
        **named("risk risk_at_cost_threshold risk_at_midpoint", risks),
        "precision": gauss.population_precision(tpr, fpr, pi1),
        "f1": gauss.population_f1(tpr, fpr, pi1),
        "auc": gauss.gaussian_auc(*model),
    }


def optima(mu0, mu1, sigma, pi1):
    t = gauss.best_f1_threshold(mu0, mu1, sigma, pi1)
    best = gauss.gaussian_f1(t, mu0, mu1, sigma, pi1)
    return {"f1_threshold": t, "best_f1": best, "corner_threshold": gauss.corner_threshold(mu0, mu1)}


def screening(prevalence, **rates):
    ppv = bayes.positive_predictive_value(prevalence, **rates)
    return {
        "p_positive": bayes.positive_probability(prevalence, **rates),
        "ppv": ppv,
        "npv": bayes.negative_predictive_value(prevalence, **rates),
        "lr_positive": bayes.positive_likelihood_ratio(**rates),
        "lr_negative": bayes.negative_likelihood_ratio(**rates),
        "ppv_twice": bayes.update_probability(ppv, bayes.positive_likelihood_ratio(**rates)),
    }


def t_interval(x, level):
    return {"mean": descriptive.mean(x), "sd": descriptive.sd(x), **intervals.t_interval(x, level)._asdict()}


def proportion(**given):
    return {
        **named("wald_lower wald_upper", intervals.wald_interval(**given)),
        **named("wilson_lower wilson_upper", intervals.wilson_interval(**given)),
        **named("exact_lower exact_upper", intervals.exact_proportion_interval(**given)),
    }


def by_alternative(function):
    sides = named("two_sided greater less", ["two-sided", "greater", "less"])
    return lambda **given: {key: function(**given, alternative=side) for key, side in sides.items()}


def fit(observed, p, estimated):
    test = chi_square.chi_square_fit(observed, p, estimated)
    return named("statistic df p critical_5", [*test[:3], chi2_quantile(0.95, test.df)])


def independence(table):
    test = chi_square.chi_square_independence(table)
    yates = chi_square.chi_square_independence(table, True).statistic if test.df == 1 else None
    return named("statistic df p yates_statistic", [*test[:3], yates])


def one_way(groups):
    numbers = np.repeat(np.arange(len(groups), dtype=float), [len(group) for group in groups])
    return named("ss_between ss_within df1 df2 f p", anova.one_way_anova(np.concatenate(groups), numbers))


def location(x, trim):
    return {
        "mean": descriptive.mean(x),
        "median": descriptive.median(x),
        "geometric_mean": descriptive.geometric_mean(x),
        "trimmed_mean": descriptive.trimmed_mean(x, trim),
    }


def classifier(x, y, threshold):
    return {**classifiers.confusion_counts(x, y, threshold)._asdict(), "auc": classifiers.empirical_auc(x, y)}


def linear(x, y):
    largest = regression.cooks_distances(x, y).max()
    return {**regression.linear_regression(x, y)._asdict(), "max_cooks_distance": largest}


def fields(function, names=None):
    return lambda **given: named(names, function(**given)) if names else function(**given)._asdict()


RUNNERS = {
    "two-gaussians": two_gaussians,
    "two-gaussians-optima": optima,
    "screening": screening,
    "t-interval": t_interval,
    "z-interval": fields(intervals.z_interval),
    "variance-interval": fields(intervals.variance_interval),
    "proportion-interval": proportion,
    "z-p-value": by_alternative(means.z_p_value),
    "z-power": by_alternative(means.z_power),
    "t-test": fields(means.t_test, "t df p"),
    "two-sample-t-test": fields(means.two_sample_t_test, "t df p"),
    "chi-square-fit": fit,
    "chi-square-independence": independence,
    "anova": one_way,
    "mle-normal": fields(likelihood.normal_mle),
    "mle-poisson": fields(likelihood.poisson_mle, "lambda se_lambda loglik"),
    "mle-exponential": fields(likelihood.exponential_mle, "rate se_rate loglik"),
    "mle-lognormal": fields(likelihood.lognormal_mle),
    "mle-bernoulli": fields(likelihood.bernoulli_mle, "p se_p loglik"),
    "mle-gamma": fields(likelihood.gamma_mle),
    "location": location,
    "empirical-classifier": classifier,
    "linear-regression": linear,
    "binomial-glm": fields(glm.binomial_regression),
    "poisson-glm": fields(glm.poisson_regression),
    "nominal-regression": fields(glm.nominal_regression),
}


def as_authors_pass_it(value):
    if isinstance(value, bool | str):
        return value
    return np.array(value, dtype=float) if isinstance(value, list) else float(value)


def test_every_topic_has_a_runner():
    assert {case["topic"] for case in CASES} == set(RUNNERS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["topic"])
def test_the_solver_agrees_with_r(case):
    found = RUNNERS[case["topic"]](**{key: as_authors_pass_it(v) for key, v in case["given"].items()})
    for key, expected in case["expected"].items():
        assert np.shape(found[key]) == np.shape(expected), key
        atol = 1e-12 if expected == 0 else 0
        np.testing.assert_allclose(found[key], expected, rtol=case["rtol"], atol=atol, err_msg=key)
