from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.engine import Reading
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.commands import Choose, Input, Measure, Undo
from kiosk.engine.handlers.explain import MOST_VERDICTS
from tests.rigs.visitor import NOON, Visitor, compiled

STORY = """
{define card lamp trigger=scan, match="^lamp$"
  when event.value = "lamp" and (story.oil > 0 or story.sun) and context.tilt.x < 5 begin}
  Light.
{end card}
{define card bell trigger=scan, match=bell, repeatable, cooldown=2 begin}Ding.{end card}
{define card gong trigger=scan, match=bell, repeatable, priority=-1, play=consumed begin}
  Bong.
{end card}
{define card heads trigger=shake, repeatable begin}Heads.{end card}
{define card tails trigger=shake, repeatable, weight=2 when random(1, 2) > 0 begin}Tails.{end card}
{define card talk name="The Guide", trigger=scan, match=talk begin}
  * [Bye]
{end card}
{define card coin trigger=scan, match=coin begin}Chink.{end card}
{define card bench begin}Sit.{end card}
{define action knock scan="knock|coin"}
{define action push when story.oil}
{on scan "lamp" begin}It is dark.{end on}
[#hall]
+ [Oil] {set story.oil = 1} {draw card=coin} -> hall
+ [Door] -> door
+ [Gate] {scan target="bell" begin}Ring.{end scan} -> hall
+ [Sleep] {triggers off}
- Dreams.
+ [Wake] {triggers on} -> hall
[#door]
+ [&knock] -> hall
+ [&push] -> hall
"""
BINDINGS = Bindings(
    [
        Binding("scan", "bell-bench", "bench"),
        Binding("scan", "push", "push"),
        Binding("scan", "old", "lost"),
    ],
    "https://example.org/",
)


def why(visitor, value, card):
    explanation = visitor.reading.explain(Input("scan", value))
    (verdict,) = (each for each in explanation.verdicts if each.card == card)
    return verdict.obstacle, verdict.detail


def test_the_failing_part_of_when():
    visitor = Visitor(STORY)
    assert why(visitor, "lamp", "lamp") == ("when", "(story.oil > 0 or story.sun)")
    assert visitor.reading.explain(Input("scan", "lamp")).outcome == "handler"
    assert why(visitor.choose("Oil"), "lamp", "lamp") == ("unknown", "context.tilt.x < 5")
    assert why(visitor.do(Measure({"tilt.x": 9})), "lamp", "lamp") == ("when", "context.tilt.x < 5")
    assert why(visitor.do(Measure({"tilt.x": 1})), "lamp", "lamp") == (None, "")


def test_where_the_card_is():
    visitor = Visitor(STORY)
    assert why(visitor, "bell", "gong") == ("outranked", "")
    assert why(visitor.do(Input("scan", "bell")), "bell", "bell") == ("cooldown", "2")
    assert why(visitor.do(Input("scan", "bell")), "bell", "gong") == ("gone", "")
    assert why(visitor.choose("Oil"), "coin", "coin") == ("in the Bag", "")
    visitor.scan("talk")
    assert why(visitor, "coin", "coin") == ("busy", "")
    assert visitor.reading.explain(Input("scan", "coin")).subject == "The Guide"
    assert why(visitor.choose("Bye"), "talk", "talk") == ("drawn", "")


def test_what_came_before_the_card():
    visitor = Visitor(STORY, bindings=BINDINGS)
    assert why(visitor, "lamps", "lamp") == ("pattern", "^lamp$")
    assert why(visitor, "lamps", "bench") == ("not bound", "bell-bench")
    assert why(visitor, "bell-bench", "bell") == ("bound elsewhere", "bell")
    assert why(visitor, "knock", "knock") == why(visitor, "push", "push") == ("not offered", "")
    assert why(visitor.choose("Door"), "coin", "coin") == ("taken", "")
    assert why(visitor, "push", "push") == ("when", "story.oil")
    assert why(visitor.choose(0).choose("Gate"), "bell", "bell") == ("taken", "")
    assert why(visitor.undo().choose("Sleep"), "bell", "bell") == ("fenced", "")


def test_inputs_that_no_card_could_take():
    explain = Reading.start(compiled(STORY), 1, NOON, bindings=BINDINGS).explain
    assert (explain(Input("nfc", "x")).outcome, explain(Input("nfc")).verdicts) == ("no_match", ())
    assert explain(Input("scan", "old")).orphan == "lost"
    assert explain(Input("scan", "x" * 9000)).outcome == "too long"


def test_of_many_cards_the_nearest_are_listed():
    cards = (f'{{define card c{n} trigger=scan, match="^room-{n}$"}}' for n in range(300))
    reading = Reading.start(compiled("\n".join(cards)), 1, NOON)
    for explanation in (
        reading.explain(Input("scan", "room-287 ")),
        reading.dropped("scan").explanation,
    ):
        assert (len(explanation.verdicts), explanation.more) == (MOST_VERDICTS, 300 - MOST_VERDICTS)
    assert reading.explain(Input("scan", "room-287 ")).verdicts[0].card == "c287"


PROGRAM = compiled(STORY)
VALUES = "lamp bell talk coin knock push old bell-bench https://example.org/bell stray".split()
COMMANDS = st.one_of(
    st.builds(Input, st.just("scan"), st.sampled_from(VALUES), st.sampled_from([0, 0, 0, 1])),
    st.builds(Choose, st.integers(0, 3)),
    st.sampled_from([Input("shake"), Measure({"tilt.x": 1}), Undo()]),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 99), st.lists(COMMANDS, min_size=12, max_size=24))
def test_explaining_changes_nothing_and_agrees_with_what_then_happens(seed, commands):
    reading, unasked = (Reading.start(PROGRAM, seed, NOON, bindings=BINDINGS) for _ in range(2))
    hearings, explanations = [], []
    reading.report_inputs(hearings.append)
    for command in commands:
        said = reading.explain(command) if isinstance(command, Input) else None
        view = reading.apply(command)
        assert view == unasked.apply(command)
        if said:
            explanations.append(said)
            assert view.result == ("ok" if said.took_effect else said.outcome)
            woken = [each.card for each in reading.step_log.triggered]
            assert woken == [each.card for each in said.verdicts if not each.obstacle]
            assert woken == [said.card] * bool(said.card)
            if said.outcome != "card":
                assert all(each.obstacle != "outranked" for each in said.verdicts)
    assert (reading.save(), reading.diagnostics) == (unasked.save(), unasked.diagnostics)
    assert [hearing.explanation for hearing in hearings] == explanations
