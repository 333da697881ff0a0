import pytest

from kiosk.ui.theme import LAMPLIGHT, READABLE, colour, contrast, mix

THEMES = [LAMPLIGHT, LAMPLIGHT.on_paper()]


def test_contrast_is_the_wcag_ratio():
    assert contrast(colour("#000"), colour("#fff")) == pytest.approx(21)
    assert contrast(colour("#777"), colour("#fff")) == pytest.approx(4.48, abs=0.01)


@pytest.mark.parametrize("theme", THEMES)
def test_every_ink_is_readable_on_its_ground(theme):
    for ink in (theme.ink, theme.quiet, theme.accent, theme.link):
        assert contrast(ink, theme.page) >= READABLE
        assert contrast(ink, theme.raised) >= READABLE
    assert contrast(theme.on_accent, theme.accent) >= READABLE


def test_a_face_is_readable_on_white_art_and_on_none():
    theme = LAMPLIGHT
    on_white = mix(colour("#fff"), theme.plate, theme.plate[3])
    assert all(contrast(ink, on_white) >= READABLE for ink in (theme.ink, theme.accent, theme.link))
    assert all(contrast(theme.ink, suit) >= READABLE for suit in theme.suits)


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("asked", ["#00f", "black", "white", "#131e26", "no colour", ""])
def test_a_story_cannot_make_its_words_unreadable(theme, asked):
    assert contrast(theme.authored(asked), theme.page) >= READABLE


def test_a_readable_colour_is_left_alone():
    assert LAMPLIGHT.authored("#f88") == colour("#f88")
