"""Takes the GPS position out of a photograph, a film or a recording. Nothing is encoded again.

EXIF and XMP look the same in every container, so they are found by their own signatures and
blanked where they lie. No offset moves, and previews inside the file are covered too.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from kiosk.package.limits import MAX_TEXT_BYTES

_GPS_DIRECTORY = 0x8825
_LAST_GPS_TAG = 0x1F
_LONGEST_GPS_VALUE = 4096
_TYPE_SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 16: 8}
_TIFF_HEADERS = {
    b"II*\0": ("<", "H", "I"),
    b"MM\0*": (">", "H", "I"),
    b"II+\0": ("<", "Q", "Q"),
    b"MM\0+": (">", "Q", "Q"),
}
"""The byte order, and the `struct` formats of a directory's length and of an offset."""

_PLACE_NAME = rb"[\w.-]{1,40}:(?i:GPS\w*|\w*(?:latitude|longt?itude)\w*)"
# No text has \0 or \xff, so a match never takes in the head of a JPEG segment.
_XMP_PLACE = re.compile(
    rb"""(?<=\s)%s\s*=\s*(?:"[^"\0\xff]*"|'[^'\0\xff]*')""" % _PLACE_NAME
    + rb"|<(%s)(?:\s[^<>\0\xff]*)?>[^\0\xff]{0,4096}?</\1\s*>" % _PLACE_NAME
)

_MAY_HAVE_A_FILM_TAG = re.compile(
    rb"(?s)....(ftyp|moov|mdat|wide|free)|\x1aE\xdf\xa3|ID3|fLaC|OggS|\xff\xd8\xff"
)
"""A JPEG may end in a short film. Raw pixels and samples could look like a position by chance."""
_ISO_6709 = re.compile(rb"[+-]\d{2,6}\.\d+[+-]\d{3,7}\.\d+(?:[+-]\d+(?:\.\d+)?)?/?")
_3GPP_PLACE = re.compile(rb"(?s)loci(?<=\0\0\0[\x1b-\xff]loci)\0\0\0\0")

_TAGGED_SOUND = b"ID3", b"fLaC", b"OggS"
_NAMED_POSITION = re.compile(
    rb"(?:loc position|location|coordinates|gps\w{0,20}|latitude|longitude)[>:=\0][ \"]?"
    rb"((?:[nsew] ?)?[-+]?\d{1,5}[.,]\d[-+\d.,; ]*(?:[nsew]\b[-+\d.,; ]*)*)"
)
"""As in a bat detector's GUANO, a field recorder's iXML and a Vorbis comment."""
_TWO_COORDINATES = re.compile(rb"[-+]?\d{1,4}\.\d{4,}[NS,; ]{1,4}[-+EW]?\d{1,5}\.\d{4,}")
_CHUNKED_SOUNDS = {
    rb"(RIFF|RF64|BW64)....WAVE": struct.Struct("<4sI"),
    rb"FORM....AIF[FC]": struct.Struct(">4sI"),
    rb"caff....": struct.Struct(">4sQ"),
}
"""How a WAV, an AIFF and a CAF begin, and the name and length at the head of each chunk."""

_PNG = b"\x89PNG\r\n\x1a\n"
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def without_geotags(content: bytes) -> bytes:
    """The content with its GPS position blanked, or unchanged if it holds none."""
    if content.startswith(_PNG):
        return b"".join(_png_pieces(content))
    blanked = _blanked(content)
    if blanked != content and content.startswith(b"OggS"):
        _renew_ogg_checksums(blanked, content)
    return bytes(blanked)


def _blanked(content: bytes) -> bytearray:
    data = bytearray(content)
    for header, formats in _TIFF_HEADERS.items():
        for found in re.finditer(re.escape(header), content):
            # Most often these four bytes are there by chance, and lead nowhere.
            with suppress(struct.error, OverflowError):
                _Tiff(memoryview(data)[found.start() :], formats).remove_gps()
    first, last = content.find(b"<rdf:"), content.rfind(b"</rdf:")
    places = [*_XMP_PLACE.finditer(content, first, last)] if first >= 0 else []
    if _MAY_HAVE_A_FILM_TAG.match(content):
        places += _ISO_6709.finditer(content)
        for box in _3GPP_PLACE.finditer(content):
            start = box.start()
            if (end := start - 4 + content[start - 1]) <= len(content):
                data[start:end] = b"free".ljust(end - start, b"\0")
    spans = [place.span() for place in places]
    if content.startswith(_TAGGED_SOUND):
        spans += _named_positions(content, 0, len(content))
    for start, end in _around_samples(content):
        spans += _named_positions(content, start, end)
        for pattern in _ISO_6709, _TWO_COORDINATES:
            spans += (place.span() for place in pattern.finditer(content, start, end))
    for start, end in spans:
        data[start:end] = b" " * (end - start)
    return data


def _named_positions(content: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    # A pattern that ignores case would be several times slower.
    for place in _NAMED_POSITION.finditer(content[start:end].lower()):
        yield start + place.start(1), start + place.end(1)


def _around_samples(content: bytes) -> Iterator[tuple[int, int]]:
    """The spans before and after the raw samples of a WAV, an AIFF or a CAF, where its tags are."""
    for signature, head in _CHUNKED_SOUNDS.items():
        if not (found := re.match(signature, content, re.DOTALL)):
            continue
        at = found.end()
        while at + head.size <= len(content):
            name, size = head.unpack_from(content, at)
            if name in (b"data", b"SSND"):
                if content[12:16] == b"ds64":
                    size = int.from_bytes(content[28:36], "little")
                # A recording that was never closed has no length, and its samples run to the end.
                if size and (end := at + head.size + size) < len(content):
                    yield end, len(content)
                break
            at += head.size + size
            at += size % 2 and content[at : at + 1] in (b"\0", b" ")  # Not every writer pads.
        yield 0, min(at, len(content))


class _Tiff:
    """A TIFF file, or an EXIF block, which has the same form. It is changed in place."""

    def __init__(self, data: memoryview, formats: tuple[str, str, str]) -> None:
        order, count, offset = formats
        self._data = data
        self._count, self._offset = struct.Struct(order + count), struct.Struct(order + offset)
        self._entry = struct.Struct(f"{order}HH{offset}{offset}")

    def remove_gps(self) -> None:
        [at], seen = self._offset.unpack_from(self._data, self._offset.size), {0}
        while at not in seen:
            seen.add(at)
            entries = self._entries(at)
            end = entries.stop + self._offset.size
            [following] = self._offset.unpack_from(self._data, entries.stop)
            for entry in entries:
                tag, kind, count, value = self._entry.unpack_from(self._data, entry)
                if tag == _GPS_DIRECTORY and kind in (4, 13, 16, 18) and count == 1:
                    if self._entry.size == 20 and kind in (4, 13) and self._data[0] == ord("M"):
                        value >>= 32  # A short offset stands at the left of a BigTIFF's long field.
                    with suppress(struct.error):
                        self._blank_directory(value)
                    rest = bytes(self._data[entry + self._entry.size : end])
                    self._data[entry:end] = rest + bytes(self._entry.size)
                    self._count.pack_into(self._data, at, len(entries) - 1)
                    break
            at = following

    def _entries(self, directory: int) -> range:
        [count] = self._count.unpack_from(self._data, directory)
        start = directory + self._count.size
        return range(start, start + count * self._entry.size, self._entry.size)

    def _blank_directory(self, directory: int) -> None:
        """Blanks what looks like GPS data only, as a damaged offset may point at pixels."""
        for entry in self._entries(directory)[: 2 * _LAST_GPS_TAG]:
            tag, kind, count, value = self._entry.unpack_from(self._data, entry)
            if tag <= _LAST_GPS_TAG and kind in _TYPE_SIZES:
                if self._offset.size < (size := count * _TYPE_SIZES[kind]) <= _LONGEST_GPS_VALUE:
                    self._blank(value, size)
                self._blank(entry, self._entry.size)

    def _blank(self, start: int, size: int) -> None:
        if start + size <= len(self._data):
            self._data[start : start + size] = bytes(size)


def _png_pieces(content: bytes) -> Iterator[bytes]:
    """Rewrites a PNG chunk by chunk, since chunks have checksums and may be compressed."""
    yield _PNG
    at = len(_PNG)
    while (end := at + 12 + int.from_bytes(content[at : at + 4])) <= len(content):
        kind, body = content[at + 4 : at + 8], content[at + 8 : end - 4]
        new: bytes | None = body
        if kind.lower() == b"exif":
            new = bytes(_blanked(body))
        elif kind in (b"tEXt", b"zTXt", b"iTXt"):
            new = _png_text(kind, body)
        if new == body:
            yield content[at:end]
        elif new is not None:
            yield len(new).to_bytes(4) + kind + new + zlib.crc32(kind + new).to_bytes(4)
        at = end
    yield content[at:]


def _png_text(kind: bytes, body: bytes) -> bytes | None:
    """A text chunk with no position, or None if it is a position or cannot be read."""
    keyword = body.partition(b"\0")[0]
    if re.fullmatch(_PLACE_NAME, keyword):
        return None
    fields = {b"tEXt": b"", b"zTXt": b".", b"iTXt": rb"..[^\0]*\0[^\0]*\0"}[kind]
    if not (head := re.match(rb"(?s)[^\0]*\0" + fields, body)):
        return body
    is_compressed = kind == b"zTXt" or (kind == b"iTXt" and body[len(keyword) + 1] != 0)
    text = body[head.end() :]
    try:
        if is_compressed:
            text = (inflater := zlib.decompressobj()).decompress(text, MAX_TEXT_BYTES)
            if not inflater.eof:
                return None
        new = _blanked_profile(text) if keyword.startswith(b"Raw profile") else _blanked(text)
    except (zlib.error, ValueError):
        return None
    if new == text:
        return body
    return head[0] + (zlib.compress(new) if is_compressed else bytes(new))


def _blanked_profile(text: bytes) -> bytes:
    """Blanks the EXIF or XMP that ImageMagick and GIMP write in hexadecimal, after three lines."""
    *head, digits = text.split(b"\n", 3)
    profile = bytes.fromhex(digits.decode())
    blanked = _blanked(profile)
    return text if blanked == profile else b"\n".join([*head, blanked.hex("\n", -36).encode(), b""])


def _renew_ogg_checksums(data: bytearray, before: bytes) -> None:
    at = 0
    while data.startswith(b"OggS", at) and at + 27 <= len(data):
        body = at + 27 + data[at + 26]
        end = body + sum(data[at + 27 : body])
        if data[at:end] != before[at:end]:
            data[at + 22 : at + 26] = bytes(4)
            # Ogg's CRC is zlib's with the bits in the other order, and with none inverted.
            mirrored = zlib.crc32(data[at:end].translate(_BITS_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
            data[at + 22 : at + 26] = mirrored.to_bytes(4).translate(_BITS_REVERSED)
        at = end
