"""Refuses a ZIP archive of far too many files, before zipfile reads its whole list into memory."""

import os
from typing import IO
from zipfile import BadZipFile

from kiosk.package.limits import MAX_FILES, MEGABYTE, too_many_files

_MOST_ENTRIES = 3 * MAX_FILES
"""Folders and the hidden twins that macOS adds are listed too, and are not counted as files."""
_LONGEST_LIST = 16 * MEGABYTE

_ENTRY, _END, _ZIP64_END, _ZIP64_LOCATOR = b"PK\1\2", b"PK\5\6", b"PK\6\6", b"PK\6\7"
_END_BYTES, _ZIP64_END_BYTES, _LOCATOR_BYTES, _LONGEST_COMMENT = 22, 56, 20, 0xFFFF


def check_crowding(stream: IO[bytes], where: str) -> None:
    """The entries are counted, because the number that an archive declares may be false."""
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
