"""Densities, distribution functions and quantiles. Every cdf is P(X ≤ x) and every quantile is lower-tail."""

import math

import numpy as np
from scipy import special

from solver._arguments import Real, _counts, _positive, _probability, _require

_DF = "the degrees of freedom"


def normal_pdf(z: Real) -> Real:
    """Standard normal density φ(z)."""
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def normal_cdf(z: Real) -> Real:
    """Standard normal distribution function Φ(z) = P(Z ≤ z)."""
    return special.ndtr(z)


def normal_sf(z: Real) -> Real:
    """Standard normal upper tail P(Z > z)."""
    return normal_cdf(-z)


def normal_quantile(p: Real) -> Real:
    """Lower-tail standard normal quantile: the z with Φ(z) = p."""
    _probability(p, "p")
    return special.ndtri(p)


def z_score(x: Real, mean: Real, sd: Real) -> Real:
    """Standardised value (x − mean) / sd."""
    _positive(sd, "the standard deviation")
    return (x - mean) / sd


def normal_density(x: Real, mean: Real, sd: Real) -> Real:
    """Density of the normal law with this mean and standard deviation (not variance)."""
    return normal_pdf(z_score(x, mean, sd)) / sd


def t_pdf(t: Real, df: Real) -> Real:
    """Density of Student's law with df degrees of freedom."""
    _positive(df, _DF)
    return np.exp(-(df + 1) / 2 * np.log1p(t * t / df) - special.betaln(df / 2, 0.5)) / np.sqrt(df)


def t_cdf(t: Real, df: Real) -> Real:
    """Student's distribution function P(T ≤ t)."""
    _positive(df, _DF)
    return special.stdtr(df, t)


def t_sf(t: Real, df: Real) -> Real:
    """Student's upper tail P(T > t)."""
    return t_cdf(-t, df)


def t_quantile(p: Real, df: Real) -> Real:
    """Lower-tail quantile of Student's law."""
    _probability(p, "p")
    _positive(df, _DF)
    # What stdtrit returns at 0 and 1 depends on SciPy's version.
    return np.where(p == 0, -np.inf, np.where(p == 1, np.inf, special.stdtrit(df, p)))[()]


def gamma_pdf(x: Real, shape: Real, rate: Real) -> Real:
    """Gamma density with a shape and a rate (the mean is shape / rate)."""
    _positive(shape, "the shape")
    _positive(rate, "the rate")
    scaled = rate * np.maximum(x, 0)
    density = rate * np.exp(special.xlogy(shape - 1, scaled) - scaled - special.gammaln(shape))
    return np.where(x < 0, 0.0, density)[()]


def chi2_pdf(x: Real, df: Real) -> Real:
    """Density of the χ² law with df degrees of freedom."""
    _positive(df, _DF)
    return gamma_pdf(x, df / 2, 0.5)


def chi2_cdf(x: Real, df: Real) -> Real:
    """χ² distribution function P(X ≤ x)."""
    _positive(df, _DF)
    return special.chdtr(df, np.maximum(x, 0))


def chi2_sf(x: Real, df: Real) -> Real:
    """χ² upper tail P(X > x)."""
    _positive(df, _DF)
    return special.chdtrc(df, np.maximum(x, 0))


def chi2_quantile(p: Real, df: Real) -> Real:
    """Lower-tail quantile of the χ² law."""
    _probability(p, "p")
    _positive(df, _DF)
    return 2 * special.gammaincinv(df / 2, p)


def _check_f(df1: Real, df2: Real) -> None:
    _require((df1 > 0) & (df2 > 0), f"{_DF} must be positive")


def f_pdf(x: Real, df1: Real, df2: Real) -> Real:
    """Density of Fisher's F law, with df1 degrees of freedom in the numerator."""
    _check_f(df1, df2)
    total = df1 * np.maximum(x, 0) + df2
    return beta_pdf(df1 * x / total, df1 / 2, df2 / 2) * df1 * df2 / total**2


def f_cdf(x: Real, df1: Real, df2: Real) -> Real:
    """F distribution function P(F ≤ x), with df1 degrees of freedom in the numerator."""
    _check_f(df1, df2)
    return special.fdtr(df1, df2, np.maximum(x, 0))


def f_sf(x: Real, df1: Real, df2: Real) -> Real:
    """F upper tail P(F > x), with df1 degrees of freedom in the numerator."""
    _check_f(df1, df2)
    return special.fdtrc(df1, df2, np.maximum(x, 0))


def f_quantile(p: Real, df1: Real, df2: Real) -> Real:
    """Lower-tail quantile of the F law, with df1 degrees of freedom in the numerator."""
    _probability(p, "p")
    _check_f(df1, df2)
    return special.fdtri(df1, df2, p)


def _check_beta(a: Real, b: Real) -> None:
    _require((a > 0) & (b > 0), "the parameters of a beta law must be positive")


def beta_pdf(x: Real, a: Real, b: Real) -> Real:
    """Beta density, proportional to x^(a − 1) (1 − x)^(b − 1) on [0, 1]."""
    _check_beta(a, b)
    inside = np.clip(x, 0, 1)
    log_density = special.xlogy(a - 1, inside) + special.xlog1py(b - 1, -inside) - special.betaln(a, b)
    return np.where((x < 0) | (x > 1), 0.0, np.exp(log_density))[()]


def beta_cdf(x: Real, a: Real, b: Real) -> Real:
    """Beta distribution function P(X ≤ x)."""
    _check_beta(a, b)
    return special.betainc(a, b, np.clip(x, 0, 1))


def beta_quantile(p: Real, a: Real, b: Real) -> Real:
    """Lower-tail quantile of the beta law."""
    _probability(p, "p")
    _check_beta(a, b)
    return special.betaincinv(a, b, p)


def binomial_pmf(k: Real, n: Real, p: Real) -> Real:
    """Binomial probability P(X = k) in n trials; 0 unless k is a whole number from 0 to n."""
    _counts(n, "the number of trials")
    _probability(p, "p")
    whole = np.clip(np.floor(k), 0, n)
    log_ways = -np.log1p(n) - special.betaln(whole + 1, n - whole + 1)
    return np.exp(log_ways + special.xlogy(whole, p) + special.xlog1py(n - whole, -p)) * (whole == k)


def binomial_cdf(k: Real, n: Real, p: Real) -> Real:
    """Binomial distribution function P(X ≤ k) in n trials."""
    _counts(n, "the number of trials")
    _probability(p, "p")
    whole = np.maximum(np.floor(k), 0)
    inside = special.betaincc(whole + 1, np.maximum(n - whole, 1), p)
    return np.where(k < 0, 0.0, np.where(k >= n, 1.0, inside))[()]


def poisson_pmf(k: Real, rate: Real) -> Real:
    """Poisson probability P(X = k) with mean `rate`; 0 unless k is whole and not negative."""
    _require(rate >= 0, "the rate must not be negative")
    whole = np.maximum(np.floor(k), 0)
    return np.exp(special.xlogy(whole, rate) - rate - special.gammaln(whole + 1)) * (whole == k)


def poisson_cdf(k: Real, rate: Real) -> Real:
    """Poisson distribution function P(X ≤ k) with mean `rate`."""
    _require(rate >= 0, "the rate must not be negative")
    return special.pdtr(np.maximum(np.floor(k), 0), rate) * (k >= 0)


def logistic(x: Real) -> Real:
    """Logistic function 1 / (1 + exp(−x))."""
    return special.expit(x)


def logit(p: Real) -> Real:
    """Natural log of the odds, ln(p / (1 − p)); infinite at 0 and 1."""
    _probability(p, "p")
    return special.logit(p)
