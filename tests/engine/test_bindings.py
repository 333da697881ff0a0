import json

import pytest

from kiosk.engine.bindings import Binding, Bindings, Place, bindable
from kiosk.engine.commands import Arrive, Input, TypeCode
from tests.rigs.visitor import Visitor, compiled

STORY = """
{define card bench name="Bench" begin}Bench {event.value}.{end card}
{define card bell repeatable, cooldown=1 begin}Ding.{end card}
{define card well repeatable when story.thirsty begin}Water.{end card}
{define card talk repeatable begin}
  Well?
  * [Bye]
{end card}
{define action knock name="Knock"}
[#hall]
The hall.
+ [Thirst] {set story.thirsty = true} -> hall
+ [Door] -> door
+ [Sleep] {triggers off}
- Dreams.
+ [Wake] {triggers on} -> hall
[#door]
+ hidden [&knock] Who is it? -> hall
+ [Back] -> hall
"""
GREEDY = "{define card any trigger=scan, repeatable begin}Any {event.value}.{end card}\n"
OAK = Place(48, 17, 20)
METRE = 1 / 111_195
SITE = "https://owl.example/c/"


def visit(*bindings, story=STORY, prefix=""):
    return Visitor(story, bindings=Bindings((Binding(*each) for each in bindings), prefix))


def test_a_binding_is_exact_and_wakes_its_card_once():
    visitor = visit(("scan", "bench-1", "bench"))
    assert visitor.listening_for == visitor.reading.usable_kinds == {"scan"}
    for stray in ("bench-10", "xbench-1", "bench-", "BENCH-1", ""):
        assert visitor.scan(stray) == "no_match"
    assert visitor.sense("nfc", "bench-1") == "no_match"
    assert (visitor.scan("bench-1"), visitor.words) == ("ok", "Bench bench-1.")
    assert (visitor.scan("bench-1"), visitor.found_again) == ("no_match", "bench")
    assert visitor.listening_for == visitor.reading.usable_kinds == {"scan"}


@pytest.mark.parametrize(
    ("kind", "bound", "signal"),
    [
        ("nfc", "04:a2:3b:9c", Input("nfc", "some text", details={"uid": "04A23B9C"})),
        ("nfc", "some text", Input("nfc", "some text", details={"uid": "04A23B9C"})),
        ("listen", "Who’s  there, Zoë?", Input("listen", "who's there zoe\u0308")),
        ("listen", "नमस्ते", Input("listen", "नमस्ते")),
        ("scan", "a.b (c)", Input("scan", "a.b (c)\r\n")),
        ("lever", "up", Input("LEVER", "up")),
    ],
)
def test_one_value_in_two_spellings(kind, bound, signal):
    assert visit((kind, bound, "bell")).do(signal).words == "Ding."


def test_a_phrase_is_whole_and_is_offered_to_the_recogniser():
    visitor = visit(("listen", "Open (the) door!", "bell"))
    assert visitor.sense("listen", "do not open the door") == "no_match"
    assert visitor.reading.bindings.phrases == ("open the door",)


def test_a_binding_obeys_when_cooldown_the_fence_and_a_running_card():
    visitor = visit(("scan", "w", "well"), ("scan", "b", "bell"), ("scan", "t", "talk"))
    assert visitor.scan("w") == "no_match"
    assert visitor.choose("Thirst").scan("w") == "ok"
    assert [visitor.scan(value) for value in "bxbb"] == ["ok", "no_match", "no_match", "ok"]
    assert [visitor.scan(value) for value in "twb"] == ["ok", "busy", "busy"]
    assert visitor.choose("Bye").choose("Sleep").scan("w") == "fenced"
    assert visitor.listening_for == set()
    assert visitor.choose("Wake").send(Input("scan", "w", behind_fence=True)) == "fenced"


def test_a_bound_value_never_falls_through_but_a_block_comes_first():
    story = GREEDY + "{on scan begin}Handled.{end on}\n{scan read begin}Read.{end scan}" + STORY
    visitor = visit(("scan", "w", "well"), ("scan", "k", "knock"), story=story)
    assert visitor.do(Input("scan", "w")).words == "Read. The hall."
    assert [visitor.scan(value) for value in "wkx"] == ["no_match", "no_match", "ok"]


def test_a_bound_action_takes_its_choice_while_that_is_on_offer():
    visitor = visit(("nfc", "k", "knock"))
    assert (visitor.listening_for, visitor.reading.usable_kinds) == (set(), {"nfc"})
    assert visitor.sense("nfc", "k") == "no_match"
    assert visitor.choose("Door").listening_for == {"nfc"}
    assert visitor.do(Input("nfc", "k")).words == "Who is it? The hall."


def test_a_binding_whose_card_is_gone_is_not_in_force():
    visitor = visit(("scan", "x", "lost"), ("nfc", "y", "lost"), story=GREEDY + STORY)
    assert visitor.listening_for == {"scan"}
    assert visitor.do(Input("scan", "x")).words == "Any x."


def test_a_code_that_is_also_anothers_is_known_to_be_shared():
    one, other = Binding("scan", "plumless", "bench"), Binding("scan", "buckeroo", "well")
    plain = compiled(STORY)
    labelled = compiled('{define card a trigger=scan, match="^plumless$" begin}A.{end card}')
    assert one.code == other.code
    assert Bindings([one, other]).shares_code(one, plain)
    assert Bindings([other]).shares_code(other, labelled)
    assert not Bindings([one]).shares_code(one, labelled)


def test_a_code_or_the_value_can_be_typed():
    tag = "nfc", "04A23B9C", "well"
    visitor = visit(tag, ("scan", "Bench-1", "bench")).choose("Thirst")
    assert visitor.do(TypeCode(Binding(*tag).code)).words == "Water."
    assert visitor.do(TypeCode("bench-1")).words == "Bench Bench-1."


@pytest.mark.parametrize(
    ("scanned", "words"),
    [
        (SITE + "bench%201", "Bench bench 1."),
        (SITE.upper() + "bench%201", "Bench bench 1."),
        ("bench 1", "Bench bench 1."),
        (SITE + "old", "Ding."),
        (SITE + "owl", "Hoot."),
        (SITE + "whole", f"Whole {SITE}whole."),
        (SITE + "stray", "Any stray."),
        ("https://other.example/bench 1", "Any https://other.example/bench 1."),
    ],
)
def test_the_url_prefix_is_taken_off(scanned, words):
    story = f"""
{{define card owl trigger=scan, priority=1, match=owl begin}}Hoot.{{end card}}
{{define card url trigger=scan, priority=2, match="^{SITE}whole$" begin}}
  Whole {{event.value}}.
{{end card}}
"""
    bound = ("scan", "bench 1", "bench"), ("scan", SITE + "old", "bell")
    visitor = visit(*bound, story=story + GREEDY + STORY, prefix=SITE)
    assert visitor.do(Input("scan", scanned)).words == words


def test_a_place_fires_once_at_its_edge_and_again_after_leaving():
    visitor = visit(("location", "Old oak", "well", OAK)).choose("Thirst")
    assert visitor.reading.usable_kinds == {"location"}
    heard = [visitor.stand_at(48 + metres * METRE, 17, 5).words for metres in (21, 19, 30, 19)]
    assert heard == ["", "Water.", "", ""]
    assert visitor.undo().stand_at(48, 17).words == ""
    assert visitor.stand_at(49, 17).stand_at(48, 17).words == "Water."


def test_a_place_entered_behind_the_fence_fires_afterwards_if_it_still_holds():
    visitor = visit(("location", "Old oak", "bench", OAK))
    assert visitor.choose("Sleep").stand_at(48, 17).words == ""
    assert visitor.stand_at(49, 17).choose("Wake").words == "The hall."
    assert visitor.choose("Sleep").stand_at(48, 17).choose("Wake").text[-1] == "Bench Old oak."


def test_a_place_is_on_the_map_and_can_be_claimed_until_its_card_is_drawn():
    chart = '{map park bounds="@(49, 16), @(47, 18)" begin}{end map}'
    visitor = visit(("location", "Old oak", "bench", OAK), story=chart + STORY)
    trail = visitor.reading.trail()
    assert trail.places == ("Old oak",)
    assert [(pin.label, pin.x, pin.y) for pin in trail.chart.pins] == [("Old oak", 0.5, 0.5)]
    assert visitor.do(Arrive("Old oak")).words == "Bench Old oak."
    trail = visitor.stand_at(49, 17).reading.trail()
    assert (trail.places, [pin.visited for pin in trail.chart.pins]) == ((), [True])


def test_no_save_holds_a_binding():
    visitor = visit(("scan", "secret", "bench"), ("location", "Oak", "bell", Place(48.123, 17, 9)))
    save = json.dumps(visitor.stand_at(48.123, 17).reading.save())
    assert "secret" not in save
    assert "48.123" not in save


def test_what_can_be_bound():
    program = compiled("""
        {define deck d}
        {define card dealt deck="d" begin}A{end card}
        {define card loose begin}B{end card}
        {define character mute name="Mute"}
        {define item key}
        {on use item="key" begin}Click.{end on}
        {define action knock}
    """)
    assert [card.id for card in bindable(program)] == ["loose", "key", "knock"]
