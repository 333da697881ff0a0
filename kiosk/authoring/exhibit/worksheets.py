"""Reads the cells of an XLSX, ODS or CSV file, each as a spreadsheet shows it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.package.files import composed
from kiosk.storage.spreadsheet import unmarked
from kiosk.text import decoded

MOST_ROWS = 10_000
MOST_BYTES = 200_000_000
ROWS_ABOVE_HEADINGS = 50

_MOST_COLUMNS = 500
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)|Err:\d{3}")
_CONTROLS = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dd": "%d"}
_DATE_PARTS |= {"dddd": "%A", "ddd": "%a"}


@dataclass(frozen=True, slots=True)
class WorksheetCell:
    text: str = ""
    number: float | None = None
    """The whole value of a number, of which `text` may show only some places."""
    is_date: bool = False
    fault: str = ""
    """Why it has no value."""
    is_wide: bool = False
    """Whether it is merged with the cell to its right."""


WorksheetRow = dict[int, WorksheetCell]
"""The cells that are not empty, by column from 1."""


@dataclass
class Worksheet:
    name: str = ""
    rows: dict[int, WorksheetRow] = field(default_factory=dict)
    """Those that are not empty, by the numbers that a spreadsheet shows."""
    is_delimited: bool = False

    def put(self, row: int, column: int, cell: WorksheetCell, height: int = 1) -> None:
        """Sets a cell. One that is merged downwards counts in each of its rows."""
        if not (cell.text or cell.fault):
            return
        for number in range(row, row + height):
            self.rows.setdefault(number, {})[column] = cell
            if len(self.rows) > MOST_ROWS + ROWS_ABOVE_HEADINGS:
                raise ExhibitError(f"There are more rows than the limit of {MOST_ROWS:,}.")


def cell_of(text: str, **facts: Any) -> WorksheetCell:
    """A cell with plain line ends, composed accents, and no space around it."""
    text = _CONTROLS.sub("", "\n".join(composed(text).splitlines())).strip()
    if _FORMULA_ERROR.fullmatch(text):
        return WorksheetCell(fault=f"Its formula gives {text}.")
    return WorksheetCell(text, **facts)


def read_worksheets(content: bytes, known: Callable[[Mapping[int, str]], int]) -> list[Worksheet]:
    """Reads those that are not hidden. `known` counts a row's headings, to find a delimiter.

    Raises `ExhibitError` or `NotUtf8Error`.
    """
    if content.startswith(_OLD_WORKBOOK):
        raise ExhibitError("This workbook is old, or has a password. Save it as plain XLSX.")
    if not content.startswith(_ZIP):
        return [_delimited(decoded(content), known)]
    try:
        with unzipped(content) as archive:
            is_ods = "content.xml" in archive.namelist()
        return list(_ods(content) if is_ods else _xlsx(content))
    except ExhibitError:
        raise
    except Exception as error:  # On a damaged workbook, the libraries may raise nearly anything.
        raise ExhibitError("This is no workbook, or is damaged. Save it again as XLSX.") from error


def unzipped(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    # Pictures that are pasted into a workbook are never read.
    parts = (
        each for each in archive.infolist() if not re.search("media/|Pictures/", each.filename)
    )
    if sum(each.file_size for each in parts) > MOST_BYTES:
        raise ExhibitError(f"Unpacked, it is larger than the limit of {MOST_BYTES // 10**6} MB.")
    return archive


def _delimited(text: str, known: Callable[[Mapping[int, str]], int]) -> Worksheet:
    hint = _DELIMITER_HINT.match(text)
    body = text[hint.end() if hint else 0 :].removesuffix("\x1a")

    def reader(delimiter: str, *, strict: bool) -> Iterator[list[str]]:
        lines = io.StringIO(body, newline="")
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)

    def fitness(delimiter: str) -> tuple[int, int, int]:
        """One column shows no delimiter in its heading, and is best read by one that it lacks."""
        try:
            top = list(islice(reader(delimiter, strict=False), ROWS_ABOVE_HEADINGS))
        except csv.Error:
            top = []
        count, width = max(((known(dict(enumerate(r))), len(r)) for r in top), default=(0, 0))
        return count, width, -body.count(delimiter)

    sheet, number = Worksheet(is_delimited=True), 0
    rows = reader(hint[1] if hint else max(",;\t|", key=fitness), strict=True)
    while True:
        number += 1
        try:
            for column, value in enumerate(next(rows), 1):
                sheet.put(number, column, cell_of(unmarked(value)))
        except StopIteration:
            return sheet
        except csv.Error:
            fault = "A quotation mark in this row is out of place, or is never closed."
            sheet.put(number, 0, WorksheetCell(fault=fault))


def _xlsx(content: bytes) -> Iterator[Worksheet]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # Of styles and drawings that it cannot keep.
        book, formulas = (load_workbook(io.BytesIO(content), data_only=x) for x in (True, False))
    for source in book.worksheets:
        if source.sheet_state != "visible":
            continue
        sheet = Worksheet(source.title)
        merged = {(each.min_row, each.min_col): each.size for each in source.merged_cells.ranges}
        # The public ways make every cell up to the last one that was ever formatted.
        cells: dict[tuple[int, int], Any] = source._cells
        for (row, column), each in cells.items():
            size = merged.get((row, column), {"rows": 1, "columns": 1})
            if each.value is not None:
                text, facts = _shown(each.value, each.number_format)
                cell = cell_of(text, is_wide=size["columns"] > 1, **facts)
                sheet.put(row, column, cell, size["rows"])
            elif each.data_type == "n" and formulas[source.title].cell(row, column).value:
                fault = "Its formula has no result yet. Open the workbook, and save it again."
                sheet.put(row, column, WorksheetCell(fault=fault))
        yield sheet


def _shown(value: object, form: str) -> tuple[str, dict[str, Any]]:
    from openpyxl.utils.escape import unescape

    form = re.sub(r"\[[^\]]*\]|[_*].", "", form.partition(";")[0])
    match value:
        case bool():
            return str(value).upper(), {}
        case int() | float():
            return _number_shown(value, form), {"number": value}
        case date():
            return _date_shown(value, form), {"is_date": True}
        case time() | timedelta():
            return str(value).removesuffix(":00"), {"is_date": True}
    return unescape(str(value)), {}


def _number_shown(value: float, form: str) -> str:
    """Keeps the zeros and the words that a format adds, as in `007`, `1974.10` and `"A-"000`."""
    words = r'(?:"[^"]*"|\\.|[^"\\0#?@A-Za-z])*'
    if not (parts := re.fullmatch(rf"({words})([#,]*)(0+)(?:\.(0+))?({words})", form)):
        return f"{value:.15g}"
    before, after = (re.sub(r'"|\\(.)', r"\1", parts[number]) for number in (1, 5))
    places = len(parts[4] or "")
    value *= 100 if "%" in after else 1
    digits = f"{value:{',' if ',' in parts[2] else ''}.{places}f}"
    return before + digits.zfill(len(parts[3]) + places + bool(places)) + after


def _date_shown(value: date, form: str) -> str:
    # The first of these stands for the short date of whichever computer opens the file.
    if form == "mm-dd-yy" or re.search("(?i)h|s", form):
        return str(value).removesuffix(" 00:00:00")

    def spell(part: re.Match[str]) -> str:
        if (code := part[0].lower()) in _DATE_PARTS:
            return value.strftime(_DATE_PARTS[code])
        return {"d": str(value.day), "m": str(value.month)}.get(code, part[0].strip('"\\'))

    return re.sub(r'(?i)"[^"]*"|\\.|y+|m+|d+', spell, form)


def _ods(content: bytes) -> Iterator[Worksheet]:
    from odfdo import Document

    def count(element: Any, what: str) -> int:
        return int(element.get_attribute(f"table:number-{what}") or 1)

    document = Document(io.BytesIO(content))
    for index, table in enumerate(document.body.tables):
        if not document.get_table_displayed(index):
            continue
        sheet, row = Worksheet(table.name or ""), 1
        # Runs of empty rows and cells are stepped over: the last often has a million.
        for line in table.get_elements("descendant::table:table-row"):
            column, repeats = 1, count(line, "rows-repeated")
            for each in line.children:
                alike = count(each, "columns-repeated")
                if each.tag == "table:table-cell":
                    cell = _ods_cell(each, is_wide=count(each, "columns-spanned") > 1)
                    height = max(repeats, count(each, "rows-spanned"))
                    for at in range(column, min(column + alike, _MOST_COLUMNS)):
                        sheet.put(row, at, cell, height)
                column += alike
            row += repeats
        yield sheet


def _ods_cell(element: Any, *, is_wide: bool) -> WorksheetCell:
    text = "\n".join(each.inner_text for each in element.get_elements("text:p"))
    kind, value = (element.get_attribute(f"office:{name}") for name in ("value-type", "value"))
    number = float(value) if value else None
    if number is not None and re.fullmatch(r"|#+|[\d.,]+E[+-]\d+", text):
        text = f"{number:.15g}"
    return cell_of(text, number=number, is_date=kind in ("date", "time"), is_wide=is_wide)
