"""Comparing texts regardless of case and accents."""

import unicodedata


def folded(text: str) -> str:
    """Without case or accents, so that Černá is found, and sorted, with Cerna."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
