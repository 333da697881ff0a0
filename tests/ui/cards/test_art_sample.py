from PIL import Image

from kiosk.ui.cards.card_text import ArtSample
from kiosk.ui.toolkit.style.theme import LAMPLIGHT

INK, FOOT, HEAD = LAMPLIGHT.accent, (0.2, 0.8, 0.8, 0.9), (0.2, 0.1, 0.8, 0.2)


def picture(colour):
    return Image.new("RGBA", (50, 70), colour)


def test_words_go_without_a_plate_only_where_the_pictures_are_dark():
    backdrop = ArtSample(picture("white"))
    backdrop.add(picture("#1b2233"), (0, 0.75, 1, 1))
    assert backdrop.shows(INK, FOOT)
    assert not backdrop.shows(INK, HEAD)
    backdrop.add(picture("#ffffff00"), (0, 0, 1, 1))
    assert backdrop.shows(INK, FOOT)
    backdrop.add(picture("white"), (0.4, 0.8, 0.5, 0.9))
    assert not backdrop.shows(INK, FOOT)


def test_missing_or_clear_art_keeps_its_plates():
    assert not ArtSample(None).shows(INK, FOOT)
    assert not ArtSample(picture("#00000000")).shows(INK, FOOT)
