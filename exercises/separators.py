"""Finding the separator of a CSV file."""

import csv
import io
import re
from collections import Counter
from itertools import islice

_STATED = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)


def find_separator(text: str, candidates: str, *, header_first: bool = False) -> tuple[str, str]:
    """The separator, and the text without the `sep=` line that may state it. Raises `csv.Error`.

    It is the candidate that cuts the most rows into one number of cells, and then the one that gives more
    cells. With `header_first`, that number is the first row's, and a tie goes to the earlier candidate.
    """
    if stated := _STATED.match(text):
        return stated[1], text[stated.end() :]

    def regularity(separator: str) -> tuple[int, int]:
        rows = islice(csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator), 200)
        if header_first:
            header, *others = [row for row in rows if "".join(row).strip()] or [[]]
            width = len(header)
            # Empty cells beyond the header's are a spreadsheet's padding.
            fitting = sum(len(row) >= width and not "".join(row[width:]).strip() for row in others)
            return 1 + fitting if width > 1 else 0, 0
        counts = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in counts.items()), default=(0, 0))

    return max(candidates, key=regularity), text
