"""Two classes with X | Y = k normal of mean μk and a common σ, and P(Y = 1) = π1.

The rule at threshold t predicts class 1 on μ1's side: above t if μ1 > μ0, below it if μ1 < μ0.
"""

import math

import numpy as np

from solver._arguments import Cdf, Real, _open_probability, _positive, _probability, _require
from solver.bayes import posterior_probability, total_probability
from solver.distributions import logistic, logit, normal_cdf, z_score


def posterior_slope(mu0: Real, mu1: Real, variance: Real) -> Real:
    """Slope a = (μ1 − μ0) / σ² in P(Y = 1 | x) = logistic(a·x + b)."""
    _positive(variance, "the variance")
    return (mu1 - mu0) / variance


def posterior_intercept(mu0: Real, mu1: Real, variance: Real, pi1: Real) -> Real:
    """Intercept b = ln(π1/π0) − (μ1² − μ0²) / (2σ²) in P(Y = 1 | x) = logistic(a·x + b)."""
    _open_probability(pi1, "the prior of class 1")
    return logit(pi1) - posterior_slope(mu0, mu1, variance) * (mu0 + mu1) / 2


def gaussian_posterior(x: Real, mu0: Real, mu1: Real, sigma: Real, pi1: Real) -> Real:
    """Posterior P(Y = 1 | X = x), with σ the common standard deviation."""
    _positive(sigma, "sigma")
    return logistic(posterior_slope(mu0, mu1, sigma**2) * x + posterior_intercept(mu0, mu1, sigma**2, pi1))


def cutoff_threshold(a: Real, b: Real, cutoff: Real) -> Real:
    """The x at which the posterior logistic(a·x + b) equals the cut-off."""
    _require(a != 0, "there is no threshold when the slope is 0")
    _open_probability(cutoff, "the cut-off")
    return (logit(cutoff) - b) / a


def posterior_threshold(a: Real, b: Real, cost: Real = 1) -> Real:
    """Best threshold −(b + ln cost) / a when a false negative costs `cost` false positives."""
    _positive(cost, "the cost")
    return cutoff_threshold(a, b + np.log(cost), 0.5)


def _margin(t: Real, mean: Real, mu0: Real, mu1: Real, sigma: Real) -> Real:
    """How many σ the mean lies on the positive side of the threshold."""
    _require(mu0 != mu1, "the rule has no direction when the two means are equal")
    return np.sign(mu1 - mu0) * z_score(mean, t, sigma)


def true_positive_rate(t: Real, mu0: Real, mu1: Real, sigma: Real, *, cdf: Cdf = normal_cdf) -> Real:
    """P(predict 1 | Y = 1) at threshold t; the rule turns round when μ1 < μ0."""
    return cdf(_margin(t, mu1, mu0, mu1, sigma))


def false_positive_rate(t: Real, mu0: Real, mu1: Real, sigma: Real, *, cdf: Cdf = normal_cdf) -> Real:
    """P(predict 1 | Y = 0) at threshold t; the rule turns round when μ1 < μ0."""
    return cdf(_margin(t, mu0, mu0, mu1, sigma))


def false_negative_rate(t: Real, mu0: Real, mu1: Real, sigma: Real, *, cdf: Cdf = normal_cdf) -> Real:
    """P(predict 0 | Y = 1) at threshold t; the rule turns round when μ1 < μ0."""
    return cdf(-_margin(t, mu1, mu0, mu1, sigma))


def gaussian_risk(t: Real, mu0: Real, mu1: Real, sigma: Real, pi1: Real, *, cdf: Cdf = normal_cdf) -> Real:
    """0-1 risk π1·FNR + π0·FPR at threshold t."""
    missed = false_negative_rate(t, mu0, mu1, sigma, cdf=cdf)
    return total_probability(pi1, missed, false_positive_rate(t, mu0, mu1, sigma, cdf=cdf))


def gaussian_auc(mu0: Real, mu1: Real, sigma: Real, *, cdf: Cdf = normal_cdf) -> Real:
    """Area under the ROC curve, Φ(|μ1 − μ0| / (σ√2))."""
    return cdf(np.abs(z_score(mu1, mu0, sigma)) / math.sqrt(2))


def population_precision(tpr: Real, fpr: Real, pi1: Real) -> Real:
    """Precision P(Y = 1 | predict 1) = π1·TPR / (π1·TPR + π0·FPR)."""
    return posterior_probability(pi1, tpr, fpr)


def population_f1(tpr: Real, fpr: Real, pi1: Real) -> Real:
    """F1 from the rates, 2π1·TPR / (π1 + π1·TPR + π0·FPR); 0 when nothing is predicted positive."""
    _positive(pi1, "the prior of class 1")
    _probability(tpr, "the true positive rate")
    _probability(fpr, "the false positive rate")
    return 2 * pi1 * tpr / (pi1 + total_probability(pi1, tpr, fpr))


def gaussian_f1(t: Real, mu0: Real, mu1: Real, sigma: Real, pi1: Real, *, cdf: Cdf = normal_cdf) -> Real:
    """Population F1 at threshold t."""
    tpr = true_positive_rate(t, mu0, mu1, sigma, cdf=cdf)
    return population_f1(tpr, false_positive_rate(t, mu0, mu1, sigma, cdf=cdf), pi1)


def best_f1_threshold(mu0: Real, mu1: Real, sigma: Real, pi1: Real) -> Real:
    """Threshold of greatest population F1: where the posterior equals half that F1."""
    a = posterior_slope(mu0, mu1, sigma**2)
    b = posterior_intercept(mu0, mu1, sigma**2, pi1)
    # Dinkelbach's iteration climbs from the always-positive rule and needs no bracket.
    f1 = population_f1(1.0, 1.0, pi1)
    for _ in range(200):
        threshold = cutoff_threshold(a, b, f1 / 2)
        previous, f1 = f1, gaussian_f1(threshold, mu0, mu1, sigma, pi1)
        if np.all(f1 - previous <= 1e-13 * f1):
            return threshold
    raise ValueError("the search for the best F1 did not converge")


def corner_threshold(mu0: Real, mu1: Real) -> Real:
    """Threshold whose ROC point is nearest the corner (0, 1): with a common σ, the midpoint of the means."""
    return (mu0 + mu1) / 2
