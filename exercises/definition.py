"""An exercise as loaded from its files."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from exercises.expressions.formula import Formula
from exercises.figures import Plot, Table
from exercises.graph import Graph
from exercises.words import Words

# The texts that a student sees before answering.
STATEMENT_TEXTS = ("statement", "part ", "unit ", "option ", "written ")


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    topic: str
    graph: Graph
    written: Mapping[str, float]  # The weights of the parts that staff mark, which a set may turn on.
    data: Mapping[str, Mapping[str, Formula]]
    tables: Mapping[str, Table]
    plots: Mapping[str, Plot]
    code: Mapping[str, str]
    words: Mapping[str, Words]
    files: Mapping[str, str]

    def language_for(self, wanted: str) -> str:
        """`wanted` if the exercise is written in it, then English, then whatever it is written in."""
        return next(code for code in (wanted, "en", *self.words) if code in self.words)

    def words_for(self, language: str) -> Words:
        return self.words[self.language_for(language)]

    @cached_property
    def in_statement(self) -> frozenset[tuple[str, str]]:
        """The plots and data files, by kind and name, that may be served before the solution."""
        gaps = (gap for words in self.words.values() for gap in words.gaps(words.keys(*STATEMENT_TEXTS)))
        return frozenset((gap.kind, gap.name) for gap in gaps if gap.kind in ("plot", "data"))

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(name for part in self.graph.parts.values() for name in part.symbols)
