"""Languages that run from right to left."""

from tests.rigs.screen.window import Kiosk

GATE = """\
{define card key trigger=scan, target="KEY" begin}מפתח.{end card}
שער.
* [פנימה]
- {input name=story.who}
"""


def test_controls_are_mirrored_in_hebrew_but_the_keyboard_is_not(tmp_path):
    (story := tmp_path / "gate.rea").write_text(GATE)
    with Kiosk(tmp_path, story, size=(800, 480), preferences={"language": "he"}) as kiosk:
        assert kiosk.see(kind="Option").point()[0] < 400 < kiosk.see(spoken="Menu").point()[0]
        kiosk.menu("Scan")
        assert kiosk.see(spoken="Close").point()[0] < 400
        kiosk.tap("", spoken="Close")
        kiosk.tap("פנימה")
        kiosk.tap("Type your answer")
        assert kiosk.see(spoken="Q").point() < kiosk.see(spoken="W").point()
