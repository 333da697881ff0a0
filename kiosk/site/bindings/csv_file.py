"""Bindings as the rows of a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kiosk.engine.bindings import Binding, Place
from kiosk.package.story import Story
from kiosk.rea.input_kinds import INPUT_KINDS
from kiosk.rea.patterns.pattern import folded
from kiosk.site.bindings.names import card_name, noun, quoted, written
from kiosk.site.bindings.rules import BindingError, cards_of
from kiosk.storage.spreadsheet import Cell, to_csv, unmarked
from kiosk.text import NotUtf8Error, closest, decoded

MAX_BYTES = 10_000_000

_DELIMITERS = ",;\t|"
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_ROWS_ABOVE_HEADER = 50

USUAL_RADIUS = 25.0

_HEADER = "card", "name", "kind", "value", "latitude", "longitude", "radius", "note"
_NEEDED = {"card", "kind", "value"}
_OTHER_HEADINGS = {
    "cardid": "card",
    "type": "kind",
    "trigger": "kind",
    "lat": "latitude",
    "lng": "longitude",
    "lon": "longitude",
    "long": "longitude",
    "radiusm": "radius",
}
_NO_CARD = "not in this story"
"""The note on a binding without a card. It lets that row be imported again."""

_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*[°m]?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-4][.,]\d{3}|5[.,]000")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_UID_WITHOUT_ZERO = re.compile(r"4\d{12}")
_FAILED_FORMULA = re.compile(r"#(?:NAME\?|VALUE!|REF!|N/A|DIV/0!|ERROR!)")
_AS_TEXT = re.compile(r'="([^"]*)"')
_RETYPE = "Format that column as text, and enter the value again."
Numbered = tuple[int, list[str]]


def read_file(path: Path) -> bytes:
    """Reads a file, but only just past the limit if it is too large. Raises `OSError`."""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def write(story: Story, bindings: Iterable[Binding]) -> bytes:
    cards = cards_of(story)

    def cells(binding: Binding) -> Sequence[Cell]:
        card, kind = cards.get(binding.card), binding.kind
        name, note = (card_name(card), "") if card else ("", _NO_CARD)
        place = binding.place or ("", "", "")
        return binding.card, name, noun(kind), written(kind, binding.value), *place, note

    return to_csv([_HEADER, *map(cells, bindings)])


@dataclass(frozen=True)
class CsvRow:
    number: int
    cells: Mapping[str, str]
    """By heading."""
    overflows: bool
    cards: Mapping[str, str]
    """The ids of the story's cards, by each spelling that can mean only that one."""
    kinds: Mapping[str, str]

    @property
    def lacks_card(self) -> bool:
        return folded(self.cells.get("note", "")) == _NO_CARD

    def binding(self) -> Binding:
        """The binding that the row describes. Raises `BindingError`."""
        if self.overflows:
            raise BindingError(
                "It has more cells than there are headings. "
                "Text or a number with a comma in it needs quotation marks around it."
            )
        if empty := sorted(name for name in _NEEDED if not self.cells.get(name)):
            raise BindingError(f"It has no {' and no '.join(empty)}.")
        card, kind = unmarked(self.cells["card"]), self._kind()
        if card not in self.cards and not self.lacks_card:
            card = _plain(card) if _plain(card) in self.cards else card
        return Binding(kind, self._value(kind), self.cards.get(card, card), self._place())

    def _kind(self) -> str:
        word = self.cells["kind"]
        if kind := self.kinds.get(_plain(word)):
            return kind
        near = closest(_plain(word), self.kinds)
        hint = f"Did you mean {quoted(near)}?" if near else "Use tag, code, phrase or place."
        raise BindingError(f"There is no kind {quoted(word)}. {hint}")

    def _value(self, kind: str) -> str:
        cell = self.cells["value"]
        if _ROUNDED.fullmatch(cell):
            raise BindingError(
                f"A spreadsheet has turned the value into the number {cell}, "
                f"and digits are lost. {_RETYPE}"
            )
        if kind == "nfc" and _UID_WITHOUT_ZERO.fullmatch(cell):
            raise BindingError(
                f"A spreadsheet has turned the UID into the number {cell}, "
                f"and dropped its first 0. {_RETYPE}"
            )
        if _FAILED_FORMULA.fullmatch(cell):
            raise BindingError(f"A spreadsheet took the value for a formula ({cell}). {_RETYPE}")
        return text[1] if (text := _AS_TEXT.fullmatch(cell)) else unmarked(cell)

    def _place(self) -> Place | None:
        latitude, longitude, radius = map(self._number, ("latitude", "longitude", "radius"))
        if latitude is None and longitude is None:
            return None
        if latitude is None or longitude is None:
            raise BindingError("A place needs both a latitude and a longitude.")
        return Place(latitude, longitude, USUAL_RADIUS if radius is None else radius)

    def _number(self, heading: str) -> float | None:
        if not (cell := self.cells.get(heading)):
            return None
        if heading == "radius" and _THOUSANDS.match(cell):
            raise BindingError(f"Write the radius {quoted(cell)} with no mark for thousands.")
        if number := _NUMBER.fullmatch(cell.removeprefix("'").replace("−", "-")):
            return float(number[1].replace(",", "."))
        example = "25" if heading == "radius" else "48.1486"
        raise BindingError(f"The {heading} {quoted(cell)} is not a number such as {example}.")


def read(story: Story, content: bytes, device_kinds: frozenset[str]) -> list[CsvRow]:
    """The rows of a file. Raises `BindingError` if the file as a whole cannot be read."""
    table = _numbered_rows(content, lambda cells: set(map(_heading, cells)) >= _NEEDED)
    if not table:
        raise BindingError("The file has no row with the headings card, kind and value.")
    (number, titles), *body = table
    headings = list(map(_heading, titles))
    if twice := [name for name in _HEADER if headings.count(name) > 1]:
        raise BindingError(f"Row {number}: Two columns are headed {quoted(twice[0])}.")
    cards = _spellings(story)
    kinds = {_plain(kind): kind for kind in device_kinds | story.program.input_kinds}
    for kind in INPUT_KINDS.values():
        words = (kind.name, kind.noun, *kind.spellings) if kind.noun else kind.spellings
        kinds |= dict.fromkeys(map(_plain, words), kind.name)
    return [
        CsvRow(
            number,
            dict(zip(headings, map(str.strip, cells), strict=False)),
            any(map(str.strip, cells[len(headings) :])),
            cards,
            kinds,
        )
        for number, cells in body
        if list(map(_heading, cells)) != headings
    ]


def _spellings(story: Story) -> dict[str, str]:
    meanings: dict[str, set[str]] = {}
    for card in cards_of(story).values():
        for spelling in card.id, card_name(card):
            meanings.setdefault(_plain(spelling), set()).add(card.id)
    loose = {spelling: ids.pop() for spelling, ids in meanings.items() if len(ids) == 1}
    return loose | {name: name for name in story.program.cards}


def _heading(cell: str) -> str:
    return _OTHER_HEADINGS.get(_plain(cell), _plain(cell))


def _plain(text: str) -> str:
    return re.sub(r"[\s_\-():*]", "", folded(text))


def _numbered_rows(content: bytes, is_header: Callable[[list[str]], bool]) -> list[Numbered]:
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
    """Numbers the rows. It is strict, or an unclosed quote would swallow the rows below it."""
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
    """The file's text. Line ends are left as they are, because one may be part of a code."""
    if len(content) > MAX_BYTES:
        raise BindingError("The file is larger than 10 MB, which is the limit.")
    if content.startswith(_WORKBOOKS):
        raise BindingError("This is a workbook. Save it as CSV, and import that.")
    try:
        text = decoded(content)
    except NotUtf8Error as error:
        raise BindingError(f"The file {error}") from None
    return text.lstrip("\ufeff").removesuffix("\x1a")
