"""A story does what its author plainly meant, and a mistake lets in no input."""

import json

import pytest
import zxingcpp

from kiosk.engine.commands import Arrive, Input, Measure
from kiosk.package import PackageError
from kiosk.package.story import load_story
from kiosk.rea.labels import labels_of
from kiosk.site.stories.checks import check_story
from tests.rigs.visitor import Visitor, compiled

LAMP = '{define card lamp trigger=scan, match="^L$", repeatable begin}%s{end card}\n'
LIGHTS = LAMP % "{set story.lit = !story.lit}"


def package(folder, manifest, story="Hello."):
    (folder / "manifest.json").write_text(json.dumps({"parts": ["s.rea"]} | manifest))
    (folder / "s.rea").write_text(story)
    return load_story(folder)


def findings(folder, story):
    return [(r.code, r.hint) for r in check_story(package(folder, {}, story))]


class TestLiveChoices:
    @pytest.mark.parametrize(
        "choices",
        [
            "+ {story.lit} [Read]\n+ {!story.lit} [Grope]",
            "{if story.lit begin}\n+ [Read]\n{else}\nIt is dark.\n+ [Grope]\n{end if}",
            "{switch story.lit begin}\n{case true}\n+ [Read]\n{default}\n+ [Grope]\n{end switch}",
            "{once begin}\nFirst.\n+ {story.lit} [Read]\n+ {!story.lit} [Grope]\n{then}\n+ [No]\n"
            "{end once}",
            "{menu select=2 begin}\n* {story.lit} [Read]\n* {!story.lit} [Grope]\n{end menu}",
        ],
    )
    def test_conditions_are_asked_again_and_nothing_is_printed(self, choices):
        visitor = Visitor(LIGHTS + choices)
        seen = [(visitor.scan("L"), visitor.choices, visitor.text) for _ in range(2)]
        assert seen == [("ok", ("Read",), []), ("ok", ("Grope",), [])]

    def test_nothing_runs_again_and_a_label_keeps_its_roll(self):
        story = "{if true begin}\n{set story.n = story.n + 1}\n+ [{random(1, 999999)}] {story.n}\n"
        visitor = Visitor(LIGHTS + story + "{end if}")
        before = visitor.choices
        visitor.scan("L")
        assert (visitor.choices, visitor.choose(0).words) == (before, "1")

    @pytest.mark.parametrize(
        "block",
        [
            "{if !story.met begin}\n{set story.met = true}\n* [Tour]\n{else}\n* [Again]\n{end if}",
            "{if story.met begin}\n* [Again]\n{else}\n{set story.met = true}\n* [Tour]\n{end if}",
            '{define item key}{if !held("key") begin}\n{give key}\n* [Tour]\n{end if}',
        ],
    )
    def test_a_block_that_changes_its_own_condition_keeps_its_choices(self, block):
        visitor = Visitor(LIGHTS + block + "\n* {story.lit} [Read]")
        seen = [(visitor.scan("L"), visitor.choices) for _ in range(2)]
        assert seen == [("ok", ("Tour", "Read")), ("ok", ("Tour",))]

    @pytest.mark.parametrize("handler", ["", "{on enter begin}Here.{end on}"])
    def test_they_follow_a_zones_edge(self, handler):
        zone = "{zone z, circle(@(1, 1), 30)}" + handler
        visitor = Visitor(zone + "\n+ [Look]\n* {story.z.inside} [Dig]")
        assert visitor.stand_at(1, 1).choices == ("Look", "Dig")
        step = visitor.step
        assert (visitor.stand_at(2, 2).choices, visitor.step > step) == (("Look",), True)

    def test_they_follow_a_cycle_but_the_last_one_stays(self):
        cloak = "{cycle story.cloak begin}red|blue|green{end cycle}\n"
        choices = '* {story.cloak = "red"} [Hide]\n* {story.cloak = "blue"} [Swim]'
        visitor = Visitor(cloak + choices)
        assert [visitor.follow(0).choices for _ in range(3)] == [("Swim",), ("Swim",), ("Hide",)]

    def test_they_wait_for_the_card_to_end_and_a_fallback_is_taken(self):
        card = LAMP % "{set story.lit = true}\n* [Close]\n"
        visitor = Visitor(card + "+ {!story.lit} [Grope]\n* ->\n  Light!")
        visitor.scan("L")
        assert (visitor.choices, visitor.choose("Close").words) == (("Close",), "Light!")

    @pytest.mark.parametrize(
        ("line", "label", "page"),
        [
            ("Pay {next()} coins[.], he says.", "Pay 1 coins.", "Pay 1 coins, he says."),
            ("Take {next()} [now] later", "Take 1 now", "Take 1 later"),
            ("Say {&one|two}", "Say one", "Say one"),
        ],
    )
    def test_words_on_both_button_and_page_are_worked_out_once(self, line, label, page):
        count = "{function next() begin}{set story.n = story.n + 1}{return story.n}{end function}"
        visitor = Visitor(f"{count}\n* {line}")
        assert (visitor.choices, visitor.choose(0).words) == ((label,), page)


class TestMistakes:
    @pytest.mark.parametrize(
        "trigger",
        [
            "{define card k trigger=scan, %s begin}Yes.{end card}",
            "{scan %s begin}{end scan}Yes.",
            "{on scan %s begin}Yes.{end on}",
        ],
    )
    @pytest.mark.parametrize(
        "mistake",
        [
            'taget="KEY"',
            'Match="KEY"',
            'code="KEY"',
            'oops="^KEY"',
            'pattern="(KEY"',
            'match=""',
            'target=" "',
            'match="K"EY"',
            "match=K EY",
            'match="KEY" whn story.open',
        ],
    )
    def test_none_widens_a_trigger(self, trigger, mistake):
        visitor = Visitor(trigger % mistake + "\n+ [Wait]")
        assert "error" in {diagnostic.severity for diagnostic in visitor.program.diagnostics}
        assert {visitor.scan(value) for value in ("crisps", "K", "KEY")} == {"no_match"}

    def test_a_property_is_no_mistake(self):
        story = """
            {define card k trigger=scan, room="East", code=7, height=2, shiny begin}
              {story.card.k.code}
            {end card}
        """
        visitor = Visitor(story)
        assert (visitor.codes, visitor.scan("any"), visitor.words) == ([], "ok", "7")

    def test_a_misspelt_zone_does_not_answer_every_zone(self):
        story = '{zone a, circle(@(0, 0), 9)}{on enter zon="b" begin}In.{end on}'
        assert Visitor(story).stand_at(0, 0).text == []

    @pytest.mark.parametrize(
        ("command", "guess"),
        [
            ('{waypoint a, circle(@(1, 1), 9), hnit="x"}', "hint"),
            ("{earn gold=1, silvr=2}", "silver"),
            ("{timer duration=9, on_expier=x}", "on_expire"),
            ("{input name=story.a, placehodler=x}", "placeholder"),
            ("{define card a, priorty=2}", "priority"),
            ("{define role a begin}\nmaxx: 1\n{end define}", "max"),
            ("{voice sped=3 begin}x{end voice}", "speed"),
            ("{undo enable=false}", "enabled"),
            ('{audio src="a.ogg", lop}', "loop"),
        ],
    )
    def test_an_unknown_attribute_is_named_with_the_nearest(self, tmp_path, command, guess):
        found = findings(tmp_path, command)
        assert ("parse/unknown-attribute", f"Did you mean `{guess}`?") in found

    @pytest.mark.parametrize("name", ['"The "Old" mill"', "Old mill", '"Old" mill'])
    def test_leftover_text_is_reported(self, name):
        assert "parse/leftover-text" in Visitor(f"{{define item a name={name}}}").codes

    @pytest.mark.parametrize(
        ("pattern", "is_warned"),
        [
            *((each, True) for each in ("^1974.12.1$", "^12(a)$", "x.org/?id=1", "^A+B$")),
            *((each, False) for each in (r"^1974\.12$", "^A-.*", r"^(A|B)-\d+$", "^colou?r$")),
        ],
    )
    def test_a_pattern_that_was_meant_as_text(self, tmp_path, pattern, is_warned):
        found = dict(findings(tmp_path, f'{{define card a trigger=scan, match="{pattern}"}}'))
        assert ("link/pattern-meant-as-text" in found) == is_warned

    def test_a_footnote_that_became_a_choice(self):
        assert Visitor(LAMP % "\nAlder*.\n* Replaced in 1950.\n").codes == [
            "parse/choice-like-footnote"
        ]

    @pytest.mark.parametrize(
        ("point", "hint"),
        [
            ("17.11, 48.14", "mean 48.14, 17.11?"),
            ("40, 3", "bounds."),
            ("48.15, 17.13", ""),
        ],
    )
    def test_a_place_far_from_its_map(self, tmp_path, point, hint):
        story = '{map m bounds="@(48.15, 17.10), @(48.13, 17.12)"}{zone z, circle(@(%s), 9)}'
        found = dict(findings(tmp_path, story % point)).get("link/place-off-map", "")
        assert found.endswith(hint)
        assert bool(found) == bool(hint)


class TestValues:
    @pytest.mark.parametrize(
        "trigger",
        [
            "{define card k trigger=%s, target=%s begin}Yes.{end card}",
            "{%s target=%s begin}{end}Yes.",
            "{on %s target=%s begin}Yes.{end on}",
        ],
    )
    @pytest.mark.parametrize(
        ("target", "wrong", "right"),
        [
            ('"1974.12(a)"', "1974x12a", Input("scan", "\ufeff1974.12(A)\r\n")),
            ("1974-12", "1962", Input("scan", "1974-12")),
            ("036000291452", "36000291452", Input("scan", "0036000291452")),
            ('"0036000291452"', "36000291452", Input("scan", "036000291452")),
            ('"04:A2"', "04", Input("nfc", "text", details={"uid": "04:a2"})),
            ('"04:A2:1B:33"', "04A21B", Input("nfc", "text", details={"uid": "04A21B33"})),
            ('"04a21b33"', "04A21B", Input("nfc", "04-A2-1B-33")),
            ('"Open, sesame!"', "open", Input("listen", "open sesame")),
            ("story.key", "K", Input("scan", "k-1")),
        ],
    )
    def test_a_target_is_the_whole_value(self, trigger, target, wrong, right):
        visitor = Visitor('{set story.key = "K-1"}' + trigger % (right.kind, target))
        assert (visitor.codes, visitor.sense(right.kind, wrong)) == ([], "no_match")
        assert visitor.do(right).words == "Yes."

    def test_a_phrase_is_listened_for_without_its_punctuation(self):
        program = compiled('{define card k trigger=listen, target="Open, sesame!"}')
        assert program.phrases == ("^open sesame$",)

    def test_a_target_is_printed_as_it_is(self):
        program = compiled('{define card k trigger=scan, target="Nr. 12(a)+b"}')
        assert [label.value for label in labels_of(program)] == ["Nr. 12(a)+b"]

    def test_a_star_between_letters_is_a_letter(self):
        assert Visitor("Leser*innen, Gäst*innen, *ja* 日*本*語").words == (
            "Leser*innen, Gäst*innen, ja 日本語"
        )


class TestWalks:
    WALK = """
        * [Start]
        - {waypoint ash, circle(@(1, 1), 25) begin}Ash.{end waypoint}
        {waypoint old_beech, circle(@(2, 2), 25), escape=900 begin}Beech.{end waypoint}
        + [Home]
    """

    def test_undo_steps_back_one_arrival_and_is_not_offered(self):
        visitor = Visitor(self.WALK).choose("Start")
        assert visitor.can_undo
        assert not visitor.stand_at(1, 1).stand_at(2, 2).can_undo
        assert visitor.undo().reading.trail().goal.name == "old beech"
        assert visitor.undo().reading.trail().goal.name == "ash"
        assert visitor.undo().choices == ("Start",)

    def test_entering_a_zone_is_an_arrival(self):
        story = "* [Go]\n- {zone z, circle(@(0, 0), 9)}{on enter begin}In.{end on}\n+ [Stay]"
        visitor = Visitor(story).choose("Go").stand_at(0, 0)
        assert (visitor.can_undo, visitor.undo().choices) == (False, ("Stay",))

    def test_undo_is_offered_again_after_a_choice_that_follows_a_find(self):
        visitor = Visitor(LIGHTS + "* [A]\n- * [B]\n- * [C]").choose("A")
        visitor.scan("L")
        assert not visitor.can_undo
        assert visitor.choose("B").can_undo
        assert not visitor.undo().can_undo

    def test_five_minutes_with_no_fix_offers_a_way_past(self):
        visitor = Visitor(self.WALK).choose("Start").wait(200).stand_at(5, 5)
        assert not visitor.wait(299).links
        assert visitor.wait(1).follow("Skip this stop").words == "This stop was skipped: ash"
        assert not visitor.links

    def test_so_does_a_waypoint_that_no_fix_can_be_in(self):
        visitor = Visitor("{waypoint w, story.nowhere begin}W.{end waypoint}")
        assert not visitor.wait(299).stand_at(1, 1).links
        assert visitor.wait(1).follow("Skip this stop").words == "This stop was skipped: w"

    QUESTION = LAMP % "Lit?\n{menu optional begin}\n* [Yes]\n* [No]\n{end menu}\n"

    def test_the_next_waypoint_ends_an_optional_question(self):
        visitor = Visitor(self.QUESTION + self.WALK).choose("Start")
        visitor.scan("L")
        assert visitor.stand_at(5, 5).choices == ("Yes", "No")
        assert (visitor.stand_at(1, 1).words, visitor.interrupted) == ("Ash.", False)
        assert [block.text for block in visitor.page] == ["Ash."]
        visitor.scan("L")
        assert visitor.do(Arrive("old_beech")).choices == ("Home",)

    def test_a_zones_exit_ends_it_too_and_is_no_part_of_the_find(self):
        zone = "{zone z, circle(@(1, 1), 30)}{on exit begin}Bye.{end on}\n+ [Stay]"
        visitor = Visitor(self.QUESTION + zone).stand_at(1, 1)
        visitor.scan("L")
        assert (visitor.stand_at(2, 2).words, visitor.find) == ("Bye.", None)
        assert [block.text for block in visitor.reading.found("lamp")] == ["Lit?"]

    def test_so_does_the_scan_that_the_story_waits_for(self):
        visitor = Visitor(self.QUESTION + '{scan target="K" begin}Find it.{end scan}Found.')
        assert (visitor.scan("L"), visitor.scan("stray")) == ("ok", "no_match")
        assert (visitor.scan("K"), [block.text for block in visitor.page]) == ("ok", ["Found."])

    def test_an_escape_says_what_it_skipped(self):
        visitor = Visitor(self.WALK).choose("Start").stand_at(1, 1).wait(900)
        assert (visitor.words, visitor.choices) == ("This stop was skipped: old beech", ("Home",))


class TestCommonAttributes:
    @pytest.mark.parametrize(
        "command",
        [
            "{earn bronze=1, once}",
            "{earn bronze 1 repeat=false}",
            '{if true, content="{earn bronze=1}", once=true}',
            "{for part.a in [1], once begin}{earn bronze=1}{end for}",
            "{switch 1, once begin}{case 1}{earn bronze=1}{end switch}",
            "{on acquire, once begin}{earn bronze=1}{end on}{define item a}{give a}",
        ],
    )
    def test_once(self, command):
        visitor = Visitor(f"[#a]\n{command}\n{{story.reader.coins.total}}\n+ [Again] -> a")
        assert (visitor.words, visitor.choose(0).words, visitor.codes) == ("1", "1", [])

    def test_a_handler_that_has_run_once_takes_no_more(self):
        visitor = Visitor("{on shake once begin}Rattle.{end on}")
        assert [visitor.sense("shake") for _ in range(2)] == ["ok", "no_match"]

    def test_any_command_can_be_named_and_counted(self):
        assert Visitor("{set story.a = 1, name=first}{first.executed.count}").words == "1"

    def test_content_is_the_block(self):
        story = '{set story.a = 2}{format color="red", content="\\"*{story.a}*\\", once"} more'
        assert (
            Visitor(story).blocks
            == (
                Visitor('{set story.a = 2}{format color="red" begin}"*{story.a}*", once{end} more')
            ).blocks
        )

    def test_a_lock_stops_undo_until_it_ends(self):
        story = '{lock condition="true" begin}{undo enabled=false}\n* [A]\n- * [B]\n{end lock}\n'
        visitor = Visitor(story + "Out.\n* [C]")
        assert [visitor.choose(each).can_undo for each in "ABC"] == [False, False, True]


def test_a_scene_gets_its_parts_opening_sets_and_coming_back_resets_no_count():
    hall = """
        # Hall
        {set story.n = 0}{set part.lamp = "lit"}
        Early.
        {set story.late = 1}
        [#hub]
        {set story.n = story.n + 1}{story.n} {part.lamp}{story.late}
        + [Out]
          [[ a.rea ]]
    """
    visitor = Visitor({"a.rea": "[[ b.rea:hub ]]", "b.rea": hall})
    assert (visitor.words, visitor.choose("Out").words) == ("1 lit", "2 lit")


def test_a_snapshot_changes_only_with_the_state():
    story = "{set story.a = snapshot()}{story.a = snapshot()} {give key}{story.a = snapshot()}"
    assert Visitor(story).words == "true false"


class TestAmbientEvents:
    def test_idle_fires_once_in_each_lull(self):
        visitor = Visitor("{on idle timeout=30 begin}Hello?{end on}\n[#a]\n+ [On] -> a")
        assert (visitor.wait(29).choose(0).wait(29).text, visitor.wait(1).text) == ([], ["Hello?"])
        assert (visitor.wait(999).text, visitor.choose(0).wait(999).text) == ([], ["Hello?"])

    def test_time_match_fires_as_the_pattern_begins_to_fit(self):
        visitor = Visitor('{on time_match datetime("*T13:00*") begin}One!{end on}')
        assert (visitor.wait(3599).text, visitor.wait(1).text) == ([], ["One!"])
        assert (visitor.wait(30).text, visitor.wait(90_000).text) == ([], ["One!"])

    @pytest.mark.parametrize("moment", ["datetime(story.day)", "story.day", "story.unset"])
    def test_a_time_that_cannot_be_read_never_comes(self, moment):
        handler = f"{{on time_match {moment} begin}}Now.{{end on}}"
        visitor = Visitor('{set story.day = "(25.12"}' + handler + "\n+ [Stay]")
        assert (visitor.words, visitor.wait(60).words) == ("", "")

    def test_tilt_fires_once_for_each_tilt_and_has_a_way_by_touch(self):
        visitor = Visitor('{on tilt, direction="north", threshold=20 begin}Roll.{end on}')
        heard = [visitor.do(Measure({"tilt.x": x})).words for x in (40, -21, -18, -25, 0, -30)]
        assert heard == ["", "Roll.", "", "", "", "Roll."]
        assert [visitor.sense("tilt", way) for way in ("east", "north")] == ["no_match", "ok"]

    def test_behind_the_fence_a_tilt_is_dropped_and_a_time_waits(self):
        story = """
            {on tilt begin}Roll.{end on}{on time_match "*T12:*" begin}Noon.{end on}
            {triggers off}
            * [Open] {triggers on}
        """
        assert Visitor(story).do(Measure({"tilt.y": 50})).choose(0).words == "Noon."


class TestManifest:
    def words(self, story):
        return Visitor(story.package.parts[0].text, about=story.program.about).words

    def test_it_renames_paths_under_context(self, tmp_path):
        names = {"context": {"time": "zeit", "group.size": "anzahl"}}
        story = package(tmp_path, names, "{context.zeit.hour} {context.anzahl} {context.time.day}")
        assert self.words(story) == "12 1 15"

    def test_a_lone_reader_can_have_one_role(self, tmp_path):
        text = '{define role a}{define role b}{context.group.role} {readers_in_role("b")}'
        assert self.words(package(tmp_path, {"solo_mode": "single_role"}, text)) == "a 0"

    @pytest.mark.parametrize(
        ("manifest", "cause"),
        [
            ({"requires": ["host"]}, "host extension"),
            ({"extensions": ["extensions/gone.rext"]}, "gone.rext"),
            ({"solo_mode": "one"}, "single_role"),
        ],
    )
    def test_what_cannot_be_honoured_is_refused(self, tmp_path, manifest, cause):
        with pytest.raises(PackageError, match=cause):
            package(tmp_path, manifest)


@pytest.mark.parametrize(
    ("kind", "printed", "pattern"),
    [("QRCode", "BENCH-1\n", "^BENCH-1$"), ("UPCA", "036000291452", "^036000291452$")],
)
def test_a_real_code_wakes_the_card_for_what_is_printed_under_it(kind, printed, pattern):
    code = zxingcpp.create_barcode(printed, getattr(zxingcpp.BarcodeFormat, kind))
    [read] = zxingcpp.read_barcodes(code.to_image(scale=4))
    assert Visitor(f'{{define card a trigger=scan, match="{pattern}"}}').scan(read.text) == "ok"
