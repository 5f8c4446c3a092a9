"""Authors' functions on numbers, lists and formulas, other than the solver's.

A trailing underscore keeps a name apart from Python's own; authors leave it out.
"""

import math
from functools import reduce

import numpy as np
from scipy import special

from exercises.errors import ExpressionError
from exercises.expressions.budget import spend
from exercises.expressions.symbolic import parse_symbolic, symbolic_value
from exercises.expressions.values import Value, as_numbers, checked_size, checked_text
from exercises.numbers import NOISE, round_to


def round_(x: Value, decimals: float = 0) -> Value:
    """Rounded to so many decimals, halves away from zero."""
    if abs(decimals) > 15:
        raise ExpressionError("round keeps at most 15 decimals")
    return round_to(x, int(decimals))


def floor(x: Value) -> Value:
    """The whole number at or below x."""
    return np.floor(x + NOISE)


def ceil(x: Value) -> Value:
    """The whole number at or above x."""
    return np.ceil(x - NOISE) + 0.0


def sign(x: Value) -> Value:
    """−1, 0 or 1."""
    return np.sign(x)


def ln_factorial(k: Value) -> Value:
    """ln(k!)."""
    return special.gammaln(k + 1)


def choose(n: Value, k: Value) -> Value:
    """The binomial coefficient."""
    return special.binom(n, k)


def min_(x: Value, *others: Value) -> Value:
    """The smallest item of one list, or the smallest of several values, item by item."""
    return reduce(np.minimum, others, x) if others else np.min(x)


def max_(x: Value, *others: Value) -> Value:
    """The largest item of one list, or the largest of several values, item by item."""
    return reduce(np.maximum, others, x) if others else np.max(x)


def which_min(x: Value) -> Value:
    """The position of the smallest item, from 1."""
    return np.argmin(x) + 1


def which_max(x: Value) -> Value:
    """The position of the largest item, from 1."""
    return np.argmax(x) + 1


def count(x: Value) -> float:
    """The number of items of a list, or of rows of a table."""
    if not isinstance(x, np.ndarray):
        raise ExpressionError("count needs a list")
    return float(len(x))


def sum_(x: Value) -> Value:
    """The sum of all items; of conditions, how many hold."""
    return float(as_numbers(x).sum())


def cumulative_sum(x: Value) -> Value:
    """The running totals."""
    return np.cumsum(as_numbers(x))


def sort(x: Value) -> Value:
    """In increasing order."""
    return np.sort(x)


def order(x: Value) -> Value:
    """The positions that put x in increasing order."""
    return np.argsort(x, kind="stable") + 1


def sequence(first: float, last: float, step: float = 1) -> Value:
    """The list first, first + step, … up to last."""
    return first + step * np.arange(checked_size(math.floor((last - first) / step + NOISE) + 1))


def repeat(x: Value, times: Value) -> Value:
    """Each item of x so many times; `times` may be a list."""
    checked_size(np.broadcast_to(np.abs(as_numbers(times)), np.size(x)).sum())
    return np.repeat(x, as_numbers(times).astype(int))


def concat(*items: Value) -> Value:
    """Values, lists and tables (row by row) joined into one list."""
    checked_size(sum(np.size(item) for item in items))
    return np.concatenate([np.ravel(item) for item in items])


def transpose(table: Value) -> Value:
    """Rows for columns, so that transpose([x, y]) has x and y as its columns."""
    return np.transpose(table)


def row_sums(table: Value) -> Value:
    """The total of each row."""
    return as_numbers(table).sum(axis=1)


def column_sums(table: Value) -> Value:
    """The total of each column."""
    return as_numbers(table).sum(axis=0)


def bin_counts(x: Value, edges: Value) -> Value:
    """How many items fall between each edge and the next."""
    return np.histogram(as_numbers(x), np.atleast_1d(as_numbers(edges)))[0]


def formula(*pieces: Value) -> str:
    """Texts and numbers joined into a formula, as in formula(total, '/lambda - ', n)."""
    text = "".join(
        piece if isinstance(piece, str) else f"({piece:.12g})" if piece < 0 else f"{piece:.12g}"
        for piece in pieces
    )
    spend(20 * len(text))  # It will be parsed.
    return checked_text(text)


def at(formula: str, *symbols_and_values: Value) -> Value:
    """A formula's value, as in at(score, 'lambda', 2, 'n', n)."""
    spend(20 * len(formula))
    values = dict(zip(symbols_and_values[::2], symbols_and_values[1::2], strict=True))
    return symbolic_value(parse_symbolic(formula, values, phi=True), values)
