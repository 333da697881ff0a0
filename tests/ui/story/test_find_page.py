"""Finds and arrivals on the real panels."""

import pytest

from kiosk.examples import examples
from tests.rigs.screen.window import Kiosk

MITTEN = next(path for path in examples() if path.name == "the-other-mitten")
PARK = """\
{map park bounds="@(1.01, 2), @(1, 2.01)" begin}{end map}
{zone oak, circle(@(1.002, 2.002), 30)}
{zone pond, circle(@(1.008, 2.002), 30)}
{define card acorn name="The oak", trigger=location, target="oak" begin}It is hollow.{end card}
{define card frog name="The pond", trigger=location, target="pond" begin}It is deep.{end card}
{wait drawn("acorn") and drawn("frog") begin}Walk about.{end wait}
"""
LANE = """\
{define item key name="Key"}
* [Take it]
- It is rusty.
{give key}
{waypoint mill, circle(@(1.002, 2.002), 30), hint="Go north." begin}The mill.{end waypoint}
{zone race, circle(@(1.02, 2.002), 30)}
* [Rest]
* {story.race.inside} [Paddle]
"""


@pytest.mark.parametrize(
    ("size", "millimetres", "text_scale"), [((720, 1280), 87, 2), ((800, 480), 154, 2)]
)
def test_a_find_shows_its_reward_and_can_be_read_again(tmp_path, size, millimetres, text_scale):
    panel = {"size": size, "settings": f"[screen]\nwidth_mm = {millimetres}"}
    with Kiosk(tmp_path, MITTEN, preferences={"text_scale": text_scale}, **panel) as kiosk:
        kiosk.see(spoken="Scan", within="Bar")
        kiosk.type("LOST-406")
        for words in ("1 of 5", "+1 pence"):
            assert not kiosk.see(words, kind="Text").clipped
        assert not kiosk.things(spoken="Back")
        kiosk.select("Back to the story")
        kiosk.type("LOST-406")
        kiosk.see("No. 406", within="RereadSheet")
        kiosk.tap("", spoken="Close")
        kiosk.tap("", spoken="Bag")
        kiosk.see("1 pence", within="BagSheet")
        kiosk.tap("", spoken="Close")
        kiosk.menu("Collection")
        kiosk.see("Cards", within="Collection")
        kiosk.tap("", kind="Card", within="Collection")
        kiosk.see("No. 406", within="RereadSheet")


def test_a_walker_is_led_to_the_nearest_stop_and_sees_where_they_have_been(tmp_path):
    (story := tmp_path / "park.rea").write_text(PARK)
    with Kiosk(tmp_path, story, "--simulate") as kiosk:
        kiosk.report("locate 1.007 2.002")
        kiosk.see("Next: The pond")
        kiosk.report("locate 1.008 2.002")
        kiosk.see("It is deep.")
        kiosk.see("1 of 2")
        kiosk.select("Walk on")
        kiosk.report("locate 1.006 2.002")
        kiosk.see("410 m south")
        kiosk.see("Next: The oak")
        kiosk.wait(
            lambda _: kiosk.see(kind="VisitedMark").point()[1] < kiosk.see(kind="Here").point()[1],
            "the reader to leave the pond",
        )
        kiosk.menu("Collection")
        kiosk.tap("", kind="Card", within="Collection")
        kiosk.see("It is deep.", within="RereadSheet")


def test_a_card_that_is_gained_before_a_walk_fills_its_page(tmp_path):
    (story := tmp_path / "lane.rea").write_text(LANE)
    with Kiosk(tmp_path, story, "--simulate") as kiosk:
        kiosk.tap("Take it")
        kiosk.see("Walk on")
        kiosk.see(kind="Card", within="Illustration")

        kiosk.report("locate 1.002 2.002")
        kiosk.see("Rest")
        kiosk.menu("Bag")
        kiosk.see(kind="BagSheet")
        kiosk.report("locate 1.02 2.002")
        kiosk.tap("", spoken="Close")  # New choices alone close no sheet.
        kiosk.see("Paddle")
