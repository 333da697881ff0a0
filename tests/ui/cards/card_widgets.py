"""Cards on a real window whose clock stands still. test_card.py runs these in a child process."""

# ruff: noqa: E402

import gc
import itertools
import time
import weakref
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from kiosk.site.settings.model import ScreenSettings
from kiosk.ui.window import open_window

WINDOW = open_window(ScreenSettings(size="1280x1280"))

from kivy.clock import Clock
from kivy.graphics.texture import Texture
from kivy.tests.common import UnitTestTouch

from kiosk.engine.view import (
    Block,
    CardView,
    Coins,
    CollectionSection,
    DeckView,
    FaceView,
    Hand,
    Span,
)
from kiosk.examples import examples
from kiosk.package.story import load_story
from kiosk.ui.cards.bag import BagSheet, fly_to_bag
from kiosk.ui.cards.card import Card, Trimmed
from kiosk.ui.cards.closeup import CardAction, CloseUp
from kiosk.ui.cards.collection import Collection
from kiosk.ui.cards.cover import Cover
from kiosk.ui.cards.hand import HandPanel
from kiosk.ui.cards.sides import CardBack, CardFront, Paper
from kiosk.ui.shell.focus import Focus
from kiosk.ui.story.layout import PageLayout
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.pictures import Pictures
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import LAMPLIGHT
from kiosk.ui.toolkit.typography.fonts import Fonts
from kiosk.ui.toolkit.widgets.box import Box, Tappable
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.node import Pane
from kiosk.ui.toolkit.widgets.prose import no_taps
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import Text
from kiosk.ui.worlds.art.theme import theme_of
from kiosk.ui.worlds.board.face import Face
from kiosk.worlds.presenter import face_of

TALL, WIDE = (720, 1280), (800, 480)
SEVEN_INCHES = {TALL: 87, WIDE: 154}
FONTS = Fonts()
DOUBLE_TAPS.clock = itertools.count().__next__  # Taps are a second apart.


def prose(text):
    return (Block(spans=(Span(text),)),)


CARDS = [
    CardView(
        f"c{n}",
        f"The rhinoceros beetle {n}",
        "It was left behind on a wet Tuesday.",
        faces=(FaceView(prose("Worth five")),),
        detail=prose("The duty came first. " * 8),
    )
    for n in range(600)
]
BY_ID = {card.id: card for card in CARDS}


def kit_for(size, *, calm=False, **options):
    pictures = Pictures(lambda _: None, shapes.upload)
    return Style(LAMPLIGHT, Metrics.for_window(*size, **options), FONTS, pictures, calm=calm)


def shown(box):
    for child in list(WINDOW.children):
        WINDOW.remove_widget(child)
    WINDOW.add_widget(Pane(box))
    return box


def found(box, kind):
    return [widget for widget in box.walk() if isinstance(widget, kind)]


def tap(widget):
    touch = UnitTestTouch(*widget.to_window(*widget.center))
    touch.touch_down()
    touch.touch_up()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        Clock.tick()


def table(style, size, count, looked, most=1):
    def dock(room):
        hand, deck = Hand("d", (), 0, most), DeckView("Lost property", 5, 9)
        look = lambda card, _: looked.append(card.id)  # noqa: E731
        return HandPanel(style, hand, deck, CARDS[:count], room, open_card=look, pick=print)

    return shown(PageLayout(style, size, lambda width: [Box(width, 40)], dock, cards=True))


def test_a_card_takes_a_tap_in_its_place_while_it_is_still_on_the_deck():
    stage = table(kit_for(TALL), TALL, 3, looked := [])
    last = found(stage, Card)[-1]
    assert found(last, CardBack)
    tap(last)
    assert looked == ["c2"]
    until(lambda: found(last, CardFront))


def test_cards_that_the_bag_gains_fly_over_a_screen_that_still_takes_taps():
    screen, layer, pressed = shown(Box(*TALL)), Box(*TALL), []
    screen.put(button := Tappable(100, 100, lambda: pressed.append(True)))
    screen.put(layer)
    fly_to_bag(kit_for(TALL), layer, button, ("c0", "c1"), ("c0", "c1", "c0"), BY_ID.get)
    assert [card.card.id for card in found(layer, Card)] == ["c0"]
    tap(button)
    assert pressed
    until(lambda: not layer.children)


def test_nothing_moves_when_calm():
    style = kit_for(TALL, calm=True)
    stage = table(style, TALL, 3, [])
    assert len(found(stage, CardFront)) == 3
    card = found(stage, Card)[0]
    card.turn_over()
    assert found(card, Paper)
    fly_to_bag(style, layer := Box(*TALL), card, (), ("c0",), BY_ID.get)
    assert not layer.children


@pytest.mark.parametrize(
    ("size", "options"),
    [
        (TALL, {}),
        (TALL, {"millimetres_wide": 87}),
        (WIDE, {"millimetres_wide": 154, "text_scale": 2}),
    ],
)
def test_a_hand_of_forty_is_made_as_it_is_seen_and_two_keys_reach_all_of_it(size, options):
    style = kit_for(size, calm=True, **options)
    stage = table(style, size, 40, looked := [])
    heard = []
    focus = Focus(style, lambda: stage, heard.append)
    while len(looked) < 40:
        assert len(found(stage, Card)) <= 18
        assert len(heard) < 100
        focus.next()
        if heard[-1].startswith("The rhinoceros"):
            focus.select()
    focus.hide()
    assert looked == [card.id for card in CARDS[:40]]


def test_the_last_choice_from_a_long_hand_brings_its_button_into_sight():
    style, hand = kit_for(TALL, calm=True, millimetres_wide=87), Hand("d", (), 2, 2)
    picked = []

    def choose(_, offer):
        offer.action()

    dock = partial(HandPanel, style, hand, None, CARDS[:40], open_card=choose, pick=picked.append)
    stage = shown(PageLayout(style, TALL, lambda width: [Box(width, 40)], dock, cards=True))
    for card in found(stage, Card)[:2]:
        tap(card)
    tap(next(text for text in found(stage, Text) if text.text == "Play these"))
    assert picked == [("c0", "c1")]


def test_the_collection_counts_and_looks_up_only_met_cards_that_are_in_sight():
    ids, asked, looked = tuple(BY_ID), [], []
    shelves = [
        CollectionSection("Relics", ids[:7], frozenset({"c0", "c2", "c3"})),
        CollectionSection("", ids[7:], frozenset({"c599"})),
    ]

    def card(name):
        asked.append(name)
        return BY_ID[name]

    sheet = shown(Collection(style := kit_for(TALL), TALL, shelves, card, looked.append))
    assert {"Relics", "3 of 7", "Other cards", "1 of 593"} <= {t.text for t in found(sheet, Text)}
    assert asked == ["c0", "c2", "c3", "c599"]
    assert 4 < len(found(sheet, CardBack)) < 24
    tap(found(sheet, CardBack)[0])
    tap(found(sheet, Card)[1])

    heard = []
    focus = Focus(style, lambda: sheet, heard.append)
    while (
        "The rhinoceros beetle 599\nWorth five\nIt was left behind on a wet Tuesday." not in heard
    ):
        assert len(heard) < 8, "the keys pass over the backs"
        focus.next()
    focus.select()
    focus.hide()
    assert looked == [CARDS[2], CARDS[599]]

    shown(Collection(style, TALL, [CollectionSection("", ids, frozenset(ids))], card, print))
    assert len(asked) < 60


def test_the_collection_begins_with_finds_and_with_what_has_been_met():
    ids = tuple(BY_ID)
    shelves = [
        CollectionSection("Unseen", ids[:2], frozenset()),
        CollectionSection("Dealt", ids[2:4], frozenset({"c2"})),
        CollectionSection("Found", ids[4:90], frozenset({"c89"}), has_finds=True),
    ]
    sheet = shown(Collection(kit_for(TALL), TALL, shelves, BY_ID.get, (looked := []).append))
    tap(found(sheet, Card)[0])
    assert looked == [CARDS[89]]
    sheet = shown(Collection(kit_for(TALL), TALL, shelves[:2], BY_ID.get, print))
    titles = [text.text for text in found(sheet, Text) if text.text in ("Unseen", "Dealt")]
    assert titles == ["Dealt", "Unseen"]


def spilt(box, frame):
    """What pokes out of the screen, or out of the side of a scroller. A card is one picture."""
    left, bottom, right, top = frame
    x, y = box.to_window(*box.pos)
    if isinstance(box, Text | Tappable) and not (
        left <= x <= right - box.width and bottom <= y <= top - box.height
    ):
        yield getattr(box, "text", box)
    if isinstance(box, Scroller):
        frame = x, -1e9, x + box.width, 1e9
    if not isinstance(box, CardFront):
        for child in box.children:
            yield from spilt(child, frame)


@pytest.mark.parametrize("size", [TALL, WIDE])
@pytest.mark.parametrize("text_scale", [1, 2])
def test_on_seven_inches_every_sheet_fits_and_every_target_is_twelve_millimetres(size, text_scale):
    style = kit_for(size, calm=True, millimetres_wide=SEVEN_INCHES[size], text_scale=text_scale)
    turned = shown(CloseUp(style, size, CARDS[0], no_taps))
    tap(found(turned, Card)[0])
    assert found(turned, Paper)[0].width > min(0.8 * size[0], 10 * style.metrics.body)
    shelves = [CollectionSection("Lost property", tuple(BY_ID), frozenset(BY_ID))]
    for sheet in (
        turned,
        CloseUp(style, size, CARDS[0], no_taps, CardAction("Put one back first", print)),
        BagSheet(style, size, CARDS[:5], [Coins("gold", 30)], print, resting=True),
        BagSheet(style, size, [], [], print, resting=False),
        Collection(style, size, shelves, BY_ID.get, print),
        table(style, size, 2, [], most=2),
    ):
        assert not list(spilt(sheet, (0, 0, *size)))
        assert not any("…" in text.text for text in found(sheet, Text))
        targets = [min(each.size) for each in found(sheet, Tappable) if each.action]
        assert min(targets) >= 12 * size[0] / SEVEN_INCHES[size]


def test_a_face_too_small_for_the_visitor_is_repeated_at_their_size():
    style = kit_for(WIDE, millimetres_wide=154, text_scale=2)
    faces = FaceView(prose("Worth five")), FaceView(prose("7"), 20, 20)
    sheet = CloseUp(style, WIDE, replace(CARDS[0], description=None, faces=faces), no_taps)
    texts = [text.text for text in found(found(sheet, Scroller)[0], Text)]
    assert texts == [CARDS[0].name, "Worth five"]


def test_a_finger_stays_with_what_it_pressed_and_taps_nothing_that_has_gone():
    taps, outer, inner = [], Box(600, 600), Box(300, 300)
    outer.put(inner, 200, 100)
    inner.put(button := Tappable(100, 100, lambda: taps.append("tap")), 50, 50)
    shown(outer)
    assert button.to_window(*button.center) == (300, 400)

    def stroke(*points, meanwhile=lambda: None):
        (touch := UnitTestTouch(300, 400)).touch_down()
        for point in points:
            touch.touch_move(*point)
        was_pressed = button.opacity < 1
        meanwhile()
        touch.touch_up()
        return was_pressed, len(taps), button.opacity

    assert stroke((300, 700)) == (False, 0, 1)
    assert stroke((300, 700), (340, 440)) == (True, 1, 1)
    assert stroke(meanwhile=outer.clear_widgets) == (True, 1, 1)


def test_a_page_that_has_gone_is_not_kept_by_the_cards_that_it_was_dealing():
    page = weakref.ref(table(kit_for(WIDE), WIDE, 3, []))
    assert any(card.landed < 1 for card in found(page(), Card))
    shown(Box(1, 1))
    gc.collect()
    gc.collect()
    assert page() is None
    Clock.tick()


def test_no_card_of_the_example_worlds_cuts_its_rules_short_on_the_small_panel(monkeypatch):
    monkeypatch.setattr(Pictures, "fetch", lambda *_: None)
    style, place = kit_for(WIDE, millimetres_wide=SEVEN_INCHES[WIDE]), (121, 278)
    package = load_story(next(path for path in examples() if path.name == "three-doors")).package
    texts = []
    for world in package.worlds.playable.values():
        palette = theme_of(style, world, package)
        for template in world.catalogue.values():
            texts += found(Face(style, palette, face_of(world, template), place), Text)
    assert len(texts) > 100
    assert not [text.text for text in texts if text.shortened]


@pytest.mark.parametrize(
    ("picture", "frame"), [((80, 45), (280, 158)), ((52, 70), (200, 280)), ((20, 80), (70, 280))]
)
def test_a_cover_is_framed_in_its_own_shape_unless_that_is_nearly_a_card_s(
    picture, frame, monkeypatch
):
    texture = Texture.create(size=picture)
    monkeypatch.setattr(Pictures, "fetch", lambda _, name, longest, receive: receive(texture))
    cover = Cover(kit_for(WIDE), SimpleNamespace(id="mill", cover="mill.png"), 200, 280)
    assert [each.size for each in found(cover, Trimmed)] == [frame]
