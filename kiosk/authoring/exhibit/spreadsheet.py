"""Finds a spreadsheet's headings and rows, among its titles, notes and other worksheets."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from kiosk.authoring.exhibit.findings import ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import (
    IGNORE,
    Headings,
    SourceColumn,
    language_tag,
    plain,
    rival_variants,
)
from kiosk.authoring.exhibit.model import Ring
from kiosk.authoring.exhibit.rows import SourceRow
from kiosk.authoring.exhibit.worksheets import (
    ROWS_ABOVE_HEADINGS,
    Worksheet,
    WorksheetRow,
    read_worksheets,
)
from kiosk.text import shortened

_CONTENT = {"text", "photo", "views", "audio", "film", "question", "latitude"}
"""The fields that a list of loans or of lenders is unlikely to have."""


@dataclass(frozen=True)
class MapOverlay:
    """A picture that a KML file lays on the ground."""

    name: str
    content: bytes | None
    """None if it is not inside the file."""
    edges: dict[str, float]


@dataclass
class SourceTable:
    """What a spreadsheet or a file of places holds."""

    rows: list[SourceRow] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    paths: list[Ring] = field(default_factory=list)
    overlay: MapOverlay | None = None


def read_spreadsheet(
    content: bytes, headings: Headings, language: str, worksheet: str, findings: ImportFindings
) -> SourceTable:
    """Reads the named worksheet, or else the fullest one and all others that list objects."""
    sheets = [sheet for sheet in read_worksheets(content, headings.count) if sheet.rows]
    if worksheet and not any(sheet.is_delimited for sheet in sheets):
        there = ", ".join(f'"{sheet.name}"' for sheet in sheets)
        if not (sheets := [sheet for sheet in sheets if plain(sheet.name) == plain(worksheet)]):
            raise ExhibitError(f'There is no worksheet "{worksheet}". There are: {there}.')
    if not sheets:
        raise ExhibitError("The spreadsheet is empty.")
    lists = [_HeadedWorksheet(sheet, headings) for sheet in sheets]
    best = max(lists, key=lambda each: headings.count(each.row))
    if not headings.count(best.row):
        raise ExhibitError(
            f'No column is headed "Title". The headings seem to be: {_quoted(best.row.values())}. '
            + (f"Hidden columns are not read: {_quoted(best.hidden)}. " if best.hidden else "")
            + 'Rename one, or map it with --column "HEADING=title".'
        )
    read = [each for each in lists if each.lists_objects(best)]
    findings.notes += [
        f'The worksheet "{each.sheet.name}" is not used, as it has other headings.'
        for each in lists
        if each not in read
    ]
    table, every_column = SourceTable(), []
    for each in read:
        columns, languages = headings.columns(each.row, language, findings)
        every_column += columns
        table.languages += [tag for tag in languages if tag not in table.languages]
        table.headings += each.row.values()
        suffix = f' of "{each.sheet.name}"' if read[1:] else ""
        table.rows += each.source_rows(columns, suffix, findings)
        findings.notes += each.notes(columns, suffix)
    findings.mistakes += [m for m in rival_variants(every_column) if m not in findings.mistakes]
    return table


def heading_row(sheet: Worksheet, headings: Headings) -> tuple[int, dict[int, str]]:
    """The number of the last row of the headings, and those that are read, by column."""
    headed = _HeadedWorksheet(sheet, headings)
    return headed.top[-1], headed.row


class _HeadedWorksheet:
    """A worksheet whose headings have been found."""

    def __init__(self, sheet: Worksheet, headings: Headings) -> None:
        self.sheet, self.top = sheet, _heading_rows(sheet, headings)
        whole = _joined([sheet.rows[number] for number in self.top], headings)
        meanings = {n: m for n in whole if (m := headings.meaning(whole[n])) and m.field != IGNORE}
        # Codes are on printed labels, so hiding their column must not change them.
        self._skipped = sheet.hidden_columns - {n for n in meanings if meanings[n].field == "code"}
        self.row = {n: text for n, text in whole.items() if n not in self._skipped}
        self.hidden = [text for n, text in whole.items() if n in self._skipped]
        self._known = {plain(whole[n]): meanings[n] for n in meanings if n in self.row}
        self._fields = {meaning.field for meaning in self._known.values()}

    def lists_objects(self, best: "_HeadedWorksheet") -> bool:
        """Whether it is plainly a list like `best`. One of donors must not become objects."""
        if "title" not in self._fields:
            return False
        if self._known.keys() == best._known.keys():
            return True
        usual = {*self._known, *map(plain, best.row.values())}
        has_others = any(plain(text) not in usual for text in self.row.values())
        if all(each.is_vague for each in self._known.values() if each.field == "title"):
            return len(self._known.keys() & best._known.keys()) >= (3 if has_others else 2)
        if has_others:
            return bool(self._fields & _CONTENT) and "code" not in best._fields - self._fields
        return len(self._known) > 1 or len(best._known) <= 2

    def source_rows(
        self, columns: list[SourceColumn], suffix: str, findings: ImportFindings
    ) -> Iterator[SourceRow]:
        sheet, used = self.sheet, {column.number for column in columns}
        repeated = [_texts(sheet.rows[number]) for number in self.top]
        headless, above = set(), WorksheetRow()
        for number in self._below(sheet.rows.keys() - sheet.hidden_rows):
            cells = {n: cell for n, cell in sheet.rows[number].items() if n not in self._skipped}
            where = f"Row {number}{suffix}"
            if 0 in cells:
                findings.mistakes.append(f"{where}: {cells[0].fault}")
            elif sheet.is_delimited and max(cells) > max(self.row):
                findings.mistakes.append(
                    f"{where}: There are more cells than headings. Give each column a heading, "
                    "and put quotation marks around a text that has a comma or a semicolon."
                )
            elif len(cells) == 1 and next(iter(cells.values())).width > 1:
                findings.notes.append(f"{where} is left out, as it is one merged cell.")
            elif _texts(sheet.rows[number]) not in repeated:
                headless |= cells.keys() - self.row.keys()
                # A row is new unless all that it has is merged down from the row above.
                if any(cells[n] is not above.get(n) for n in cells.keys() & used):
                    yield SourceRow(where, cells, columns)
            above = cells
        if headless:
            from openpyxl.utils import get_column_letter

            letters = ", ".join(map(get_column_letter, sorted(headless)))
            findings.notes.append(f"Columns{suffix} with no heading are not used: {letters}.")

    def notes(self, columns: list[SourceColumn], suffix: str) -> Iterator[str]:
        """Wherever what is read differs from what the curator sees."""
        if self.hidden:
            yield f"Hidden columns{suffix} are not used: {_quoted(self.hidden)}."
        for column in columns:
            if column.number in self.sheet.hidden_columns:
                yield f'The column "{column.heading}"{suffix} is hidden, but still gives the codes.'
        if rows := self._below(self.sheet.hidden_rows):
            yield f"Hidden rows{suffix} are left out: {_runs(rows)}."
        if rows := self._below(self.sheet.filtered_rows):
            yield f"Rows{suffix} that a filter hides are still used: {_runs(rows)}."
        if self.sheet.has_pictures:
            yield (
                f"Pictures that are pasted among the cells{suffix} are not used. Keep each as a "
                'file beside the spreadsheet, and put its name in a column headed "Photo".'
            )

    def _below(self, numbers: Collection[int]) -> list[int]:
        return sorted(n for n in numbers if n > self.top[-1] and n in self.sheet.rows)


def _texts(row: WorksheetRow) -> dict[int, str]:
    return {column: " ".join(cell.text.split()) for column, cell in row.items() if cell.text}


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(f'"{shortened(text)}"' for text in texts)


def _runs(numbers: list[int]) -> str:
    """As in "3, 7 to 9"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _heading_rows(sheet: Worksheet, headings: Headings) -> range:
    """The first row with the most known headings, or else cells, and any that go with it."""
    top = {n: _texts(sheet.rows[n]) for n in sorted(sheet.rows)[:ROWS_ABOVE_HEADINGS]}
    first = max(top, key=lambda n: (headings.count(top[n]), n not in sheet.hidden_rows))
    first = last = first if headings.count(top[first]) else max(top, key=lambda n: len(top[n]))

    def goes_on(number: int) -> bool:
        """Whether a heading is merged down into the next row, or stands over two others there."""
        upper, lower = top.get(number, {}), top.get(number + 1, {})
        for n in upper.keys() & lower.keys():
            if not (meaning := headings.meaning(upper[n])):
                continue
            if (cell := sheet.rows[number][n]) is sheet.rows[number + 1][n]:
                return True
            if n + 1 in lower and upper.get(n + 1, upper[n]) == upper[n]:
                is_split = meaning.field == "title" and cell.width > 1 and upper.keys() - lower
                if is_split or (_is_language(lower[n]) and _is_language(lower[n + 1])):
                    return True
        return False

    while goes_on(first - 1):
        first -= 1
    while goes_on(last):
        last += 1
    return range(first, last + 1)


def _is_language(text: str) -> bool:
    """A language's name, or its code of two letters. Those of three may be words, such as "Pan"."""
    return len(text) != 3 and bool(language_tag(text))


def _joined(rows: list[WorksheetRow], headings: Headings) -> dict[int, str]:
    """One heading for each column, such as "Title (Welsh)" for "Title" over "Welsh"."""
    joined = _texts(rows[0])
    for above, cells in pairwise(rows):
        uppers = dict(joined)
        for column, lower in _texts(cells).items():
            if cells[column] is above.get(column):
                continue
            start = max((n for n in uppers if n <= column), default=0)
            width = above[start].width if start in above else 1
            if not start or not (column < start + width or _is_language(lower)):
                joined[column] = lower
                continue
            upper = uppers[start]
            readings = [f"{upper} ({lower})", f"{lower} ({upper})", lower]
            readings += [upper] if (start, width) == (column, 1) else []
            joined[column] = next(filter(headings.meaning, readings), readings[0])
    return dict(sorted(joined.items()))
