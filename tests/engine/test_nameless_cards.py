"""What a visitor is shown of a card that has no name."""

from datetime import UTC, datetime

import pytest

from kiosk.engine import Reading
from kiosk.package.story import load_story

STORY = """
{define character chef name="Chef Huit", image="chef.png"}
{define item rusty_key}
{define card x_1 name="The Trifle" begin}Tall.{end card}
{define card x_2 speaker="chef" begin}Taller.{end card}
{define card x_3 description="A small yoghurt" begin}Bitter.{end card}
{define card x_4 begin}
  {set story.fed = true}
  I have dreamed, _twice_, of a trifle with snow on top.
{end card}
{define card x_5 image="spoon.png" begin}{set story.fed = false}{end card}
Dinner.
"""


@pytest.mark.parametrize(
    ("card", "name", "image"),
    [
        ("x_1", "The Trifle", None),
        ("x_2", "Chef Huit", "chef.png"),
        ("x_3", "A small yoghurt", None),
        ("x_4", "I have dreamed, twice, of a…", None),
        ("x_5", "", "spoon.png"),
        ("rusty_key", "rusty key", None),
    ],
)
def test_it_borrows_a_name(tmp_path, card, name, image):
    (story := tmp_path / "dinner.rea").write_text(STORY)
    shown = Reading.start(
        load_story(story).program, 0, datetime(2026, 7, 4, tzinfo=UTC)
    ).card_for_visitor(card)
    assert (shown.name, shown.image) == (name, image)
