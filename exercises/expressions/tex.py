"""A student's formula as LaTeX, so that they see how it was read."""

import re

from exercises.expressions.symbolic import GREEK
from exercises.expressions.syntax import Call, Constant, Name, Node
from exercises.numbers import tex_number

_WRAPPED = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "exp": r"\exp\left(%s\right)",
    "ln": r"\ln\left(%s\right)",
    "log10": r"\log_{10}\left(%s\right)",
    "Phi": r"\Phi\left(%s\right)",
    "()": r"\left(%s\right)",
}


def symbol_tex(name: str) -> str:
    """``mu0`` is μ with the index 0, and ``xbar`` is x with a bar."""
    stem = name.rstrip("0123456789")
    index = name[len(stem) :]
    if len(stem) > 3 and stem.endswith(("bar", "hat")):
        tex = rf"\{stem[-3:]}{{{symbol_tex(stem[:-3])}}}"
    elif stem in GREEK.values():
        tex = f"\\{stem} "
    else:
        tex = stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    return f"{tex}_{{{index}}}" if index else tex


def _is(node: Node, *functions: str) -> bool:
    return isinstance(node, Call) and node.function in functions


def _bare(node: Node) -> str:
    """Without the brackets that a fraction bar, a root or an exponent makes needless."""
    while isinstance(node, Call) and node.function == "()":
        node = node.arguments[0]
    return to_tex(node)


def _operand(node: Node) -> str:
    return _WRAPPED["()"] % to_tex(node) if _is(node, "unary -") else to_tex(node)


def to_tex(node: Node) -> str:
    if isinstance(node, Constant):
        return tex_number(f"{node.value:.12g}")
    if isinstance(node, Name):
        return symbol_tex(node.name)
    first, last = node.arguments[0], node.arguments[-1]
    match node.function:
        case "/":
            return rf"\frac{{{_bare(first)}}}{{{_bare(last)}}}"
        case "^":
            return f"{{{to_tex(first)}}}^{{{_bare(last)}}}"
        case "*":
            right = _operand(last)
            return to_tex(first) + (r" \cdot " if re.match(r"\{*[0-9]", right) else r"\,") + right
        case "+" | "-":
            return f"{to_tex(first)} {node.function} {_operand(last)}"
        case "unary -":
            return f"-{_operand(first)}"
    return _WRAPPED[node.function] % _bare(first)
