"""A ZIP archive, read in place."""

import io
import os
import stat
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast
from zipfile import BadZipFile

from kiosk.package import files as names
from kiosk.package.errors import PackageError, escaping
from kiosk.package.files import File, Listing
from kiosk.package.limits import (
    MAX_FILES,
    MAX_PACKAGE_BYTES,
    MEGABYTE,
    check_totals,
    too_many_files,
)
from kiosk.package.text import not_text

_MOST_ENTRIES = 3 * MAX_FILES
"""Folders and the hidden twins that macOS adds are listed too, and are not counted as files."""
_LONGEST_LIST = 16 * MEGABYTE

_ENTRY, _END, _ZIP64_END, _ZIP64_LOCATOR = b"PK\1\2", b"PK\5\6", b"PK\6\6", b"PK\6\7"
_END_BYTES, _ZIP64_END_BYTES, _LOCATOR_BYTES, _LONGEST_COMMENT = 22, 56, 20, 0xFFFF


def check_crowding(stream: IO[bytes], where: str) -> None:
    """Refuses an archive of too many entries, counting them since its own figure may be false."""
    end, size = _find_list(stream)
    if size > end:
        raise BadZipFile("The list of files is longer than the archive.")
    stream.seek(end - size)
    if size > _LONGEST_LIST or stream.read(size).count(_ENTRY) > _MOST_ENTRIES:
        raise too_many_files(where)


def _find_list(stream: IO[bytes]) -> tuple[int, int]:
    """Where the list of files ends, and its length in bytes."""
    reach = _ZIP64_END_BYTES + _LOCATOR_BYTES + _END_BYTES + _LONGEST_COMMENT + 1
    start = stream.seek(max(0, stream.seek(0, os.SEEK_END) - reach))
    tail = stream.read()
    end = tail.rfind(_END, 0, len(tail) - _END_BYTES + len(_END))
    if end < 0:
        raise BadZipFile("There is no end record.")
    if not tail[:end][-_LOCATOR_BYTES:].startswith(_ZIP64_LOCATOR):
        return start + end, int.from_bytes(tail[end + 12 : end + 16], "little")
    end -= _LOCATOR_BYTES + _ZIP64_END_BYTES
    if end < 0 or not tail.startswith(_ZIP64_END, end):
        raise BadZipFile("There is no ZIP64 end record.")
    return start + end, int.from_bytes(tail[end + 40 : end + 48], "little")


# Checksums are verified on opening, smallest file first, up to this much. The rest are verified
# when they are read, so that a package full of video still opens promptly on a Pi.
VERIFIED_BYTES = 100 * MEGABYTE

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_UNICODE_PATH = b"up"
"""The id, 0x7075, of the field in which 7-Zip and WinZip give a name in UTF-8."""
_LOCAL_HEADER = struct.Struct("<26xHH")
"""It ends with the lengths of the two fields that lie between it and the content."""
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
    """Lists an archive's files. It stays open for as long as any of them is referred to."""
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
        return (_unicode_path(entry) or entry.filename.encode("cp437")).decode()
    except UnicodeError:
        return entry.filename


def _unicode_path(entry: zipfile.ZipInfo) -> bytes | None:
    """zipfile reads this only from Python 3.12 on. Its checksum shows a later renaming."""
    head = b"\1" + zlib.crc32(entry.orig_filename.encode("cp437")).to_bytes(4, "little")
    fields = entry.extra
    while fields:
        end = 4 + int.from_bytes(fields[2:4], "little")
        if fields.startswith(_UNICODE_PATH) and fields.startswith(head, 4):
            return fields[4 + len(head) : end]
        fields = fields[end:]
    return None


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


class _EntryReader(io.BufferedIOBase):
    """An entry that many may read at once, and that a film's decoder can move about in.

    zipfile seeks by reading all that lies between. So a seek here waits for the next read, and an
    uncompressed entry is then read in place. Reading from start to end verifies the checksum.
    """

    def __init__(
        self, archive: zipfile.ZipFile, lock: threading.RLock, entry: zipfile.ZipInfo
    ) -> None:
        assert archive.fp
        self._file, self._entry, self._position = archive.fp, entry, 0
        # All entries share one file position, which not every Python release guards.
        self._lock = lock
        self._stream: IO[bytes] = io.BytesIO()  # For `close`, if the entry will not open.
        with lock:
            self._stream = archive.open(entry)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._entry.file_size)[whence])
        return self._position

    def read(self, size: int | None = -1) -> bytes:
        left = max(0, self._entry.file_size - self._position)
        size = left if size is None or size < 0 else min(size, left)
        with self._lock:
            if not size:
                data = b""
            elif self._position == self._stream.tell():
                data = self._stream.read(size)
            elif self._entry.compress_type == zipfile.ZIP_STORED:
                data = self._read_in_place(size)
            else:
                data = self._read_by_unpacking(size)
        self._position += len(data)
        return data

    def close(self) -> None:
        with self._lock:
            self._stream.close()
        super().close()

    def _read_in_place(self, size: int) -> bytes:
        self._file.seek(self._entry.header_offset)
        name, extra = _LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))
        self._file.seek(name + extra + self._position, io.SEEK_CUR)
        return self._file.read(size)

    def _read_by_unpacking(self, size: int) -> bytes:
        if self._position < self._stream.tell():
            self._stream.seek(0)
        while self._stream.read(min(MEGABYTE, self._position - self._stream.tell())):
            pass
        return self._stream.read(size)


@contextmanager
def _open(
    archive: zipfile.ZipFile, lock: threading.RLock, entry: zipfile.ZipInfo, where: str
) -> Iterator[IO[bytes]]:
    try:
        with _EntryReader(archive, lock, entry) as stream:
            yield cast(IO[bytes], stream)
    except _DAMAGE as error:
        cause = "is damaged in the archive; copy or export the archive again"
        raise PackageError("pkg/invalid-archive", where, cause) from error
