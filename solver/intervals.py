"""Two-sided, equal-tailed intervals and sample sizes. A level is a probability such as 0.95.

Functions ending in `_from` take the critical value, so that one read from a table can be passed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Real, _open_probability, _positive, _probability, _require, _successes
from solver.descriptive import mean, sd, variance
from solver.distributions import beta_quantile, chi2_quantile, normal_quantile, t_quantile


class Interval(NamedTuple):
    lower: Real
    upper: Real


def _tail(level: Real) -> Real:
    _open_probability(level, "the level")
    return (1 - level) / 2


def standard_error(sd: Real, n: Real) -> Real:
    """Standard error of a mean, sd / √n."""
    _require(sd >= 0, "the standard deviation must not be negative")
    _positive(n, "the sample size")
    return sd / np.sqrt(n)


def proportion_standard_error(p: Real, n: Real) -> Real:
    """Standard error of a proportion, √(p(1 − p) / n)."""
    _probability(p, "the proportion")
    return standard_error(np.sqrt(p * (1 - p)), n)


def z_critical(level: Real) -> Real:
    """Normal critical value of a two-sided interval: 1.96 for a level of 0.95."""
    return -normal_quantile(_tail(level))


def t_critical(level: Real, df: Real) -> Real:
    """Student's critical value of a two-sided interval: the quantile of order (1 + level) / 2."""
    return -t_quantile(_tail(level), df)


def interval_from(estimate: Real, se: Real, critical: Real) -> Interval:
    """Symmetric interval estimate ± critical × se."""
    margin = critical * se
    return Interval(estimate - margin, estimate + margin)


def z_interval(mean: Real, sigma: Real, n: Real, level: Real) -> Interval:
    """Normal interval for a mean when the standard deviation σ is known."""
    return interval_from(mean, standard_error(sigma, n), z_critical(level))


def t_interval(x: ArrayLike, level: Real) -> Interval:
    """Student's interval for a mean, with divisor n − 1 and n − 1 degrees of freedom."""
    n = np.size(x)
    return interval_from(mean(x), standard_error(sd(x), n), t_critical(level, n - 1))


def variance_interval_from(variance: Real, n: Real, chi2_low: Real, chi2_high: Real) -> Interval:
    """χ² interval for a variance, from its estimate (divisor n − 1) and the small and large quantiles."""
    _require((chi2_low > 0) & (chi2_high > 0), "the χ² quantiles must be positive")
    squares = (n - 1) * variance
    return Interval(squares / chi2_high, squares / chi2_low)


def variance_interval(x: ArrayLike, level: Real) -> Interval:
    """Equal-tailed χ² interval for the variance of a normal sample of unknown mean."""
    n, tail = np.size(x), _tail(level)
    return variance_interval_from(variance(x), n, chi2_quantile(tail, n - 1), chi2_quantile(1 - tail, n - 1))


def wald_interval_from(p: Real, n: Real, critical: Real) -> Interval:
    """Wald interval from an observed proportion and a critical value; not clipped to [0, 1]."""
    return interval_from(p, proportion_standard_error(p, n), critical)


def wald_interval(successes: Real, n: Real, level: Real) -> Interval:
    """Wald interval for a proportion; not clipped to [0, 1]."""
    _successes(successes, n)
    return wald_interval_from(successes / n, n, z_critical(level))


def wilson_interval_from(p: Real, n: Real, critical: Real) -> Interval:
    """Wilson score interval from an observed proportion and a critical value; no continuity correction."""
    spread = np.hypot(proportion_standard_error(p, n), critical / (2 * n))
    weight = critical**2 / n
    lower, upper = interval_from((p + weight / 2) / (1 + weight), spread / (1 + weight), critical)
    return Interval(np.where(p == 0, 0.0, lower)[()], np.where(p == 1, 1.0, upper)[()])


def wilson_interval(successes: Real, n: Real, level: Real) -> Interval:
    """Wilson score interval for a proportion, without continuity correction."""
    _successes(successes, n)
    return wilson_interval_from(successes / n, n, z_critical(level))


def exact_proportion_interval(successes: Real, n: Real, level: Real) -> Interval:
    """Clopper-Pearson interval for a proportion, as R's binom.test."""
    _successes(successes, n)
    tail, failures = _tail(level), n - successes
    # With no successes, or no failures, the beta law degenerates and the limit is the end of [0, 1].
    lower = beta_quantile(tail, np.where(successes == 0, 1.0, successes), failures + 1)
    upper = beta_quantile(1 - tail, successes + 1, np.where(failures == 0, 1.0, failures))
    return Interval(np.where(successes == 0, 0.0, lower)[()], np.where(failures == 0, 1.0, upper)[()])


def beta_credible_interval(a: Real, b: Real, level: Real) -> Interval:
    """Equal-tailed credible interval of a Beta(a, b) posterior."""
    tail = _tail(level)
    return Interval(beta_quantile(tail, a, b), beta_quantile(1 - tail, a, b))


def sample_size_from(sigma: Real, margin: Real, critical: Real) -> Real:
    """Smallest whole n with critical × σ / √n ≤ margin (the half-width)."""
    _positive(sigma, "the standard deviation")
    _positive(margin, "the margin")
    # Rounding first keeps a whole number with a floating-point excess from going up by one.
    return np.maximum(np.ceil(np.round((critical * sigma / margin) ** 2, 9)), 1)


def mean_sample_size(sigma: Real, margin: Real, level: Real) -> Real:
    """Smallest n for which the z interval of a mean has at most this half-width."""
    return sample_size_from(sigma, margin, z_critical(level))


def proportion_sample_size(p: Real, margin: Real, level: Real) -> Real:
    """Smallest n for which the Wald interval at p has at most this half-width; p = 0.5 is the worst case."""
    return mean_sample_size(proportion_standard_error(p, 1), margin, level)
