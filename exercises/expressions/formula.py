"""An author's expression, checked and ready to run."""

import inspect
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, cached_property, partial

import numpy as np

from exercises.errors import ExpressionError
from exercises.expressions.evaluate import CONSTANTS, LAZY, Compiled, compile_tree, run
from exercises.expressions.functions import FUNCTIONS, RANDOM
from exercises.expressions.operators import OPERATORS
from exercises.expressions.syntax import Call, Name, parse, walk
from exercises.expressions.values import Value, Values
from exercises.printed import table_readings

_signature = cache(inspect.signature)


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean “{close[0]}”?" if close else ""


def _check_call(call: Call) -> None:
    name = call.function
    function = FUNCTIONS.get(name) or RANDOM.get(name)
    if function is None:
        hint = "; write ln or log10" if name == "log" else suggestion(name, [*FUNCTIONS, *RANDOM, *LAZY])
        raise ExpressionError(f"there is no function “{name}”{hint}")
    signature, hidden = _signature(function), int(name in RANDOM)
    try:
        signature.bind(*[None] * (hidden + len(call.arguments)))
    except TypeError:
        wanted = [p.name for p in signature.parameters.values() if p.kind is not p.KEYWORD_ONLY][hidden:]
        raise ExpressionError(f"the arguments of {name} are ({', '.join(wanted)})") from None


class Formula:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)
        nodes = list(walk(self.tree))
        calls = [n for n in nodes if isinstance(n, Call) and n.function not in OPERATORS]
        for call in calls:
            if call.function not in LAZY:
                _check_call(call)
        self.size = len(nodes)
        self.functions = {call.function for call in calls} - set(LAZY)
        self.names = tuple(sorted({n.name for n in nodes if isinstance(n, Name)} - set(CONSTANTS)))
        self.is_random = not self.functions.isdisjoint(RANDOM)
        self.exact = compile_tree(self.tree, FUNCTIONS | RANDOM if self.is_random else FUNCTIONS)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    @cached_property
    def with_tables(self) -> list[Compiled]:
        """The formula as worked with printed tables, once for each way of reading them."""
        return [compile_tree(self.tree, FUNCTIONS | reading) for reading in table_readings(self.functions)]

    @np.errstate(all="ignore")
    def evaluate(self, values: Values, rng: np.random.Generator | None = None) -> Value:
        if rng is None:
            return run(self.exact, values)
        seeded = {name: partial(RANDOM[name], rng) for name in self.functions & set(RANDOM)}
        return run(compile_tree(self.tree, FUNCTIONS | seeded), values)
