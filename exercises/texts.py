"""A piece of Markdown, turned once into HTML with gaps for a student's values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from exercises.errors import ExerciseError

MAX_DISPLAY_MARKS = 200  # The search for the end of each “$$” reads the rest of the text.

_PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z][^{}]*)\}\}")
_CONTENT = re.compile(
    r"(?:(?P<kind>block|table|plot|data) +)?(?P<name>[A-Za-z][\w-]*)"
    r"(?::(?P<format>(?:[0-9]s?)?%?(?:\+|\(\))?))?"
)
_GAP = "\0"  # Markdown parsers replace this character in their input, so no author can write it.


@dataclass(frozen=True)
class Gap:
    """``{{mean:2}}`` has the kind ``value``; ``{{plot risk}}`` has the kind ``plot``."""

    kind: str
    name: str
    format: str = ""


@dataclass(frozen=True)
class Maths:
    pieces: tuple[str | Gap, ...]
    display: bool


def split(text: str) -> tuple[str | Gap, ...]:
    """Plain text, cut at its placeholders."""
    pieces: list[str | Gap] = list(_PLACEHOLDER.split(text))
    for position in range(1, len(pieces), 2):
        content = _CONTENT.fullmatch(str(pieces[position]).rstrip())
        if content is None:
            raise ExerciseError(
                f"“{{{{{pieces[position]}}}}}” is no placeholder; write a name, and a format if you wish, "
                "as in {{mean}} or {{mean:2}}"
            )
        pieces[position] = Gap(content["kind"] or "value", content["name"], content["format"] or "")
    return tuple(pieces)


def _mark(piece: Gap | Maths, env: dict) -> str:
    env.setdefault("gaps", []).append(piece)
    return _GAP


def _text_rule(_: Any, tokens: Sequence[Token], index: int, options: Any, env: dict) -> str:
    pieces = split(tokens[index].content)
    return "".join(
        escape(piece, quote=False) if isinstance(piece, str) else _mark(piece, env) for piece in pieces
    )


def _maths_rule(_: Any, tokens: Sequence[Token], index: int, options: Any, env: dict) -> str:
    token = tokens[index]
    gap = _mark(Maths(split(token.content.strip()), display=token.type != "math_inline"), env)
    return gap if token.type == "math_inline" else f'<span class="display" tabindex="0">{gap}</span>'


# A reference would let one long address be repeated thousands of times.
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "reference"])
# A "$" next to a digit or a space opens nothing, so "$5 and $10" stays money.
_markdown.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)
_markdown.add_render_rule("text", _text_rule)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _markdown.add_render_rule(_rule, _maths_rule)


@dataclass(frozen=True)
class Text:
    source: str
    # By kind of sheet and language, the HTML of a text that has no placeholder and so is the same for everyone.
    finished: dict[tuple[type, str], str] = field(default_factory=dict, compare=False, repr=False)

    def gaps(self) -> Iterator[Gap]:
        """Its different placeholders."""
        return iter(self._gaps)

    @cached_property
    def _gaps(self) -> dict[Gap, None]:
        return {piece: None for piece in split(self.source) if isinstance(piece, Gap)}

    @cached_property
    def pieces(self) -> tuple[str | Gap | Maths, ...]:
        """HTML and gaps, in turn. A text of one paragraph has no ``<p>``, so that it fits in a line."""
        if self.source.count("$$") > MAX_DISPLAY_MARKS:
            raise ExerciseError(f"a text holds “$$” at most {MAX_DISPLAY_MARKS} times")
        env: dict = {}
        html = _markdown.render(self.source, env).strip()
        # The loader's checks read the source, so they cannot see a placeholder spelt with entities.
        for gap in env.get("gaps", []):
            if isinstance(gap, Gap) and gap not in self._gaps:
                raise ExerciseError(f"write the placeholder for “{gap.name}” without entities or backslashes")
        if html.startswith("<p>") and html.endswith("</p>") and html.count("<p>") == 1:
            html = html[3:-4]
        # A paragraph that is one placeholder may become a table or a figure, which <p> cannot hold.
        html = html.replace(f"<p>{_GAP}</p>", f'<div class="paragraph">{_GAP}</div>')
        first, *rest = html.split(_GAP)
        return (first, *(piece for pair in zip(env.get("gaps", []), rest, strict=True) for piece in pair))
