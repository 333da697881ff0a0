"""Fingers as SDL reports them from a panel, several at once, and the mouse."""

import pytest

from tests.rigs.screen.staff import StaffKiosk
from tests.rigs.screen.window import Kiosk

WIDE = 800, 480
COUNTER = """\
{set story.presses = 0}
[#count]
Pressed {story.presses} times.
+ [Once more]
  {set story.presses = story.presses + 1}
  -> count
+ [Ten more]
  {set story.presses = story.presses + 10}
  -> count
"""
COURT = """\
{define meter gold name="Gold", low="ruin", high="ruin"}
{define deck court}
{define card ask deck="court", repeatable=true begin}
  Question {story.reign.length}.
  * [No]
  * [Yes]
{end card}
{define card ruin begin}
  It is over.
{end card}
{reign deck="court"}
"""


def write(folder, text):
    (path := folder / "story.rea").write_text(text)
    return path


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_finger_and_a_mouse_each_press_once(tmp_path, rotation):
    settings = f"screen.rotation = {rotation}"
    with Kiosk(tmp_path, write(tmp_path, COUNTER), size=WIDE, settings=settings) as kiosk:
        kiosk.rotation = rotation
        kiosk.tap("Once more")
        kiosk.see("Pressed 1 times")
        kiosk.click(*kiosk.see("Ten more", kind="Option").point())
        kiosk.see("Pressed 11 times")
        assert kiosk.report()["touches"] == 4


def test_a_second_finger_or_a_palm_blocks_nothing_and_presses_nothing(tmp_path):
    with Kiosk(tmp_path, write(tmp_path, COUNTER), size=WIDE) as kiosk:

        def at(text, across=0.5):
            return kiosk.see(text, kind="Option").point(across)

        def counts(number):
            kiosk.see(f"Pressed {number} times")
            assert [text for text in kiosk.texts() if "Pressed" in text][-1].endswith(
                f" {number} times."
            )

        # Two fingers on one button, and then on two, are lifted in the same frame.
        for number, other in enumerate(("Once more", "Ten more"), start=1):
            one, two = at("Once more", 0.3), at(other, 0.7)
            kiosk.fingers("down", 1, *one, "down", 2, *two, "up", 1, *one, "up", 2, *two)
            counts(number)

        # A palm lies on a button before the tap, and is lifted after it.
        kiosk.press(*(palm := at("Ten more")), finger=1)
        kiosk.tap("Once more")
        counts(3)
        kiosk.tap("Once more")
        kiosk.release(*palm, finger=1)
        counts(4)

        # A palm comes and goes during the tap.
        kiosk.press(*(finger := at("Once more")))
        kiosk.fingers("down", 1, 30, 300, "up", 1, 30, 300)
        kiosk.release(*finger)
        counts(5)


def test_a_palm_neither_holds_a_page_still_nor_stops_a_swipe(tmp_path):
    prose = "".join(f"Paragraph {number}.\n\n" for number in range(30))
    with Kiosk(tmp_path, write(tmp_path, f"{prose}* [On]\n- {COURT}"), size=WIDE) as kiosk:
        x, y = kiosk.see("Paragraph 0.").point()
        kiosk.press(x, y, finger=1)
        kiosk.press(x, 400)
        kiosk.move(x, 100)
        kiosk.move(x, y + 2, finger=1)
        assert not kiosk.things("Paragraph 0.")
        kiosk.release(x, y + 2, finger=1)
        kiosk.release(x, 100)
        kiosk.select("On")

        kiosk.see("Question 1.")
        kiosk.press(700, 200, finger=1)
        kiosk.drag((100, 250), (500, 250))
        kiosk.see("Question 2.")
        kiosk.release(700, 200, finger=1)
        kiosk.see("Question 2.")


def test_staff_get_in_under_a_palm(tmp_path, story):
    with StaffKiosk(tmp_path, story, page=None, size=WIDE) as kiosk:
        kiosk.press(30, 470, finger=1)
        kiosk.gesture()
        kiosk.see("Choose a PIN")
        kiosk.enter_pin("2580")
        kiosk.see("Enter it again")
