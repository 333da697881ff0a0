"""The limit on images, judged by their headers. No pixel is decoded."""

import re
import struct
from collections.abc import Callable
from importlib import import_module
from typing import IO

from kiosk.package.errors import PackageError
from kiosk.package.files import File
from kiosk.package.limits import MAX_IMAGE_PIXELS

Size = tuple[int, int]
_HEADER_BYTES = 32


def check_image(file: File) -> None:
    """Refuses an image that is too large. Any other file passes, a broken image too."""
    with file.open() as stream:
        width, height = _measure(stream)
    if width * height > MAX_IMAGE_PIXELS:
        limit = f"{MAX_IMAGE_PIXELS // 1_000_000} megapixels"
        cause = f"is {width}x{height}, larger than the limit of {limit}"
        raise PackageError("pkg/size-exceeded", file.where, cause)


def is_picture(file: File) -> bool:
    """Whether a file is a picture, by its name or else by its header, as the screen judges."""
    if re.search(r"(?i)\.(png|jpe?g|webp|gif|bmp|tiff?|hei[cf]|avif|svg)$", file.name):
        return True
    with file.open() as stream:
        return _measure(stream) != (0, 0)


def _measure(stream: IO[bytes]) -> Size:
    header = stream.read(_HEADER_BYTES).ljust(_HEADER_BYTES, b"\0")
    if not _ANY_SIGNATURE.match(header):
        return 0, 0
    for signature, measure in _SIZE_IN_HEADER.items():
        if re.match(signature, header, re.DOTALL):
            return measure(header)
    for signature, plugin in _PILLOW_PLUGINS.items():
        if re.match(signature, header):
            stream.seek(0)
            return _ask_pillow(plugin, stream)
    return 0, 0


def _ask_pillow(plugin: str, stream: IO[bytes]) -> Size:
    # Image.open would print a warning, or raise, about the very images that we look for.
    reader = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    try:
        width, height = reader(stream).size
    except Exception:  # On a broken image, a plugin may raise nearly anything.
        return 0, 0
    return width, height


def _webp_lossy(header: bytes) -> Size:
    width, height = struct.unpack_from("<HH", header, 26)
    return width & 0x3FFF, height & 0x3FFF


def _webp_lossless(header: bytes) -> Size:
    bits = int.from_bytes(header[21:25], "little")
    return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1


def _webp_extended(header: bytes) -> Size:
    return int.from_bytes(header[24:27], "little") + 1, int.from_bytes(header[27:30], "little") + 1


# Merely to open these, Pillow allocates a WebP's canvas and raises on a large GIF. Reading PNG
# here as well spares most stories the import.
_SIZE_IN_HEADER: dict[bytes, Callable[[bytes], Size]] = {
    rb"\x89PNG.{8}IHDR": lambda header: struct.unpack_from(">II", header, 16),
    rb"GIF8[79]a": lambda header: struct.unpack_from("<HH", header, 6),
    rb"RIFF....WEBPVP8 ": _webp_lossy,
    rb"RIFF....WEBPVP8L": _webp_lossless,
    rb"RIFF....WEBPVP8X": _webp_extended,
}
_PILLOW_PLUGINS = {rb"\xff\xd8\xff": "Jpeg", rb"BM": "Bmp", rb"II\*\x00|MM\x00\*": "Tiff"}
_ANY_SIGNATURE = re.compile(b"|".join((*_SIZE_IN_HEADER, *_PILLOW_PLUGINS)), re.DOTALL)
