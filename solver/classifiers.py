"""A threshold classifier measured on scores x and labels y of 0 or 1.

Class 1 is predicted when x > threshold, strictly. Negate both for a rule that points the other way.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver._arguments import Array, Real, _binary, _paired, _require


class Confusion(NamedTuple):
    tp: Real
    fp: Real
    fn: Real
    tn: Real


class RocCurve(NamedTuple):
    fpr: Array
    tpr: Array


class PrecisionRecallCurve(NamedTuple):
    recall: Array
    precision: Array


def confusion_counts(x: ArrayLike, y: ArrayLike, threshold: Real) -> Confusion:
    """Counts tp, fp, fn and tn of the rule that predicts 1 when x > threshold, strictly."""
    scores, labels = _paired(x, _binary(y))
    _require(~np.isnan(threshold), "the threshold is not a number")
    positives, negatives = np.sort(scores[labels == 1]), np.sort(scores[labels == 0])
    fn = np.searchsorted(positives, threshold, side="right") * 1.0
    tn = np.searchsorted(negatives, threshold, side="right") * 1.0
    return Confusion(positives.size - fn, negatives.size - tn, fn, tn)


def _share(part: Real, rest: Real, cause: str) -> Real:
    _require((part >= 0) & (rest >= 0), "a count must not be negative")
    _require(part + rest > 0, cause)
    return part / (part + rest)


def error_rate(tp: Real, fp: Real, fn: Real, tn: Real) -> Real:
    """Share of wrong predictions, (fp + fn) / n."""
    return _share(fp + fn, tp + tn, "there are no observations")


def precision(tp: Real, fp: Real) -> Real:
    """Precision tp / (tp + fp), which is not the accuracy."""
    return _share(tp, fp, "precision is undefined when nothing is predicted positive")


def recall(tp: Real, fn: Real) -> Real:
    """Recall, or empirical true positive rate, tp / (tp + fn)."""
    return _share(tp, fn, "there is no observation of class 1")


def fall_out(fp: Real, tn: Real) -> Real:
    """Empirical false positive rate, fp / (fp + tn)."""
    return _share(fp, tn, "there is no observation of class 0")


def f1_score(tp: Real, fp: Real, fn: Real) -> Real:
    """F1 from counts, 2tp / (2tp + fp + fn)."""
    return _share(2 * tp, fp + fn, "F1 is undefined with no positives, real or predicted")


def _thresholds(x: ArrayLike) -> Array:
    return np.append(np.unique(np.asarray(x, dtype=float))[::-1], -np.inf)


def roc_points(x: ArrayLike, y: ArrayLike) -> RocCurve:
    """Empirical ROC curve from (0, 0) to (1, 1), with a step for each distinct score."""
    tp, fp, fn, tn = confusion_counts(x, y, _thresholds(x))
    return RocCurve(np.asarray(fall_out(fp, tn)), np.asarray(recall(tp, fn)))


def precision_recall_points(x: ArrayLike, y: ArrayLike) -> PrecisionRecallCurve:
    """Empirical precision-recall curve, with a point for each distinct score, from the highest down."""
    tp, fp, fn, _ = confusion_counts(x, y, _thresholds(x)[1:])
    return PrecisionRecallCurve(np.asarray(recall(tp, fn)), np.asarray(precision(tp, fp)))


def empirical_auc(x: ArrayLike, y: ArrayLike) -> float:
    """Mann-Whitney AUC: the share of pairs in which class 1 has the higher score, a tie counting half."""
    curve = roc_points(x, y)
    return float(np.trapezoid(curve.tpr, curve.fpr))
