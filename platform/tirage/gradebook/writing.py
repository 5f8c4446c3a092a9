"""A student's written text as HTML: plain text, with mathematics between dollar signs."""

import re
from html import escape

from exercises.errors import ExerciseError
from exercises.typeset import typeset

MAX_LENGTH = 20_000
MAX_FORMULAS = 300

# As in exercises, “$5 and $10” stays money. A longer formula is shown as it was typed.
_MATHS = re.compile(r"\$\$([^$]{1,600})\$\$|\$(?!\s)([^$\n]{1,600})(?<!\s)\$(?!\d)")


def written_html(text: str, language: str) -> str:
    pieces, end = [], 0
    for found, _count in zip(_MATHS.finditer(text), range(MAX_FORMULAS), strict=False):
        try:
            maths = typeset(found[1] or found[2], language, display=bool(found[1]))
        except ExerciseError:
            continue
        pieces.append(escape(text[end : found.start()]))
        pieces.append(f'<span class="display" tabindex="0">{maths}</span>' if found[1] else maths)
        end = found.end()
    pieces.append(escape(text[end:]))
    return "".join(x if position % 2 else x.replace("\n", "<br>") for position, x in enumerate(pieces))
