"""Pictures of the kinds that a museum keeps."""

import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from kiosk.package.errors import MediaError
from kiosk.package.pictures import open_picture


def saved(image, kind, **options):
    pillow_heif.register_heif_opener()
    image.save(file := io.BytesIO(), kind, **options)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("longest", [None, 32])
@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("HEIF", "RGB"),
        ("AVIF", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "I;16"),
        *(("TIFF", mode) for mode in ("RGB", "CMYK", "LAB", "1", "LA", "I;16", "I;16B", "I", "F")),
    ],
)
def test_a_picture_is_upright_whatever_its_kind(kind, mode, longest):
    levels = np.zeros((64, 128), np.uint8)
    levels[:32, :64] = 255
    if mode.startswith("I;16"):
        image = Image.frombytes(mode, (128, 64), levels.repeat(2).tobytes())
    else:
        image = Image.fromarray(levels).convert("RGB").convert(mode)
    exif = Image.Exif()
    exif[0x0112] = 6  # A quarter clockwise, which takes top left to top right.
    picture = open_picture(saved(image, kind, exif=exif.tobytes()), longest)
    assert picture.size == ((16, 32) if longest else (64, 128))
    corners = picture.convert("L").resize((2, 2), Image.Resampling.BOX).tobytes()
    assert [corner > 128 for corner in corners] == [False, True, False, False]


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_of_grey_are_a_ramp(kind):
    ramp = Image.fromarray(np.arange(200, dtype=np.uint16)[None] * 257)
    assert open_picture(saved(ramp, kind)).convert("L").tobytes() == bytes(range(200))


def test_a_transparent_grey_of_sixteen_bits_is_kept():
    image = Image.fromarray(np.array([[1000, 65535]], np.uint16))
    assert (
        open_picture(saved(image, "PNG", transparency=1000)).getchannel("A").tobytes() == b"\0\xff"
    )


def test_a_colour_profile_is_followed_unless_it_is_damaged():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    red = Image.new("RGB", (1, 1), "red")
    for profile, colour in [(swapped, (0, 0, 255)), (b"damaged", (255, 0, 0))]:
        picture = open_picture(saved(red, "PNG", icc_profile=profile))
        assert picture.getpixel((0, 0)) == pytest.approx(colour, abs=3)


@pytest.mark.parametrize("kind", ["HEIF", "TIFF", "PNG"])
def test_a_picture_that_is_cut_short_is_refused(kind):
    data = saved(Image.effect_noise((64, 64), 50), kind).getvalue()
    with pytest.raises(MediaError, match="damaged"):
        open_picture(io.BytesIO(data[: len(data) * 3 // 4]), 16)
