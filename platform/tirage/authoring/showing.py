"""Values and accepted answers as plain text, for their author."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from exercises import numbers
from exercises.expressions.values import Value
from exercises.parts import Part
from exercises.reach import Reach
from tirage.languages import active_language

MAX_ITEMS_SHOWN = 20


def as_answer(part: Part, reaches: Sequence[Reach]) -> str:
    if not reaches:
        return "—"
    value = reaches[0].value
    return written(value) if part.fault(value) else part.as_typed(value, active_language())


def accepted(part: Part, reaches: Sequence[Reach]) -> Iterator[str]:
    if not part.is_rounded:
        values = (value for reach in reaches for value in reach.outcomes() if not part.fault(value))
        yield from dict.fromkeys(part.as_typed(value, active_language()) for value in values)
        return
    for low, high in _ranges(part, reaches):
        if low == high:
            yield written(low)
        else:
            decimals = part.place(max(abs(low), abs(high))) + 2
            ends = {"low": numbers.round_to(low, decimals), "high": numbers.round_to(high, decimals)}
            yield _("between %(low)s and %(high)s") % {end: written(x, 12) for end, x in ends.items()}


def _ranges(part: Part, reaches: Sequence[Reach]) -> list[tuple[float, float]]:
    """The open ranges in which `Part.matches` holds: less than a unit of the last digit from some route."""

    def unit(value: float) -> float:
        return 0 if part.significant and value == 0 else 10.0 ** -part.place(value)

    spans = (reach.span() for reach in reaches if type(reach.value) is float)
    merged: list[tuple[float, float]] = []
    for low, high in sorted((low - unit(low), high + unit(high)) for low, high in spans):
        if merged and low <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return merged


def written(value: Value, figures: int = 8, room: int = MAX_ITEMS_SHOWN) -> str:
    """Any value as plain text, with long lists cut short."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {written(each, figures, room)}" for name, each in value.items())
    if isinstance(value, np.ndarray):
        inner, room = (6, 6) if value.ndim > 1 else (room, room)
        items = [written(each if value.ndim > 1 else each.item(), figures, inner) for each in value[:room]]
        if more := max(len(value) - room, 0):
            items.append(ngettext("and %(count)d more", "and %(count)d more", more) % {"count": more})
        return f"[{('; ' if numbers.uses_comma(active_language()) else ', ').join(items)}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{value}'"
    if not abs(value) < numbers.LARGEST:
        return str(value)
    return numbers.localised(numbers.trimmed(value, figures), active_language())
