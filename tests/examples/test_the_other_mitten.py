"""The museum story, played as visitors would play it."""

import random
from datetime import UTC, datetime

import pytest

from hardware.camera.decoder import read_file
from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Follow, Input, Pick, PlayFromBag
from kiosk.engine.view import paragraphs
from kiosk.examples import examples
from kiosk.package.story import load_story

FOLDER = next(folder for folder in examples() if folder.name == "the-other-mitten")
BEST_ENDING = "One Each"
TOUCH_ENDINGS = {
    "Returned to Owner",
    "If He Calls",
    "A Likely Story",
    "The Goose Did It",
    "Unclaimed",
}
CARD_OF_LABEL = {
    "diving-helmet": "helmet_label",
    "hamper": "hamper_label",
    "teeth": "teeth_label",
    "tuba": "tuba_label",
    "umbrellas": "umbrella_label",
}
# What an 800x480 screen can ask of somebody who is standing up.
MOST_WORDS = 80
MOST_STEPS = 300


@pytest.fixture(scope="module")
def story():
    return load_story(FOLDER)


def start(story, seed=0):
    return Reading.start(story.program, seed, datetime(2026, 1, 10, 17, 30, tzinfo=UTC))


def scan(label):
    [value] = read_file(FOLDER / "labels" / f"{label}.png")
    return Input("scan", value)


def do(reading, command):
    view = reading.apply(command)
    assert view.result == "ok", (command, view.reason)
    return view


def text(view):
    return " ".join(paragraphs(view.blocks))


def played(view):
    return [block.source for block in view.blocks if block.kind == "card"]


def ending(view):
    assert view.waiting == "end"
    [title] = [block.text for block in view.page if block.kind == "heading"]
    return title


def any_touch(view, chance):
    if view.bag and not (view.fenced or view.interrupted) and chance.random() < 0.1:
        return PlayFromBag(chance.choice(view.bag))
    if hand := view.hand:
        return Pick(tuple(chance.sample(hand.cards, chance.randint(hand.least, hand.most))))
    return Choose(chance.choice(view.choices))


def tap_until(reading, done):
    """Take the first choice or card on every page."""
    for _ in range(MOST_STEPS):
        view = reading.view
        if done(view):
            return view
        do(reading, Pick(view.hand.cards[:1]) if view.hand else Choose(0))
    pytest.fail("the story never got there")


def at_the_search(story):
    reading = start(story)
    tap_until(reading, lambda view: "Stop searching" in view.choices)
    return reading


def at_the_lineup(story):
    """As a detective with fourpence, Rule Nine and the blot, who has scanned nothing."""
    reading = start(story)
    do(reading, Choose(0))
    do(reading, Pick(("detective",)))
    tap_until(reading, lambda view: view.hand and "ledger" in view.hand.cards)
    do(reading, Follow("Read the small print", on="ledger"))
    do(reading, Pick(("ledger",)))
    do(reading, Choose("Hold it to the light"))
    tap_until(reading, lambda view: "Stop searching" in view.choices)
    do(reading, Choose("Stop searching"))
    return reading


def wander(story, seed, inputs=()):
    reading, chance = start(story, seed), random.Random(seed)
    views = [reading.view]
    while reading.view.waiting != "end":
        assert len(views) < MOST_STEPS, seed
        if inputs and chance.random() < 0.2:
            views.append(reading.apply(chance.choice(inputs)))
        else:
            views.append(do(reading, any_touch(reading.view, chance)))
    assert reading.diagnostics == [], seed
    return views


@pytest.fixture(scope="module")
def touch_visits(story):
    return [wander(story, seed) for seed in range(60)]


@pytest.fixture(scope="module")
def scanning_visits(story):
    inputs = [*map(scan, CARD_OF_LABEL), Input("shake")]
    return [wander(story, seed, inputs) for seed in range(30)]


def test_the_author_is_told_nothing(story):
    assert list(story.diagnostics) == []


def test_touch_alone_always_ends_but_never_in_the_best_way(touch_visits):
    assert {ending(views[-1]) for views in touch_visits} <= TOUCH_ENDINGS


@pytest.mark.parametrize(
    ("suspects", "choices", "title"),
    [
        ((), [], "Unclaimed"),
        (("diver",), ["“Quite sure.”"], "A Likely Story"),
        (("tupp",), ["Wait", "Let him keep his secret", "Hand in the mitten"], "If He Calls"),
        (("tupp",), ["Wait", "Pay his fare", "Give him the mitten"], "Returned to Owner"),
        (("tupp",), ["Wait", "Quote Rule Nine", "Give him the mitten"], "Returned to Owner"),
    ],
)
def test_an_ending_by_touch(story, suspects, choices, title):
    reading = at_the_lineup(story)
    do(reading, Pick(suspects))
    for choice in choices:
        do(reading, Choose(choice))
    assert ending(reading.view) == title


def test_thinking_again_makes_room_for_the_goose(story):
    reading = at_the_lineup(story)
    do(reading, Pick(("farmer",)))
    assert do(reading, Choose("Think again")).hand.cards == ("bandsman", "diver", "tupp", "deirdre")
    do(reading, Pick(("deirdre",)))
    assert ending(do(reading, Choose("“Quite sure.”"))) == "The Goose Did It"


def test_scanning_at_any_moment_still_ends(scanning_visits):
    assert {ending(views[-1]) for views in scanning_visits} <= {*TOUCH_ENDINGS, BEST_ENDING}


def test_every_page_is_short_and_shows_no_markup(touch_visits, scanning_visits):
    for views in touch_visits + scanning_visits:
        for view in views:
            page = text(view)
            assert len(page.split()) <= MOST_WORDS, page
            assert len(view.choices) <= 4, view.choices
            assert not set(page + "".join(view.choices)) & set("{}[]*_|\\"), page


def test_the_first_tap_deals_a_hand_and_invites_a_scan(story):
    view = do(start(story), Choose(0))
    assert view.hand.cards == ("porter", "detective", "stationmaster")
    assert "camera" in text(view)


def test_the_tubas_label_opens_the_best_ending(story):
    reading = at_the_search(story)
    assert "other_mitten" in do(reading, scan("tuba")).bag
    do(reading, Choose("Read it"))
    do(reading, Pick(("tupp",)))
    do(reading, Choose("Wait"))
    do(reading, Choose("Show the other mitten"))
    assert ending(tap_until(reading, lambda view: view.waiting == "end")) == BEST_ENDING


def test_every_label_is_tested():
    assert {path.stem for path in (FOLDER / "labels").iterdir()} == set(CARD_OF_LABEL)


@pytest.mark.parametrize(("label", "card"), CARD_OF_LABEL.items())
def test_a_label_wakes_its_card_once_and_is_shown_again_after_that(story, label, card):
    reading, code = start(story), scan(label)
    choices = reading.view.choices
    assert played(do(reading, code)) == [card]
    assert tap_until(reading, lambda view: not view.interrupted).choices == choices
    assert reading.apply(code).found_again == card


@pytest.mark.parametrize(("label", "find"), [("diving-helmet", "shrimp"), ("hamper", "egg")])
def test_searching_the_wrong_case_leaves_the_search_open(story, label, find):
    view = do(at_the_search(story), scan(label))
    assert find in text(view)
    assert "Stop searching" in view.choices


def test_the_carriage_is_fenced_and_the_gallery_after_it_is_not(story):
    reading = start(story)
    tap_until(reading, lambda view: "Shut the door" in view.choices)
    assert reading.apply(scan("teeth")).result == "fenced"
    tap_until(reading, lambda view: "Look in a case" in view.choices)
    assert played(do(reading, scan("teeth"))) == ["teeth_label"]


def test_the_link_on_the_ledger_returns_to_the_hand(story):
    reading = start(story)
    hand = tap_until(reading, lambda view: view.hand and "ledger" in view.hand.cards).hand
    view = do(reading, Follow("Read the small print", on="ledger"))
    assert "luggage travels free" in text(view)
    assert (view.hand, view.interrupted) == (hand, False)


def test_ruling_out_a_suspect_stamps_her_card(story):
    reading = start(story)
    before = reading.card("diver").layers
    do(reading, scan("diving-helmet"))
    added = [layer.image for layer in reading.card("diver").layers if layer not in before]
    assert added == ["assets/cleared.webp"]
