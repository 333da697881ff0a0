"""A package's text files, as editors save them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from kiosk.package import files
from kiosk.package.errors import PackageError
from kiosk.package.files import File
from kiosk.package.limits import MAX_TEXT_BYTES
from kiosk.rea.source import SourceFile
from kiosk.text import NotUtf8Error, decoded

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


def read_text(file: File) -> SourceFile:
    data = file.read(MAX_TEXT_BYTES)
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise not_text(file.where, kind)
    try:
        text = decoded(data)
    except NotUtf8Error as error:
        raise PackageError("pkg/invalid-archive", file.where, str(error)) from None
    if is_binary(text):
        raise not_text(file.where, "a binary file")
    # Joined files carry a mark in the middle, and DOS tools end a file with Ctrl-Z.
    text = _LINE_END.sub("\n", text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a"))
    return SourceFile(files.composed(file.path), text)


def not_text(where: str, kind: str) -> PackageError:
    cause = f"is {kind}, not plain text; save it as plain text (UTF-8)"
    return PackageError("pkg/invalid-archive", where, cause)


def is_binary(text: str) -> bool:
    """Whether text is really binary. A tenth of random bytes are control characters."""
    sample = text[:_SAMPLE]
    return len(_CONTROL.findall(sample)) > max(1, len(sample) / 50)


def strings_in(json_text: str) -> Iterator[str]:
    """The strings of a JSON text, even one that has a mistake elsewhere."""
    for quoted in re.findall(r'"(?:[^"\\]|\\.)*"', json_text):
        with suppress(ValueError):
            yield json.loads(quoted, strict=False)
