"""The pages around a reign, in a story with no art."""

import pytest

from kiosk.ui.languages import translations
from kiosk.ui.swipe.descriptions import length_words
from kiosk.ui.toolkit.style.style import Style
from tests.ui.test_sizes import Measured

STORY = """\
{define meter calm name="Calm", low="storm", high="doldrums"}
{define objective afloat name="Stay afloat" when story.floated}
{define character mate name="The Mate"}
{define character kraken name="The Kraken"}
{define deck sea repeatable=true}
{define card wave deck="sea", speaker="mate" begin}
  A wave.
  * [Sink]
    {set story.meter.calm = 0}
  * [Float]
    {set story.floated = true}
{end card}
{define card storm name="Overboard", description="You got wet." begin}
  * [Oh]
  * [Oh]
{end card}
{define card doldrums name="Becalmed" begin}
  * [Oh]
  * [Oh]
{end card}
{reign deck="sea", unit="day"}
{reign deck="sea", unit="day"}
"""


@pytest.mark.parametrize(
    ("language", "length", "unit", "words"),
    [
        ("en", 1, "year", "1 year"),
        ("en", 2, "Days", "2 days"),
        ("de", 2, "night", "2 Nächte"),
        ("en", 1, "watch", "1 watch"),
        ("en", 2, "watch", "2 watches"),
        ("en", 2, "century", "2 centuries"),
        ("en", 2, "shift", "2 shifts"),
        ("en", 2, "moons", "2 moons"),
        ("de", 2, "Schicht", "2 × Schicht"),
    ],
)
def test_a_length_is_said_in_its_unit(language, length, unit, words):
    assert (
        length_words(Style(None, None, None, None, translations(language)), length, unit) == words
    )


def test_two_reigns_are_chronicled_in_large_text_with_keys_alone(tmp_path):
    def whole():
        kiosk.settle()
        assert kiosk.report("measure")["faults"] == []
        return kiosk.texts()

    def sink():
        kiosk.see(kind="SwipeStage")
        kiosk.key("left", "left", "left")
        kiosk.see("Overboard", within="InterstitialPage")

    (story := tmp_path / "sea.rea").write_text(STORY)
    preferences = {"text_scale": 2, "calm": True}
    with Measured(tmp_path, story, size=(720, 1280), preferences=preferences) as kiosk:
        assert {"Objectives", "Stay afloat"} <= set(whole())
        kiosk.select("Begin")
        sink()
        assert {"Calm: too low", "You lasted 1 day", "You got wet."} <= set(whole())
        assert not kiosk.things("longest")
        kiosk.select("Continue")
        kiosk.select("Begin")
        kiosk.key("right", "right")
        kiosk.see("Stay afloat", within="Notice")
        sink()
        assert {"You lasted 2 days", "The longest here today!"} <= set(whole())

        kiosk.select("Chronicle")
        assert {"2 days", "1 day", "2 days (you)", "1 day (you)"} <= set(whole())
        kiosk.key("select")
        seen = set(whole())
        assert {"Overboard", "The Mate"} <= seen
        assert not {"Becalmed", "The Kraken"} & seen
        kiosk.select("Overboard")
        kiosk.see("You got wet.", within="DeathSheet")
        kiosk.key("select", "next", "select")
        assert not kiosk.things(kind="ChronicleSheet")
