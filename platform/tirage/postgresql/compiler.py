"""Django's compilers, of which one works out the columns of a `tirage.prebuilt` query only once."""

from collections.abc import Callable
from typing import Any

from django.db.backends.postgresql import compiler
from django.db.backends.postgresql.compiler import (
    SQLAggregateCompiler,
    SQLDeleteCompiler,
    SQLInsertCompiler,
    SQLUpdateCompiler,
)

__all__ = [
    "SQLAggregateCompiler",
    "SQLCompiler",
    "SQLDeleteCompiler",
    "SQLInsertCompiler",
    "SQLUpdateCompiler",
]


class SQLCompiler(compiler.SQLCompiler):
    def get_select(self, with_col_aliases: bool = False) -> Any:
        return self._once(super().get_select, with_col_aliases)

    def get_converters(self, expressions: Any) -> Any:
        return self._once(super().get_converters, expressions)

    def _once(self, step: Callable[[Any], Any], argument: Any) -> Any:
        done = getattr(self.query, "column_work", {})
        if step.__name__ not in done:
            done[step.__name__] = step(argument)
        return done[step.__name__]
