from pathlib import Path

import pytest
from PIL import ImageFont

from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.widgets.keyboard import ACCENTED, letter_pages, number_pages

PANELS = [(720, 1280, 87), (800, 480, 154), (1920, 1080, 476)]


def story_fonts():
    from importlib.util import find_spec

    bundled = Path(find_spec("kivy").origin).parent / "data" / "fonts"
    charis = Path("/usr/share/fonts/truetype/charis")
    return [*bundled.glob("Roboto-*.ttf"), *charis.glob("CharisSIL-*.ttf")]


@pytest.mark.parametrize(("width", "height", "millimetres"), PANELS)
@pytest.mark.parametrize(("text_scale", "least"), [(1, 3), (1.5, 4.8), (2, 6)])
def test_capitals_and_targets_have_their_real_size(width, height, millimetres, text_scale, least):
    metrics = Metrics.for_window(width, height, millimetres_wide=millimetres, text_scale=text_scale)
    pixel = millimetres / width
    assert metrics.touch * pixel >= 12
    assert metrics.narrowest * pixel >= 12
    assert story_fonts()
    for path in story_fonts():
        for size in (metrics.body, metrics.choice):
            capital = -ImageFont.truetype(path, size).getbbox("H", anchor="ls")[1]
            assert capital * pixel >= least, path


def test_a_handheld_has_smaller_words_but_the_same_targets():
    fixed = Metrics.for_window(720, 1280, millimetres_wide=87)
    held = Metrics.for_window(720, 1280, millimetres_wide=87, handheld=True)
    assert held.body < fixed.body
    assert held.touch == fixed.touch


@pytest.mark.parametrize(("width", "height", "millimetres"), PANELS[:2])
def test_a_small_panel_is_cramped_only_by_large_text(width, height, millimetres):
    usual, large = (
        Metrics.for_window(width, height, millimetres_wide=millimetres, text_scale=scale)
        for scale in (1, 1.5)
    )
    assert (usual.cramped, large.cramped) == (False, True)


def test_with_no_width_sizes_follow_the_area():
    small, large = Metrics.for_window(720, 1280), Metrics.for_window(1440, 2560)
    assert (small.body, small.label, small.touch) == (35, 26, 84)
    assert (large.body, large.label, large.touch) == (70, 52, 168)


@pytest.mark.parametrize("millimetres", [None, 87])
def test_every_size_of_type_doubles(millimetres):
    usual, doubled = (
        Metrics.for_window(720, 1280, millimetres_wide=millimetres, text_scale=scale)
        for scale in (1, 2)
    )
    for name in ("title", "body", "choice", "label", "caption"):
        assert getattr(doubled, name) == pytest.approx(2 * getattr(usual, name), abs=1)


@pytest.mark.parametrize("across", range(4, 11))
@pytest.mark.parametrize("down", range(1, 7))
def test_every_letter_has_one_key_on_pages_that_fit(across, down):
    letters = "abcdefghijklmnopqrstuvwxyz0123456789'-.,?!" + ACCENTED
    for lay_out, wanted in ((letter_pages, letters), (number_pages, "0123456789-.")):
        pages = lay_out(across, down)
        assert sorted("".join(map("".join, pages))) == sorted(wanted)
        assert all(len(page) <= down and max(map(len, page)) <= across for page in pages)
