"""Keeping a text a text in a CSV file."""

import re

# A spreadsheet that expects another separator cuts a text there, and what follows starts a cell.
_INNER_FORMULA = re.compile(r'(?<=[;,\t\r\n])(?="?[=+@-])')


def text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = _INNER_FORMULA.sub("'", text)
    return f"'{text}" if text.lstrip(" ")[:1] in ("=", "+", "-", "@", "\t", "\r", "\n") else text
