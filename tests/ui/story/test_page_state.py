from dataclasses import replace

from kiosk.engine.commands import Choose, Follow, PlayFromBag, Undo
from kiosk.engine.view import Block, Countdown, Span, Speaker, View
from kiosk.ui.story.page_state import InterludeContent, PageState, SavedPage, looks_the_same
from tests.rigs.visitor import Visitor

HALL = Block(spans=(Span("A hall."),))
MARK = Block("card", source="moth", aside=True)
MOTH = Block(spans=(Span("A moth."),), aside=True)
LANDS = Block(spans=(Span("It lands."),), aside=True)

START = View(0, "choice", blocks=(HALL,), page=(HALL,), choices=("Go",))
RETURNED = replace(START, step=1, blocks=(MARK, MOTH), page=(HALL, MARK, MOTH))
ASKING = replace(RETURNED, interrupted=True, choices=("Wait",))


def test_a_card_that_has_already_returned_stays_until_the_visitor_leaves_it():
    scene = PageState.opening(START).after(RETURNED, None)
    assert (scene.card, scene.blocks, scene.arriving) == ("moth", (MOTH,), True)
    scene = scene.after(replace(RETURNED, step=2, blocks=(), bag=("coin",)), None)
    assert (scene.blocks, scene.arriving) == ((MOTH,), False)
    assert scene.turned().blocks == (HALL,)
    assert scene.turned().turned().blocks == (MOTH,)


def test_a_card_with_choices_keeps_its_art_to_its_last_words():
    scene = PageState.opening(START).after(ASKING, PlayFromBag("moth"))
    scene = scene.after(replace(RETURNED, blocks=(LANDS,), page=(HALL, LANDS)), Choose(0))
    assert (scene.card, scene.blocks, scene.from_bag) == ("moth", (LANDS,), True)
    assert not scene.arriving


def test_a_card_that_ends_in_silence_goes_straight_back_to_the_story():
    scene = PageState.opening(ASKING).after(replace(RETURNED, blocks=()), Choose(0))
    assert scene.blocks == (HALL,)


def test_an_input_that_ends_a_cards_question_shows_what_the_story_then_gives():
    found = (Block(spans=(Span("Found."),)),)
    view = replace(START, step=2, blocks=found, page=found, bag=("gem",))
    assert PageState.opening(ASKING).after(view, None) == PageState(view, gained=("gem",))


def test_a_word_that_is_tapped_on_a_finished_card_leaves_the_card_up():
    scene = PageState.opening(START).after(RETURNED, None)
    scene = scene.after(replace(RETURNED, blocks=(), page=(HALL, MARK, LANDS)), Follow(0))
    assert (scene.card, scene.blocks) == ("moth", (LANDS,))


def test_going_back_or_resuming_does_not_find_a_card_again():
    assert PageState.opening(START).after(RETURNED, Undo()).blocks == (HALL,)
    assert PageState.opening(RETURNED).blocks == (HALL,)
    assert PageState.opening(ASKING).blocks == (MOTH,)


def test_a_reply_keeps_its_speaker_in_another_language():
    reading = Visitor('{define character cook name="Y cogydd"}\nHelo.').reading
    reply = InterludeContent((HALL,), speaker=Speaker("cook", "The cook", "cook.png"))
    saved = SavedPage(in_aside=False, card=None, from_bag=False, reign_interludes=(reply,))
    [translated] = saved.translated(reading).reign_interludes
    assert translated.speaker == Speaker("cook", "Y cogydd", "cook.png")


def test_an_answer_alone_is_no_reason_to_redraw():
    assert looks_the_same(START, replace(START, step=3, result="refused", reason="old", blocks=()))
    assert not looks_the_same(START, replace(START, fenced=True))


def test_what_is_drawn_over_the_page_is_no_reason_to_redraw():
    over = {"countdown": Countdown(3, 30), "vibration": (200,), "listening_for": {"listen"}}
    assert looks_the_same(START, replace(START, **over))
    assert not looks_the_same(START, replace(START, awaiting="scan"))
