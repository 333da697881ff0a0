"""Backups: one file that makes a spare kiosk this one. Calls block, and raise `InstallError`.

It is a ZIP archive of `backup.json`, the database without its visits, `stories/NUMBER/NAME`,
the Studio's drafts in `drafts/NUMBER/NAME`, and the site's own words in `words/`.
"""

import errno
import json
import lzma
import os
import shutil
import socket
import sqlite3
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from kiosk.examples import examples
from kiosk.package import PackageError
from kiosk.package import files as names
from kiosk.package.archive import check_crowding
from kiosk.package.folder import text_name
from kiosk.package.limits import MEGABYTE
from kiosk.site.drafts import StoredDrafts, work_in
from kiosk.site.installs import InstallError, Installs, names_of
from kiosk.site.installs.state import StorySet, in_plain_words
from kiosk.site.journal.visit_counts import Metric
from kiosk.site.languages import replace_word_files, word_files
from kiosk.site.pin import Pin, pin_kept
from kiosk.site.settings import Settings
from kiosk.site.settings.changes import adopt, in_force, unusual
from kiosk.site.stories.copying import StoryCopy, flush_tree, need_room
from kiosk.site.stories.hashes import damaged_files, record_hashes
from kiosk.site.stories.library import Edition
from kiosk.site.stories.text_migration import migrate_text
from kiosk.storage.checksums import site_tables
from kiosk.storage.database import DatabaseFile, NewerFormatError, site_rows
from kiosk.storage.files import replacing
from kiosk.storage.store import MIGRATIONS, Store
from kiosk.text import counted

FORMAT = 1
SUFFIX = ".wayside"
KEPT_REPLACED = 3

_KIND = "wayside-backup"
_CONTENTS = "backup.json"
_DATABASE = "wayside.db"
_WORDS = "words/"
_DRAFTS = "drafts/"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, sqlite3.Error, NewerFormatError),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)
Tables = Mapping[str, Sequence[Any]]
"""A database's rows, by table."""

_SETTINGS = {
    "place_overrides": "the places that staff have moved",
    "url_prefix": "the URL prefix",
    "round": "the opening round's ticks",
}


class _DamagedError(InstallError):
    pass


class _Contents(BaseModel):
    kind: str = _KIND
    format: int = FORMAT
    database: int = len(MIGRATIONS)
    made: date
    stories: list[str]
    files: list[str]
    """A damaged ZIP archive can lose a file without a sign."""
    settings: dict[str, Any]


@dataclass(frozen=True)
class Backup:
    """A backup that is unpacked and checked, but not yet restored."""

    made: date
    editions: Sequence[Edition]
    tables: Tables
    """Its rows, in today's format, and with its settings laid over this kiosk's."""
    set_aside: Sequence[str]
    """Why each setting that does not fit this kiosk is left out."""
    has_pin: bool
    """If it has none that can be read, this kiosk's stays."""
    losses: Sequence[str]
    """What this kiosk has that a restore would take away, in words for staff."""
    words: Mapping[str, bytes]
    """The site's translations of the kiosk's own words, by the names of their files."""
    drafts_in: Path | None
    """The backup's file, if it has drafts. They are unpacked only when it is restored."""

    @property
    def description(self) -> str:
        stories = names_of(self.editions) or "no story"
        return f"the backup of {self.made.day} {self.made:%B %Y}, with {stories}"


def todays_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}-{date.today()}{SUFFIX}"


def is_backup(path: Path) -> bool:
    """Whether a file begins as a backup does, so a damaged one counts."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _CONTENTS.encode() in file.read(64)
    return False


def back_up(
    installs: Installs, settings: Settings, path: Path
) -> tuple[Sequence[Edition], list[str]]:
    """Writes a backup. Returns the stories in it, and notes of what was left out of them."""
    _, editions = installs.first_that_opens(installs.state())
    with in_plain_words("The backup cannot be saved"):
        _check_replaceable(installs, settings, editions, path)
        drafts = StoredDrafts(installs.data).paths()
        return editions, _write(installs, settings, editions, drafts, path)


def fallbacks(installs: Installs) -> list[str]:
    """Sentences on what a backup would hold in place of something that cannot be read."""
    store, state = installs.store, installs.state()
    story_set, editions = installs.first_that_opens(state)
    found = []
    if store.trouble and not store.lasts:
        found.append("The database cannot be used, and its last good copy stands in for it.")
    if story_set != state.current or (story_set.with_own and installs.own.fell_back):
        found.append(f"A story cannot be opened, so this kiosk has only {names_of(editions)}.")
    for each in editions:
        if installs.copies.name_of(each.path) and (damaged := damaged_files(each.path)):
            files = f"{counted(len(damaged), 'file')} missing or damaged"
            found.append(f"{each.name} has {files}, such as {damaged[0].name}. Install it again.")
    return found


def open_backup(installs: Installs, settings: Settings, path: Path) -> Backup:
    with installs.changing(f"{path.name or path} cannot be restored"), _archive(path) as archive:
        contents = _contents(archive, path)
        need_room(installs.copies.folder, sum(entry.file_size for entry in archive.infolist()))
        editions = []
        for number, name in enumerate(contents.stories):
            folder = installs.copies.new_folder()
            _unpack(archive, contents, f"stories/{number}/", folder)
            migrate_text(folder / name)
            record_hashes(folder)
            editions.append(installs.copies.open(f"{folder.name}/{name}"))
        scratch = installs.copies.new_folder()
        _unpack(archive, contents, "database/", scratch)
        _unpack(archive, contents, _WORDS, scratch / _WORDS)
        drafts = [name for name in contents.files if name.startswith(_DRAFTS)]
        for name in drafts:
            archive.read(name)  # That checks it.
        words = {each.name: each.read_bytes() for each in (scratch / _WORDS).glob("[!.]*")}
        file = DatabaseFile(scratch / _DATABASE, MIGRATIONS)
        if not file.path.stat().st_size or not file.is_sound():
            raise _damaged(path)
        # Opening it brings an older format up to date.
        with closing(Store(file.path)) as store:
            adopted = adopt(settings, store, contents.settings)
            tables, pin, own_pin = _tables(store), Pin(store), Pin(installs.store)
            has_pin = pin.is_readable()
            replaces_pin = has_pin and own_pin.is_set() and not own_pin.is_same_as(pin)
    with in_plain_words("This kiosk cannot be read"):
        losses = lost_by_restore(_tables(installs.store), tables)
        if word_files(installs.data).items() - words.items():
            losses.append("its translations of the kiosk's own words")
    if own := [each for each in installs.shown() if each.path not in examples()]:
        losses.insert(0, f"its copy of {names_of(own)}")
    if changed := _changed_settings(settings, adopted):
        losses.append(f"its settings for {', '.join(changed)}")
    if replaces_pin:
        losses.append("its PIN, in favour of the backup's")
    set_aside = list(adopted.set_aside.values())
    drafts_in = path if drafts else None
    return Backup(contents.made, editions, tables, set_aside, has_pin, losses, words, drafts_in)


def restore(installs: Installs, settings: Settings, backup: Backup) -> Path:
    """Restores a backup in one commit. Returns a backup of what was here before."""
    with installs.changing("The backup cannot be restored"):
        earlier = replaced(installs)
        kept = _replaced_folder(installs) / f"{installs.state().restores + 1:06}{SUFFIX}"
        kept.parent.mkdir(exist_ok=True)
        flush_tree(kept.parent)
        _write(installs, settings, installs.shown(), [], kept)
        if backup.drafts_in:
            _add_drafts(installs, backup.drafts_in)
        story_set = (
            installs.story_set_of(backup.editions, "Restored") if backup.editions else StorySet()
        )
        with (
            installs.switching(story_set, restore=True) as database,
            nullcontext() if backup.has_pin else pin_kept(database),
        ):
            for table in site_tables(database):
                database.execute(f'DELETE FROM "{table}"')
                if rows := backup.tables.get(table):
                    marks = ", ".join("?" * len(rows[0]))
                    database.executemany(f'INSERT INTO "{table}" VALUES ({marks})', rows)
        replace_word_files(installs.data, backup.words)
        for old in earlier[KEPT_REPLACED - 1 :]:
            with suppress(OSError):
                old.unlink()
    return kept


def replaced(installs: Installs) -> list[Path]:
    """What the last few restores replaced, newest first. One that was cut short does not count."""
    files = _replaced_folder(installs).glob(f"{'[0-9]' * 6}{SUFFIX}")
    restores = installs.state().restores
    return sorted((file for file in files if int(file.stem) <= restores), reverse=True)


def _add_drafts(installs: Installs, path: Path) -> None:
    """Puts a backup's drafts beside the kiosk's own, so that a restore takes none away."""
    drafts, scratch = StoredDrafts(installs.data), installs.copies.new_folder()
    with _archive(path) as archive:
        contents = _contents(archive, path)
        _unpack(archive, contents, _DRAFTS, scratch)
        # Staff tell two versions of a draft apart by when each was changed.
        for name in (name for name in contents.files if name.startswith(_DRAFTS)):
            changed_at = time.mktime((*archive.getinfo(name).date_time, 0, 0, -1))
            os.utime(scratch / name.removeprefix(_DRAFTS), (changed_at, changed_at))
    for folder in sorted(filter(Path.is_dir, scratch.glob("*/*"))):
        if not drafts.has_same_as(folder):
            drafts.add(folder)


def _tables(store: Store) -> Tables:
    return site_rows(store.snapshot(), MIGRATIONS)


def _changed_settings(old: Settings, new: Settings) -> list[str]:
    """The keys that differ, unless nobody has set the old kiosk up."""
    here, there = unusual(in_force(old)), unusual(in_force(new))
    if not (here or old.changes):
        return []
    return sorted(key for key in here | there if here.get(key) != there.get(key))


def _lacks_settings(old: Mapping[str, Any], settings: Settings) -> bool:
    """Whether settings have gone with their file. A few changes on the screen may outlast it."""
    kept = unusual(in_force(settings))
    return not (kept and settings.written) and bool(unusual(old).keys() - kept.keys())


def _check_replaceable(
    installs: Installs, settings: Settings, editions: Sequence[Edition], path: Path
) -> None:
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if not is_backup(path):
        why = "It is not a backup."
    elif not (why := " ".join(fallbacks(installs))):
        if not (held := _held_in(path)):
            return
        old, contents = held
        names = [text_name(each.path.name) for each in editions]
        lack = wholly_lacking(old, contents.stories, _tables(installs.store), names)
        if _lacks_settings(contents.settings, settings):
            lack.append("its settings")
        if not lack:
            return
        why = f"It has what this kiosk lacks: {', '.join(lack)}."
    raise InstallError(f"{path.name} is not overwritten. {why} Choose another name.")


def _held_in(path: Path) -> tuple[Tables, _Contents] | None:
    """A backup's rows and contents, or None if it is damaged."""
    with suppress(_DamagedError), _archive(path) as archive:
        contents = _contents(archive, path)
        return site_rows(archive.read(f"database/{_DATABASE}"), MIGRATIONS), contents
    return None


def _replaced_folder(installs: Installs) -> Path:
    return installs.data / "replaced"


def _write(
    installs: Installs,
    settings: Settings,
    editions: Sequence[Edition],
    drafts: Sequence[Path],
    path: Path,
) -> list[str]:
    """Writes the archive, and returns notes of what was left out of the stories."""
    stories = {f"stories/{n}/": StoryCopy(edition.path) for n, edition in enumerate(editions)}
    files = [under + text_name(place) for under, copy in stories.items() for place in copy.places]
    words = {_WORDS + name: content for name, content in word_files(installs.data).items()}
    work = {
        text_name(f"{_DRAFTS}{number}/{folder.name}/{name}"): folder / name
        for number, folder in enumerate(drafts)
        for name in work_in(folder)
    }
    contents = _Contents(
        made=date.today(),
        stories=[text_name(copy.name) for copy in stories.values()],
        files=[f"database/{_DATABASE}", *files, *words, *work],
        settings=in_force(settings),
    )
    with (
        replacing(path) as draft,
        zipfile.ZipFile(
            draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        archive.writestr(_CONTENTS, contents.model_dump_json(indent=1))
        archive.writestr(contents.files[0], installs.store.snapshot())
        for name, content in words.items():
            archive.writestr(name, content)
        for under, copy in stories.items():
            copy.add_to(archive, under)
        for name, file in work.items():
            archive.write(file, name)
    copies = zip(editions, stories.values(), strict=True)
    return [note for each, copy in copies if not each.is_example for note in copy.contents.notes]


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with path.open("rb") as file:
        try:
            # A backup of many stories may rightly hold more files than any one package.
            if not is_backup(path):
                check_crowding(file, path.name)
            archive = zipfile.ZipFile(file)
        except (*_DAMAGE, PackageError):
            raise _damaged(path) if is_backup(path) else _foreign(path) from None
        try:
            yield archive
        except _DAMAGE as error:
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            raise _damaged(path) from error


def _contents(archive: zipfile.ZipFile, path: Path) -> _Contents:
    if _CONTENTS not in archive.namelist():
        raise _foreign(path)
    with archive.open(_CONTENTS) as file:
        written = json.loads(file.read(20 * MEGABYTE))
    if not isinstance(written, dict) or written.get("kind") != _KIND:
        raise _foreign(path)
    for key, newest in (("format", FORMAT), ("database", len(MIGRATIONS))):
        if isinstance(written.get(key), int) and written[key] > newest:
            raise InstallError(f"{path.name} is from a newer Wayside. Update this kiosk first.")
    contents = _Contents.model_validate(written)
    is_whole = f"database/{_DATABASE}" in contents.files
    is_astray = any(names.escapes(name) or "//" in name for name in contents.files)
    is_misnamed = any(Path(name).name != name or name in ("", "..") for name in contents.stories)
    # A file that is listed twice would be unpacked twice, beyond the room that was checked.
    if not is_whole or is_astray or is_misnamed or len(set(contents.files)) < len(contents.files):
        raise _damaged(path)
    return contents


def _unpack(archive: zipfile.ZipFile, contents: _Contents, under: str, folder: Path) -> None:
    folder.mkdir()
    for name in contents.files:
        if name.startswith(under):
            target = folder / name.removeprefix(under)
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as packed, target.open("wb") as file:
                shutil.copyfileobj(packed, file)
    flush_tree(folder)


def _damaged(path: Path) -> InstallError:
    return _DamagedError(f"{path.name} is damaged or cut short. Copy it again, or use another.")


def _foreign(path: Path) -> InstallError:
    return InstallError(f"{path.name} is not a Wayside backup.")


def lost_by_restore(old: Tables, new: Tables) -> list[str]:
    """What the old database has and the new one lacks, in words for staff."""
    bindings = len(set(old["bindings"]) - set(new["bindings"]))
    visits = (_visits(old) - _visits(new)).total()
    here, there = dict(old["site"]), dict(new["site"])
    lost = {
        counted(bindings, "binding"): bindings,
        f"the counts of {counted(visits, 'visit')}": visits,
        **{
            words: name in here and here[name] != there.get(name)
            for name, words in _SETTINGS.items()
        },
    }
    return [words for words, is_lost in lost.items() if is_lost]


def wholly_lacking(
    old: Tables, old_stories: Sequence[str], new: Tables, new_stories: Sequence[str]
) -> list[str]:
    """What the old has and the new has none of, as when a kiosk has had to start afresh.

    Stories go by the names of their files.
    """
    had, has = _kinds(old, old_stories), _kinds(new, new_stories)
    return [kind for kind in had if had[kind] and not has[kind]]


def _kinds(tables: Tables, stories: Sequence[str]) -> dict[str, object]:
    return {
        "stories of its own": set(stories) - {path.name for path in examples()},
        "a PIN": "pin" in dict(tables["site"]),
        "bindings": tables["bindings"],
        "visit counts": tables["journal"],
    }


def _visits(tables: Tables) -> Counter[tuple[str, str]]:
    rows = (row for row in tables["journal"] if row[2] == Metric.VISITS)
    return Counter({(day, story): count for day, story, _, _, count in rows})
