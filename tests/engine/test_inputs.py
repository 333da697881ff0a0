from datetime import timedelta

import pytest

from kiosk.engine import Reading
from kiosk.engine.commands import Advance, Equip, Input, Measure
from kiosk.engine.view import Countdown, paragraphs
from tests.rigs.visitor import NOON, Visitor, compiled

METRE = 1 / 111_195
DREAM = "{define card dream trigger=shake, repeatable begin}\n+ [Wake]\n{end card}"


def reopened(visitor, **later):
    return Reading.restore(visitor.program, visitor.reading.save(), NOON + timedelta(**later)).view


class TestWaits:
    @pytest.mark.parametrize(
        "head", ["story.lit, escape=99", "escape=99 when story.lit", "story.lit", "when story.lit"]
    )
    def test_a_card_can_end_a_wait(self, head):
        visitor = Visitor(
            "{define card match trigger=scan begin}Flare.{set story.lit = true}{end card}"
            f"{{wait {head} begin}}Dark.{{end wait}}Light."
        )
        assert (visitor.words, visitor.waiting) == ("Dark.", "world")
        assert (visitor.scan("x"), visitor.text) == ("ok", ["Flare.", "Light."])
        assert paragraphs(visitor.page) == ["Flare.", "Light."]

    @pytest.mark.parametrize(
        ("head", "words"), [("true", "On."), ("readers=all", "On."), ("", "Beat. On.")]
    )
    def test_waits_that_do_not_stop(self, head, words):
        assert Visitor(f"{{wait {head} begin}}Beat. {{end wait}}On.").words == words

    @pytest.mark.parametrize(
        "escape",
        [
            "90",
            '"90s"',
            "1.5m",
            '"PT90S"',
            'duration("PT1M30S")',
            'duration("PT45S") * 2',
            'duration("3m") / 2',
            '"1 minute 30s"',
        ],
    )
    def test_ways_to_write_an_escape(self, escape):
        visitor = Visitor(f"{{wait escape={escape}}}On.")
        assert (visitor.awaiting, visitor.wait(89.9).text, visitor.wait(0.1).text) == (
            "time",
            [],
            ["On."],
        )

    def test_an_hour_that_came_and_went_still_counts(self):
        story = "{wait context.time.hour = 22, escape=90000}It is {context.time.hour}."
        assert Visitor(story).wait(12 * 3600).words == "It is 22."
        assert paragraphs(reopened(Visitor(story), hours=12).blocks) == ["It is 22."]

    def test_an_escape_that_came_first_wins(self):
        story = '{wait context.time.hour = 22, escape=60, escape_to="out"}No.\n[#out]\nOut.'
        assert Visitor(story).wait(12 * 3600).words == "Out."

    def test_an_escape_goes_on_while_the_story_is_shut_and_ignores_a_clock_set_back(self):
        visitor = Visitor("{wait false, escape=3600}On.")
        assert (reopened(visitor, hours=2).waiting, reopened(visitor, days=-900).waiting) == (
            "end",
            "world",
        )

    def test_an_escape_waits_for_an_interruption(self):
        visitor = Visitor(DREAM + "{wait false, escape=10}On.")
        visitor.sense("shake")
        assert (visitor.wait(99).choices, visitor.choose("Wake").words) == (("Wake",), "On.")

    @pytest.mark.parametrize("until", ["story.z.inside", "context.location.lat = 0"])
    def test_with_only_a_place_to_go_it_gives_up_on_a_silent_sensor(self, until):
        story = f'{{zone z, circle(@(0, 0), 9)}}{{wait {until}, escape_to="out"}}In.\n[#out]\nOut.'
        visitor = Visitor(story).wait(290).stand_at(5, 5)
        assert (visitor.wait(299).waiting, visitor.wait(1).words) == ("world", "Out.")

    @pytest.mark.parametrize("head", ["wait context.tilt.x > 9", 'scan target="K"'])
    def test_it_is_in_force_while_its_prompt_offers_choices(self, head):
        story = f"""
            {{{head}, escape=60, escape_to="out" begin}}
              + [Hint]
              + [Give up] -> out
            {{end}}
            Done.
            [#out]
            + [Leave]
        """
        visitor = Visitor(story)
        if visitor.scan("K") != "ok":
            visitor.do(Measure({"tilt.x": 10}))
        assert (visitor.words, visitor.choices) == ("Done.", ("Leave",))
        assert Visitor(story).wait(30).choose("Hint").wait(30).choices == ("Leave",)
        gone = Visitor(story).choose("Give up")
        assert (gone.scan("K"), gone.do(Measure({"tilt.x": 10})).wait(99).step) == ("no_match", 1)

    @pytest.mark.parametrize("days", [-400, 400])
    def test_elapsed_time_ignores_a_clock_that_jumps(self, days):
        visitor = Visitor('{set story.s = now()}{wait elapsed(story.s) >= duration("PT1M")}On.')
        assert visitor.do(Advance(10, NOON + timedelta(days=days))).wait(49).text == []
        assert visitor.wait(1).text == ["On."]

    @pytest.mark.parametrize(
        "wait", ["wait context.tilt.x > 9", "waypoint w, circle(@(1, 1), 9)", "listen"]
    )
    def test_a_dead_device_strands_nobody(self, wait):
        assert Visitor(f"{{{wait}}}On.").wait(9999).waiting == "world"
        assert Visitor(f"{{{wait}}}On.").do(Equip(frozenset())).wait(300).text[-1] == "On."

    def test_a_measurement_ends_a_wait_and_then_goes_stale(self):
        visitor = Visitor("{wait context.tilt.x > 30}{context.tilt.x}\n+ [On] <{context.tilt.x}>")
        assert visitor.do(Measure({"tilt.x": 10})).text == []
        assert visitor.do(Measure({"tilt.x": 45.0})).words == "45"
        assert visitor.wait(61).choose(0).words == "<>"


class TestWaypoints:
    TRAIL = """
        {story.hunt.done} of {story.hunt.total}.
        {waypoint oak, circle(@(0, 0), 20), hint="Find the oak.", escape=600 begin}
          Acorns.
        {end waypoint}
        {waypoint well, area(@(1, 1), @(1, 2), @(2, 1)), require=!held("curse") begin}
          Water. {within(context.location, "well")}
        {end waypoint}
        %s
        {story.hunt.done} {story.hunt.complete}
    """

    @pytest.mark.parametrize(
        "route",
        [
            '{route hunt, waypoints="oak, well", complete="Done!", sequential begin}{end route}',
            '{route hunt begin}\nwaypoint: oak\nwaypoint: well\ncomplete: "Done!"\n{end route}',
        ],
    )
    def test_a_route_is_complete_when_its_waypoints_are_reached(self, route):
        visitor = Visitor(self.TRAIL % route)
        assert (visitor.text, visitor.awaiting) == (["0 of 2.", "Find the oak."], "location")
        assert visitor.stand_at(1.2, 1.2).text == []
        assert visitor.stand_at(0, 19 * METRE).words == "Acorns."
        assert visitor.stand_at(1.2, 1.2).words == "Water. true Done! 2 true"
        escaped = Visitor(self.TRAIL % route).wait(600)
        assert (escaped.text, escaped.stand_at(1.2, 1.2).words) == (
            ["This stop was skipped: oak"],
            "Water. true 1 false",
        )

    def test_the_fence_does_not_stop_it_and_one_already_reached_gives_no_hint(self):
        story = """
            {triggers off}
            + [Go]
            - {waypoint w, circle(@(0, 0), 9), hint="Walk." begin}Here.{end waypoint}
        """
        assert Visitor(story).choose(0).stand_at(0, 0).words == "Here."
        assert Visitor(story).stand_at(0, 0).choose(0).words == "Here."


class TestZones:
    WOOD = """
        + [Set out]
        - {zone wood, circle(@(0, 0), 50) begin}
          {on enter begin}In.{end on}
          {on exit begin}Out.{end on}
        {end zone}
        [#path]
        + [Fence] {triggers off} -> path
        + [Open] {triggers on} -> path
        + [Ask] {story.wood.inside} -> path
    """

    def walk(self, visitor, *metres, accuracy=None):
        return " ".join(
            filter(None, (visitor.stand_at(m * METRE, 0, accuracy).words for m in metres))
        )

    def test_it_holds_once_the_story_has_reached_it(self):
        visitor = Visitor(self.WOOD)
        assert (self.walk(visitor, 0), visitor.choose("Set out").words) == ("", "In.")

    def test_standing_at_its_edge_fires_once(self):
        visitor = Visitor(self.WOOD).choose(0)
        assert self.walk(visitor, 60, 49, 55, 48, 62, 45) == "In."
        assert self.walk(visitor, 95, 40, 100, accuracy=48) == ""
        assert self.walk(visitor, 70, 60, 30, accuracy=5) == "Out. In."

    def test_a_useless_fix_enters_nothing_and_a_poor_one_does(self):
        visitor = Visitor(self.WOOD).choose(0)
        assert (self.walk(visitor, 10, accuracy=900), self.walk(visitor, 10, accuracy=140)) == (
            "",
            "In.",
        )

    def test_what_undo_takes_back_is_told_again(self):
        visitor = Visitor(self.WOOD).choose(0).choose("Fence").stand_at(0, 0)
        assert (visitor.choose("Open").words, visitor.undo().undo().choose("Open").words) == (
            "In.",
            "In.",
        )

    def test_no_fix_is_not_leaving(self):
        visitor = Visitor(self.WOOD).choose(0).stand_at(0, 0)
        assert (visitor.wait(9999).text, visitor.choose("Ask").words) == ([], "true")

    def test_an_edge_behind_the_fence_fires_afterwards_only_if_it_still_holds(self):
        visitor = Visitor(self.WOOD).choose(0).choose("Fence")
        assert (self.walk(visitor, 0, 500), visitor.choose("Open").words) == ("", "")
        assert (self.walk(visitor.choose("Fence"), 0), visitor.choose("Open").words) == ("", "In.")

    def test_handlers_come_first_and_then_the_card_when_nothing_else_runs(self):
        visitor = Visitor(
            DREAM
            + """
            {zone a, circle(@(0, 0), 50)}{zone b, buffer(path(@(1, 0), @(1, 1)), 50)}
            {on enter zone="b" begin}
              + [Look round]
            {end on}
            {on exit zone="a" when true begin}Left {event.value}.{end on}
            {define card c trigger=location, match="^b$" begin}Card {event.value}.{end card}
            """
        ).stand_at(0, 0)
        visitor.sense("shake")
        assert visitor.stand_at(1, 0.5).text == []
        assert (visitor.choose("Wake").words, visitor.choose("Look round").words) == (
            "Left a.",
            "Card b.",
        )
        assert (visitor.undo().interrupted, visitor.stand_at(1, 0.5).text) == (False, [])


class TestInputBlocks:
    def test_a_target_is_exact_and_other_codes_go_on_to_cards(self):
        visitor = Visitor(
            "{define card c trigger=scan, repeatable begin}Card.{end card}"
            '{scan type="qr", target="KEY-1" begin}Show it.{end scan}Open.'
        )
        assert (visitor.words, visitor.awaiting) == ("Show it.", "scan")
        heard = [(visitor.scan(value), visitor.words)[1] for value in ("KEY-10", "key-1")]
        assert heard == ["Card.", "Open."]

    @pytest.mark.parametrize(
        ("block", "kind"),
        [('scan pattern="^a", name=part.v', "scan"), ("nfc read, name=part.v", "nfc")],
    )
    def test_with_a_pattern_or_read_the_body_follows_the_input(self, block, kind):
        visitor = Visitor(f"{{{block} begin}}Got {{part.v}} {{event.value}}.{{end {kind}}}")
        assert (visitor.text, visitor.sense("listen", "abc")) == ([], "no_match")
        assert (visitor.sense(kind, "abc"), visitor.words) == ("ok", "Got abc abc.")

    def test_it_works_inside_an_interruption_and_for_what_came_behind_the_fence(self):
        visitor = Visitor(
            "{define card c trigger=shake begin}"
            "{listen name=story.w begin}Speak.{end listen}{story.w}{end card}"
        )
        visitor.sense("shake")
        assert (visitor.listening_for, visitor.scan("x")) == ({"listen"}, "busy")
        assert visitor.do(Input("listen", "hello", behind_fence=True)).words == "hello"

    def test_a_tag_is_known_by_its_uid_too(self):
        visitor = Visitor(
            '{nfc target="04A1"}{define card c trigger=nfc begin}{event.uid}{end card}'
        )
        tag = Input("nfc", "text", details={"uid": "04A1"})
        assert (visitor.do(tag).waiting, visitor.do(tag).words) == ("end", "04A1")


class TestTimers:
    BOMB = (
        DREAM
        + """
        {define card wire begin}
          + [Snip]
        {end card}
        {timer duration=30, on_expire="-> boom" begin}
          [#again]
          + [Think] -> again
          + [Study] {play wire}
          + [Run] -> away
          + [Cut]
        {end timer}
        [#away]
        + [Rest]
        [#boom]
        Boom.
        """
    )

    def test_it_runs_on_through_choices_inside_it(self):
        visitor = Visitor(self.BOMB).wait(10).choose("Think").wait(10).choose("Study")
        assert (visitor.countdown, visitor.wait(9).step) == (Countdown(10, 30), 2)
        assert (visitor.wait(1).words, visitor.choices, visitor.countdown) == ("Boom.", (), None)

    @pytest.mark.parametrize("choice", ["Run", "Cut"])
    def test_leaving_its_block_stops_it(self, choice):
        assert Visitor(self.BOMB).choose(choice).wait(99).choices == ("Rest",)

    def test_it_fires_when_an_interruption_has_returned(self):
        visitor = Visitor(self.BOMB)
        visitor.sense("shake")
        assert (visitor.wait(99).choices, visitor.choose("Wake").words) == (("Wake",), "Boom.")

    @pytest.mark.parametrize("days", [-20_000, 20_000])
    def test_it_stands_still_while_the_story_is_shut(self, days):
        assert reopened(Visitor(self.BOMB).wait(12), days=days).countdown.left == 18

    def test_undo_gives_back_the_time_that_was_left(self):
        assert Visitor(self.BOMB).wait(5).choose("Think").wait(99).undo().countdown.left == 25

    def test_a_break_leaves_its_block_too(self):
        story = (
            "{while true begin}{timer duration=5 begin}\n+ [Cut] {break}\n{end timer}{end while}"
        )
        assert Visitor(story + "\n+ [Rest]").choose("Cut").wait(9).choices == ("Rest",)

    def test_one_with_no_block_outlives_the_card_that_lit_it(self):
        visitor = Visitor("""
            {define card c trigger=scan begin}{timer duration=5, on_expire="-> up"}{end card}
            {on timer begin}
              + [Duck]
            {end on}
            + [Wait]
            [#up]
            Boom.
        """)
        visitor.scan("x")
        assert visitor.wait(5).choose("Duck").words == "Boom."

    def test_one_long_stretch_is_shared_between_timers(self):
        visitor = Visitor(
            "{on timer begin}Ring.{end on}"
            "{timer duration=10 begin}A{end timer}{timer duration=10 begin}B{end timer}"
            "{timer duration=10 begin}C{end timer}"
        )
        assert (visitor.wait(24).words, visitor.countdown.left) == ("Ring. B Ring. C", 6)

    def test_timers_that_start_each_other_come_to_rest(self):
        assert (
            Visitor('[#a]\n{timer duration=0, on_expire="-> a" begin}{end timer}').wait(1e9).waiting
            == "world"
        )


def test_a_shake_handler_can_ask_for_a_hard_one():
    visitor = Visitor(
        "{on shake, intensity=3 begin}Hard {event.intensity}."
        "{vibrate pattern=[90, 40, 1000000]}{end on}"
    )
    assert visitor.send(Input("shake", details={"intensity": 2})) == "no_match"
    visitor.do(Input("shake", details={"intensity": 4.0}))
    assert (visitor.words, visitor.vibration) == ("Hard 4.", (90, 40, 5000))
    assert visitor.wait(1).vibration == ()


def test_a_story_can_ask_what_the_host_has():
    program = compiled(
        '{require gps}{require nfc optional}{has("gps")} {has("nfc")} {context.device.camera}'
    )
    view = Reading.start(program, 1, NOON, kinds=frozenset({"location"})).view
    assert (paragraphs(view.blocks), program.required) == (["true false false"], {"location"})
    assert program.sensors == {"location", "nfc"}


def test_the_phrases_that_a_story_listens_for():
    program = compiled("""
        {define card a trigger=listen, match="open (sesame|up)"}
        {define action b listen="knock"}
        {on listen "who is it?" begin}{end on}
        {listen name=story.any}
    """)
    assert program.phrases == ("open (sesame|up)", "knock", "^who is it$", None)
