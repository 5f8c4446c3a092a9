"""Generalised linear models, fitted by statsmodels. Predictors are given as in `solver.regression`."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from solver._arguments import (
    Array,
    Cdf,
    Real,
    _counts,
    _design,
    _paired,
    _positive,
    _require,
    _sample,
    _successes,
)
from solver.distributions import chi2_sf, logistic, normal_cdf
from solver.regression import linear_predictor

_NO_CONVERGENCE = "the fit did not converge"
_UNKNOWN_LINK = 'the link must be "logit", "probit" or "cloglog"'


class GlmFit(NamedTuple):
    coefficients: Array
    standard_errors: Array
    fitted: Array
    deviance: float
    null_deviance: float
    df: float
    loglik: float
    aic: float


class NominalFit(NamedTuple):
    """`categories` names the rows of the two tables; the reference has no row."""

    categories: Array
    coefficients: Array
    standard_errors: Array
    deviance: float
    aic: float


@contextmanager
def _fitting() -> Iterator[None]:
    # statsmodels also warns of separation on a sound saturated fit, so the callers test for it themselves.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            yield
        except np.linalg.LinAlgError as error:
            raise ValueError(_NO_CONVERGENCE) from error


def _refuse_separation(rising: Array, level: Array) -> None:
    """Refuse data whose likelihood grows for ever along some direction d of the coefficients.

    Such a d has rising·d ≥ 0, not all 0, and level·d = 0, which a linear programme decides.
    """
    from scipy.optimize import linprog

    if len(rising) == 0:
        return
    # An orthonormal basis makes the tolerance independent of the predictors' units and origins.
    basis = np.linalg.qr(np.vstack([rising, level]))[0]
    up, flat = basis[: len(rising)], basis[len(rising) :]
    best = linprog(-up.sum(axis=0), -up, np.zeros(len(up)), flat, np.zeros(len(flat)), bounds=(-1, 1))
    _require(best.success, _NO_CONVERGENCE)
    _require(-best.fun < 1e-6, "the outcomes are separated, so a coefficient is infinite")


def _fit(response: Array, design: Array, family: Any, offset: Array | None = None) -> GlmFit:
    from statsmodels.genmod.generalized_linear_model import GLM

    with _fitting():
        fit = GLM(response, design, family, offset=offset).fit(tol=1e-11, rtol=1e-13, maxiter=200)
        _require(fit.converged and np.isfinite(fit.bse).all(), _NO_CONVERGENCE)
        figures = map(float, (fit.deviance, fit.null_deviance, fit.df_resid, fit.llf, fit.aic))
        return GlmFit(fit.params, fit.bse, fit.fittedvalues, *figures)


def binomial_regression(x: ArrayLike, successes: ArrayLike, trials: Real = 1, link: str = "logit") -> GlmFit:
    """Binomial GLM with link "logit", "probit" or "cloglog", as R's glm; `fitted` holds probabilities."""
    from statsmodels.genmod.families import Binomial, links

    known = {"logit": links.Logit, "probit": links.Probit, "cloglog": links.CLogLog}
    _require(link in known, _UNKNOWN_LINK)
    wins, totals = _paired(successes, trials if np.ndim(trials) else np.full(np.size(successes), trials))
    _counts(np.append(wins, totals), "every count")
    _successes(wins, totals)
    design = _design(x, wins.size)
    mixed = (wins > 0) & (wins < totals)
    _refuse_separation(np.vstack([design[wins == totals], -design[wins == 0]]), design[mixed])
    return _fit(np.column_stack([wins, totals - wins]), design, Binomial(known[link]()))


def poisson_regression(x: ArrayLike, y: ArrayLike, exposure: Real = 1) -> GlmFit:
    """Poisson GLM with the log link and offset ln(exposure), as R's glm; `fitted` holds expected counts."""
    from statsmodels.genmod.families import Poisson

    counts, sizes = _paired(y, exposure if np.ndim(exposure) else np.full(np.size(y), exposure))
    _counts(counts, "every count")
    _positive(sizes, "every exposure")
    design = _design(x, counts.size)
    _refuse_separation(-design[counts == 0], design[counts > 0])
    return _fit(counts, design, Poisson(), np.log(sizes))


def nominal_regression(x: ArrayLike, y: ArrayLike, reference: float) -> NominalFit:
    """Multinomial logit against a reference category: a row per other category, in increasing order."""
    from statsmodels.discrete.discrete_model import MNLogit

    outcomes = _sample(y)
    design = _design(x, outcomes.size)
    _require(reference in outcomes, "the reference category is not in the data")
    others = np.unique(outcomes[outcomes != reference])
    _require(others.size > 0, "there must be at least two categories")
    _require(others.size < 20, "there must be at most 20 categories")
    codes = np.where(outcomes == reference, 0, np.searchsorted(others, outcomes) + 1)
    # One row for each observation and rival category: its own linear predictor less the rival's.
    indicators = np.eye(others.size + 1)[:, 1:]
    margins = np.einsum("irk,ip->irkp", indicators[codes, np.newaxis] - indicators, design)
    rising = margins.reshape(-1, others.size * design.shape[1])
    _refuse_separation(rising, rising[:0])
    with _fitting():
        fit = MNLogit(codes, design).fit(method="newton", maxiter=100, disp=False)
        _require(fit.mle_retvals["converged"] and np.isfinite(fit.bse).all(), _NO_CONVERGENCE)
        return NominalFit(others, fit.params.T, fit.bse.T, float(-2 * fit.llf), float(fit.aic))


def inverse_link(eta: Real, link: str = "logit", *, cdf: Cdf = normal_cdf) -> Real:
    """Probability at the linear predictor eta, under the link "logit", "probit" or "cloglog"."""
    if link == "logit":
        return logistic(eta)
    if link == "probit":
        return cdf(eta)
    if link == "cloglog":
        with np.errstate(over="ignore"):
            return -np.expm1(-np.exp(eta))
    raise ValueError(_UNKNOWN_LINK)


def nominal_probabilities(coefficients: ArrayLike, at: ArrayLike) -> Array:
    """Multinomial-logit probabilities at a point: the reference's first, then one per row of coefficients."""
    rows = np.asarray(coefficients, dtype=float)
    _require(rows.ndim == 2 and rows.size > 0, "the coefficients must be a table with a row per category")
    etas = np.stack([linear_predictor(row, at) for row in rows], axis=-1)
    return special.softmax(np.insert(etas, 0, 0.0, axis=-1), axis=-1)


def deviance_p_value(reduced_deviance: Real, full_deviance: Real, df: Real) -> Real:
    """P-value of the likelihood-ratio test that drops df coefficients: the χ² tail of the deviance gap."""
    return chi2_sf(reduced_deviance - full_deviance, df)
