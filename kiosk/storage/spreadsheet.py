"""CSV that a spreadsheet opens rightly, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

Cell = str | int | float

_WOULD_BE_CHANGED = re.compile(
    r"'|\s*[=+\-@＝＋－＠]|[\t\r\n]|#[A-Z/]+0?[!?]?$"
    r"|(?:0\d+|\d{12,}|[\d.,]+[eE][+-]?\d+|\d\d?[-/]\d\d?)$"
)
"""A formula or its error, digits that would be rounded or taken for a date, or the mark itself,
so that it can be told from one that we added.
"""


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Writes rows as CSV, with a byte order mark, without which Excel guesses the encoding."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_marked, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def unmarked(cell: str) -> str:
    """A cell's text as it was before `to_csv`."""
    return cell[1:] if cell.startswith("'") and _WOULD_BE_CHANGED.match(cell, 1) else cell


def _marked(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _WOULD_BE_CHANGED.match(cell) else cell
