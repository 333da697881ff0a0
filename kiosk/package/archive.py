"""A ZIP archive, read in place."""

import stat
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from kiosk.package import names
from kiosk.package.crowding import check_crowding
from kiosk.package.errors import PackageError, escaping
from kiosk.package.files import File, Listing
from kiosk.package.limits import MAX_PACKAGE_BYTES, MEGABYTE, check_totals
from kiosk.package.text import not_text

# Checksums are verified on opening, smallest file first, up to this much. The rest are verified
# when they are read, so that a package full of video still opens promptly on a Pi.
VERIFIED_BYTES = 100 * MEGABYTE

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
# zipfile also reads bzip2 and LZMA, but puts no bound on the memory that they unpack into.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# Word, LibreOffice and Pages documents are ZIP archives too.
_DOCUMENT_MARKS = frozenset({"word/document.xml", "META-INF/manifest.xml", "Index/Document.iwa"})
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


def list_archive(path: Path) -> Listing:
    """The archive stays open for as long as any of its files is referred to."""
    where = str(path)
    try:
        with path.open("rb") as stream:
            check_crowding(stream, where)
        archive = zipfile.ZipFile(path)
    except _DAMAGE as error:
        cause = "is not a complete ZIP archive (cut short or damaged); copy or export it again"
        raise PackageError("pkg/invalid-archive", where, cause) from error

    lock = threading.RLock()
    files = []
    size = 0
    for entry in archive.infolist():
        name = _entry_name(entry)
        if names.escapes(name):
            raise escaping(where, name)
        if name.endswith(("/", "\\")) or names.is_hidden(name) or not names.tidy(name):
            continue
        if name in _DOCUMENT_MARKS:
            raise not_text(where, "a word processor's document")
        inside = f"{where}: {names.tidy(name)}"
        _check_entry(entry, inside)
        opener = partial(_open, archive, lock, entry, inside)
        files.append(File(names.tidy(name), inside, entry.file_size, opener))
        size += entry.file_size
        check_totals(where, len(files), size)
    return Listing(files)


def verify_checksums(listing: Listing) -> None:
    budget = VERIFIED_BYTES
    for file in sorted(listing, key=lambda file: file.size):
        budget -= file.size
        if budget < 0:
            return
        # zipfile compares the checksum when it reaches the end.
        for _ in file.chunks(MAX_PACKAGE_BYTES):
            pass


def _entry_name(entry: zipfile.ZipInfo) -> str:
    if entry.flag_bits & _UTF8_FLAG:
        return entry.filename
    # macOS writes UTF-8 without saying so, and zipfile then assumes code page 437.
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _check_entry(entry: zipfile.ZipInfo, where: str) -> None:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        cause = "is encrypted; make the archive again without a password"
        raise PackageError("pkg/decrypt-no-key", where, cause)
    if entry.compress_type not in _METHODS:
        method = entry.compress_type
        cause = f"uses unsupported compression (method {method}); zip it again with Deflate"
        raise PackageError("pkg/invalid-archive", where, cause)
    if stat.S_ISLNK(entry.external_attr >> 16 & 0xFFFF):
        cause = "is a link, which may point outside the package; zip the file itself"
        raise PackageError("pkg/path-traversal", where, cause)


@contextmanager
def _open(
    archive: zipfile.ZipFile, lock: threading.RLock, entry: zipfile.ZipInfo, where: str
) -> Iterator[IO[bytes]]:
    # All entries share one file position, which not every Python release guards.
    try:
        with lock, archive.open(entry) as stream:
            yield stream
    except _DAMAGE as error:
        cause = "is damaged in the archive; copy or export the archive again"
        raise PackageError("pkg/invalid-archive", where, cause) from error
