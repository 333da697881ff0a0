"""Opens a story's picture. The screen, the checks and the reports all come through here."""

import io
from functools import cache, lru_cache
from typing import IO, TYPE_CHECKING

from PIL import ExifTags, Image

# Or Pillow loads all of its 50 plugins to find these.
from PIL import TiffImagePlugin as TiffImagePlugin
from PIL import WebPImagePlugin as WebPImagePlugin

from kiosk.package.errors import DAMAGED, MediaError
from kiosk.package.limits import MAX_IMAGE_PIXELS

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_TOO_LARGE = f"it has more than {MAX_IMAGE_PIXELS // 1_000_000} megapixels"
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""By EXIF orientation."""


def open_picture(stream: IO[bytes], longest: int | None = None) -> Image.Image:
    """Decodes a picture: upright, as 8-bit sRGB or RGBA, and at most `longest` on a side.

    Raises `MediaError`.
    """
    try:
        source = Image.open(stream, formats=_formats_for(stream))
        if source.width * source.height > MAX_IMAGE_PIXELS:
            raise MediaError(_TOO_LARGE)
        if longest and source.format != "HEIF":  # A HEIF's draft is a separate thumbnail.
            source.draft(None, (longest, longest))
        source.load()
        turn = _TURNS.get(source.getexif().get(ExifTags.Base.Orientation, 1))
        image = _scalable(source)
        if longest:  # It is made small first, because every other step copies it.
            image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        image = _in_srgb(image, source.info.get("icc_profile"))
    except MediaError:
        raise
    except Image.DecompressionBombError:
        raise MediaError(_TOO_LARGE) from None
    except Exception as error:  # On a broken image, a plugin may raise nearly anything.
        raise MediaError(DAMAGED) from error
    image.info = {}  # Its tags describe the source, and may say where that was taken.
    return image if turn is None else image.transpose(turn)


def _formats_for(stream: IO[bytes]) -> tuple[str, ...]:
    is_iso_media = stream.read(8)[4:] == b"ftyp"
    stream.seek(0)
    return _iso_formats() if is_iso_media else _FORMATS


@cache
def _iso_formats() -> tuple[str, ...]:
    """Loads the HEIF and AVIF decoders on demand: they are large, and seldom needed."""
    from pillow_heif import register_heif_opener

    register_heif_opener()
    return "HEIF", "AVIF"


def _scalable(image: Image.Image) -> Image.Image:
    """Converts an image whose palette or transparent colour would not survive blending."""
    if image.mode.startswith(("I", "F")):
        return _eight_bit(image)
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _eight_bit(grey: Image.Image) -> Image.Image:
    """Scales deep grey to 8 bits. Pillow would clip at 255, and turn most of it white."""
    import numpy as np

    tags, levels = getattr(grey, "tag_v2", {}), np.array(grey, np.float32)
    if grey.mode.startswith("I;16"):
        white = 2 ** tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    else:  # Signed and floating-point samples have no agreed white.
        white = max(1, np.nan_to_num(levels, copy=False).max())
    levels *= 255 / white
    if tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # White is zero.
        levels = 255 - levels
    image = Image.fromarray(levels.clip(0, 255, out=levels).round(out=levels).astype(np.uint8))
    if "transparency" in grey.info:
        image = image.convert("RGBA")
        image.putalpha(Image.fromarray(np.asarray(grey) != grey.info["transparency"]))
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    transform = _transform(profile, image.mode, mode) if profile and image.mode != "L" else None
    return transform.apply(image) if transform else image.convert(mode)


@lru_cache(4)
def _transform(profile: bytes, mode: str, new_mode: str) -> "ImageCmsTransform | None":
    """The conversion to sRGB, or None if the profile is damaged or is for another mode."""
    from PIL import ImageCms

    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, new_mode)
    except ImageCms.PyCMSError:
        return None
