"""Makes a story from a file on a stick, as an update of the installed exhibit that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kiosk.authoring.exhibit.findings import ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import plain
from kiosk.authoring.exhibit.importing import ImportOptions, import_file, read_table
from kiosk.authoring.exhibit.merge import code_of
from kiosk.authoring.exhibit.model import RECORD, parse_record
from kiosk.package import PackageError
from kiosk.package.contents import Contents
from kiosk.package.folder import text_name
from kiosk.site.installs import Installs, Update
from kiosk.site.stories.library import Edition


@dataclass(frozen=True)
class PreparedExhibit:
    update: Update
    notes: Sequence[str]


def prepare_exhibit(installs: Installs, source: Path) -> PreparedExhibit:
    """Nothing is switched. Raises `ExhibitError`, `InstallError` or `OSError`."""
    # The data folder is on the card. On a Pi, the usual place for scratch files is in memory.
    with TemporaryDirectory(prefix=".exhibit-", dir=installs.data) as scratch:
        folder = Path(scratch, text_name(source.stem).strip(".") or "Exhibit")
        earlier = max(installs.shown(), key=lambda each: _likeness(each, source), default=None)
        if earlier and _likeness(earlier, source) >= 0.5:
            _unpack(earlier, folder)
        result = import_file(folder, source, ImportOptions(overwrite=True))
        return PreparedExhibit(installs.prepare(folder), result.notes)


def _likeness(edition: Edition, source: Path) -> float:
    """The share of an exhibit's objects that a file has, by their titles or else their codes."""
    try:
        last = parse_record(edition.story.package.asset(RECORD) or b"").imported
        rows = read_table(source, ImportOptions(), last, ImportFindings()).rows
    except ExhibitError:
        return 0
    cells = {plain(cell.text) for row in rows for cell in row.cells.values()}

    def signs(code: str) -> list[str]:
        # Any two spreadsheets may number their rows from 1.
        return [code] if len(code) > 3 else []

    found = sum(
        any(plain(sign) in cells for sign in (*each.title.values(), *signs(code_of(each))))
        for each in last.objects
    )
    return found / max(1, min(len(rows), len(last.objects)))


def _unpack(edition: Edition, folder: Path) -> None:
    try:
        for name, content in Contents(edition.path).read():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except PackageError as error:
        raise ExhibitError(str(error)) from None
