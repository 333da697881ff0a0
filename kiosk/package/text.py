"""Text files, in whatever encoding an editor saved them."""

import codecs
import re

from kiosk.package import names
from kiosk.package.errors import PackageError
from kiosk.package.files import File
from kiosk.package.limits import MAX_TEXT_BYTES
from kiosk.rea.records import Record
from kiosk.rea.source import Position, SourceFile

# UTF-32 comes first because its little-endian mark starts like UTF-16's.
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FORMATS = {
    b"PK\x03\x04": "a Word document or an archive",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"{\\rtf": "a rich text (RTF) document",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_SAMPLE = 4096
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
# The "surrogateescape" handler turns each byte that is not UTF-8 into one of these.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_STRAY_AS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}


def read_text(file: File, records: list[Record]) -> SourceFile:
    """Decodes a file. If its encoding had to be guessed, says so in `records`."""
    data = file.read(MAX_TEXT_BYTES)
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise not_text(file.where, kind)

    wide = _wide_encoding(data)
    data = data.removeprefix(codecs.BOM_UTF8)
    text = _plain(data.decode(wide, "replace") if wide else data.decode(errors="surrogateescape"))
    if _is_binary(text):
        raise not_text(file.where, "a binary file")
    text = text.replace("\0", "")

    path = names.composed(file.path)
    if stray := _STRAY_BYTE.search(text):
        at = Position(SourceFile(path, text), stray.start())
        message = "This file is not UTF-8, so it was read as Windows-1252."
        hint = "Save it as UTF-8, above all if any letters look wrong."
        records.append(
            Record("pkg/legacy-encoding", "info", path, at.line, at.column, message, hint)
        )
        text = _as_windows_1252(text)
    return SourceFile(path, text)


def not_text(where: str, kind: str) -> PackageError:
    cause = f"is {kind}, not plain text; save it as plain text (UTF-8)"
    return PackageError("pkg/invalid-archive", where, cause)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS.items():
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in its spaces and Latin letters: zero bytes, all on one side.
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) / 20, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _plain(text: str) -> str:
    # Joined files carry a mark in the middle, and DOS tools end a file with Ctrl-Z.
    return _LINE_END.sub("\n", text.replace("\ufeff", "").removesuffix("\x1a"))


def _is_binary(text: str) -> bool:
    """A tenth of random bytes are control characters. Pasted text may hold the odd one."""
    sample = text[:_SAMPLE]
    return len(_CONTROL.findall(sample)) > max(1, len(sample) / 50)


def _as_windows_1252(text: str) -> str:
    strays = len(text) - len(text.encode(errors="ignore").decode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if sound >= strays:
        # A UTF-8 file that a few legacy characters were pasted into.
        return text.translate(_STRAY_AS_1252)
    # Some pairs, such as the end of „Gruß“, are valid UTF-8 by accident.
    return text.encode(errors="surrogateescape").decode("cp1252", "replace")
