"""Syntax tree to value. A tree becomes nested closures once, and is then run many times."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from exercises.errors import ExerciseError, ExpressionError
from exercises.expressions.budget import held_bytes, price, spend
from exercises.expressions.operators import OPERATORS, Function
from exercises.expressions.syntax import Constant, Name, Node
from exercises.expressions.values import Value, Values, as_value, checked_size

Compiled = Callable[[Values], Value]

CONSTANTS = {"pi": math.pi, "true": True, "false": False}


def compile_tree(node: Node, functions: Mapping[str, Function]) -> Compiled:
    """A function from named values to the value of `node`, which can call nothing but `functions`."""
    if isinstance(node, Constant):
        constant = node.value
        return lambda values: constant
    if isinstance(node, Name):
        name = node.name
        if name in CONSTANTS:
            return lambda values: CONSTANTS[name]
        return lambda values: values[name]

    arguments = [compile_tree(argument, functions) for argument in node.arguments]
    if node.function in LAZY:
        return LAZY[node.function](arguments)
    if node.function not in OPERATORS:
        return _call(functions[node.function], price(node.function), arguments)
    operator = OPERATORS[node.function]
    if len(arguments) == 2:
        left, right = arguments
        return lambda values: operator(left(values), right(values))
    return lambda values: operator(*[argument(values) for argument in arguments])


def _call(function: Function, work: Function, arguments: Sequence[Compiled]) -> Compiled:
    def call(values: Values) -> Value:
        inputs = [argument(values) for argument in arguments]
        spend(work(inputs))
        result = as_value(function(*inputs))
        if type(result) is not float:
            spend(held_bytes(result) / 400)
        return result

    return call


def run(compiled: Compiled, values: Values) -> Value:
    """The value of a compiled tree. Every failure, and a number that is not finite, is an ExpressionError."""
    try:
        value = compiled(values)
    except ExerciseError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise ExpressionError(str(error)) from error
    if type(value) is float and not math.isfinite(value):
        raise ExpressionError("the value is not a finite number")
    return value


def _if(arguments: Sequence[Compiled]) -> Compiled:
    """if(condition, then, otherwise): one value or the other, item by item on lists."""
    if len(arguments) != 3:
        raise ExpressionError("if takes a condition and two values")
    condition, then, otherwise = arguments

    def choose(values: Values) -> Value:
        holds = condition(values)
        if not isinstance(holds, np.ndarray):
            return then(values) if holds else otherwise(values)
        branches = then(values), otherwise(values)
        checked_size(np.broadcast(holds, *branches).size)
        chosen = np.asarray(np.where(holds, *branches))
        spend(4 + chosen.nbytes / 400)
        return as_value(chosen)

    return choose


def _pick(arguments: Sequence[Compiled]) -> Compiled:
    """pick(key, case, value, case, value, …): the value that follows the case equal to the key."""
    if len(arguments) < 3 or len(arguments) % 2 == 0:
        raise ExpressionError("pick takes a key, then pairs of a case and its value")

    def choose(values: Values) -> Value:
        key = arguments[0](values)
        if isinstance(key, np.ndarray):
            raise ExpressionError("the key of pick is one value, not a list")
        for case, value in zip(arguments[1::2], arguments[2::2], strict=True):
            if not isinstance(option := case(values), np.ndarray) and option == key:
                return value(values)
        raise ExpressionError(f"pick has no case for {key!r}")

    return choose


# These work out only the branch that is taken, since the others may have no value.
LAZY: dict[str, Callable[[Sequence[Compiled]], Compiled]] = {"if": _if, "pick": _pick}
