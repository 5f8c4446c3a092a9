"""A declared plot as SVG that follows the reader's light or dark scheme.

Importing this module loads matplotlib, so import it only where a plot is drawn.
"""

import io
import re
import threading
from collections.abc import Iterator

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from exercises.errors import ExerciseError
from exercises.expressions.formula import Formula
from exercises.expressions.values import Value, Values
from exercises.figures import Layer, Plot, Shape
from exercises.sheet import Sheet

CURVE_POINTS = 201
MAX_POINTS = 40_000
MAX_BARS = 300  # Each is a shape of its own, and costs as much as hundreds of points.
MAX_LABEL = 120

# Colour 0 is the ink. Each light colour has its counterpart for a dark page.
PALETTE = {
    "#30343f": "#d9dbe3",
    "#1f5fbf": "#82b1ff",
    "#c2500f": "#ffa566",
    "#1a7f5a": "#5fd0a0",
    "#8a4bb8": "#cfa2f2",
}
COLOURS = list(PALETTE)
INK = COLOURS[0]

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tirage",
    "font.size": 11.5,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    **dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}
_SCHEMES = "<style>svg{%s}@media (prefers-color-scheme:dark){svg{%s}}</style>" % tuple(  # noqa: UP031
    ";".join(f"--c{number}:{colour}" for number, colour in enumerate(colours))
    for colours in (PALETTE.keys(), PALETTE.values())
)
_lock = threading.Lock()  # matplotlib's settings and fonts are shared by all threads.


def plot_svg(sheet: Sheet, name: str) -> str:
    plot = sheet.definition.plots[name]
    file = io.StringIO()
    with _lock, mpl.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(6.4, 4), layout="constrained")
        try:
            _draw(figure, plot, sheet)
            figure.savefig(file, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
        except (ArithmeticError, IndexError, TypeError, ValueError) as error:
            raise ExerciseError(f"the plot “{name}” cannot be drawn: {error}") from error
    svg = file.getvalue()
    for number, colour in enumerate(COLOURS):
        svg = svg.replace(colour, f"var(--c{number})")
    return re.sub(r"<defs>", f"{_SCHEMES}<defs>", svg, count=1)


def check_plot(sheet: Sheet, name: str) -> None:
    """Work out all that the plot shows, without the cost of drawing it."""
    plot = sheet.definition.plots[name]
    _check_labels(plot, sheet)
    for layer, values in _layers(plot, sheet):
        if "y" in values and np.size(values["y"]) and not np.isfinite(values["y"]).any():
            raise ExerciseError(f"a {layer.kind} layer of the plot “{name}” has no finite value")


def _check_labels(plot: Plot, sheet: Sheet) -> None:
    for key in plot.labels():
        if len(sheet.plain(f"label {key}")) > MAX_LABEL:
            raise ExerciseError(f"in a plot, the label “{key}” is at most {MAX_LABEL} characters long")


def _bound(formula: Formula, sheet: Sheet) -> float:
    if type(value := sheet.working.evaluate(formula)) is not float:
        raise ExerciseError(f"“{formula.text}” ends a range, and so must be one number")
    return value


def _layers(plot: Plot, sheet: Sheet) -> Iterator[tuple[Layer, dict[str, Value]]]:
    """The layers that this draw shows, each with the values of its formulas."""
    evaluate = sheet.working.evaluate
    points = bars = 0
    for layer in plot.layers:
        if layer.when and not sheet.working.holds(layer.when):
            continue
        variable, values = {}, {}
        if layer.kind in (Shape.CURVE, Shape.AREA):
            low, high = plot.x or (None, None)
            start, end = (_bound(bound, sheet) for bound in (layer.start or low, layer.end or high) if bound)
            variable[plot.over] = values["x"] = np.linspace(start, end, CURVE_POINTS)
        for key in ("x", "y", "x2", "y2", "width"):
            if formula := getattr(layer, key):
                values[key] = evaluate(formula, variable)
        if any(np.asarray(value).dtype.kind not in "bf" or np.ndim(value) > 1 for value in values.values()):
            raise ExerciseError(f"a {layer.kind} layer holds something other than numbers or lists of them")
        size = max(map(np.size, values.values()))
        points += size
        bars += size * (layer.kind is Shape.BARS)
        if points > MAX_POINTS or bars > MAX_BARS:
            raise ExerciseError(f"a plot has at most {MAX_POINTS:,} points and {MAX_BARS} bars")
        yield layer, values


def _draw(figure: Figure, plot: Plot, sheet: Sheet) -> None:
    axes = figure.add_subplot()
    _check_labels(plot, sheet)
    for layer, values in list(_layers(plot, sheet)):
        _draw_layer(axes, layer, values, sheet)
    for axis, limits, label in ((axes.xaxis, plot.x, plot.x_label), (axes.yaxis, plot.y, plot.y_label)):
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: sheet.number(round(float(value), 12))))
        if limits:
            (axes.set_xlim if axis is axes.xaxis else axes.set_ylim)(*[_bound(end, sheet) for end in limits])
        if label:
            axis.set_label_text(sheet.plain(f"label {label}"))
    if not plot.y_label:
        axes.yaxis.set_visible(False)
        axes.spines["left"].set_visible(False)
    if plot.ticks:
        axes.set_xticks(range(1, len(plot.ticks) + 1), [sheet.plain(f"label {key}") for key in plot.ticks])
    if labels := axes.get_legend_handles_labels()[1]:
        longest = max(map(len, labels))
        figure.legend(loc="outside upper center", ncols=3 if longest < 17 else 2 if longest < 30 else 1)


def _draw_layer(axes: Axes, layer: Layer, values: Values, sheet: Sheet) -> None:
    x: Value = values.get("x")
    y: Value = values.get("y")
    style: dict = {
        "color": COLOURS[layer.colour],
        "label": layer.label and sheet.plain(f"label {layer.label}"),
    }
    stroke = {**style, "linestyle": "--" if layer.dashed else "-"}
    match layer.kind:
        case Shape.CURVE | Shape.PATH:
            axes.plot(*np.broadcast_arrays(x, y), linewidth=1.9, **stroke)
        case Shape.AREA:
            axes.fill_between(x, y, values.get("y2", 0), alpha=0.33, linewidth=0, **style)
        case Shape.POINTS:
            axes.plot(
                *np.broadcast_arrays(x, y), "o", markersize=6 if np.size(x) < 100 else 2, zorder=3, **style
            )
        case Shape.BARS:
            axes.bar(x, y, values.get("width", 0.7), alpha=0.5, **style)
        case Shape.SEGMENTS:
            x, y, x2, y2, gap = np.broadcast_arrays(x, y, values["x2"], values["y2"], np.nan)
            axes.plot(np.ravel([x, x2, gap], "F"), np.ravel([y, y2, gap], "F"), linewidth=2, **stroke)
        case Shape.LINE:
            (axes.axhline if layer.x is None else axes.axvline)(
                y if x is None else x, linewidth=1.3, **stroke
            )
        case Shape.TREE:
            labels = [sheet.plain(f"label {key}") for key in layer.labels or ()]
            counts = [sheet.number(round(float(count), 2)) for count in y]
            _draw_tree(axes, [f"{label}\n{count}" for label, count in zip(labels, counts, strict=True)])


def _draw_tree(axes: Axes, nodes: list[str]) -> None:
    """A binary tree from left to right. `nodes` holds the root, then each level from top to bottom."""
    axes.set_axis_off()
    levels = len(nodes).bit_length()

    def position(number: int) -> tuple[float, float]:
        level = number.bit_length() - 1
        return level + 0.5, 1 - (number - 2**level + 0.5) / 2**level

    for number, text in enumerate(nodes, start=1):
        x, y = position(number)
        colour = INK if number == 1 else COLOURS[1 + number % 2]
        axes.text(x, y, text, ha="center", va="center", color=colour, linespacing=1.4)
        if number > 1:
            parent_x, parent_y = position(number // 2)
            axes.plot([parent_x + 0.3, x - 0.36], [parent_y, y], color=INK, linewidth=1)
    axes.set(xlim=(0.1, levels), ylim=(0, 1))
