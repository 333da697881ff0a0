"""A story's files, and copies of them that survive a power cut. Every call here blocks."""

import errno
import hashlib
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

from kiosk.package import PackageError
from kiosk.package.files import File
from kiosk.package.folder import find_beside, real
from kiosk.package.layout import MANIFEST, WORLD
from kiosk.package.limits import MAX_TEXT_BYTES
from kiosk.package.loader import list_story
from kiosk.package.text import read_text
from kiosk.station.disk import flush

SPARE_BYTES = 100_000_000
"""A copy must leave this much of the disk for visits and logs."""

_SUFFIX = re.compile(r"(?<=\S)\.[A-Za-z][A-Za-z0-9]{1,4}\b")
_BEFORE_A_NAME = re.compile(r"""^|(?<=[\s"'“‘<(\[=,:])(?=\S)""")
_LONGEST_NAME = 200


def story_files(story: Path) -> tuple[str, dict[Path, Path]]:
    """The name that a copy must have, and each file by its place beside that name."""
    story = story.parent if story.name.lower() in (MANIFEST, WORLD) else story
    name = real(story).name if story.name in ("", "..") else story.name
    if story.is_dir():
        return name, {name / _place(file, story): Path(file.where) for file in list_story(story)}
    if not story.is_file():
        raise FileNotFoundError(errno.ENOENT, "It is not there", str(story))
    beside = {file.relative_to(real(story).parent): file for file in _mentioned_beside(story)}
    return name, {Path(name): story} | beside


def _place(file: File, story: Path) -> Path:
    """As the disk spells it, unless it is a world's, which is laid out with what worlds share."""
    where = Path(file.where)
    depth = len(where.parts) - len(story.parts)
    is_own = where.is_relative_to(story) and depth > file.path.count("/")
    return where.relative_to(story) if is_own else Path(file.path)


def _mentioned_beside(story: Path) -> list[Path]:
    """A lone story's folder may hold anything, so only the files that its text names count."""
    root = real(story).parent
    file = find_beside(root, real(story).name)
    if not file or file.size > MAX_TEXT_BYTES or zipfile.is_zipfile(story):
        return []
    names = set()
    for line in read_text(file, []).text.splitlines():
        for suffix in _SUFFIX.finditer(line):
            text = line[max(0, suffix.end() - _LONGEST_NAME) : suffix.end()]
            names |= {text[start.start() :] for start in _BEFORE_A_NAME.finditer(text)}
    found = set()
    for name in names:
        with suppress(OSError, ValueError):
            if beside := find_beside(root, name):
                found.add(Path(beside.where))
    return sorted(found - {real(story)})


def fingerprint(story: Path) -> str:
    """Changes whenever the story is saved, and costs one look at each file."""
    try:
        files = story_files(story)[1].values()
        facts = ascii([(str(f), (stat := f.stat()).st_size, stat.st_mtime_ns) for f in files])
    except (OSError, PackageError) as error:
        facts = ascii(error)
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def copy_story(story: Path, folder: Path) -> Path:
    """Returns the copy, which is on the disk. Raises `OSError` or `PackageError`."""
    if real(folder).is_relative_to(real(story)):
        raise OSError("the data folder is inside it")
    name, files = story_files(story)
    folder.mkdir(parents=True, exist_ok=True)
    need_room(folder, sum(file.stat().st_size for file in files.values()))
    if not files.get(Path(name)):
        (folder / name).mkdir()
    for place, file in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / place)
    flush_tree(folder)
    return folder / name


def need_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_BYTES:
        raise OSError(errno.ENOSPC, "The disk is too full")


def flush_tree(folder: Path) -> None:
    for written in (*folder.rglob("*"), folder, folder.parent):
        flush(written)
