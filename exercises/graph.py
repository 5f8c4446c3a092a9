"""The mathematics of an exercise: a graph of named steps, from drawn numbers to answers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from exercises.expressions.formula import Formula
from exercises.parts import Part

Formulas = tuple[Formula, ...]


@dataclass(frozen=True)
class Mistake:
    """Steps as a known error works them. `when` says on which draws the error can be made."""

    name: str
    steps: Mapping[str, Formulas]
    when: Formula | None = None


@dataclass(frozen=True)
class Graph:
    """Each mapping is in the author's order, in which a name only refers to those before it."""

    draw: Mapping[str, Formula]
    conditions: Mapping[str, Formula]
    steps: Mapping[str, Formulas]
    parts: Mapping[str, Part]
    mistakes: Mapping[str, Mistake]
    follow_through: float = 1
    datasets: Mapping[str, str] = field(default_factory=dict, repr=False)  # CSV, which only a draw reads.

    @cached_property
    def upstream(self) -> dict[str, frozenset[str]]:
        """For each step: itself and every step that it rests on, by any of its formulas."""
        found: dict[str, frozenset[str]] = {}
        for step, formulas in self.steps.items():
            inputs = (found[name] for formula in formulas for name in formula.names if name in found)
            found[step] = frozenset([step]).union(*inputs)
        return found

    @cached_property
    def inputs(self) -> dict[str, frozenset[str]]:
        """For each step: the steps that its formulas name."""
        return {
            step: frozenset(name for formula in formulas for name in formula.names if name in self.steps)
            for step, formulas in self.steps.items()
        }

    def nearest(self, step: str, replaced: Collection[str]) -> tuple[str, ...]:
        """The replaced steps that `step` still rests on: one hides all that lies behind it alone."""
        seen: set[str] = set()
        waiting = [step]
        while waiting:
            for name in self.inputs[waiting.pop()] - seen:
                seen.add(name)
                if name not in replaced:
                    waiting.append(name)
        return tuple(name for name in replaced if name in seen)

    def affected_parts(self, mistake: Mistake) -> list[Part]:
        return [
            part for name, part in self.parts.items() if not self.upstream[name].isdisjoint(mistake.steps)
        ]
