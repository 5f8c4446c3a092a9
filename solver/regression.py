"""Least squares. x is a list, or a table with a column per predictor; the intercept is added, first."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Array, Real, _design, _require, _sample
from solver.descriptive import mean, sum_of_squares
from solver.intervals import Interval, interval_from, t_critical


class LinearFit(NamedTuple):
    coefficients: Array
    standard_errors: Array
    fitted: Array
    residuals: Array
    leverage: Array
    r_squared: float
    sigma: float
    df: float


def _new_rows(at: ArrayLike, predictors: int) -> Array:
    points = np.asarray(at, dtype=float)
    if predictors == 1 and points.ndim < 2:
        points = points[..., np.newaxis]
    _require(points.shape[-1:] == (predictors,), "a new point needs one value per predictor")
    return np.insert(points, 0, 1.0, axis=-1)


def _factors(design: Array) -> tuple[Array, Array]:
    """Q and R⁻¹ of the design: forming XᵀX instead would square its condition number."""
    q, r = np.linalg.qr(design)
    return q, np.linalg.inv(r)


def linear_predictor(coefficients: ArrayLike, at: ArrayLike) -> Real:
    """β0 + β1·x1 + … at a point or at each row of a table; with one predictor, a list is several points."""
    beta = _sample(coefficients, 2)
    return _new_rows(at, beta.size - 1) @ beta


def linear_regression(x: ArrayLike, y: ArrayLike) -> LinearFit:
    """Ordinary least squares with an intercept, which comes first; sigma has divisor n − coefficients."""
    response = _sample(y)
    design = _design(x, response.size)
    df = float(response.size - design.shape[1])
    _require(df > 0, "there must be more observations than coefficients")
    total = float(sum_of_squares(response, mean(response)))
    _require(total > 0, "the response is constant")
    q, r_inverse = _factors(design)
    effects = q.T @ response
    fitted = q @ effects
    residuals = response - fitted
    squares = float(residuals @ residuals)
    sigma = math.sqrt(squares / df)
    return LinearFit(
        coefficients=r_inverse @ effects,
        standard_errors=sigma * np.linalg.norm(r_inverse, axis=1),
        fitted=fitted,
        residuals=residuals,
        leverage=(q**2).sum(axis=1),
        r_squared=1 - squares / total,
        sigma=sigma,
        df=df,
    )


def standardised_residuals(x: ArrayLike, y: ArrayLike) -> Array:
    """Internally studentised residuals e / (σ√(1 − h)), as R's rstandard."""
    return _standardised(linear_regression(x, y))


def _standardised(fit: LinearFit) -> Array:
    _require(fit.r_squared < 1, "a perfect fit has no residuals to scale")
    _require(fit.leverage < 1 - 1e-12, "an observation of leverage 1 has no standardised residual")
    return fit.residuals / (fit.sigma * np.sqrt(1 - fit.leverage))


def cooks_distances(x: ArrayLike, y: ArrayLike) -> Array:
    """Cook's distance of each observation in the least-squares fit, as R's cooks.distance."""
    fit = linear_regression(x, y)
    return _standardised(fit) ** 2 * fit.leverage / ((1 - fit.leverage) * fit.coefficients.size)


def _band(x: ArrayLike, y: ArrayLike, at: ArrayLike, level: Real, noise: float) -> Interval:
    fit = linear_regression(x, y)
    _, r_inverse = _factors(_design(x, fit.fitted.size))
    leverage = ((_new_rows(at, fit.coefficients.size - 1) @ r_inverse) ** 2).sum(axis=-1)
    se = fit.sigma * np.sqrt(noise + leverage)
    return interval_from(linear_predictor(fit.coefficients, at), se, t_critical(level, fit.df))


def mean_response_interval(x: ArrayLike, y: ArrayLike, at: ArrayLike, level: Real) -> Interval:
    """Student's confidence interval for the mean response at a point of a least-squares fit."""
    return _band(x, y, at, level, noise=0)


def prediction_interval(x: ArrayLike, y: ArrayLike, at: ArrayLike, level: Real) -> Interval:
    """Student's prediction interval for one new observation at a point of a least-squares fit."""
    return _band(x, y, at, level, noise=1)
