"""Reads the cells of an XLSX, ODS or CSV file, each as a spreadsheet shows it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice, takewhile
from typing import Any

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.number_formats import UnknownFormatError, formatted
from kiosk.package.files import composed
from kiosk.storage.spreadsheet import unmarked
from kiosk.text import decoded

MOST_ROWS = 10_000
MOST_BYTES = 200_000_000
ROWS_ABOVE_HEADINGS = 50
AS_TEXT = "Format the column as text, and type it again."

_MOST_COLUMNS, _LAST_COLUMN, _MOST_SPACES = 500, 16_384, 1_000
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_STRICT = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_FORMULA_ERROR = re.compile(
    r"#[¡¿]?[A-ZÀ-ÞĀ-žΑ-ΩА-Я][A-ZÀ-ÞĀ-žΑ-ΩА-Я/0_.]+[!?]|#(NV|N/[ABD]|I/T|Н/Д)|(Err|Fehler) ?:\d{3}"
)
"""In any language of a spreadsheet program, as in `#REF!`, `#WERT!` and `#¿NOMBRE?`."""
_MONTH = (
    "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Mrz|Mär|Mai|Okt|Dez|janv?|févr|mars?|avr"
    "|mai|juin|juil|août|sept?|oct|nov|déc|ene|feb|abr|may|jun|jul|ago|dic|gen|apr|mag|giu|lug"
    "|set|ott|mrt|mei|aug|okt|dec|fev|out|dez)"
)
_DATE = re.compile(
    rf"\d\d?(-|/|\. ){_MONTH}([-/ ]\d\d|[-/ ]\d{{4}})?|{_MONTH}[-/ ]\d\d|\d\d?月\d\d?日"
    r"|([0-2]?\d|3[01])/([0-2]?\d|3[01])/(19|20)\d\d|[0-3]\d\.(0\d|1[0-2])\.(19|20)\d\d"
)
"""What a spreadsheet writes in a CSV file, once it has taken a code such as `1-2` for a date."""
_CONTROLS = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


@dataclass(frozen=True, slots=True)
class WorksheetCell:
    text: str = ""
    number: float | None = None
    """The whole value of a number, of which `text` may show only some places."""
    is_date: bool = False
    fault: str = ""
    """Why it has no value."""
    width: int = 1
    """How many columns it is merged across."""


WorksheetRow = dict[int, WorksheetCell]
"""The cells that are not empty, by column from 1."""


@dataclass
class Worksheet:
    name: str = ""
    rows: dict[int, WorksheetRow] = field(default_factory=dict)
    """Those that are not empty, by the numbers that a spreadsheet shows."""
    is_delimited: bool = False
    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    """Those that were hidden by hand."""
    filtered_rows: set[int] = field(default_factory=set)
    has_pictures: bool = False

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
    if re.fullmatch("#{3,}", text):
        return WorksheetCell(fault=f"It shows only {text[:5]}. Widen the column, or type it again.")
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
            is_ods = "content.xml" in (names := archive.namelist())
            if "xl/workbook.xml" in names and _STRICT in archive.read("xl/workbook.xml"):
                raise ExhibitError('This is Strict Open XML. Save it as an "Excel Workbook".')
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
                is_date = bool(_DATE.fullmatch(value.strip()))
                sheet.put(number, column, cell_of(unmarked(value), is_date=is_date))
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
                cell = _xlsx_cell(each.value, each.number_format, size["columns"])
                sheet.put(row, column, cell, size["rows"])
            elif each.data_type == "n" and formulas[source.title].cell(row, column).value:
                fault = "Its formula has no result yet. Open the workbook, and save it again."
                sheet.put(row, column, WorksheetCell(fault=fault))
        _mark_unread(source, sheet)
        yield sheet


def _mark_unread(source: Any, sheet: Worksheet) -> None:
    """Marks what is hidden, and pictures."""
    from openpyxl.worksheet.cell_range import CellRange

    sheet.has_pictures = bool(source._images)
    for each in source.column_dimensions.values():
        if each.hidden:
            sheet.hidden_columns.update(range(each.min, min(each.max, _LAST_COLUMN) + 1))
    # XLSX does not say why a row is hidden, so all in a filter's range count as filtered.
    filters = [source.auto_filter, *(table.autoFilter for table in source.tables.values())]
    ranges = [CellRange(each.ref) for each in filters if each and each.filterColumn]
    is_advanced_filter = source.sheet_properties.filterMode and not ranges
    for row, each in source.row_dimensions.items():
        if each.hidden:
            is_filtered = is_advanced_filter or any(r.min_row < row <= r.max_row for r in ranges)
            (sheet.filtered_rows if is_filtered else sheet.hidden_rows).add(row)


def _xlsx_cell(value: Any, form: str, width: int) -> WorksheetCell:
    from openpyxl.utils.escape import unescape

    if isinstance(value, bool):
        return cell_of(str(value).upper(), width=width)
    if isinstance(value, timedelta):
        return cell_of(str(value).removesuffix(":00"), is_date=True, width=width)
    if isinstance(value, str):
        value = unescape(value)
        # A format's words must not disguise an error, or fill an empty cell.
        if not (cell := cell_of(value, width=width)).text or "@" not in form:
            return cell
    try:
        text = formatted(value, form)
    except UnknownFormatError:
        return WorksheetCell(fault=f"Its format, {form}, is not understood. {AS_TEXT}", width=width)
    number = value if isinstance(value, int | float) else None
    return cell_of(text, number=number, is_date=isinstance(value, date | time), width=width)


def _ods(content: bytes) -> Iterator[Worksheet]:
    from odfdo import Document

    document = Document(io.BytesIO(content))
    for index, table in enumerate(document.body.tables):
        if not document.get_table_displayed(index):
            continue
        has_pictures = bool(table.get_elements("descendant::draw:image"))
        sheet, row, column = Worksheet(table.name or "", has_pictures=has_pictures), 1, 1
        for each in table.get_elements("descendant::table:table-column"):
            first, column = column, column + _count(each, "columns-repeated")
            if each.get_attribute("table:visibility") == "collapse":
                sheet.hidden_columns.update(range(first, min(column, _MOST_COLUMNS)))
        hidden = {"collapse": sheet.hidden_rows, "filter": sheet.filtered_rows}
        # Runs of empty rows and cells are stepped over: the last often has a million.
        for line in table.get_elements("descendant::table:table-row"):
            column, repeats = 1, _count(line, "rows-repeated")
            for each in line.children:
                alike = _count(each, "columns-repeated")
                if each.tag == "table:table-cell":
                    cell, height = _ods_cell(each), max(repeats, _count(each, "rows-spanned"))
                    for at in range(column, min(column + alike, _MOST_COLUMNS)):
                        sheet.put(row, at, cell, height)
                column += alike
            if (why := str(line.get_attribute("table:visibility"))) in hidden:
                hidden[why].update(takewhile(sheet.rows.__contains__, range(row, row + repeats)))
            row += repeats
        yield sheet


def _count(element: Any, what: str) -> int:
    return max(int(element.get_attribute(f"table:number-{what}") or 1), 1)


def _ods_cell(element: Any) -> WorksheetCell:
    text = "\n".join(map(_ods_text, element.get_elements("text:p")))
    kind, value = (element.get_attribute(f"office:{name}") for name in ("value-type", "value"))
    number = float(value) if value else None
    if number is not None and re.fullmatch(r"|[\d.,]+E[+-]\d+", text):
        text = f"{number:.15g}"
    width = _count(element, "columns-spanned")
    return cell_of(text, number=number, is_date=kind in ("date", "time"), width=width)


def _ods_text(element: Any) -> str:
    """The words that are shown. The library's own ways add a link's address, and comments."""
    match element.tag:
        case "text:s":
            return " " * min(int(element.get_attribute("text:c") or 1), _MOST_SPACES)
        case "text:tab":
            return "\t"
        case "text:line-break":
            return "\n"
        case tag if tag in ("text:note", "text:ruby-text") or not tag.startswith("text:"):
            return ""
    inner = (_ods_text(each) + (each.tail or "") for each in element.children)
    return (element.text or "") + "".join(inner)
