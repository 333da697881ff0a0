"""A visit by touch, on the real window."""

import signal

import pytest

from tests.rigs.screen.window import PATIENCE, Kiosk


@pytest.mark.parametrize("size", [(720, 1280), (800, 480)])
def test_a_visitor_reads_is_dealt_a_hand_and_plays_from_the_bag(tmp_path, story, size):
    with Kiosk(tmp_path, story, size=size) as kiosk:
        kiosk.see("You are in the hall.")
        assert not kiosk.things(kind="Simulator")
        assert not kiosk.things("Back")
        kiosk.tap("Open the case")

        kiosk.see("2 of 2 left")
        assert kiosk.texts(kind="Card") == ["key", "lamp"]
        kiosk.tap("key", kind="Card")
        assert not kiosk.things("1820")
        kiosk.tap("Turn over")
        kiosk.see("It was cut in 1820.", within="Card")
        kiosk.tap("Take")

        kiosk.see("The case is shut.")
        assert kiosk.texts(within="Badge") == ["1"]
        kiosk.tap("Bag")
        kiosk.tap("key", kind="Card")
        kiosk.tap("Play")
        kiosk.see("The key turns.")
        kiosk.see("FROM YOUR BAG")
        kiosk.tap("Back to the story")
        kiosk.see("The case is shut.")
        kiosk.see("Go down", tappable=True)
        assert not kiosk.things(kind="Badge")


def test_a_visit_outlives_a_kill_and_then_ends_and_begins_again(tmp_path, story):
    with Kiosk(tmp_path, story, size=(800, 480)) as kiosk:
        kiosk.tap("Open the case")
        kiosk.tap("lamp", kind="Card")
        kiosk.tap("Take")
        kiosk.tap("Go down")
        kiosk.see("The cellar is dark.")

        kiosk.process.send_signal(signal.SIGKILL)
        kiosk.process.wait(PATIENCE)
        kiosk.start()

        kiosk.see("The cellar is dark.")
        assert kiosk.notices() == ["Carrying on where you left off"]
        kiosk.tap("Bag")
        kiosk.tap("lamp", kind="Card")
        kiosk.see("Not now", kind="PushButton", tappable=False)
        kiosk.tap("Close", within="CloseUp")
        kiosk.tap("Close", within="BagSheet")

        kiosk.tap("Go up")
        for gem in ("jade", "ruby"):
            kiosk.tap(gem, kind="Card")
            kiosk.tap("Choose")
        kiosk.tap("Play these")
        kiosk.see("The End")
        assert next(text for text in kiosk.texts() if text in ("Red.", "Green.")) == "Green."

        kiosk.tap("Back")
        kiosk.tap("Take none")
        kiosk.see("That is all.")
        assert not kiosk.things("Green.")
        kiosk.tap("The End")
        kiosk.tap("Begin again")
        kiosk.see("You are in the hall.")
        assert not kiosk.things(kind="Badge")

        kiosk.process.terminate()
        assert kiosk.process.wait(PATIENCE) == 0
