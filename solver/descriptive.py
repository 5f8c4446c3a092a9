"""Summaries of a sample, and the moments of a discrete law."""

import math

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Array, Real, _paired, _positive, _probability, _require, _sample

# Hyndman and Fan's continuous rules put the p-quantile at rank a + p(n + 1 − a − b).
_PLOTTING_POSITIONS: dict[float, tuple[float, float]] = {
    4: (0, 1),
    5: (1 / 2, 1 / 2),
    6: (0, 0),
    7: (1, 1),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}
# A rank is rounded before it is cut, so that 100 × 0.07 is 7, as it is by hand.
_RANK_DECIMALS = 9


def mean(x: ArrayLike) -> float:
    """Arithmetic mean."""
    values = _sample(x)
    if values[0] == values[-1] and (values == values[0]).all():
        # Summing would leave a rounding error, and so a spread, in a constant sample.
        return float(values[0])
    return float(values.sum()) / values.size


def sum_of_squares(x: ArrayLike, centre: Real) -> Real:
    """Sum of squared deviations from a centre, Σ(x − centre)²."""
    values = _sample(x)
    middle = mean(values)
    deviations = values - middle
    gap = middle - centre
    # Expanding about the mean serves an array of centres without a table of every pair.
    return float(deviations @ deviations) + gap * (2 * float(deviations.sum()) + values.size * gap)


def variance(x: ArrayLike) -> float:
    """Sample variance with divisor n − 1."""
    values = _sample(x, 2)
    return float(sum_of_squares(values, mean(values))) / (values.size - 1)


def variance_n(x: ArrayLike) -> float:
    """Sample variance with divisor n."""
    return float(sum_of_squares(x, mean(x))) / np.size(x)


def sd(x: ArrayLike) -> float:
    """Sample standard deviation with divisor n − 1."""
    return math.sqrt(variance(x))


def sd_n(x: ArrayLike) -> float:
    """Sample standard deviation with divisor n."""
    return math.sqrt(variance_n(x))


def median(x: ArrayLike) -> float:
    """Median: the middle value, or the mean of the two middle values."""
    return float(quantile(x, 0.5))


def _quantile_rank(n: int, p: Real, rule: float) -> Real:
    if rule in _PLOTTING_POSITIONS:
        a, b = _PLOTTING_POSITIONS[rule]
        return a + p * (n + 1 - a - b)
    rank = np.round(n * p, _RANK_DECIMALS)
    if rule == 1:
        return np.ceil(rank)
    if rule == 2:
        return (np.ceil(rank) + np.floor(rank) + 1) / 2
    if rule == 3:
        return np.round(rank)
    raise ValueError("the quantile rule must be a whole number from 1 to 9")


def quantile(x: ArrayLike, p: Real, rule: float = 7) -> Real:
    """Lower-tail sample quantile by R's types 1 to 9 (7 is R's default; 1 inverts the empirical cdf)."""
    _probability(p, "p")
    values = np.sort(_sample(x))
    return np.interp(_quantile_rank(values.size, p, rule), np.arange(1, values.size + 1), values)


def geometric_mean(x: ArrayLike) -> float:
    """Geometric mean exp(mean(ln x)) of positive values."""
    values = _sample(x)
    _positive(values, "every value")
    return math.exp(mean(np.log(values)))


def trimmed_mean(x: ArrayLike, trim: float) -> float:
    """Mean without the floor(n × trim) most extreme values of each tail; the median when trim is 0.5."""
    _require(0 <= trim <= 0.5, "the share trimmed from each tail must be between 0 and 0.5")
    values = np.sort(_sample(x))
    cut = math.floor(round(values.size * trim, _RANK_DECIMALS))
    if 2 * cut >= values.size:
        return median(values)
    return mean(values[cut : values.size - cut])


def ecdf(x: ArrayLike, at: Real) -> Real:
    """Empirical distribution function: the share of values ≤ at."""
    values = np.sort(_sample(x))
    return np.searchsorted(values, at, side="right") / values.size


def covariance(x: ArrayLike, y: ArrayLike) -> float:
    """Sample covariance with divisor n − 1."""
    first, second = _paired(x, y, 2)
    return float((first - mean(first)) @ (second - mean(second))) / (first.size - 1)


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's correlation coefficient."""
    scale = sd(x) * sd(y)
    _require(scale > 0, "a constant sample has no correlation")
    return max(-1.0, min(1.0, covariance(x, y) / scale))


def _law(values: ArrayLike, probabilities: ArrayLike) -> tuple[Array, Array]:
    support, weights = _paired(values, probabilities)
    _probability(weights, "every probability")
    _require(abs(weights.sum() - 1) < 1e-8, "the probabilities must add up to 1")
    return support, weights


def discrete_mean(values: ArrayLike, probabilities: ArrayLike) -> float:
    """Expectation Σ p·x of a discrete law."""
    support, weights = _law(values, probabilities)
    return float(support @ weights)


def discrete_variance(values: ArrayLike, probabilities: ArrayLike) -> float:
    """Variance Σ p·(x − E X)² of a discrete law."""
    support, weights = _law(values, probabilities)
    return discrete_mean((support - discrete_mean(support, weights)) ** 2, weights)
