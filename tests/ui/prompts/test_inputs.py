"""Inputs from the world, all the way to the real window."""

import time

from hardware.bus import ABSENCE_SECONDS
from tests.rigs.devices.camera import qr
from tests.rigs.screen.window import Kiosk

SMALL = (800, 480)


def test_a_code_held_to_the_camera_wakes_a_card_except_behind_the_fence(tmp_path, story):
    with Kiosk(tmp_path, story, size=SMALL) as kiosk:
        kiosk.show_camera(qr("MOTH-7"))
        kiosk.see("A moth spells MOTH-7")
        kiosk.see("moth", kind="Card")
        with kiosk.answered_with("That did nothing… yet"):
            kiosk.show_camera(qr("A BUS TICKET"))
        gone_at = time.monotonic()
        assert not kiosk.things("Open the case")
        kiosk.tap("Back to the story")
        kiosk.see("You are in the hall.")
        kiosk.tap("Open the case")
        kiosk.tap("key", kind="Card")
        kiosk.tap("Take")
        kiosk.tap("Go down")
        kiosk.see("The cellar is dark.")

        # Any sooner, and the bus would take it for the same showing.
        time.sleep(max(0, gone_at + ABSENCE_SECONDS - time.monotonic()))
        with kiosk.answered_with("Now is not the moment"):
            kiosk.show_camera(qr("MOTH-7"))
        assert not kiosk.things("moth")
        kiosk.see("Go up", tappable=True)


def test_a_scanner_that_types_always_gets_an_answer(tmp_path, story):
    with Kiosk(tmp_path, story, size=SMALL) as kiosk:
        with kiosk.answered_with("That did nothing… yet"):
            kiosk.type("5012345678900")

        # A finger that came down on a choice must not lift from the card that woke under it.
        finger = kiosk.see("Open the case").point()
        kiosk.press(*finger)
        kiosk.type("OWL")
        kiosk.see("An owl asks who.")
        kiosk.release(*finger)
        with kiosk.answered_with("Finish this card first"):
            kiosk.type("MOTH")
        kiosk.tap("Me")
        kiosk.see("The owl nods.")
        kiosk.see("owl", kind="Card")

        kiosk.type("MOTH:[b]x[/b][ref=y]&bl;")
        kiosk.see("A moth spells MOTH:[b]x[/b][ref=y]&bl;")
        assert not kiosk.things(kind="Target")
        kiosk.tap("Back to the story")
        kiosk.tap("READ AGAIN", anywhere=True)
        kiosk.see("A moth spells")


def test_the_simulator_feeds_the_same_bus_and_decoder(tmp_path, story):
    qr("MOTH\x00\x1b[2J\u202e" + "W" * 1500, scale=4).save(strange := tmp_path / "strange.png")
    with Kiosk(tmp_path, story, "--simulate", size=SMALL) as kiosk:
        kiosk.tap("SIMULATOR", anywhere=True)
        panel = kiosk.see(kind="Simulator")
        kiosk.see("Send")
        for control in kiosk.things(tappable=True, within="VisitScreen"):
            assert control.point(down=1)[1] <= panel.point(down=0)[1]

        kiosk.type("MOTH-TYPED")
        kiosk.see("A moth spells MOTH-TYPED")
        kiosk.tap("shake")
        kiosk.see("Dust falls.")
        kiosk.tap("moth", within="Simulator")
        kiosk.see("A moth spells MOTH-LABEL")

        kiosk.tap("image:", anywhere=True)
        kiosk.type(str(strange))
        kiosk.see("W" * 1500)
        assert max(thing.longest_texture for thing in kiosk.things()) <= SMALL[0]
        kiosk.type("x")
        kiosk.see("Cannot read strange.pngx")
