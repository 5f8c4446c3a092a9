"""The authors' function reference, generated from the functions' own signatures and docstrings."""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from exercises.expressions import lists
from exercises.expressions.evaluate import LAZY
from exercises.expressions.functions import RANDOM, SOLVER_MODULES, public_functions
from exercises.expressions.operators import ELEMENTARY, Function


class Entry(NamedTuple):
    call: str
    summary: str


@cache
def function_groups() -> dict[str, list[Entry]]:
    lazy = [Entry(*_summary(function).split(": ", 1)) for function in LAZY.values()]
    groups = {
        "numbers and lists": [*_entries(ELEMENTARY), *lazy, *_entries(public_functions(lists))],
        "random, in [draw] only": _entries(RANDOM),
    }
    for module in SOLVER_MODULES:
        groups[module.__name__.removeprefix("solver.").replace("_", " ")] = _entries(public_functions(module))
    return groups


def _summary(function: Function) -> str:
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


def _entries(functions: Mapping[str, Function]) -> list[Entry]:
    entries = []
    for name, function in functions.items():
        signature = inspect.signature(function, eval_str=True)
        shown = [p for p in signature.parameters.values() if p.kind is not p.KEYWORD_ONLY and p.name != "rng"]
        arguments = ", ".join(str(parameter.replace(annotation=parameter.empty)) for parameter in shown)
        fields = getattr(signature.return_annotation, "_fields", ())
        holds = f" The result holds {', '.join(fields)}." if fields else ""
        entries.append(Entry(f"{name}({arguments})", _summary(function) + holds))
    return entries
