"""Pearson's χ² tests of fit and of independence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Array, _counts, _positive, _require
from solver.descriptive import _law
from solver.distributions import chi2_sf


class ChiSquareTest(NamedTuple):
    statistic: float
    df: float
    p_value: float
    expected: Array


def chi_square_statistic(observed: ArrayLike, expected: ArrayLike, yates: bool = False) -> float:
    """Pearson's Σ(O − E)² / E; Yates' correction takes up to 0.5 off each |O − E|."""
    counts, means = np.asarray(observed, dtype=float), np.asarray(expected, dtype=float)
    _require(counts.shape == means.shape, "observed and expected counts must have the same shape")
    _require(counts >= 0, "a count must not be negative")
    _positive(means, "every expected count")
    gaps = np.maximum(np.abs(counts - means) - (0.5 if yates else 0), 0)
    return float((gaps**2 / means).sum())


def _test(observed: ArrayLike, expected: Array, df: float, yates: bool = False) -> ChiSquareTest:
    statistic = chi_square_statistic(observed, expected, yates)
    return ChiSquareTest(statistic, float(df), float(chi2_sf(statistic, df)), expected)


def fit_expected_counts(observed: ArrayLike, probabilities: ArrayLike) -> Array:
    """Expected counts n·p in a test of fit."""
    counts, weights = _law(observed, probabilities)
    return counts.sum() * weights


def chi_square_fit(observed: ArrayLike, probabilities: ArrayLike, estimated: float = 0) -> ChiSquareTest:
    """Pearson's test of fit, on (classes − 1 − estimated parameters) degrees of freedom."""
    _counts(estimated, "the number of estimated parameters")
    expected = fit_expected_counts(observed, probabilities)
    return _test(observed, expected, expected.size - 1 - estimated)


def independence_expected_counts(table: ArrayLike) -> Array:
    """Expected counts under independence: row total × column total / n."""
    counts = np.asarray(table, dtype=float)
    _require(counts.ndim == 2 and min(counts.shape) >= 2, "the table needs at least two rows and two columns")
    _positive(counts.sum(), "the table's total")
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()


def chi_square_independence(table: ArrayLike, yates: bool = False) -> ChiSquareTest:
    """Pearson's test of independence, uncorrected unless Yates' correction (2 × 2 only) is asked for."""
    expected = independence_expected_counts(table)
    df = (expected.shape[0] - 1) * (expected.shape[1] - 1)
    _require(df == 1 or not yates, "Yates' correction applies only to a 2 × 2 table")
    return _test(table, expected, df, yates)
