"""Files on disk: a whole folder, or those beside a lone story."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from kiosk.package import files as names
from kiosk.package.errors import PackageError, unreadable
from kiosk.package.files import File, Listing
from kiosk.package.limits import check_totals


def real(path: Path) -> Path:
    # Unlike Path.resolve on Python 3.11, this does not raise on a loop of links.
    return Path(os.path.realpath(path))


def text_name(name: str) -> str:
    """A name from the disk as text, even if it was written in a legacy encoding."""
    raw = os.fsencode(name)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def disk_file(path: Path, root: Path, name: str) -> File:
    """The file at `path`, which can be read only while it really lies under `root`."""
    return File(name, str(path), path.stat().st_size, partial(_open, path, root))


def list_folder(folder: Path) -> Listing:
    """Lists a folder's files. It stops at the first limit, to refuse a wrong folder quickly."""
    root = real(folder)
    files: list[File] = []
    size = folders = 0
    # Each folder comes with the real folders above it, to notice a link that leads back up.
    pending = [(folder, "", {root})]
    while pending:
        current, prefix, above = pending.pop()
        for path in _visible_children(current):
            name = f"{prefix}/{path.name}"
            if path.is_symlink():
                _check_inside(path, root)
            if path.is_file():
                files.append(disk_file(path, root, names.tidy(text_name(name))))
                size += files[-1].size
            elif path.is_dir() and (target := real(path)) not in above:
                pending.append((path, name, above | {target}))
                folders += 1
            check_totals(str(folder), max(len(files), folders), size)
    return Listing(files)


def find_beside(root: Path, name: str) -> File | None:
    """Finds a file near a lone story, only in folders that `name` mentions: `root` may be huge."""
    if names.escapes(name) or names.is_hidden(name):
        return None
    for path in _matches(root, root, names.segments(name)):
        if path.is_file():
            return disk_file(path, root, names.tidy(text_name(str(path.relative_to(root)))))
    return None


def _matches(folder: Path, root: Path, segments: list[str]) -> Iterator[Path]:
    if not _is_inside(folder, root):
        return
    if not segments:
        yield folder
    elif folder.is_dir():
        for path in _spellings(folder, segments[0]):
            yield from _matches(path, root, segments[1:])


def _spellings(folder: Path, name: str) -> Iterator[Path]:
    """The entries that a name may mean. The folder is listed only if the exact name fails."""
    yield folder / name
    others = {
        path: names.composed(text_name(path.name))
        for path in _visible_children(folder)
        if path.name != name and names.folded(text_name(path.name)) == names.folded(name)
    }
    yield from sorted(others, key=lambda path: (others[path] != names.composed(name), path))


def _visible_children(folder: Path) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        yield from (folder / entry.name for entry in entries if not names.is_hidden(entry.name))


def _is_inside(path: Path, root: Path) -> bool:
    # As text, which is several times faster than as paths: a deck may have thousands of files.
    return f"{os.path.realpath(path)}{os.sep}".startswith(str(root).rstrip(os.sep) + os.sep)


def _check_inside(path: Path, root: Path) -> None:
    if not _is_inside(path, root):
        cause = "is a link that points outside the package"
        raise PackageError("pkg/path-traversal", str(path), cause)


@contextmanager
def _open(path: Path, root: Path) -> Iterator[IO[bytes]]:
    try:
        _check_inside(path, root)
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise unreadable(str(path), error) from error
