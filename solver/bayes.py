"""Bayes' rule for a screening test, and the beta-binomial model."""

from typing import NamedTuple

from solver._arguments import Real, _positive, _probability, _require


class BetaParameters(NamedTuple):
    a: Real
    b: Real


def _check_rates(sensitivity: Real, specificity: Real) -> None:
    _probability(sensitivity, "the sensitivity")
    _probability(specificity, "the specificity")


def total_probability(prior: Real, if_true: Real, if_false: Real) -> Real:
    """Law of total probability: prior × if_true + (1 − prior) × if_false."""
    _probability(prior, "the prior probability")
    return prior * if_true + (1 - prior) * if_false


def posterior_probability(prior: Real, if_true: Real, if_false: Real) -> Real:
    """Bayes' rule, from the likelihoods of the evidence if the hypothesis is true and if it is false."""
    _require((if_true >= 0) & (if_false >= 0), "a likelihood must not be negative")
    evidence = total_probability(prior, if_true, if_false)
    _require(evidence > 0, "the observed result has probability 0")
    return prior * if_true / evidence


def positive_probability(prevalence: Real, sensitivity: Real, specificity: Real) -> Real:
    """P(positive test), by the law of total probability."""
    _check_rates(sensitivity, specificity)
    return total_probability(prevalence, sensitivity, 1 - specificity)


def positive_predictive_value(prevalence: Real, sensitivity: Real, specificity: Real) -> Real:
    """P(ill | positive test), by Bayes' rule."""
    _check_rates(sensitivity, specificity)
    return posterior_probability(prevalence, sensitivity, 1 - specificity)


def negative_predictive_value(prevalence: Real, sensitivity: Real, specificity: Real) -> Real:
    """P(healthy | negative test), by Bayes' rule."""
    _check_rates(sensitivity, specificity)
    return posterior_probability(1 - prevalence, specificity, 1 - sensitivity)


def positive_likelihood_ratio(sensitivity: Real, specificity: Real) -> Real:
    """Likelihood ratio of a positive result, sensitivity / (1 − specificity)."""
    _check_rates(sensitivity, specificity)
    _require(specificity < 1, "a specificity of 1 leaves no finite positive likelihood ratio")
    return sensitivity / (1 - specificity)


def negative_likelihood_ratio(sensitivity: Real, specificity: Real) -> Real:
    """Likelihood ratio of a negative result, (1 − sensitivity) / specificity."""
    _check_rates(sensitivity, specificity)
    _positive(specificity, "the specificity")
    return (1 - sensitivity) / specificity


def update_probability(prior: Real, likelihood_ratio: Real) -> Real:
    """Posterior probability: the prior odds times the likelihood ratio, as a probability."""
    return posterior_probability(prior, likelihood_ratio, 1.0)


def odds(p: Real) -> Real:
    """Odds in favour, p / (1 − p)."""
    _require((p >= 0) & (p < 1), "odds need a probability of at least 0 and below 1")
    return p / (1 - p)


def beta_posterior(a: Real, b: Real, successes: Real, n: Real) -> BetaParameters:
    """Parameters of a Beta(a, b) prior updated by binomial data: a + successes, b + failures."""
    _require((a > 0) & (b > 0), "the prior's parameters must be positive")
    _require((successes >= 0) & (successes <= n), "successes must be between 0 and the number of trials")
    return BetaParameters(a + successes, b + n - successes)


def beta_mean(a: Real, b: Real) -> Real:
    """Mean a / (a + b) of the beta law."""
    _require((a > 0) & (b > 0), "the parameters of a beta law must be positive")
    return a / (a + b)
