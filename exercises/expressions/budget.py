"""The work that an exercise may ask for, counted so that it runs out at the same point on every machine.

An operation is about a microsecond. Work is paid for before it is done wherever its size can be foreseen.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from exercises.errors import ExpressionError, TooMuchWork
from exercises.expressions.values import Value, checked_size

MAX_WORK = 5_000_000
MAX_PREDICTORS = 30

_ITERATED_FITS = {"binomial_regression": 1, "poisson_regression": 1, "nominal_regression": 20}
_LINEAR_FITS = (
    "linear_regression",
    "standardised_residuals",
    "cooks_distances",
    "mean_response_interval",
    "prediction_interval",
)
_PREDICTIONS = ("linear_predictor", "nominal_probabilities")
_SEARCHES = {"best_f1_threshold": 100, "gamma_mle": 20}
_SPECIAL_ENDINGS = ("_cdf", "_sf", "_quantile", "_critical", "_interval", "_p_value")
_OWN_SHAPES = ("concat", "at")  # These check for themselves what they build from several lists.


class Budget:
    def __init__(self, limit: int = MAX_WORK, refusal: str = "") -> None:
        self.limit = limit
        self.refusal = refusal
        self.spent = 0.0

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise TooMuchWork(
                self.refusal or f"working the exercise takes more than {self.limit:,} operations"
            )

    @contextmanager
    def paying(self) -> Iterator[None]:
        """Expressions that run inside this block are charged to this budget."""
        token = _payer.set(self)
        try:
            yield
        finally:
            _payer.reset(token)


_payer: ContextVar[Budget | None] = ContextVar("payer", default=None)


def spend(work: float) -> None:
    if budget := _payer.get():
        budget.spend(work)


def held_bytes(value: Value) -> int:
    if isinstance(value, dict):
        return sum(map(held_bytes, value.values()))
    return value.nbytes if isinstance(value, np.ndarray) else 0


def price(name: str) -> Callable[[Sequence[Value]], float]:
    """The work of a call to the function `name`, from its arguments."""
    if name in _ITERATED_FITS:
        return lambda arguments: 20_000 + 10 * _ITERATED_FITS[name] * _fit_size(arguments)
    if name in _LINEAR_FITS:
        return lambda arguments: 300 + _fit_size(arguments) / 10 + 5 * _items(arguments[3:])
    if name in _PREDICTIONS:
        return _prediction_price
    is_special = name.endswith(_SPECIAL_ENDINGS) and not name.startswith("normal_")
    call, item = 10 * _SEARCHES.get(name, 1), 5 if is_special else _SEARCHES.get(name, 1) / 20

    def of_call(arguments: Sequence[Value]) -> float:
        if np.ndarray not in map(type, arguments):
            return call
        arrays = [argument for argument in arguments if type(argument) is np.ndarray]
        if len(arrays) > 1 and name not in _OWN_SHAPES:
            _check_pairing(arrays)
        return call + item * _items(arrays)

    return of_call


def _items(values: Sequence[Value]) -> int:
    return sum(value.size for value in values if type(value) is np.ndarray)


def _check_pairing(arrays: Sequence[np.ndarray]) -> None:
    """A column and a row, paired item by item, would make a table as large as their product."""
    if rows := [len(array) for array in arrays if array.ndim == 2]:
        checked_size(max(rows) * max(array.shape[-1] for array in arrays))


def _fit_size(arguments: Sequence[Value]) -> int:
    predictors, _, *others = arguments
    columns = math.prod(np.shape(predictors)[1:])
    if columns > MAX_PREDICTORS:
        raise ExpressionError(f"a fit takes at most {MAX_PREDICTORS} predictors, one in each column")
    if any(np.ndim(other) > 1 for other in others[1:]):
        raise ExpressionError("a level is a number or a list")
    return np.size(predictors) * columns + _items(others)


def _prediction_price(arguments: Sequence[Value]) -> float:
    coefficients, points = arguments
    return math.prod(np.shape(coefficients)[:-1]) * (30 + np.size(points) / 4)
