"""Tables and plots, as an exercise declares them."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from exercises.expressions.formula import Formula
from exercises.parts import Key


class Column(Struct, frozen=True, forbid_unknown_fields=True):
    label: Key
    values: Formula
    format: Annotated[str, Meta(pattern=r"^([0-9]s?)?%?$")] = ""


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A text among a column's values is the key of a label."""

    columns: Annotated[tuple[Column, ...], Meta(min_length=1, max_length=20)]
    across: bool = False

    def formulas(self) -> Iterator[Formula]:
        return (column.values for column in self.columns)


class Shape(StrEnum):
    CURVE = "curve"
    AREA = "area"
    PATH = "path"
    POINTS = "points"
    BARS = "bars"
    SEGMENTS = "segments"
    LINE = "line"
    TREE = "tree"


_NEEDS = {
    Shape.CURVE: ["y"],
    Shape.AREA: ["y"],
    Shape.PATH: ["x", "y"],
    Shape.POINTS: ["x", "y"],
    Shape.BARS: ["x", "y"],
    Shape.SEGMENTS: ["x", "y", "x2", "y2"],
    Shape.LINE: [],
    Shape.TREE: ["y", "labels"],
}


class Layer(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Shape
    x: Formula | None = None
    y: Formula | None = None
    x2: Formula | None = None
    y2: Formula | None = None
    start: Formula | None = None
    end: Formula | None = None
    width: Formula | None = None
    when: Formula | None = None
    label: Key | None = None
    labels: Annotated[tuple[Key, ...], Meta(max_length=31)] | None = None
    colour: Annotated[int, Meta(ge=0, le=4)] = 1
    dashed: bool = False

    def __post_init__(self) -> None:
        if missing := [key for key in _NEEDS[self.kind] if getattr(self, key) is None]:
            raise ValueError(f"a {self.kind} layer needs {' and '.join(missing)}")
        if self.kind is Shape.LINE and (self.x is None) == (self.y is None):
            raise ValueError("a line needs either x or y")

    def formulas(self) -> Iterator[Formula]:
        fields = self.x, self.y, self.x2, self.y2, self.start, self.end, self.width, self.when
        return (formula for formula in fields if formula)


class Plot(Struct, frozen=True, forbid_unknown_fields=True):
    layers: Annotated[tuple[Layer, ...], Meta(min_length=1, max_length=20)]
    over: str = "t"
    x: tuple[Formula, Formula] | None = None
    y: tuple[Formula, Formula] | None = None
    x_label: Key | None = None
    y_label: Key | None = None
    ticks: Annotated[tuple[Key, ...], Meta(max_length=40)] = ()

    def __post_init__(self) -> None:
        for layer in self.layers:
            if layer.kind in (Shape.CURVE, Shape.AREA) and not (self.x or (layer.start and layer.end)):
                raise ValueError(f"a {layer.kind} needs start and end, or the plot's x range")

    def formulas(self) -> Iterator[Formula]:
        yield from (*(self.x or ()), *(self.y or ()))
        for layer in self.layers:
            yield from layer.formulas()

    def labels(self) -> set[str]:
        keys = [self.x_label, self.y_label, *self.ticks]
        keys += [key for layer in self.layers for key in (layer.label, *(layer.labels or ()))]
        return {key for key in keys if key}
