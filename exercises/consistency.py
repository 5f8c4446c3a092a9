"""Checks that an exercise's words fit its mathematics, and give no answer away."""

from collections.abc import Collection
from functools import cache, partial

from exercises.definition import STATEMENT_TEXTS, Definition
from exercises.errors import ExerciseError
from exercises.expressions.formula import Formula, suggestion
from exercises.expressions.syntax import Call, Constant, Name, Node, walk
from exercises.words import Words


def check_words(definition: Definition, words: Words) -> None:
    _check_sections(definition, words)
    _check_placeholders(definition, words)
    _check_secrecy(definition, words)


def _check_sections(definition: Definition, words: Words) -> None:
    graph = definition.graph
    labels = {key for plot in definition.plots.values() for key in plot.labels()}
    labels |= {column.label for table in definition.tables.values() for column in table.columns}
    required = [
        "statement",
        *(f"part {name}" for name in graph.parts),
        *(f"option {name} {option}" for name, part in graph.parts.items() for option in part.options),
        *(f"mistake {name}" for name in graph.mistakes),
        *(f"{kind} {name}" for name in definition.written for kind in ("written", "model")),
        *(f"plot {name}" for name in definition.plots),
        *(f"label {key}" for key in sorted(labels)),
        "solution",
    ]
    for key in required:
        if key not in words.texts or not words.texts[key].source:
            raise ExerciseError(f"the text for “{key}” is missing")
    allowed = [*required, *(f"{kind} {name}" for name in graph.parts for kind in ("unit", "hint"))]
    for key in words.texts:
        if key not in allowed and not key.startswith(("block ", "label ")):
            raise ExerciseError(f"“{key}” belongs to nothing in exercise.toml{suggestion(key, allowed)}")


def _check_placeholders(definition: Definition, words: Words) -> None:
    names = [*definition.graph.draw, *definition.graph.steps]
    known: dict[str, Collection[str]] = {
        "value": names,
        "block": [name for name in names if name in words.blocks],
        "table": definition.tables,
        "plot": definition.plots,
        "data": definition.data,
    }
    for key, text in words.texts.items():
        for gap in text.gaps():
            if gap.name not in known[gap.kind]:
                hint = suggestion(gap.name, known[gap.kind])
                raise ExerciseError(f"in “{key}”, there is no {gap.kind} “{gap.name}”{hint}")
    list(words.gaps(words.texts))
    for gap in words.gaps(words.keys("label ", "plot ")):
        if gap.kind not in ("value", "block"):
            raise ExerciseError(f"a label or a plot's text cannot hold the {gap.kind} “{gap.name}”")


def _check_secrecy(definition: Definition, words: Words) -> None:
    """No text, table, plot or data file that is served before the solution may show an answer outright."""
    shown_by = cache(partial(_shown_by, definition, words))
    for key in words.keys(*STATEMENT_TEXTS, "hint ", "mistake "):
        for gap in words.gaps([key]):
            if gap.kind in ("plot", "data") and not key.startswith(STATEMENT_TEXTS):
                raise ExerciseError(f"“{key}” cannot hold a plot or a data file")
            for name in sorted(definition.graph.parts.keys() & shown_by(gap.kind, gap.name)):
                raise ExerciseError(f"“{key}” would show the answer to “{name}” before the solution")


def _shown_by(definition: Definition, words: Words, kind: str, name: str) -> set[str]:
    """The names whose values a placeholder shows as they are."""
    formulas: list[Formula]
    captions = []
    if kind == "table":
        table = definition.tables[name]
        formulas = list(table.formulas())
        keys = [*(column.label for column in table.columns), *_texts_behind(definition, formulas)]
        captions = [f"label {key}" for key in keys if f"label {key}" in words.texts]
    elif kind == "plot":
        formulas = list(definition.plots[name].formulas())
        captions = [f"plot {name}", *(f"label {key}" for key in definition.plots[name].labels())]
    elif kind == "data":
        formulas = list(definition.data[name].values())
    else:
        return {name}
    shown = {gap.name for gap in words.gaps(captions)}
    return shown.union(*(_bare_names(formula.tree) for formula in formulas))


def _bare_names(node: Node) -> set[str]:
    """The name that an expression is, or the names that it merely lists."""
    if isinstance(node, Call) and node.function in ("[,]", "concat"):
        return set().union(*map(_bare_names, node.arguments))
    return {node.name} if isinstance(node, Name) else set()


def _texts_behind(definition: Definition, formulas: list[Formula]) -> set[str]:
    """Every text that the formulas could give, each of which may be the key of a label."""
    graph = definition.graph
    steps = {step for f in formulas for name in f.names for step in graph.upstream.get(name, ())}
    formulas = [*formulas, *graph.draw.values(), *(graph.steps[step][0] for step in steps)]
    nodes = (node for formula in formulas for node in walk(formula.tree))
    return {node.value for node in nodes if isinstance(node, Constant) and isinstance(node.value, str)}
