"""The ways by touch that the bar offers, on a real station."""

import contextlib

import pytest

from hardware.bus import Bus
from kiosk.package.story import load_story
from kiosk.storage.store import Store
from kiosk.ui.prompts.touch_fallbacks import TouchFallbacks
from kiosk.ui.toolkit.style.style import Style
from tests.rigs.visits import StoredVisit

KIT = Style(theme=None, metrics=None, fonts=None, pictures=None)
ZONE = "{zone wood, circle(@(1, 2), 30)}"


def card(attributes):
    return f"{{define card a trigger={attributes} begin}}A{{end card}}"


@pytest.mark.parametrize(
    ("source", "may_claim_place", "offered"),
    [
        ("", True, []),
        (card("scan") + "\n{on nfc begin}B{end on}", False, ["Type a code"]),
        (card("shake"), False, ["Shake"]),
        (card("shake") + "\n{triggers off}", False, []),
        (card("listen"), False, ["Type the words"]),
        (card("text"), False, ["Write something"]),
        (card("button"), False, ["Press the button"]),
        (card('button, match="red|blue"'), False, ["Press “red”", "Press “blue”"]),
        (card("big_lever"), False, ["Big lever"]),
        (card('keypad, match="1234"'), False, ["Type for “keypad”"]),
        (ZONE, True, ["I am at…"]),
        (ZONE, False, []),
    ],
)
def test_whatever_could_wake_has_a_way(tmp_path, source, may_claim_place, offered):
    (path := tmp_path / "story.rea").write_text(f"{source}\n\nA hall.\n\n* [Leave]\n")
    with contextlib.closing(Store(tmp_path / "wayside.db")) as store:
        visit = StoredVisit(load_story(path), store, bus := Bus())
        ways = TouchFallbacks(
            KIT, (800, 480), visit, bus, None, print, may_claim_place=may_claim_place
        )
        assert [extra.words for extra in ways.extras(visit.view)] == offered
