import asyncio
import io
import threading

import pytest
from PIL import Image

from kiosk.package.errors import MediaError
from kiosk.ui.toolkit.style.pictures import Pictures, decode


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("PNG", "L"), ("PNG", "P")])
def test_a_large_photograph_is_made_small_and_upright(kind, mode):
    photograph = Image.new("L", (6000, 1500))
    photograph.paste(255, (0, 0, 3000, 750))
    exif = Image.Exif()
    exif[0x0112] = 6  # To be turned a quarter clockwise, which takes top left to top right.
    pixels = decode(saved(photograph.convert(mode), kind, exif=exif), 640)
    assert pixels.size == (160, 640)
    assert len(pixels.rgba) == 160 * 640 * 4
    corners = pixels.sketch().convert("L").resize((2, 2), Image.Resampling.BOX).tobytes()
    assert [corner > 128 for corner in corners] == [False, True, False, False]


def test_rows_run_from_the_bottom_and_keep_their_transparency():
    image = Image.new("RGBA", (1, 2), (255, 0, 0, 255))
    image.putpixel((0, 1), (0, 0, 255, 128))
    assert decode(saved(image), 128).rgba == bytes([0, 0, 255, 128, 255, 0, 0, 255])


def test_too_many_pixels_are_refused():
    with pytest.raises(MediaError, match="50 megapixels"):
        decode(saved(Image.new("1", (8000, 7000))), 128)


def reads_to_fetch(names, files, budget, fallback=None, keep=lambda _: None):
    """Fetch each in turn. Gives what was received, and what had to be read."""
    reads = []

    def read(name):
        assert threading.current_thread() is not threading.main_thread()
        reads.append(name)
        return files.get(name)

    async def fetch_all():
        pictures = Pictures(read, lambda pixels: Image.new("RGBA", pixels.size), budget)
        received = asyncio.Queue()
        sizes = []
        for name in names:
            pictures.fetch(name, 100, received.put_nowait, fallback)
            sizes.append(getattr(texture := await received.get(), "size", None))
            keep(texture)
            del texture
        return sizes

    return asyncio.run(fetch_all()), "".join(reads)


def test_pictures_are_read_off_the_loop_and_the_least_used_makes_room():
    files = dict.fromkeys("abc", saved(Image.new("RGB", (10, 10))))
    sizes, reads = reads_to_fetch("abacab", files, budget=2 * 10 * 10 * 4)
    assert sizes == [(10, 10)] * 6
    assert reads == "abcb"


def test_a_picture_that_is_still_shown_is_not_read_again_whatever_the_budget():
    files, shown = dict.fromkeys("ab", saved(Image.new("RGB", (10, 10)))), []
    assert reads_to_fetch("abab", files, budget=0)[1] == "abab"
    assert reads_to_fetch("abab", files, budget=0, keep=shown.append)[1] == "ab"


def test_a_missing_or_corrupt_picture_is_tried_once_and_logged(caplog):
    sizes, reads = reads_to_fetch("mcmc", {"c": b"\x89PNG"}, budget=1000)
    assert (sizes, reads) == ([None] * 4, "mc")
    assert len(caplog.records) == 2


def test_a_fallback_stands_in_only_for_a_picture_that_cannot_be_shown():
    files = {"a": saved(Image.new("L", (10, 10))), "f": saved(Image.new("L", (20, 10))), "c": b"?"}
    sizes, reads = reads_to_fetch("amcm", files, budget=10_000, fallback="f")
    assert (sizes, reads) == ([(10, 10), (20, 10), (20, 10), (20, 10)], "amfc")
    assert reads_to_fetch("m", files, budget=10_000, fallback="c") == ([None], "mc")
