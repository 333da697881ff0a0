"""Image files, as the grey pictures that a decoder reads, or as photographs."""

import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from PIL import Image, ImageOps, UnidentifiedImageError

MAX_MEGAPIXELS = 50
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")

_TOO_LARGE = f"the image is over the limit of {MAX_MEGAPIXELS} megapixels"
_LAST_RESORT_PIXELS = 3000
_DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L")


class ImageError(Exception):
    """A file cannot be read as an image. The message is the cause, in one line."""


def load_image(path: Path) -> Image.Image:
    """Read a file as 8-bit grey, RGB or RGBA.

    EXIF rotation is ignored: the decoders read a code whichever way up it is.
    """
    with _opened(path, FORMATS) as image:
        return _eight_bit(image)


def load_photograph(content: bytes, longest: int) -> Image.Image:
    """Decode a file as RGB, upright and at most `longest` on a side."""
    formats: tuple[str, ...] = (*FORMATS, "AVIF")
    if content[4:8] == b"ftyp":  # A phone's format, whose library is too large to load for nothing.
        from pillow_heif import register_heif_opener

        register_heif_opener(thumbnails=False)
        formats = (*formats, "HEIF")
    with _opened(io.BytesIO(content), formats) as image:
        image.draft(None, (longest, longest))
        picture = _eight_bit(ImageOps.exif_transpose(image))
    picture.thumbnail((longest, longest))
    return _on_paper(picture, "white") if picture.mode == "RGBA" else picture.convert("RGB")


@contextmanager
def _opened(source: Path | io.BytesIO, formats: tuple[str, ...]) -> Iterator[Image.Image]:
    """An image file. Any failure to read it, in the `with` block too, is an `ImageError`."""
    try:
        if isinstance(source, Path) and not stat.S_ISREG(source.stat().st_mode):
            raise ImageError("it is not a file")
        with Image.open(source, formats=formats) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise ImageError(_TOO_LARGE)
            yield image
    except ImageError:
        raise
    except Image.DecompressionBombError:
        raise ImageError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise ImageError(f"it is not an image in one of {', '.join(formats)}") from None
    except Exception as error:  # Pillow's readers raise many kinds for a damaged file.
        cause = getattr(error, "strerror", None) or f"the image is damaged ({error})"
        raise ImageError(cause) from error


def grey_versions(image: Image.Image) -> Iterator[Image.Image]:
    """Ways to see an image in grey, the likeliest first."""
    if image.mode == "RGBA":
        on_white = _on_paper(image, "white")
        yield on_white.convert("L")
        yield _on_paper(image, "black").convert("L")
        image = on_white
    else:
        yield image.convert("L")
    # Faint ink, or ink and paper that differ in colour but not in brightness.
    for band in image.reduce(max(image.size) // _LAST_RESORT_PIXELS + 1).split():
        yield ImageOps.autocontrast(band)


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode in _DEEP_MODES:
        # Pillow's own conversion clips at 255, which turns most such images white.
        deep = image.convert("F")
        darkest, lightest = cast(tuple[float, float], deep.getextrema())
        scale = 255 / (lightest - darkest or 1)
        return deep.point(lambda level: (level - darkest) * scale).convert("L")
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _on_paper(image: Image.Image, colour: str) -> Image.Image:
    paper = Image.new("RGB", image.size, colour)
    paper.paste(image, mask=image)
    return paper
