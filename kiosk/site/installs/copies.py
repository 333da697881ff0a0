"""The folder of installed stories. A copy is `RANDOM/NAME`, since the name may be the title."""

import os
import secrets
import shutil
import weakref
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kiosk.site.stories.hashes import check_text
from kiosk.site.stories.library import Edition, start_story
from kiosk.site.stories.start_record import StartRecord
from kiosk.storage.files import flush, lock, locked


class Copies:
    """The stories' copies, which never change. A shared lock keeps an open one from pruning."""

    def __init__(self, data: Path) -> None:
        self.folder = data.absolute() / "stories"
        self._records = data.absolute() / "started"
        self._open: weakref.WeakValueDictionary[str, Edition] = weakref.WeakValueDictionary()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Locks the folder, for whoever adds or removes a copy."""
        self.folder.mkdir(exist_ok=True)
        flush(self.folder.parent)
        with locked(self.folder):
            yield

    def new_folder(self) -> Path:
        return self.folder / secrets.token_hex(6)

    def name_of(self, path: Path) -> str | None:
        is_copy = path.parent.parent.resolve() == self.folder.resolve()
        return f"{path.parent.name}/{path.name}" if is_copy else None

    def open(self, name: str) -> Edition:
        """Opens a copy, unless its text is damaged. Raises `PackageError`."""
        if edition := self._open.get(name):
            return edition
        check_text(path := self.folder / name)
        record = StartRecord(self._records / path.parent.name)
        self._open[name] = edition = Edition(start_story(path, record), path)
        with suppress(OSError):
            descriptor = os.open(path.parent, os.O_RDONLY)
            weakref.finalize(edition, os.close, descriptor)
            lock(descriptor, shared=True)
        return edition

    def prune(self, kept: Collection[str]) -> None:
        """Removes the copies that are neither kept nor open, and what a power cut has left."""
        folders = {name.partition("/")[0] for name in kept}
        for folder in self.folder.glob("[0-9a-f]" * 12):
            if folder.name not in folders:
                with suppress(OSError), locked(folder, wait=False):
                    shutil.rmtree(folder)
        for record in self._records.glob("*"):
            with suppress(OSError):
                if not (self.folder / record.name).exists():
                    record.unlink()
