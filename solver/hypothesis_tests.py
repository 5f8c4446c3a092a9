"""Tests on means, and the power of the z test. An alternative is "two-sided", "greater" or "less"."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Cdf, Real, _open_probability, _positive, _require
from solver.descriptive import mean, sd, variance
from solver.distributions import normal_cdf, normal_quantile, t_cdf, t_quantile
from solver.intervals import sample_size_from, standard_error


class ZTest(NamedTuple):
    statistic: Real
    p_value: Real


class TTest(NamedTuple):
    statistic: Real
    df: Real
    p_value: Real


def _over_tails(alternative: str, tail: Callable[[int], Real]) -> Real:
    """Add up tail(side) over the sides that reject, +1 being the upper one."""
    if alternative == "two-sided":
        return tail(1) + tail(-1)
    if alternative == "greater":
        return tail(1)
    if alternative == "less":
        return tail(-1)
    raise ValueError('the alternative must be "two-sided", "greater" or "less"')


def _p_value(statistic: Real, alternative: str, cdf: Cdf) -> Real:
    if alternative == "two-sided":
        return 2 * cdf(-np.abs(statistic))
    return _over_tails(alternative, lambda side: cdf(-side * statistic))


def _critical(alpha: Real, alternative: str, quantile: Callable[[Real], Real]) -> Real:
    _open_probability(alpha, "alpha")
    lower = quantile(alpha / _over_tails(alternative, lambda _: 1))
    return lower if alternative == "less" else -lower


def standardised_statistic(estimate: Real, null: Real, se: Real) -> Real:
    """z or t statistic (estimate − null value) / standard error."""
    _positive(se, "the standard error")
    return (estimate - null) / se


def z_p_value(z: Real, alternative: str = "two-sided", *, cdf: Cdf = normal_cdf) -> Real:
    """P-value of a standard normal statistic, against "two-sided", "greater" or "less"."""
    return _p_value(z, alternative, cdf)


def t_p_value(t: Real, df: Real, alternative: str = "two-sided") -> Real:
    """P-value of a Student statistic, against "two-sided", "greater" or "less"."""
    return _p_value(t, alternative, lambda value: t_cdf(value, df))


def z_test_critical(alpha: Real, alternative: str = "two-sided") -> Real:
    """Critical value of a z test of size alpha: negative for "less", and for |z| when two-sided."""
    return _critical(alpha, alternative, normal_quantile)


def t_test_critical(alpha: Real, df: Real, alternative: str = "two-sided") -> Real:
    """Critical value of a t test of size alpha: negative for "less", and for |t| when two-sided."""
    return _critical(alpha, alternative, lambda p: t_quantile(p, df))


def z_test(
    mean: Real, mu0: Real, sigma: Real, n: Real, alternative: str = "two-sided", *, cdf: Cdf = normal_cdf
) -> ZTest:
    """One-sample z test from the sample mean, with σ known."""
    z = standardised_statistic(mean, mu0, standard_error(sigma, n))
    return ZTest(z, z_p_value(z, alternative, cdf=cdf))


def t_test(x: ArrayLike, mu0: Real, alternative: str = "two-sided") -> TTest:
    """One-sample Student test on n − 1 degrees of freedom; pass the differences for a paired test."""
    n = np.size(x)
    t = standardised_statistic(mean(x), mu0, standard_error(sd(x), n))
    return TTest(t, n - 1.0, t_p_value(t, n - 1, alternative))


def pooled_variance(variance1: Real, n1: Real, variance2: Real, n2: Real) -> Real:
    """Pooled variance, from two variances with divisor n − 1."""
    _require((n1 >= 1) & (n2 >= 1) & (n1 + n2 > 2), "pooling needs two samples and three values in all")
    return ((n1 - 1) * variance1 + (n2 - 1) * variance2) / (n1 + n2 - 2)


def difference_standard_error(variance1: Real, n1: Real, variance2: Real, n2: Real) -> Real:
    """Standard error √(v1/n1 + v2/n2) of a difference of means; to pool, pass the pooled variance twice."""
    _require((variance1 >= 0) & (variance2 >= 0), "a variance must not be negative")
    _require((n1 > 0) & (n2 > 0), "the sample sizes must be positive")
    return np.sqrt(variance1 / n1 + variance2 / n2)


def welch_df(variance1: Real, n1: Real, variance2: Real, n2: Real) -> Real:
    """Welch-Satterthwaite degrees of freedom, not rounded, from variances with divisor n − 1."""
    _require((n1 > 1) & (n2 > 1), "each sample needs at least two values")
    se = difference_standard_error(variance1, n1, variance2, n2)
    _require(se > 0, "both samples are constant")
    return se**4 / ((variance1 / n1) ** 2 / (n1 - 1) + (variance2 / n2) ** 2 / (n2 - 1))


def two_sample_t_test(x: ArrayLike, y: ArrayLike, pooled: bool, alternative: str = "two-sided") -> TTest:
    """Two-sample test of mean(x) − mean(y) = 0: Student's if pooled, otherwise Welch's."""
    n1, n2 = np.size(x), np.size(y)
    v1, v2 = variance(x), variance(y)
    if pooled:
        v1 = v2 = float(pooled_variance(v1, n1, v2, n2))
    df = n1 + n2 - 2.0 if pooled else welch_df(v1, n1, v2, n2)
    t = standardised_statistic(mean(x) - mean(y), 0, difference_standard_error(v1, n1, v2, n2))
    return TTest(t, df, t_p_value(t, df, alternative))


def z_power_from(
    shift: Real, se: Real, critical: Real, alternative: str = "two-sided", *, cdf: Cdf = normal_cdf
) -> Real:
    """Power of a z test from its critical value, signed as by z_test_critical; shift is μ − μ0."""
    drift = standardised_statistic(shift, 0, se)
    bound = -critical if alternative == "less" else critical
    return _over_tails(alternative, lambda side: cdf(side * drift - bound))


def z_power(
    shift: Real, sigma: Real, n: Real, alpha: Real, alternative: str = "two-sided", *, cdf: Cdf = normal_cdf
) -> Real:
    """Power of the one-sample z test when μ − μ0 = shift; both tails count when it is two-sided."""
    critical = z_test_critical(alpha, alternative)
    return z_power_from(shift, standard_error(sigma, n), critical, alternative, cdf=cdf)


def power_sample_size(
    shift: Real, sigma: Real, alpha: Real, power: Real, alternative: str = "two-sided"
) -> Real:
    """Size ((z_α + z_β)·σ / shift)² of a z test, rounded up; a two-sided test's far tail is ignored."""
    critical = z_test_critical(alpha, alternative)
    _require((power > alpha) & (power < 1), "the power must be above alpha and below 1")
    effect = {"greater": shift, "less": -shift}.get(alternative, np.abs(shift))
    _require(effect > 0, "the shift must lie in the alternative")
    bound = -critical if alternative == "less" else critical
    return sample_size_from(sigma, effect, bound + normal_quantile(power))
