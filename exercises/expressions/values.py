"""The values that expressions work on, and their JSON form.

A value is a float, a bool, a text, a NumPy array of one of those (a list or a table), or a dictionary
of named results from the solver.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from exercises.errors import ExpressionError

Value = Any
Values = Mapping[str, Value]

MAX_ITEMS = 20_000
MAX_TEXT = 400  # In a list, every text takes the room of the longest.


def checked_size(size: float) -> int:
    """`size` as a number of items, refused before anything that large is built."""
    if not 0 <= size <= MAX_ITEMS or size != int(size):
        raise ExpressionError(f"a list holds a whole number of items, {MAX_ITEMS} at most, not {size:g}")
    return int(size)


def checked_text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise ExpressionError(f"a text is at most {MAX_TEXT} characters long")
    return text


def as_value(raw: Any) -> Value:
    """What NumPy, the solver or JSON gave, as a value of the language."""
    if type(raw) in (float, bool, str):
        return raw
    if type(raw) is np.float64:
        return float(raw)
    if hasattr(raw, "_asdict"):
        raw = raw._asdict()
    if isinstance(raw, dict):
        return {name: as_value(field) for name, field in raw.items()}
    array = np.asarray(raw)
    if array.dtype.kind not in "biufU" or array.ndim > 2:
        raise ExpressionError("a value is a number, a text, a list or a table")
    checked_size(array.size)
    if array.dtype.kind in "iu":
        array = array.astype(float)
    return array.item() if array.ndim == 0 else array


def as_json(value: Value) -> Any:
    if isinstance(value, np.ndarray):
        return as_json(value.tolist())
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {name: as_json(field) for name, field in value.items()}
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value


def from_json(values: Mapping[str, Any]) -> dict[str, Value]:
    return {name: as_value(raw) for name, raw in values.items()}


def as_numbers(value: Value) -> np.ndarray:
    """`value` as an array of floats, in which true counts as 1."""
    array = np.asarray(value)
    if array.dtype.kind not in "bif":
        raise ExpressionError("arithmetic needs numbers")
    return array.astype(float, copy=False)
