"""The random functions, which only ``[draw]`` may call. With `n`, each gives a list of n values."""

import math

import numpy as np
from numpy.random import Generator

from exercises.errors import ExpressionError
from exercises.expressions.budget import held_bytes, spend
from exercises.expressions.values import Value, checked_size


def _size(n: float | None) -> int | None:
    return None if n is None else checked_size(n)


def integer(rng: Generator, low: float, high: float, n: float | None = None) -> Value:
    """A whole number from low to high, both included."""
    return rng.integers(int(low), int(high), _size(n), endpoint=True)


def grid(rng: Generator, low: float, high: float, step: float, n: float | None = None) -> Value:
    """One of low, low + step, … up to high."""
    return low + step * rng.integers(0, round((high - low) / step), _size(n), endpoint=True)


def choice(rng: Generator, *options: Value) -> Value:
    """One of its arguments."""
    return options[rng.integers(len(options))]


def shuffle(rng: Generator, x: Value) -> Value:
    """A list in random order."""
    return rng.permutation(np.atleast_1d(x))


def sample(rng: Generator, data: Value, n: float, *columns: str) -> Value:
    """n different items of a list, or rows of a CSV file, leaving out those with a missing value. As in
    sample(trees, 20, 'girth', 'height'), it keeps the columns named, or else all; read one by its name."""
    if not isinstance(data, dict):
        if columns or np.ndim(data) != 1:
            raise ExpressionError("sample takes a list, or a CSV file with the names of its columns")
        return sample(rng, {"": data}, n)[""]
    for name in columns:
        if name not in data:
            raise ExpressionError(f"the columns are {', '.join(data)}, not {name}")
    kept = {name: np.atleast_1d(data[name]) for name in columns or data}
    spend(10 * len(kept) + held_bytes(kept) / 400)
    present = [values != "" if values.dtype.kind == "U" else np.isfinite(values) for values in kept.values()]
    complete = np.flatnonzero(np.all(present, axis=0))
    if not 1 <= checked_size(n) <= len(complete):
        raise ExpressionError(f"a sample takes from 1 to the {len(complete)} complete rows, not {n:g}")
    rows = rng.choice(complete, int(n), replace=False)
    return {name: values[rows] for name, values in kept.items()}


def uniform(rng: Generator, low: Value, high: Value, n: float | None = None) -> Value:
    """Uniform between low and high."""
    return rng.uniform(low, high, _size(n))


def normal(rng: Generator, mean: Value, sd: Value, n: float | None = None) -> Value:
    """Normal, by its mean and standard deviation."""
    return rng.normal(mean, sd, _size(n))


def exponential(rng: Generator, mean: Value, n: float | None = None) -> Value:
    """Exponential, by its mean."""
    return rng.exponential(mean, _size(n))


def gamma(rng: Generator, shape: Value, scale: Value, n: float | None = None) -> Value:
    """Gamma, by its shape and scale."""
    return rng.gamma(shape, scale, _size(n))


def bernoulli(rng: Generator, p: Value, n: float | None = None) -> Value:
    """1 with probability p, otherwise 0."""
    return rng.binomial(1, p, _size(n))


def binomial(rng: Generator, trials: Value, p: Value, n: float | None = None) -> Value:
    """The number of successes in so many trials."""
    return rng.binomial(np.asarray(trials).astype(int), p, _size(n))


def poisson(rng: Generator, mean: Value, n: float | None = None) -> Value:
    """Poisson, by its mean."""
    return rng.poisson(mean, _size(n))


def multinomial(rng: Generator, trials: Value, weights: Value) -> Value:
    """Counts by category, in proportion to the weights; a table of weights gives a row of counts each."""
    checked_size(math.prod(np.broadcast_shapes((*np.shape(trials), 1), np.shape(weights))))
    return rng.multinomial(np.asarray(trials).astype(int), weights / weights.sum(axis=-1, keepdims=True))
