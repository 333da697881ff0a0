"""What a story must pass before it is installed, and what staff are told of it."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from kiosk.package.archive import list_archive
from kiosk.package.limits import MAX_PACKAGE_BYTES
from kiosk.rea.records import Record
from kiosk.station.installs.ledger import InstallError
from kiosk.station.library import Edition
from kiosk.station.opening import opening_of
from kiosk.station.story_checks import check_story


@dataclass(frozen=True)
class Update:
    """Stories that are copied and checked, but not yet switched to."""

    editions: Sequence[Edition]
    beside: bool | None
    """Whether the kiosk's other stories stay. With None, they do on a shelf."""
    replaces: Sequence[Edition]
    warnings: Sequence[str]
    orphans: Sequence[str]
    """The bindings that would be left without a card."""


def check(edition: Edition) -> list[str]:
    """Returns the warnings. Raises `InstallError` or `PackageError`."""
    _read_through(edition)
    records = check_story(edition.story)
    if errors := [record for record in records if is_error(record)]:
        count = f"{len(errors)} errors. The first is" if errors[1:] else "an error"
        raise InstallError(f"{edition.path.name} has {count} in {describe(errors[0])}")
    reading = opening_of(edition.story)
    if reading.view.waiting == "end" and not reading.view.page and not reading.usable_kinds:
        raise InstallError(f"{edition.path.name} is empty: a visitor would see nothing.")
    return [describe(record) for record in records if record.severity != "info"]


def _read_through(edition: Edition) -> None:
    """Opening an archive checks only its smaller files, and damage is likelier in a film."""
    if zipfile.is_zipfile(edition.path):
        for file in list_archive(edition.path):
            for _ in file.chunks(MAX_PACKAGE_BYTES):
                pass


def is_error(record: Record) -> bool:
    return record.severity in ("error", "fatal")


def describe(record: Record) -> str:
    return f"{record.file}, line {record.line}: {record.message}"


def names_of(editions: Sequence[Edition]) -> str:
    """Each story once, whatever its languages."""
    firsts = {edition.story.package.id: edition.name for edition in reversed(editions)}
    return ", ".join(dict.fromkeys(firsts[edition.story.package.id] for edition in editions))
