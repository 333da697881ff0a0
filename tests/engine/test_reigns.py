"""Swipe play. The visitor saves and restores before every command."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.engine import Reading, commands, previews
from kiosk.engine.bindings import bindable
from kiosk.engine.protocol import write_view
from kiosk.rea import limits
from tests.engine.test_properties import wander
from tests.rigs.stories import stories
from tests.rigs.visitor import Visitor

COURT = """
{define meter army low="invaded", high="coup"}
{define meter gold name="Gold", start=0, min=-10, max=10}
{define character general name="The General", image="g.png", blink="b.png"}
{define deck court repeatable=true}
{define card invaded begin}The walls fall.{end card}
{define card coup name="Deposed", speaker="general" begin}
Mine, by the {story.reign.cause}.
* [What]
* [What]
{end card}
"""
RULE = """
[#top]
{reign deck="court"}
Over {story.reign.count} {story.reign.length} {story.reign.cause}.
+ [Again] -> top
"""


def army(change):
    return f"{{set story.meter.army = story.meter.army + {change}}}"


def gold(change):
    return f"{{set story.meter.gold = story.meter.gold + {change}}}"


def card(no="", yes="", head="ask", after=""):
    return (
        f'{{define card {head} deck="court", speaker="general" {after} begin}}\n'
        f"Card {head}.\n* [No]\n{no}\n* [Yes]\n{yes}\n{{end card}}\n"
    )


def ruler(*pieces, rule=RULE):
    return Visitor(COURT + "\n".join(pieces) + rule)


def levels(visitor):
    return write_view(visitor.reading.view)["meters"]


@pytest.mark.parametrize(
    ("branch", "preview"),
    [
        (army(14.9) + gold(-2), {"army": "small", "gold": "small"}),
        (army(-15) + gold(3), {"army": "large", "gold": "large"}),
        (army(0.1) + army(0.2) + army(-0.3), {}),
        (
            f"{{if story.meter.army > 60 begin}}{army(1)}{{else}}{gold(1)}{{end if}}",
            {"gold": "small"},
        ),
        (army("random(20, 30)"), {"army": "large"}),
        ("{levy()}", {"army": "large"}),
        ("{give sword}", {"gold": "small"}),
        ("-> parade", {"gold": "large"}),
        (f"{army(1)}\n* * [Sure?]\n{army(40)}", {"army": "small"}),
        ("{while true begin}{end while}", {}),
    ],
)
def test_a_preview_is_the_size_of_what_the_branch_does(branch, preview, monkeypatch):
    monkeypatch.setattr(previews, "_INSTRUCTIONS", 1_000)
    visitor = ruler(
        card(yes=branch),
        f"{{function levy() begin}}{army(20)}{{end function}}",
        f"{{define item sword}}{{on acquire item=sword begin}}{gold(1)}{{end on}}",
        rule=f"{RULE}[#parade]\n{gold(5)}",
    )
    assert visitor.previews == ({}, preview)
    assert visitor.reading.diagnostics == []


@pytest.mark.parametrize(
    "body", ["* [No]\n* [Yes]\n{army}\n- {gold}", "->-> plea\n{gold}", "{{play plea}}\n{gold}"]
)
def test_a_preview_runs_to_the_end_of_the_card(body):
    plea = f"* [No]\n* [Yes]\n{army(20)}\n"
    visitor = ruler(
        f"{{define card ask deck=court begin}}\n{body.format(army=army(20), gold=gold(1))}",
        f"{{end card}}\n{{define card plea begin}}\n{plea}{{end card}}",
        rule=f"{RULE}[#plea]\n{plea}",
    )
    assert visitor.previews == ({"gold": "small"}, {"army": "large", "gold": "small"})


def test_a_preview_ignores_the_clamp_the_ending_and_the_next_card():
    visitor = Visitor(f"""
        {{define meter army start=99, high="coup"}}{{define meter gold}}
        {{define deck court repeatable}}
        {{define card coup begin}}{gold(30)}{{end card}}
        {{on use deck=court begin}}{gold(1)}{{end on}}
        {card(yes=army(20))}{RULE}""")
    assert visitor.previews == ({}, {"army": "large"})


@pytest.mark.parametrize(("test", "tries"), [("true", 0), ("context.time.hour > 12", 2)])
def test_only_a_preview_that_asks_the_clock_is_tried_again_as_it_ticks(test, tries, monkeypatch):
    reading = ruler(card(yes=f"{{if {test} begin}}{army(1)}{{end if}}")).reading
    assert reading.view.previews
    tried, real = [], previews.choose
    monkeypatch.setattr(previews, "choose", lambda *given: tried.append(real(*given)))
    assert reading.apply(commands.Advance(3600)).previews == ({}, {"army": "small"})
    assert len(tried) == tries


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(stories(), st.data())
def test_previews_leave_the_state_the_records_and_the_random_stream_untouched(story, data):
    court = (
        "{define meter n start=1, min=-3, max=4, high=w}"
        "{define objective o when story.meter.n > 1}\n"
        "{define card z deck=d, repeatable, speaker=lid begin}\n"
        "* [Dice] {set story.n = random(-3, 4)}{play deck=d}\n"
        "* [Fault] {1 / 0}{give key}\n{end card}\n"
        "{reign deck=d}\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(previews, "_INSTRUCTIONS", 1_000)
        for visitor in wander((court + story).replace("story.n", "story.meter.n"), data, 6):
            reading = visitor.reading
            before = reading.save(), list(reading.diagnostics), repr(reading.step_log)
            afresh = previews.Previews(reading._machine).at(reading.step)
            assert len(afresh) == len(visitor.choices)
            assert (reading.save(), reading.diagnostics, repr(reading.step_log)) == before


def test_every_meter_is_clamped_and_the_first_declared_ends_the_reign():
    visitor = ruler(card(yes=gold(-30) + army(70)))
    assert (visitor.reign.is_first, visitor.reign.length, visitor.reign.card) == (True, 1, "ask")
    visitor.choose("No").choose("Yes")
    assert (visitor.words, levels(visitor)) == ("Mine, by the army.", {"army": 100, "gold": -10})
    assert (visitor.reign.is_last, visitor.just_ended) == (True, None)
    ending = visitor.choose(1).just_ended
    assert (visitor.words, visitor.reign) == ("Over 1 2 army.", None)
    assert (ending.number, ending.length, ending.death.name) == (1, 2, "Deposed")
    assert levels(visitor.choose("Again")) == {"army": 50, "gold": 0}
    assert (visitor.reign.number, visitor.reign.length, visitor.just_ended) == (2, 1, None)


def test_a_meter_with_no_ending_card_still_ends_the_reign_and_undo_takes_it_back():
    visitor = ruler(card(yes=gold(10))).choose("Yes")
    assert visitor.words == "Over 1 1 gold."
    assert (levels(visitor.undo())["gold"], visitor.words) == (0, "Card ask.")
    assert visitor.reading.chronicle().longest == ()


def test_a_bound_that_is_passed_and_left_within_a_card_ends_nothing():
    visitor = ruler(
        card(yes=f"{army(60)}\n* * [Relent]\n{army(-60)}"),
        "{define card bell trigger=scan begin}Ding.{end card}",
    ).choose("Yes")
    assert (visitor.scan("x"), visitor.choices) == ("ok", ("Relent",))
    assert visitor.choose(0).words == "Card ask."


def test_an_empty_reign_does_not_hide_the_death_before_it():
    last_card = card(yes=gold(-100), after=", repeatable=false")
    visitor = Visitor(COURT + last_card + "{reign deck=court}\n{reign deck=court}\nOver.")
    ending = visitor.choose("Yes").just_ended
    assert (visitor.words, ending.number, ending.length) == ("Over.", 1, 1)


def test_a_deck_with_nothing_left_ends_the_reign_with_no_cause():
    visitor = ruler(card(yes=gold(10)), card(head="once", after=", repeatable=false, priority=1"))
    assert visitor.choose(0).words == "Card ask."
    visitor = ruler(card(after=", repeatable=false")).choose(0)
    assert (visitor.words, visitor.just_ended.death) == ("Over 1 1 .", None)
    assert visitor.choose("Again").words == "Over 2 0 ."


def test_cooldowns_space_cards_out_but_never_end_a_reign():
    visitor = ruler(
        card(head="a", after=", cooldown=1000000000, priority=1"),
        card(head="b", after=", cooldown=1 when story.reign.length < 3"),
    )
    assert [visitor.choose(0).reign.card for _ in range(4)] == ["b", "b", "a", "a"]


def test_cards_with_no_choices_play_on_and_cannot_hang(monkeypatch):
    monkeypatch.setattr(limits, "INSTRUCTIONS_PER_STEP", 5_000)
    drift = '{{define card drift deck="court" begin}}{}{{end card}}'.format
    assert ruler(drift(army(-10))).words == "The walls fall. Over 1 5 army."
    endless = ruler(drift("Nothing."))
    assert (endless.choices, "flow/iteration-limit" in endless.codes) == (("Again",), True)


def test_stress_follows_the_first_answer_of_a_speakers_card_and_stops_at_zero():
    visitor = ruler(card(no="* * [Really]\n* * [Not really]", yes="At {story.stress.general}."))
    assert visitor.choose("Yes").text[0] == "At 0."
    visitor.choose("No").choose("Really").choose("No").choose("Not really")
    speaker = visitor.reign.speaker
    assert (speaker.name, speaker.blink, speaker.stress) == ("The General", "b.png", 2)
    visitor.choose("Yes")
    assert [block.text for block in visitor.reign.before] == ["At 1."]
    assert [block.text for block in visitor.reign.blocks] == ["Card ask."]


def test_objectives_are_checked_after_every_card_and_stay_achieved():
    visitor = ruler(
        card(no=army(60), yes=army(10)),
        '{define objective twice when achieved("strong")}',
        '{define objective strong name="Be strong" when story.meter.army = 60}',
        "{define objective rung when story.rung}{define objective dead when story.reign.count}",
        "{define card bell trigger=scan begin}{set story.rung = true}{end card}",
    )
    assert [each.id for each in visitor.reign.objectives] == ["twice", "strong", "rung"]
    assert [each.name for each in visitor.choose("Yes").just_achieved] == ["Be strong", "twice"]
    assert visitor.wait(1).just_achieved == ()
    visitor.scan("x")
    assert [each.id for each in visitor.reign.objectives] == ["dead"]
    visitor.choose("No").choose(0).choose("Again")
    assert visitor.achieved == ("strong", "twice", "rung", "dead")


def test_meters_are_plain_variables_outside_a_reign():
    visitor = ruler(rule="{story.meter.army} {story.reign.count}\n* [Go]\n" + army(70))
    assert (visitor.words, visitor.previews) == ("50 0", ({"army": "large"},))
    assert levels(visitor.choose(0))["army"] == 120
    assert "meters" not in write_view(Visitor("Hello.").reading.view)


@pytest.mark.parametrize("asks", ["", "* [Hear him]\n"])
@pytest.mark.parametrize("command", [commands.Input("scan", "x"), commands.PlayFromBag("plot")])
def test_an_interruption_that_breaks_a_meter_drops_the_waiting_card(command, asks):
    plot = f"{{define card plot trigger=scan begin}}\n{army(80)}A plot.\n{asks}{{end card}}"
    give = "{give plot}" * isinstance(command, commands.PlayFromBag)
    visitor = ruler(card(), plot, give).do(command)
    if asks:
        assert (visitor.reign.card, visitor.reign.is_last) == ("plot", False)
        visitor.choose(0)
    assert (visitor.choices, levels(visitor)["army"]) == (("What", "What"), 100)
    assert "Card ask." not in [block.text for block in visitor.page]
    assert visitor.choose(0).choose("Again").words == "Card ask."


def test_staff_cannot_bind_a_tag_to_an_ending():
    program = ruler(card(), "{define card petition begin}Sire!{end card}").program
    assert [each.id for each in bindable(program)] == ["petition"]


def test_the_fence_holds_in_a_reign():
    bell = "{define card bell trigger=scan begin}Ding.{end card}"
    visitor = ruler(card(yes="{triggers off}"), bell).choose("Yes")
    assert visitor.scan("x") == "fenced"


def test_a_divert_returns_to_the_reign_and_a_gate_leaves_it():
    story = COURT + card(no="-> walk", yes="[[ two.rea ]]") + RULE + "[#walk]\nA walk."
    visitor = Visitor({"one.rea": story, "two.rea": "Gone.\n* [On] Done."})
    assert visitor.choose("No").text == ["A walk.", "Card ask."]
    assert (visitor.choose("Yes").reign, visitor.just_ended) == (None, None)
    assert (visitor.choose(0).words, visitor.waiting) == ("Done.", "end")


def test_a_last_card_may_divert_into_the_next_reign():
    story = COURT.replace("The walls fall.", "The walls fall.\n-> top\n") + card(army(-50)) + RULE
    visitor = Visitor(story)
    for number in (1, 2, 3):
        assert visitor.choose("No").text == ["The walls fall.", "Card ask."]
        assert (visitor.just_ended.number, visitor.reign.number) == (number, number + 1)


def test_a_card_that_diverts_back_to_its_reign_is_dealt_again(monkeypatch):
    monkeypatch.setattr(limits, "FRAMES", 3)
    visitor = ruler(card(no="-> top", yes=gold(10)))
    for _ in range(5):
        assert visitor.choose("No").words == "Card ask."
    assert visitor.choose("Yes").words == "Over 1 1 gold."
    assert visitor.codes == ["link/card-diverts-to-its-reign"]


def test_a_card_that_diverts_to_another_reign_is_dealt_in_it():
    visitor = ruler(card(no="-> heir"), rule=f"{RULE}[#heir]\n{{reign deck=court}}")
    assert visitor.choose("No").words == "Card ask."
    assert visitor.choose("Yes").reign.length == 2


def test_a_reign_that_a_woken_card_begins_again_is_no_interruption():
    bell = "{define card bell trigger=scan, repeatable begin}\n-> top\n{end card}"
    visitor = ruler(card(), bell)
    assert [visitor.scan("x"), visitor.scan("x"), visitor.reign.card] == ["ok", "ok", "ask"]


def test_the_chronicle_lasts_across_reigns():
    visitor = ruler(card(yes=army(-50)), "{define character cook}")
    for length in (2, 1, 3, 2, 1):
        for answer in ["No"] * (length - 1) + ["Yes", "Again"]:
            visitor.choose(answer)
    chronicle = visitor.reading.chronicle()
    assert [(r.length, r.number) for r in chronicle.longest] == [(3, 3), (2, 1), (2, 4), (1, 2)]
    assert [death.seen for death in chronicle.deaths] == [True, False, False, False]
    assert [(c.id, c.met) for c in chronicle.characters] == [("general", True), ("cook", False)]
    assert (chronicle.cards_found, chronicle.cards_total, chronicle.reigns) == (2, 3, 5)


def test_a_save_from_before_swipe_play_opens():
    visitor = Visitor("* [On] Done.")
    save = visitor.reading.save()
    for key in ("reign", "achieved", "deaths", "longest"):
        del save["state"][key]
    del save["state"]["frames"][0]["answered"]
    assert Reading.restore(visitor.program, save).view.choices == ("On",)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("{define meter a min=5, max=5}", "parse/invalid-attribute"),
        ("{define meter a}{define meter a}", "link/duplicate-definition"),
        ("{define objective a}", "parse/missing-attribute"),
        ("{reign}", "parse/missing-attribute"),
        ("{reign deck=nowhere}", "link/unknown-deck"),
        ('{achieved("nothing")}', "link/unknown-objective"),
    ],
)
def test_a_mistake_gets_a_record_and_the_story_goes_on(source, code):
    visitor = Visitor(f"{source}\n\nOn.")
    assert (visitor.codes, visitor.text[-1]) == ([code], "On.")
