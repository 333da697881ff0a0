"""Makes an object of each row, and names the row and column of every mistake."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kiosk.authoring.exhibit.findings import CellError, ImportFindings
from kiosk.authoring.exhibit.headings import SourceColumn
from kiosk.authoring.exhibit.media import SUFFIXES, MediaCopier, MediaFinder
from kiosk.authoring.exhibit.model import ExhibitObject, ObjectPlace, ObjectTrigger
from kiosk.authoring.exhibit.worksheets import AS_TEXT, WorksheetCell, WorksheetRow
from kiosk.rea.patterns.pattern import folded
from kiosk.text import shortened

_LONGEST_TEXT, _LONGEST_LINE, _MOST_ANSWERS = 30_000, 1_000, 8
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_DEGREES = re.compile(
    rf"([NSEW]?)\s*([-+−]?){_NUMBER}\s*(?:[°º]\s*(?:{_NUMBER}\s*['′’]\s*(?:{_NUMBER}\s*[\"″”])?)?)?"
    r"\s*([NSEW]?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SourceRow:
    """A row of a spreadsheet, or a place's properties."""

    where: str
    cells: WorksheetRow
    columns: Sequence[SourceColumn]
    place: ObjectPlace | None = None
    """From a file of places, whose columns have no letters."""

    def at(self, field: str, language: str | None = None) -> str:
        """Names a field's cell, or just the row if there is no such column."""
        from openpyxl.utils import get_column_letter

        alike = [column for column in self.columns if column.field == field]
        column = next((c for c in alike if c.language == language), alike[0] if alike else None)
        if not column:
            return self.where
        letter = "" if self.place else f"column {get_column_letter(column.number)} "
        return f'{self.where}, {letter}"{column.heading}"'


class RowReader:
    """Reads rows as objects, which have no ids yet."""

    def __init__(self, finder: MediaFinder, copier: MediaCopier, findings: ImportFindings) -> None:
        self._finder, self._copier, self._findings = finder, copier, findings
        self._codes: dict[str, str] = {}
        self._rooms: dict[str, dict[str, str]] = {}
        self._copies: dict[tuple[str, str], tuple[str, str, str]] = {}

    def read(self, row: SourceRow) -> ExhibitObject | None:
        """None if the row has a mistake."""
        values: dict[str, Any] = {}
        faulty = set()
        for column in row.columns:
            if cell := row.cells.get(column.number):
                try:
                    self._take(cell, column, values)
                except CellError as error:
                    faulty.add(column.field)
                    self._findings.mistakes.append(
                        f"{row.at(column.field, column.language)}: {error}"
                    )
        lacks = [each for each in self._lacks(row, values) if each[0] not in faulty]
        self._findings.mistakes += [f"{row.at(field, tag)}: {why}" for field, tag, why in lacks]
        if faulty or lacks:
            return None
        if room := values.get("room"):
            # However it is typed, a room keeps the names that its first rows gave it.
            name = folded(next(iter(room.values()))).strip(".")
            values["room"] = self._rooms[name] = room | self._rooms.get(name, {})
        numbers = {k: values.pop(k) for k in ("latitude", "longitude", "radius") if k in values}
        place: ObjectPlace | None
        if row.place:
            place = row.place.model_copy(update={"radius": numbers.get("radius", row.place.radius)})
        else:
            place = ObjectPlace(**numbers) if "latitude" in numbers else None
        trigger = ObjectTrigger(value=code) if (code := values.pop("code", "")) else None
        return ExhibitObject(**values, trigger=trigger, place=place)

    def _take(self, cell: WorksheetCell, column: SourceColumn, values: dict[str, Any]) -> None:
        if cell.fault:
            raise CellError(cell.fault)
        field = column.field
        value: object
        if field == "views":
            names = filter(None, map(str.strip, re.split(r"[;\n]", cell.text)))
            value = [self._copy(name, "photo")[0] for name in names]
        elif field in SUFFIXES:
            value, field, subtitles = self._copy(cell.text, field)
            if subtitles:
                values.setdefault("subtitles", {}).setdefault(column.language, subtitles)
            if field == "film" and values.get(field, {}).get(column.language, value) != value:
                raise CellError("This row has another film already.")
        else:
            value = _READERS.get(field, _line)(cell)
        if column.language:
            values.setdefault(field, {})[column.language] = value
        else:
            values[field] = value

    def _copy(self, name: str, kind: str) -> tuple[str, str, str]:
        """A file's copy, its real kind, and the subtitles that lie beside a film."""
        if (name, kind) not in self._copies:
            path, subtitles = self._finder.find(name, kind), ""
            copy, real_kind = self._copier.add(path, kind)
            beside = (path.with_suffix(suffix) for suffix in SUFFIXES["subtitles"])
            if real_kind == "film" and (found := next((p for p in beside if p.is_file()), None)):
                subtitles = self._copier.add(found, "subtitles")[0]
            self._copies[name, kind] = copy, real_kind, subtitles
        return self._copies[name, kind]

    def _lacks(self, row: SourceRow, values: Mapping[str, Any]) -> list[tuple[str, str, str]]:
        """The mistakes that no one cell shows, each with its field and language."""
        lacks = []
        if "title" not in values:
            lacks.append(("title", "", "There is no title."))
        if code := values.get("code"):
            first = self._codes.setdefault(folded(code), row.where)
            if first != row.where:
                why = f'"{shortened(code)}" is also the code of {first[0].lower()}{first[1:]}.'
                lacks.append(("code", "", why))
        pairs = [("question", "answers")] + [("latitude", "longitude")] * (not row.place)
        for pair in pairs:
            for given, needed in pair, pair[::-1]:
                if given in values and needed not in values:
                    lacks.append((needed, "", f"The row has its {given}, but no {needed}."))
        counts = {tag: len(each) for tag, each in values.get("answers", {}).items()}
        usual = next(iter(counts.values()), 0)
        for tag, count in counts.items():
            if count != usual:
                why = f"There are {count} answers here, and {usual} in another language."
                lacks.append(("answers", tag, why))
        return lacks


def _text(cell: WorksheetCell, longest: int = _LONGEST_TEXT) -> str:
    if len(cell.text) > longest:
        raise CellError(f"It is longer than the limit of {longest:,} characters.")
    return cell.text


def _line(cell: WorksheetCell) -> str:
    return re.sub(r"\s*\n\s*", " ", _text(cell, _LONGEST_LINE))


def _code(cell: WorksheetCell) -> str:
    if cell.is_date:
        raise CellError(
            f"The spreadsheet has turned this code into a date or a time, {cell.text}. {AS_TEXT} "
            "If it is right as it is, save the file as XLSX with the column as text."
        )
    if abs(cell.number or 0) >= 1e15 or re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d\d", cell.text):
        raise CellError(f"The spreadsheet has rounded this code to {cell.text}. {AS_TEXT}")
    if "\n" in cell.text:
        raise CellError("A code must be on one line.")
    code = _line(cell).replace("\xa0", " ").replace("\u200b", "")
    if not code.isprintable():
        raise CellError("This code has a character that cannot be printed. Type it again.")
    return code


def _answers(cell: WorksheetCell) -> list[str]:
    answers = [line.strip() for line in _text(cell).split("\n") if line.strip()]
    if not 2 <= len(answers) <= _MOST_ANSWERS:
        raise CellError(f"Give 2 to {_MOST_ANSWERS} answers, one a line, with the right one first.")
    if len({folded(" ".join(each.split())) for each in answers}) < len(answers):
        raise CellError("Two of the answers are the same.")
    return answers


def _degrees(cell: WorksheetCell, hemispheres: str, most: int) -> float:
    value = cell.number
    if value is None and (parts := _DEGREES.fullmatch(cell.text)):
        side = (parts[1] + parts[6]).upper()
        numbers = [float(each.replace(",", ".")) for each in parts.group(3, 4, 5) if each]
        is_negative = parts[2] in ("-", "−")
        is_sound = all(n < 60 for n in numbers[1:]) and all(n.is_integer() for n in numbers[:-1])
        if is_sound and side in ("", *hemispheres[is_negative:]):
            value = sum(number / 60**place for place, number in enumerate(numbers))
            value *= -1 if is_negative or side == hemispheres[1] else 1
    if value is None or abs(value) > most:
        raise CellError(f'"{shortened(cell.text)}" is not degrees from -{most} to {most}.')
    return value


def _radius(cell: WorksheetCell) -> float:
    metres = cell.number or 0
    # With three digits after it, a point or a comma might also part thousands.
    if parts := re.fullmatch(r"(?i)(\d+(?:[.,]\d\d?)?)\s*(?:m|metres|meters)?", cell.text):
        metres = metres or float(parts[1].replace(",", "."))
    if not 0 < metres <= 100_000:
        raise CellError(f'"{shortened(cell.text)}" is not a radius in metres, such as 25.')
    return metres


_READERS: dict[str, Callable[[WorksheetCell], object]] = {
    "code": _code,
    "text": _text,
    "answers": _answers,
    "latitude": lambda cell: _degrees(cell, "NS", 90),
    "longitude": lambda cell: _degrees(cell, "EW", 180),
    "radius": _radius,
}
