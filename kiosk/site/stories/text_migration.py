"""Rewrites as UTF-8 the text of a story that Wayside 0.1 stored.

That release guessed at other encodings. Its guess is made once more here, so that the story reads
as it did. Only Wayside's own copies come here, never a user's files.
"""

import codecs
import io
import logging
import shutil
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kiosk.package import PackageError, layout
from kiosk.package.archive import list_archive
from kiosk.package.contents import open_entry
from kiosk.package.files import File, Listing
from kiosk.package.folder import disk_file, list_folder, real
from kiosk.package.limits import MAX_TEXT_BYTES
from kiosk.package.loader import is_archive
from kiosk.package.manifest import check_integrity, hash_of, read_manifest
from kiosk.package.text import is_binary
from kiosk.storage.files import replacing, write_atomically
from kiosk.text import NotUtf8Error, decoded

_IN_A_PACKAGE = ".rea", ".rext", ".json"
_ALONE = ".rea", ".txt", ".md", ""

log = logging.getLogger(__name__)


def migrate_text(story: Path) -> None:
    """Converts what is not yet UTF-8. After a power cut, the next call finishes the job."""
    try:
        if story.is_dir():
            _save(_changes(list_folder(story)))
        elif is_archive(story):
            listing = list_archive(story)
            if changes := _changes(listing):
                _repack(story, listing, changes)
        elif story.suffix.lower() in _ALONE:
            _save(_converted([disk_file(story, real(story).parent, story.name)]))
    except PackageError:
        pass  # Opening it says what is wrong.
    except OSError as error:
        log.warning("%s cannot be converted to UTF-8: %s", story, error)


def _changes(everything: Listing) -> dict[str, bytes]:
    """New contents by each file's `where`. The manifest is first, so that it is saved first."""
    listing = layout.unwrap(everything)
    changes = _converted([file for file in listing if file.name.lower().endswith(_IN_A_PACKAGE)])
    if not (file := listing.find(layout.MANIFEST)):
        return changes
    content = changes.pop(file.where, None)
    source = content or file.read(MAX_TEXT_BYTES)
    manifest = read_manifest(replace(file, open=lambda: io.BytesIO(source)), [])
    parts = layout.listed_parts(listing, manifest.parts, file.where)
    changes |= _converted([part for part in parts if not part.is_rea])
    for name, promised in manifest.integrity.items():
        if promised and (hashed := listing.find(name)) and hashed.where in changes:
            # A file that was damaged keeps the hash that shows it.
            with suppress(PackageError):
                check_integrity(listing, {name: promised}, file.where)
                text = decoded(content or source).replace(promised.replace("/", r"\/"), promised)
                content = text.replace(promised, hash_of(changes[hashed.where])).encode()
    return {file.where: content, **changes} if content else changes


def _converted(files: list[File]) -> dict[str, bytes]:
    changes = {}
    for file in files:
        if file.size <= MAX_TEXT_BYTES:
            try:
                decoded(data := file.read(MAX_TEXT_BYTES))
            except NotUtf8Error:
                if not is_binary(text := _as_it_was_read(data)):
                    changes[file.where] = text.replace("\0", "").encode()
    return changes


def _as_it_was_read(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    sample = data[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) / 20, 10 * min(even, odd)):
        return data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode(errors="surrogateescape")
    strays = sum("\udc80" <= letter <= "\udcff" for letter in text)
    if sum(not letter.isascii() for letter in text) < 2 * strays:
        return data.decode("cp1252", "replace")
    # UTF-8, with a few letters of Windows-1252 pasted into it.
    high = bytes(range(0x80, 0x100)).decode("cp1252", "replace")
    return text.translate(dict(enumerate(high, 0xDC80)))


def _save(changes: dict[str, bytes]) -> None:
    for where, content in changes.items():
        write_atomically(Path(where), content)


def _repack(story: Path, listing: Listing, changes: dict[str, bytes]) -> None:
    with replacing(story) as draft, zipfile.ZipFile(draft, "w") as archive:
        for file in listing:
            changed = changes.get(file.where)
            source = file.open() if changed is None else io.BytesIO(changed)
            with source as stream, open_entry(archive, file.path) as entry:
                shutil.copyfileobj(stream, entry)
