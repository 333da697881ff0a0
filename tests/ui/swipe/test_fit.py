"""Swipe cards on the real panels: the Whale's fit, and one that does not must be read first."""

import re
import shutil

import pytest

from kiosk.examples import examples
from tests.rigs.screen.window import Kiosk

WHALE = next(folder for folder in examples() if folder.name == "do-not-disturb-the-whale")
PANELS = {(720, 1280): 87, (800, 480): 154}
CARD = re.compile(r"^  ([^{* ].*)\n  \* \[(.*)\]\n(?:    .*\n)*  \* \[(.*)\]", re.MULTILINE)
REPLY = re.compile(r"^ {4,6}(?!when )([^{ ].*)", re.MULTILINE)
SOURCE = "\n".join(
    path.read_text() for path in sorted(WHALE.rglob("*.rea")) if not path.name.startswith("000")
)


def wordiest_cards():
    cards = CARD.findall(SOURCE)
    assert len(cards) > 130
    measures = (lambda card: len(card[0]), lambda card: len(card[0]) + 5 * max(map(len, card[1:])))
    return list({card: 0 for key in measures for card in sorted(cards, key=key)[-3:]})


def on_panel(folder, size, cards, **preferences):
    """The Whale, with only these cards in their order, each after its longest reply."""
    story = shutil.copytree(WHALE, folder / "whale")
    reply = max(REPLY.findall(SOURCE), key=len)
    (story / "story/0001-manager-wanted.rea").write_text(
        '{undo enabled=false}\n{define deck fit}\n{reign deck="fit", unit="day"}\n'
        + "".join(
            f'{{define card fit{n} deck="fit", speaker="chef", priority={len(cards) - n} begin}}\n'
            f"{words}\n* [{left}]\n* [{right}]\n- {reply}\n{{end card}}\n"
            for n, (words, left, right) in enumerate(cards)
        )
    )
    settings = f"[screen]\nwidth_mm = {PANELS[size]}"
    return Kiosk(
        folder, story, size=size, settings=settings, preferences={"calm": True} | preferences
    )


def swipe(kiosk):
    card = kiosk.see(kind="SwipeCard")
    kiosk.drag(card.point(0.2), card.point(0.9))


def begin(kiosk):
    kiosk.see("Objectives")
    kiosk.select("Begin")
    kiosk.see(kind="SwipeCard")


FIRST = "Ready?", "No", "Yes"


@pytest.mark.parametrize("size", PANELS)
def test_the_whales_wordiest_cards_fit(tmp_path, size):
    cards = wordiest_cards()
    with on_panel(tmp_path, size, [FIRST, *cards]) as kiosk:
        begin(kiosk)
        for words, *answers in cards:
            swipe(kiosk)
            question = kiosk.see(words[:40], kind="Text")
            assert not kiosk.things(kind="Cropped", within="SwipeStage"), words
            buttons = kiosk.things(kind="SideButton")
            assert [button.text for button in buttons if not button.clipped] == answers
            reply = kiosk.see(max(REPLY.findall(SOURCE), key=len), kind="Text")
            assert question.box[1] < reply.box[1]


def test_a_card_is_not_played_until_it_has_been_read_to_its_end(tmp_path):
    long = "Listen. " + "There is a great deal to say. " * 5, "Go", "Stay"
    cards = [long, long, ("That was all.", "Oh", "Ah")]
    with on_panel(tmp_path, (800, 480), cards, text_scale=2) as kiosk:
        begin(kiosk)
        swipe(kiosk)
        assert kiosk.things("Listen.")
        assert not kiosk.things("2 DAYS")
        swipes = 0
        while not kiosk.things("2 DAYS"):
            swipe(kiosk)
            assert (swipes := swipes + 1) < 30
        assert swipes > 4
        for _ in range(8):
            kiosk.key("right")
            if kiosk.things("That was all."):
                return
        pytest.fail("The keys never played the card")
