"""Writing CSV and xlsx in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cache

from exercises.cells import text_cell
from exercises.numbers import trimmed, uses_comma
from tirage.languages import active_language

Cell = str | float | None

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def write_csv(rows: Iterable[Sequence[Cell]], separator: str = ",", decimal_mark: str = ".") -> str:
    @cache
    def written(cell: Cell) -> str:
        if cell is None or isinstance(cell, str):
            return text_cell(cell or "")
        return trimmed(cell).replace(".", decimal_mark)

    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(map(written, row) for row in rows)
    return file.getvalue()


def excel_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """As Excel opens it in the active language's countries; without the BOM it would not see UTF-8."""
    return (write_csv(rows, ";", ",") if uses_comma(active_language()) else write_csv(rows)).encode(
        "utf-8-sig"
    )


def write_xlsx(rows: Sequence[Sequence[Cell]], names: int = 0) -> bytes:
    """The first row is a header, and the first `names` columns say whom a row is about. Both stay in view."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        header = {"bold": True, "text_wrap": True, "valign": "bottom", "bottom": 1}
        styles = {
            (is_header, right): workbook.add_format(
                {
                    **(header if is_header else {}),
                    "align": "right" if right else "left",
                    "indent": int(not right),
                }
            )
            for is_header in (True, False)
            for right in (True, False)
        }
        figures = set()
        for column, (title, *cells) in enumerate(zip(*rows, strict=True)):
            widest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
            longest_word = max(map(len, str(title).split()), default=0)
            sheet.set_column(column, column, min(max(widest, longest_word, 12) + 4, 60))
            if not widest or any(isinstance(cell, int | float) for cell in cells):
                figures.add(column)
        sheet.set_row(0, 15 * min(1 + max(len(str(title)) for title in rows[0]) // 11, 8))
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, int | float):
                    sheet.write_number(number, column, cell)
                elif cell:
                    sheet.write_string(number, column, cell, styles[number == 0, column in figures])
        sheet.freeze_panes(1, names)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        if len(rows[0]) <= 20:
            sheet.fit_to_pages(1, 0)
    return file.getvalue()
