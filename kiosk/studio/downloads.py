"""The files that staff can take away. Each function blocks, and writes `target`."""

from datetime import date
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.headings import TRANSLATED
from kiosk.authoring.exhibit.merge import code_of
from kiosk.authoring.exhibit.model import ExhibitObject
from kiosk.authoring.labels.pdf import draw_labels
from kiosk.authoring.labels.stickers import plan_labels, title_of
from kiosk.authoring.pack import FaultyStoryError, pack_story
from kiosk.reports.visit_files import FORMATS
from kiosk.site.bindings import BindingStore
from kiosk.site.installs.checks import describe
from kiosk.site.journal import store as journal_store
from kiosk.storage.store import Store
from kiosk.studio.draft import StoryDraft


def write_archive(draft: StoryDraft, _: Store, target: Path) -> None:
    with draft.built() as folder:
        try:
            pack_story(folder, target)
        except FaultyStoryError as error:
            raise ExhibitError(*map(describe, error.errors)) from None


def write_labels(draft: StoryDraft, store: Store, target: Path) -> None:
    story = draft.story()
    others = [each.program for each in story.translations.values()]
    if not (stickers := plan_labels(story.program, BindingStore(store).of(story), others).stickers):
        raise ExhibitError("This story has no code to scan, so it needs no labels.")
    target.write_bytes(draw_labels(stickers, title_of(story)).content)


def write_report(_: StoryDraft, store: Store, target: Path) -> None:
    target.write_bytes(FORMATS[target.suffix](journal_store.read(store), date.today(), None))


def write_spreadsheet(draft: StoryDraft, _: Store, target: Path) -> None:
    """Writes one that can be imported again. Every cell is text, so none is a formula."""
    exhibit, book = draft.exhibit, Workbook()
    rows = [_row(each, exhibit.languages) for each in exhibit.objects]
    blank = _row(ExhibitObject(title={"": ""}), exhibit.languages)
    usual = ("code", "title", "text", "photo")
    headings = [h for h in blank if h.startswith(usual) or any(row[h] for row in rows)]
    sheet = book.worksheets[0]
    for number, row in enumerate([{h: h for h in headings}, *rows], 1):
        for column, heading in enumerate(headings, 1):
            cell = sheet.cell(number, column, row[heading] or None)
            cell.data_type, cell.number_format, cell.font = "s", "@", Font(bold=number == 1)
            sheet.column_dimensions[cell.column_letter].width = 28
    sheet.freeze_panes = "A2"
    book.save(target)


def _row(each: ExhibitObject, languages: list[str]) -> dict[str, str]:
    row = {"code": code_of(each)}
    for field in TRANSLATED:
        for tag in languages:
            value = getattr(each, field).get(tag, "")
            row[f"{field} ({tag})"] = value if isinstance(value, str) else "\n".join(value)
    if not each.title.keys() & languages:  # Its language was taken away, but a row needs a title.
        row[f"title ({languages[0]})"] = next(iter(each.title.values()))
    row["photo"], row["views"] = each.photo, "\n".join(each.views)
    place, numbers = each.place, ("latitude", "longitude", "radius")
    return row | {name: str(getattr(place, name)) if place else "" for name in numbers}
