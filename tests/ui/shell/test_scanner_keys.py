"""A scanner and a person share one keyboard."""

import asyncio
from types import SimpleNamespace

import pytest

from hardware.bus import Bus
from hardware.scanner import KeyboardScanner
from kiosk.ui.shell.keys import DOWN, ENTER, TAB, Keys


class Desk:
    def __init__(self, field=None):
        self.now, self.moves, self.bus = 100.0, [], Bus()
        scanner = KeyboardScanner(self.bus, lambda: self.now)
        self.keys = Keys(scanner, lambda _: field, self.moves.append, lambda: self.now)

    def press(self, *keys):
        for key in keys:
            self.keys.pressed(key)
            self.keys.released(key)

    def type(self, text):
        for letter in text:
            self.press(ord(letter.lower()))
            self.keys.typed(letter)


@pytest.mark.parametrize("suffix", [[ENTER], [TAB], [ENTER, ENTER], [ENTER, DOWN], [TAB, ENTER]])
def test_a_scan_moves_and_presses_nothing(suffix):
    desk = Desk()
    desk.type(" ")
    desk.type("OLD MILL")
    desk.press(*suffix)
    assert asyncio.run(desk.bus.receive()).event.value == "OLD MILL"
    assert desk.moves == ["select"]
    desk.now += 1
    desk.press(DOWN, ENTER)
    assert desk.moves == ["select", "next", "select"]


def test_a_scanners_suffix_presses_nothing_after_a_code_field():
    typed = []
    field = SimpleNamespace(takes_scans=True, type=typed.append, submit=lambda: typed.append("!"))
    desk = Desk(field)
    desk.type("401")
    desk.press(ENTER, DOWN)
    assert ("".join(typed), desk.moves) == ("401!", [])


def test_a_held_enter_presses_once():
    desk = Desk()
    for _ in range(3):
        desk.keys.pressed(ENTER)
    assert desk.moves == ["select"]
