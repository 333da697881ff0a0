import json
import random

import pytest

from kiosk.ui.toolkit.style.theme import (
    BLACK,
    HIGH_CONTRAST,
    LAMPLIGHT,
    READABLE,
    WHITE,
    colour,
    contrast,
    for_story,
    mix,
)
from kiosk.ui.toolkit.style.visual_theme import COLOURS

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


def worst_pair(theme):
    """The lowest contrast of any ink on anything that it is drawn on."""
    inks = theme.ink, theme.quiet, theme.accent, theme.link, theme.focus
    grounds = theme.page, theme.worst_page, theme.table, theme.raised, theme.shade
    plate = mix(BLACK if theme.is_light else WHITE, theme.plate, theme.plate[3])
    pairs = [(ink, ground) for ink in inks for ground in (*grounds, plate)]
    pairs += [(theme.ink, ground) for ground in (*theme.suits, theme.live)]
    pairs += [(theme.authored("#123456"), theme.worst_page), (theme.on_accent, theme.accent)]
    paper = theme.on_paper()
    inks = paper.ink, paper.quiet, paper.accent, paper.link
    pairs += [(ink, ground) for ink in inks for ground in (paper.page, paper.raised)]
    pairs += [(paper.authored("#eeeeee"), paper.page), (paper.on_accent, paper.accent)]
    return min(contrast(*pair) for pair in pairs)


def themed(document, **files):
    return for_story({"theme.json": json.dumps(document).encode(), **files}.get)


def test_high_contrast_is_seven_to_one():
    assert worst_pair(HIGH_CONTRAST) >= 7


def test_no_story_theme_can_lower_the_contrast():
    chance = random.Random(4)
    for _ in range(300):
        document = {"realityPalette": {}, "frameStyle": {}, "backdrop": {}}
        extremes = [0, 0xFFFFFF, 0x777777, 0x0000FF, 0xFFFF00, chance.getrandbits(24)]
        for name in COLOURS:
            group, _, key = name.rpartition(".")
            value = chance.choice([chance.getrandbits(24), chance.choice(extremes)])
            if name == "intrusionHue" or chance.random() < 0.9:
                document.get(group, document)[key] = value
        document["backdrop"]["realityKey"] = chance.choice([None, "sky"])
        theme = themed(document, sky=b"picture")
        assert theme != LAMPLIGHT
        assert worst_pair(theme) >= READABLE, document


def test_a_good_theme_keeps_its_colours_in_either_spelling():
    theme = themed({"intrusionHue": 0x77DDCC, "realityPalette": {"text": "#F0F0E0"}})
    assert (theme.accent, theme.ink) == (colour("#77ddcc"), colour("#f0f0e0"))


@pytest.mark.parametrize(
    "data", [b"", b"{", b"\xff", b"[]", b"[" * 100_000, b'{"intrusionHue": true}'], ids=len
)
def test_a_broken_theme_falls_back_and_says_so(data, caplog):
    assert for_story({"theme.json": data}.get) == LAMPLIGHT
    assert "theme.json" in caplog.text


def test_a_story_needs_no_theme(caplog):
    caplog.set_level("INFO")
    assert for_story({}.get) == LAMPLIGHT
    assert [record.levelname for record in caplog.records] == ["INFO"]


@pytest.mark.parametrize("bad", ["red", "#12345", -1, 2**24, 1.5, [1]])
def test_one_bad_colour_costs_only_itself(bad, caplog):
    theme = themed({"intrusionHue": "#77ddcc", "realityPalette": {"text": bad}})
    assert (theme.accent, theme.ink) == (colour("#77ddcc"), LAMPLIGHT.ink)
    assert "realityPalette.text" in caplog.text


def test_a_backdrop_is_found_by_its_key(caplog):
    document = {"intrusionHue": 1, "backdrop": {"realityKey": "marsh"}}
    assert themed(document, **{"assets/marsh.png": b"picture"}).backdrop == "assets/marsh.png"
    assert themed(document).backdrop is None
    assert "marsh" in caplog.text


def test_a_light_theme_is_readable_whatever_its_hue():
    for hue in ("#000000", "#ffffff", "#ffff00", "#0000ff", "#8a3b12", None):
        document = {"intrusionHue": hue, "scheme": "Light", "backdrop": {"realityKey": "a.png"}}
        theme = themed(document, **{"a.png": b"picture"})
        assert theme.is_light
        assert worst_pair(theme) >= READABLE


def test_a_logo_alone_keeps_the_standard_colours():
    theme = themed({"logo": "logo"}, **{"assets/logo.png": b"picture"})
    assert (theme.logo, theme.page) == ("assets/logo.png", LAMPLIGHT.page)
