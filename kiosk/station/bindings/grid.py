"""The cells of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from kiosk.station.bindings.rules import BindingError
from kiosk.text import NotUtf8Error, decoded

MAX_BYTES = 10_000_000

_DELIMITERS = ",;\t|"
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_ROWS_ABOVE_HEADER = 50

Numbered = tuple[int, list[str]]


def read_file(path: Path) -> bytes:
    """Of a file that is too large, only enough to show that. Raises `OSError`."""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def table(content: bytes, is_header: Callable[[list[str]], bool]) -> list[Numbered]:
    """The header and the rows below it that are not empty, numbered as a spreadsheet shows them.

    The delimiter is the one with which a header is found. Without one, the table is empty.
    """
    text = _decoded(content)
    hint = _HINT.match(text)
    for delimiter in hint[1] if hint else _DELIMITERS:
        body = text[hint.end() :] if hint else text
        if header := _header_row(body, delimiter, is_header):
            rows = _rows(body, delimiter, strict_from=header)
            return [row for row in rows if row[0] >= header and "".join(row[1]).strip()]
    return []


def _header_row(text: str, delimiter: str, is_header: Callable[[list[str]], bool]) -> int | None:
    rows = zip(range(1, _ROWS_ABOVE_HEADER), _reader(text, delimiter, strict=False), strict=False)
    try:
        return next((number for number, cells in rows if is_header(cells)), None)
    except (csv.Error, ValueError):
        return None


def _rows(text: str, delimiter: str, strict_from: int) -> Iterator[Numbered]:
    """Strictly, or a quote that is never closed would swallow the rows below it."""
    reader, number = _reader(text, delimiter, strict=True), 0
    while True:
        number += 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            if number > strict_from:
                raise BindingError(
                    f"Row {number}: A quotation mark is out of place, or is never closed."
                ) from None


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _decoded(content: bytes) -> str:
    """Line ends are left as they are, because one may be part of a code."""
    if len(content) > MAX_BYTES:
        raise BindingError("The file is larger than 10 MB, which is the limit.")
    if content.startswith(_WORKBOOKS):
        raise BindingError("This is a workbook. Save it as CSV, and import that.")
    try:
        text = decoded(content)
    except NotUtf8Error as error:
        raise BindingError(f"The file {error}") from None
    return text.lstrip("\ufeff").removesuffix("\x1a")
