import pytest

from kiosk.engine.commands import Choose, Input, PlayFromBag
from kiosk.engine.view import paragraphs
from tests.rigs.visitor import Visitor

BELL = "{define card bell trigger=scan, match=bell, repeatable begin}Ding.{end card}\n"


@pytest.mark.parametrize(
    ("match", "value", "result"),
    [
        ('"^CASE-\\d+$"', "case-12", "ok"),
        ("^A-.*", "a-1", "ok"),
        ("/a|b/", "B", "ok"),
        ("007", "x7", "no_match"),
        ("café", "Un CAFE\u0301", "ok"),
        ("abc", "ＡＢＣ", "ok"),
        ('"^(?!no)(.)\\1"', "aa", "ok"),
        ('"^(a+)+$"', "a" * 5000 + "!", "no_match"),
        ('"^(?=a)(a|aa)+\\1$"', "a" * 5000 + "!", "no_match"),
        ('"(broken"', "(broken", "no_match"),
        ("x", "\ud800x", "ok"),
        ("x", "é" * 4096 + "x", "refused"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_matching(match, value, result):
    story = f"{{define card c trigger=scan, match={match} begin}}Awake.{{end card}}"
    assert Visitor(story).scan(value) == result


@pytest.mark.parametrize("pause", ["+ [A]", "{input name=story.x}", "{play deck=d}", ""])
def test_a_card_wakes_at_any_pause_and_returns_to_it(pause):
    visitor = Visitor(BELL + "{define deck d}{define card x deck=d}Page.\n" + pause)
    before = visitor.waiting, visitor.choices, visitor.hand
    for _ in range(2):
        assert (visitor.scan("bell"), visitor.text) == ("ok", ["Ding."])
        assert (visitor.waiting, visitor.choices, visitor.hand) == before
        assert paragraphs(visitor.page) == ["Page.", "Ding."]


def test_a_tap_meant_for_the_page_before_is_refused():
    visitor = Visitor("{define card c trigger=scan begin}\n* [Burn it]\n{end card}\n* [Keep it]")
    seen = visitor.step
    visitor.scan("x")
    assert visitor.send(Choose(0, at=seen)) == "refused"
    assert visitor.send(Choose(0, at=visitor.step)) == "ok"


def test_what_does_not_move_the_story_leaves_its_step():
    visitor = Visitor(BELL + "+ [A]")
    visitor.scan("stray")
    visitor.wait(5).stand_at(1, 1).look("bell")
    assert visitor.step == 0


def test_a_dealt_card_can_be_interrupted_but_what_an_interruption_deals_cannot():
    visitor = Visitor(
        BELL
        + "{define card inner begin}\n+ [In]\n{end card}"
        + "{define card outer trigger=nfc begin}{play inner}{end card}{play inner}\n+ [Main]"
    )
    assert visitor.scan("bell") == "ok"
    assert visitor.choose("In").sense("nfc") == "ok"
    assert (visitor.scan("bell"), visitor.scan("stray")) == ("busy", "busy")


def test_an_option_then_a_card_then_handlers():
    visitor = Visitor("""
        {define action lid scan="X"}
        {on use card="lid" begin}Creak.{end on}
        {define card c trigger=scan, match=X begin}Card.{end card}
        {on scan "x" begin}Exact.{end on}
        {on scan begin}Any {event.value}.{end on}
        {on scan when event.value = "y" begin}Guarded.{end on}
        * [&lid] Option.
        -
        + [Wait]
    """)
    assert visitor.choices == ("lid",)
    heard = [(visitor.scan(value), visitor.words)[1] for value in ("X", "X", "X", "y")]
    assert heard == ["Creak. Option.", "Card.", "Exact. Any X.", "Any y. Guarded."]


def test_an_interruptions_own_options_still_listen():
    visitor = Visitor("""
        {define action key nfc="^key$"}
        {define card box trigger=scan begin}
          * hidden [&key] Open by {event.kind}.
          * [Leave]
        {end card}
    """)
    visitor.scan("box")
    assert visitor.sense("nfc", "other") == "busy"
    assert (visitor.sense("nfc", "key"), visitor.words) == ("ok", "Open by scan.")


def test_the_fence_stops_options_handlers_and_the_bag_and_comes_before_busy():
    visitor = Visitor("""
        {define action lid scan="lid"}
        {on shake begin}Rattle.{end on}
        {define card dream trigger=nfc begin}
          {triggers off}
          * hidden [&lid]
          * [Wake] {triggers on}
        {end card}
        {give stone}
    """)
    visitor.sense("nfc")
    results = {visitor.scan("lid"), visitor.sense("shake"), visitor.send(PlayFromBag("stone"))}
    assert results == {"fenced"}
    assert visitor.choose("Wake").text == []
    assert visitor.send(Input("shake", behind_fence=True)) == "fenced"
    assert visitor.sense("shake") == "ok"


def test_undo_takes_the_fence_back_with_it():
    visitor = Visitor(BELL + "+ [In] {triggers off}").choose(0)
    assert (visitor.fenced, visitor.undo().fenced, visitor.scan("bell")) == (True, False, "ok")


def test_a_cooldown_counts_other_woken_cards_and_its_own_codes_only():
    visitor = Visitor(BELL + "{define card gong trigger=scan, match=gong, repeatable, cooldown=2}")
    results = [visitor.scan(code) for code in ("gong", "?", "?", "?", "bell", "gong", "gong")]
    assert results == ["ok", "no_match", "no_match", "no_match", "ok", "no_match", "ok"]


def test_equal_cards_are_woken_by_weight():
    story = """
        {define card a trigger=shake, weight=4 begin}a{end card}
        {define card b trigger=shake begin}b{end card}
    """
    woken = [
        (visitor := Visitor(story, seed), visitor.sense("shake"))[0].words for seed in range(200)
    ]
    assert woken.count("a") == pytest.approx(160, abs=18)


def test_a_returned_card_can_be_woken_again():
    visitor = Visitor("{define card c trigger=scan}\n+ [Reset] {return card=c}")
    assert [visitor.scan(""), visitor.scan(""), visitor.choose(0).scan("")] == [
        "ok",
        "no_match",
        "ok",
    ]


def test_links_under_an_interruption_wait_and_its_own_come_back():
    visitor = Visitor("""
        {define card c trigger=scan begin}
          [Aside > #aside]
          + [Close]
        {end card}
        [Main > #aside]
        + [Wait]
        [#aside]
        A nook.
        [#beyond]
        Beyond.
    """)
    visitor.scan("x")
    assert [link.label for link in visitor.links] == ["Aside"]
    assert (visitor.follow("Aside").words, visitor.choices) == ("A nook.", ("Wait",))
    assert visitor.follow("Main").words == "A nook. Beyond."
