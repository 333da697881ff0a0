"""A story's folder, as the Studio changes it. Every call blocks."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import TypeVar

from kiosk.authoring.check import check_story
from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.generate import SCRIPT, drafting, write_story
from kiosk.authoring.exhibit.media import ASSET_NAME, ASSETS, MediaCopier
from kiosk.authoring.exhibit.model import (
    RECORD,
    Exhibit,
    ExhibitRecord,
    LastImport,
    parse_record,
)
from kiosk.diagnostics import Diagnostic
from kiosk.package import PackageError
from kiosk.package.folder import list_folder
from kiosk.package.story import Story, load_story
from kiosk.site.drafts import NOTES_FOLDER
from kiosk.storage.files import flush, write_atomically
from kiosk.studio.edits import EditConflictError, unfinished
from kiosk.studio.history import ChangeStack, DraftChange, FileTexts
from kiosk.text import decoded

T = TypeVar("T")


class StoryDraft:
    """A draft. An edit is on disk when its call returns, and `build` generates the story later."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.notes = folder, folder / NOTES_FOLDER
        self.undos, self.redos = ChangeStack(self.notes / "undo"), ChangeStack(self.notes / "redo")
        self.lock = RLock()
        self._built = ""

    @property
    def is_exhibit(self) -> bool:
        return (self.folder / RECORD).is_file()

    @property
    def record(self) -> ExhibitRecord:
        """A copy of its record, which the caller may change."""
        return parse_record(self._record_content())

    @property
    def exhibit(self) -> Exhibit:
        """Its exhibit, which is shared and must not be changed."""
        return _parsed(self._record_content()).exhibit

    @property
    def title(self) -> str:
        with suppress(ExhibitError, PackageError, OSError):
            if not self.is_exhibit:
                return load_story(self.folder).package.title
            return self.exhibit.first(self.exhibit.title) or ""
        return self.folder.name

    @property
    def changed_at(self) -> float:
        return max(((self.folder / name).stat().st_mtime for name in self._edited()), default=0)

    def content_hash(self) -> str:
        """A hash of all that staff have made. Generating the story does not change it."""
        return _hash(self._texts(self._edited()))

    def rea_files(self) -> list[str]:
        """The Rea files that an author has written."""
        paths = (file.path for file in list_folder(self.folder))
        found = (path for path in paths if path.lower().endswith((".rea", ".rext")))
        own = (path for path in found if not (path == SCRIPT and self.is_exhibit))
        return sorted(own, key=lambda path: (not path.startswith("story/"), path))

    def text_of(self, name: str) -> str | None:
        if not (path := self.folder / name).is_file():
            return None
        return decoded(path.read_bytes()).replace("\r\n", "\n")

    # Changing it

    def edit(
        self, description: str, tab: str, edit: Callable[[ExhibitRecord], T], field: str = ""
    ) -> T:
        with self.changing(description, tab, [RECORD], field):
            result = edit(record := self.record)
            write_atomically(self.folder / RECORD, record.dump())
            return result

    def write_rea(self, name: str, old: str | None, new: str, tab: str) -> None:
        """Saves a Rea file. Raises `EditConflictError` if it no longer holds `old`."""
        with self.changing(f"Edit {name}", tab, [name], name):
            if (present := self.text_of(name)) not in (old, new):
                raise EditConflictError(present)
            (self.folder / name).parent.mkdir(exist_ok=True)
            write_atomically(self.folder / name, new.encode())

    def add_media(self, upload: Path, kind: str) -> str:
        """Copies a file in, and returns its path. Hold `lock` until an edit names it."""
        with drafting(self.folder) as scratch:
            name, _ = MediaCopier(self.folder, scratch).add(upload, kind)
            if (scratch / name).exists():
                flush(scratch / name)
                (self.folder / ASSETS).mkdir(parents=True, exist_ok=True)
                (scratch / name).replace(self.folder / name)
                flush(self.folder / ASSETS)
        return name

    @contextmanager
    def changing(
        self, description: str, tab: str, names: list[str], field: str = ""
    ) -> Iterator[None]:
        """Makes whatever is done to these files one change that can be undone."""
        with self.lock:
            before = self._texts(names)
            yield
            if (after := self._texts(names)) == before:
                return
            typing = self.undos.typing_in(field, tab)
            joins = typing is not None and typing.hash_after == _hash(before)
            before = typing.before if typing and joins else before
            change = DraftChange(
                description=description,
                tab=tab,
                before=before,
                hash_after=_hash(after),
                field=field,
            )
            self.undos.push(change, replacing=joins)
            self.redos.clear()

    # Undoing

    def is_only_by(self, change: DraftChange, tab: str) -> bool:
        """Whether undoing a change would undo this tab's work alone."""
        return change.tab == tab and change.hash_after == _hash(self._texts(list(change.before)))

    def undo(self, change: DraftChange, *, redo: bool = False) -> None:
        """Undoes the top change, or redoes one. What it replaces goes on the other stack."""
        source, target = (self.redos, self.undos) if redo else (self.undos, self.redos)
        with self.lock:
            if source.top() != change:
                raise ExhibitError("Another tab has just made a change, so nothing was done.")
            inverse = {
                "before": self._texts(list(change.before)),
                "hash_after": _hash(change.before),
            }
            target.push(change.model_copy(update=inverse | {"field": ""}))
            for name, text in change.before.items():
                self._restore(name, text)
            source.pop()

    def keep_media(self) -> None:
        """Keeps the media for Undo, since generating a story removes what it does not use."""
        for path in (self.folder / ASSETS).glob("*"):
            link_or_copy(path, self.notes / "media" / path.name)

    def remove_leftovers(self) -> None:
        """Removes what a kill left behind, and the media that no change can bring back."""
        for path in self.folder.glob(".wayside-draft-*"):
            shutil.rmtree(path, ignore_errors=True)
        changes = [*self.undos.all(), *self.redos.all()]
        needed = {n for each in changes for n in ASSET_NAME.findall(each.before.get(RECORD) or "")}
        for path in (self.notes / "media").glob("*"):
            if f"{ASSETS}/{path.name}" not in needed:
                path.unlink()

    # The story

    def build(self, *, overwrite: bool = False) -> None:
        """Generates the story from the exhibit. Raises `ExhibitError` or `OSError`."""
        with self.lock:
            if not self.is_exhibit:
                return
            if (state := self.content_hash()) == self._built:
                return
            exhibit = (record := self.record).exhibit
            if lines := [f"{exhibit.first(o.title)}: {why}" for o, why in unfinished(exhibit)]:
                raise ExhibitError(*lines)
            self.keep_media()
            with drafting(self.folder) as scratch:
                write_story(self.folder, scratch, record, overwrite=overwrite)
            self._built = state

    @contextmanager
    def built(self) -> Iterator[Path]:
        """Gives the folder of the story as it now is, and lets nothing change it."""
        with self.lock:
            self.build()
            yield self.folder

    def story(self) -> Story:
        with self.built() as folder:
            return load_story(folder)

    def diagnostics(self) -> list[Diagnostic]:
        with self.lock:
            return check_story(self.story())

    def _edited(self) -> list[str]:
        return [RECORD] * self.is_exhibit + self.rea_files()

    def _record_content(self) -> bytes:
        if not self.folder.exists():
            raise ExhibitError("This draft has been discarded in another tab.")
        if not self.is_exhibit:
            raise ExhibitError("This story is written in Rea, and has no list of objects.")
        return (self.folder / RECORD).read_bytes()

    def _texts(self, names: list[str]) -> FileTexts:
        """What staff have made. That leaves out what the record notes for itself."""
        texts = {name: self.text_of(name) for name in names if name != RECORD}
        if RECORD in names:
            texts[RECORD] = _undoable(self._record_content())
        return texts

    def _restore(self, name: str, text: str | None) -> None:
        if text is None:
            (self.folder / name).unlink(missing_ok=True)
        elif name == RECORD:
            for asset in set(ASSET_NAME.findall(text)):
                with suppress(FileNotFoundError):
                    link_or_copy(self.notes / "media" / Path(asset).name, self.folder / asset)
            present, record = self.record, parse_record(text.encode())
            record.written = present.written
            # A code is never given twice, since its label may be on a wall.
            record.imported.highest_number = present.imported.highest_number
            write_atomically(self.folder / name, record.dump())
        else:
            write_atomically(self.folder / name, text.encode())


def link_or_copy(source: Path, target: Path) -> None:
    """Gives a file a second name, or on a disk that has no links, a copy."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        write_atomically(target, source.read_bytes())


_parsed = lru_cache(maxsize=2)(parse_record)


@lru_cache(maxsize=2)
def _undoable(content: bytes) -> str:
    record = _parsed(content)
    imported = record.imported.model_copy(update={"highest_number": LastImport().highest_number})
    return ExhibitRecord(exhibit=record.exhibit, imported=imported).dump().decode()


def _hash(texts: FileTexts) -> str:
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()
