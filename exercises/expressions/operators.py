"""The operators and the elementary functions: all that a student's expression can reach."""

import math
import operator
from collections.abc import Callable

import numpy as np

from exercises.errors import ExpressionError
from exercises.expressions.budget import spend
from exercises.expressions.values import Value, as_numbers, as_value, checked_size
from solver.distributions import normal_cdf

Function = Callable[..., Value]


def _paid(result: np.ndarray, *inputs: np.ndarray) -> Value:
    spend(4 + max(array.nbytes for array in (result, *inputs)) / 400)
    return as_value(result)


def _unary(on_float: Function, on_array: Function, doc: str = "") -> Function:
    def apply(x: Value) -> Value:
        return on_float(x) if type(x) is float else _paid(on_array(as_numbers(x)))

    apply.__doc__ = doc
    return apply


def _binary(on_floats: Function, on_arrays: Function, convert: Function = as_numbers) -> Function:
    def apply(x: Value, y: Value) -> Value:
        if type(x) is float and type(y) is float:
            return on_floats(x, y)
        x, y = convert(x), convert(y)
        if x.ndim and y.ndim:
            checked_size(math.prod(np.broadcast_shapes(x.shape, y.shape)))
        return _paid(on_arrays(x, y), x, y)

    return apply


def _itself(inner: Value) -> Value:
    return inner


def _listing(*items: Value) -> Value:
    checked_size(sum(np.size(item) for item in items))
    spend(2 * len(items))
    return _paid(np.asarray(items))


def _positions(index: Value, size: int) -> Value:
    positions = np.asarray(index)
    if positions.dtype.kind == "b":
        return positions
    if positions.ndim > 1 or np.any((positions < 1) | (positions > size) | (positions % 1 != 0)):
        raise ExpressionError(f"positions are whole numbers from 1 to {size}")
    return positions.astype(int) - 1


def _index(container: Value, *indices: Value) -> Value:
    if isinstance(container, dict):
        if indices[0] not in container:
            raise ExpressionError(f"the result holds {', '.join(container)}, not {indices[0]}")
        return container[indices[0]]
    if np.ndim(container) < len(indices):
        raise ExpressionError("a list takes one position, and a table one or two")
    positions = tuple(_positions(index, size) for index, size in zip(indices, container.shape, strict=False))
    checked_size(np.size(positions[0]) * math.prod(container.shape[len(indices) :]))
    return _paid(np.asarray(container[positions]), *positions)


OPERATORS: dict[str, Function] = {
    "+": _binary(operator.add, np.add),
    "-": _binary(operator.sub, np.subtract),
    "*": _binary(operator.mul, np.multiply),
    "/": _binary(operator.truediv, np.divide),
    "^": _binary(math.pow, np.power),
    "<": _binary(operator.lt, np.less),
    "<=": _binary(operator.le, np.less_equal),
    ">": _binary(operator.gt, np.greater),
    ">=": _binary(operator.ge, np.greater_equal),
    "==": _binary(operator.eq, np.equal, np.asarray),
    "!=": _binary(operator.ne, np.not_equal, np.asarray),
    "and": _binary(lambda x, y: bool(x and y), np.logical_and),
    "or": _binary(lambda x, y: bool(x or y), np.logical_or),
    "not": _unary(operator.not_, np.logical_not),
    "unary -": _unary(operator.neg, np.negative),
    "()": _itself,
    "[,]": _listing,
    "[]": _index,
}

ELEMENTARY: dict[str, Function] = {
    "sqrt": _unary(math.sqrt, np.sqrt, "The square root."),
    "exp": _unary(math.exp, np.exp, "The exponential."),
    "ln": _unary(math.log, np.log, "The natural logarithm."),
    "log10": _unary(math.log10, np.log10, "The logarithm to base 10."),
    "abs": _unary(abs, np.abs, "The absolute value."),
}

STUDENT_FUNCTIONS: dict[str, Function] = {**ELEMENTARY, "Phi": normal_cdf}
