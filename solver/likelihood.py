"""Log-likelihoods and maximum-likelihood estimates of independent samples.

Logarithms are natural and every constant is included. Standard errors are asymptotic.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from solver._arguments import Array, Real, _binary, _counts, _positive, _probability, _require, _sample
from solver.descriptive import mean, sum_of_squares, variance_n
from solver.intervals import proportion_standard_error, standard_error


class Estimate(NamedTuple):
    estimate: float
    se: float
    loglik: float


class NormalEstimate(NamedTuple):
    mean: float
    variance: float
    sd: float
    se_mean: float
    se_sd: float
    loglik: float


class LognormalEstimate(NamedTuple):
    meanlog: float
    sdlog: float
    se_meanlog: float
    se_sdlog: float
    loglik: float


class GammaEstimate(NamedTuple):
    shape: float
    rate: float
    loglik: float


def _logs(x: ArrayLike) -> Array:
    values = _sample(x)
    _positive(values, "every value")
    return np.log(values)


def _normal_loglik(n: Real, squares: Real, variance: Real) -> Real:
    _positive(variance, "the variance")
    return -(n * np.log(2 * math.pi * variance) + squares / variance) / 2


def normal_loglik(x: ArrayLike, mean: Real, variance: Real) -> Real:
    """Normal log-likelihood at a mean and a variance (not σ), constants included."""
    return _normal_loglik(np.size(x), sum_of_squares(x, mean), variance)


def normal_max_loglik(n: Real, variance: Real) -> Real:
    """Maximum −(n/2)(ln(2π·variance) + 1) of the normal log-likelihood; the variance has divisor n."""
    _positive(n, "the sample size")
    return _normal_loglik(n, n * variance, variance)


def normal_mle(x: ArrayLike) -> NormalEstimate:
    """Maximum-likelihood normal fit; the variance has divisor n."""
    n, variance = np.size(x), variance_n(x)
    _require(variance > 0, "the likelihood of a constant sample has no maximum")
    sd = math.sqrt(variance)
    se_mean, se_sd = float(standard_error(sd, n)), float(standard_error(sd, 2 * n))
    return NormalEstimate(mean(x), variance, sd, se_mean, se_sd, float(normal_max_loglik(n, variance)))


def lognormal_loglik(x: ArrayLike, meanlog: Real, sdlog: Real) -> Real:
    """Log-normal log-likelihood at the mean and standard deviation of ln x, constants included."""
    _positive(sdlog, "the standard deviation")
    logs = _logs(x)
    return normal_loglik(logs, meanlog, sdlog**2) - float(logs.sum())


def lognormal_mle(x: ArrayLike) -> LognormalEstimate:
    """Maximum-likelihood log-normal fit; sdlog has divisor n."""
    fit = normal_mle(_logs(x))
    loglik = float(lognormal_loglik(x, fit.mean, fit.sd))
    return LognormalEstimate(fit.mean, fit.sd, fit.se_mean, fit.se_sd, loglik)


def bernoulli_sequence_loglik(successes: Real, n: Real, p: Real) -> Real:
    """Log-likelihood k·ln p + (n − k)·ln(1 − p) of k successes in n trials, with no binomial coefficient."""
    _probability(p, "p")
    _require((successes >= 0) & (successes <= n), "successes must be between 0 and the number of trials")
    return special.xlogy(successes, p) + special.xlog1py(n - successes, -p)


def bernoulli_loglik(x: ArrayLike, p: Real) -> Real:
    """Bernoulli log-likelihood of a sample of 0s and 1s, with no binomial coefficient."""
    values = _binary(x)
    return bernoulli_sequence_loglik(float(values.sum()), values.size, p)


def bernoulli_mle(x: ArrayLike) -> Estimate:
    """Maximum-likelihood Bernoulli probability: the share of 1s."""
    p = mean(_binary(x))
    return Estimate(p, float(proportion_standard_error(p, np.size(x))), float(bernoulli_loglik(x, p)))


def poisson_loglik(x: ArrayLike, rate: Real) -> Real:
    """Poisson log-likelihood at the mean `rate`, the ln x! terms included."""
    values = _sample(x)
    _counts(values, "every count")
    _require(rate >= 0, "the rate must not be negative")
    return special.xlogy(values.sum(), rate) - values.size * rate - special.gammaln(values + 1).sum()


def poisson_mle(x: ArrayLike) -> Estimate:
    """Maximum-likelihood Poisson rate: the sample mean."""
    rate = mean(x)
    loglik = float(poisson_loglik(x, rate))
    return Estimate(rate, float(standard_error(math.sqrt(rate), np.size(x))), loglik)


def gamma_loglik(x: ArrayLike, shape: Real, rate: Real) -> Real:
    """Gamma log-likelihood at a shape and a rate (not a scale), constants included."""
    values = _sample(x)
    _require(values >= 0, "no value may be negative")
    _positive(shape, "the shape")
    _positive(rate, "the rate")
    geometric = math.exp(mean(np.log(values))) if values.all() else 0.0
    constant = shape * np.log(rate) - special.gammaln(shape)
    return values.size * (constant + special.xlogy(shape - 1, geometric) - rate * mean(values))


def gamma_mle(x: ArrayLike) -> GammaEstimate:
    """Maximum-likelihood gamma shape and rate, from the root of the profile score."""
    from scipy.optimize import brentq

    gap = -mean(_logs(x)) + math.log(mean(x))
    _require(gap > 1e-12, "the likelihood of a constant sample has no maximum")
    # 1/(2k) < ln k − ψ(k) < 1/k brackets the root; the slack absorbs rounding.
    shape = brentq(lambda k: math.log(k) - special.digamma(k) - gap, 0.4 / gap, 1.1 / gap, xtol=1e-14)
    rate = shape / mean(x)
    return GammaEstimate(shape, rate, float(gamma_loglik(x, shape, rate)))


def exponential_loglik(x: ArrayLike, rate: Real) -> Real:
    """Exponential log-likelihood n·ln(rate) − rate·Σx; the mean is 1 / rate."""
    return gamma_loglik(x, 1.0, rate)


def exponential_mle(x: ArrayLike) -> Estimate:
    """Maximum-likelihood exponential rate: 1 / the sample mean."""
    average = mean(x)
    _positive(average, "the sample mean")
    rate = 1 / average
    return Estimate(rate, float(standard_error(rate, np.size(x))), float(exponential_loglik(x, rate)))
