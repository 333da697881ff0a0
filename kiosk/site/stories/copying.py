"""Copies of a story that survive a power cut. Every call here blocks."""

import errno
import hashlib
import shutil
import zipfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import IO

from kiosk.package import PackageError, layout
from kiosk.package.contents import Contents, open_entry
from kiosk.package.folder import real, text_name
from kiosk.package.loader import is_archive, list_story
from kiosk.package.references import References
from kiosk.package.story import load_story
from kiosk.progress import as_phase
from kiosk.site.stories.hashes import record_hashes
from kiosk.storage.files import flush

SPARE_BYTES = 100_000_000
"""A copy must leave this much of the disk for visits and logs."""


class StoryCopy:
    """Copies what a story can use, in the form that it has: a folder, an archive or a file.

    Its methods raise `OSError` or `PackageError`.
    """

    def __init__(self, story: Path) -> None:
        self.contents = Contents(story)
        path, files = self.contents.path, self.contents.files
        self.name = real(path).name if path.name in ("", "..") else path.name
        """It must be kept, since it may be the title."""
        # With its neighbours left out, a story's only folder would be taken for a wrapper.
        self._wrapper = "" if layout.unwrap(files) is files else "package/"

    @property
    def places(self) -> list[str]:
        """The path of each file that is written, from the folder that holds `name`."""
        if self.contents.is_archive:
            return [self.name]
        return [self._place(file.path) for file in self.contents.files]

    def save_in(self, folder: Path) -> Path:
        """Writes the copy through to the disk, with its hashes, and returns its path."""
        if real(folder).is_relative_to(real(self.contents.path)):
            raise OSError("the data folder is inside it")
        folder.mkdir(parents=True, exist_ok=True)
        need_room(folder, sum(file.size for file in self.contents.files))

        def create(place: str) -> IO[bytes]:
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            return (folder / place).open("wb")

        self._write(create)
        record_hashes(folder)
        flush_tree(folder)
        return folder / self.name

    def add_to(self, archive: zipfile.ZipFile, under: str = "") -> None:
        is_large = self.contents.is_archive
        self._write(lambda place: open_entry(archive, under + text_name(place), is_large=is_large))

    def _write(self, create: Callable[[str], IO[bytes]]) -> None:
        if self.contents.is_archive:
            with create(self.name) as file, zipfile.ZipFile(file, "w") as archive:
                for path, content in self.contents.read():
                    with open_entry(archive, self._wrapper + path) as entry:
                        entry.write(content)
        else:
            for path, content in self.contents.read():
                with create(self._place(path)) as file:
                    file.write(content)

    def _place(self, path: str) -> str:
        if self.contents.is_folder:
            return f"{self.name}/{self._wrapper}{path}"
        return self.name if path == self.contents.story.package.parts[0].path else path


def fingerprint(story: Path) -> str:
    """A hash that changes whenever the story is saved, and costs one look at each file."""
    try:
        facts = ascii([_facts_of(file) for file in _files_to_watch(layout.root_of(story))])
    except (OSError, PackageError) as error:
        facts = ascii(error)
    return hashlib.blake2s(facts.encode(), digest_size=8).hexdigest()


def _files_to_watch(story: Path) -> list[Path]:
    if story.is_dir():
        return [Path(file.where) for file in list_story(story)]
    references = None if is_archive(story) else _references_of(*_facts_of(story))
    beside = references.beside(real(story).parent) if references else ()
    return [story, *sorted(Path(file.where) for file in beside)]


@lru_cache(maxsize=16)
def _references_of(lone_story: str, _size: int, _saved_at: int) -> References | None:
    try:
        return References(load_story(Path(lone_story)))
    except PackageError:
        return None


def _facts_of(file: Path) -> tuple[str, int, int]:
    stat = file.stat()
    return str(file), stat.st_size, stat.st_mtime_ns


def need_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_BYTES:
        raise OSError(errno.ENOSPC, "The disk is too full")


def flush_tree(folder: Path) -> None:
    for written in as_phase("Writing to the disk", (*folder.rglob("*"), folder, folder.parent)):
        flush(written)
