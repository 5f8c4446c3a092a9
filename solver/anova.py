"""One-way analysis of variance, from the values and a parallel list of group numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Array, Real, _paired, _require
from solver.descriptive import mean, sum_of_squares
from solver.distributions import f_sf


class Anova(NamedTuple):
    ss_between: float
    ss_within: float
    df_between: float
    df_within: float
    statistic: float
    p_value: float


def group_means(values: ArrayLike, groups: ArrayLike) -> Array:
    """Mean of each group, in increasing order of group number."""
    x, labels = _paired(values, groups)
    _, first, index = np.unique(labels, return_index=True, return_inverse=True)
    # Measuring from each group's first value makes the mean of a constant group exact.
    return x[first] + np.bincount(index, x - x[first][index]) / np.bincount(index)


def f_statistic(ss_between: Real, df_between: Real, ss_within: Real, df_within: Real) -> Real:
    """Ratio of mean squares (SS between / its df) / (SS within / its df)."""
    _require(df_between > 0, "there must be at least two groups")
    _require(df_within > 0, "there must be more values than groups")
    _require(ss_within > 0, "there is no variation within the groups")
    return (ss_between / df_between) / (ss_within / df_within)


def one_way_anova(values: ArrayLike, groups: ArrayLike) -> Anova:
    """Fisher's one-way analysis of variance, with a common variance; groups may differ in size."""
    x, labels = _paired(values, groups)
    means = group_means(x, labels)
    fitted = means[np.unique(labels, return_inverse=True)[1]]
    between, within = float(sum_of_squares(fitted, mean(x))), float(sum_of_squares(x - fitted, 0))
    df_between, df_within = means.size - 1.0, float(x.size - means.size)
    f = float(f_statistic(between, df_between, within, df_within))
    return Anova(between, within, df_between, df_within, f, float(f_sf(f, df_between, df_within)))
