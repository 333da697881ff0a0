import pytest

from kiosk.package.story import load_story
from kiosk.visit.touch_fallbacks import presses


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{define card a trigger=button begin}A{end card}", ("",)),
        ("{define card a trigger=button, match=red begin}A{end card}", ("red",)),
        ('{on button match="^(red|dark green)$" begin}A{end on}', ("red", "dark green")),
        ('{on button "red" begin}A{end on}\n{on button match="^red$" begin}B{end on}', ("red",)),
        ('{on button match="^key-[0-9]+" begin}A{end on}', (None,)),
        ('{on lever "up" begin}A{end on}', ()),
    ],
)
def test_the_values_that_a_story_spells_out(tmp_path, source, expected):
    (path := tmp_path / "story.rea").write_text(source + "\n\nThe end.\n")
    assert presses(load_story(path).program, "button") == expected
