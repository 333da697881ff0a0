import pytest

from kiosk.engine.commands import Answer, Choose, Undo
from kiosk.rea import limits
from tests.rigs.visitor import Visitor


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{if 1 > 2 begin}a{else if 2 > 2}b{elseif true}c{else}d{end if}", "c"),
        ("{if true, name=check begin}a{end if}", "a"),
        ('{switch "b" begin} x {case "a"} A {case "b"} B {default} C {end switch}', "B"),
        ("{switch 3 begin}{case 1}A{default}C{end switch}", "C"),
        ('{for part.x in ["a", "b"], part.i begin}{part.i}{part.x} {end for}{part.x}', "0a 1b b"),
        ("{for part.x in 5 begin}no{end for}end", "end"),
        (
            "{while true, part.n begin}{if part.n = 3 begin}{break}{end if}{part.n}{end while}",
            "012",
        ),
        (
            "{for part.x in [1,2,3] begin}{if part.x=2 begin}{continue}{end if}{part.x}{end for}",
            "13",
        ),
        ("{for part.x in [1, 2] begin}{once begin}a{then}b{end once}{end for}", "ab"),
        ("-> far\nno\n[#far]\nyes", "yes"),
        ("a -> far\nno\n## Far!\nyes", "a Far! yes"),
        ("-> nowhere\nstill here", "still here"),
        (
            '[#a]\n{visit_count("a")}{visited("b")}\n{if visit_count("a") < 2 begin} -> a {end if}',
            "1false 2false",
        ),
        ("{on story_start begin}{set story.a = 1}first{end on}\nthen {story.a}", "first then 1"),
    ],
)
def test_control(source, words):
    assert Visitor(source).words == words


class TestFunctions:
    def test_recursion_defaults_and_named_arguments(self):
        assert Visitor("""
            {fact(5)}, {scale(2)}, {scale(2, by=4)}
            {function fact(n) begin}

              {if n <= 1 begin}{return 1}{end if}

              {return n * fact(n - 1)}
            {end function}
            {function scale(x, by = 1.5) begin}{return x * by}{end function}
        """).text == ["120, 3, 8"]

    def test_what_a_function_prints_stands_in_its_callers_line(self):
        assert Visitor("""
            {function greet(name) begin}
              {if name begin}
                hello, {name}
              {end if}
            {end function}
            She says {greet("Bo")}.
            {greet("")} Silence.
            {greet("Al")}
            Done.
        """).text == ["She says hello, Bo.\nSilence.\nhello, Al\nDone."]

    def test_a_call_on_its_own_line_is_made_for_what_it_does(self):
        assert Visitor("""
            {function both() begin}Ding{return 5}{end function}
            {function pure() begin}{return 6}{end function}
            {both()}
            {pure()}
            {set story.x = both() + 1} {story.x}
        """).text == ["Ding\n6\nDing 6"]

    def test_a_function_may_ask(self):
        visitor = Visitor("""
            {function ask(prize) begin}
              + [Take {prize}] {return prize}
              + [Leave] {return 0}
            {end function}
            {set story.won = ask(7)}
            Won {story.won}.
        """)
        assert visitor.choose("Take 7").words == "Won 7."

    def test_but_not_from_inside_an_expression(self):
        visitor = Visitor("{function ask() begin}\n+ [A]\n- {return 1}\n{end function}{ask() + 1}")
        assert visitor.words == "2"
        assert "flow/pause-in-expression" in visitor.codes


class TestChoices:
    def test_the_words_round_a_label(self):
        visitor = Visitor('* "Wait[."]," you say.\n  He does.\n* No brackets -> nowhere')
        assert visitor.choices == ('"Wait."', "No brackets")
        assert visitor.choose(0).text == ['"Wait," you say.\nHe does.']

    def test_conditions_and_live_labels(self):
        visitor = Visitor("""
            {set story.gold = 5}
            * {story.gold > 9} [Buy the horse]
            * {story.gold > 1} {story.gold < 9} [Pay _{story.gold}_]
        """)
        assert visitor.choices == ("Pay 5",)

    def test_a_fallback_is_taken_when_nothing_is_left(self):
        visitor = Visitor(
            "[#talk]\n* [Ask] -> talk\n* ->\n  Silence. -> out\n[#no]\nNo.\n[#out]\nOut."
        )
        assert visitor.choices == ("Ask",)
        assert visitor.choose("Ask").words == "Silence. Out."

    def test_with_no_fallback_the_story_runs_on(self):
        visitor = Visitor("[#talk]\n* [Ask] -> talk\n- Goodbye.").choose(0)
        assert visitor.words == "Goodbye."
        assert "flow/no-eligible-choice" in visitor.codes

    @pytest.mark.parametrize("choice", ["A", "B"])
    def test_a_blank_line_before_a_gather_parts_it_from_every_branch(self, choice):
        assert Visitor("* [A] x\n* [B] x\n\n- y").choose(choice).text == ["x", "y"]

    def test_three_levels_gather_in_turn(self):
        visitor = Visitor("""
            * [A]
              * * [B]
                * * * [C] c
                * * * [D]
                - - - three
              * * [E]
              - - two
              * * [F] f
            * [G] g
            - one
            - prose
        """)
        assert visitor.choices == ("A", "G")
        assert visitor.choose("A").choices == ("B", "E")
        assert visitor.choose("B").choose("C").words == "c three two"
        assert visitor.choose("F").words == "f one - prose"

    def test_choices_in_adjacent_blocks_are_one_group(self):
        visitor = Visitor("""
            [#square]
            {once begin}
              * [Market] -> square
            {end once}

            {once begin}
              + [Temple] {set story.blessed = true} -> square
            {end once}
            + [Rest] -> square
            {if story.blessed begin}
              * [Castle] Gates.
            {else}
              * [Sulk]
            {end if}
            After.
        """)
        assert visitor.choices == ("Market", "Temple", "Rest", "Sulk")
        assert visitor.choose("Market").choices == ("Temple", "Rest", "Sulk")
        assert visitor.choose("Temple").choices == ("Rest", "Castle")
        assert visitor.choose("Castle").words == "Gates. After."

    def test_a_branch_ends_with_the_block_around_it(self):
        story = "{if %s begin}\n* [A] a\n* [B] b\n{end if}\nAfter."
        assert Visitor(story % "true").choose("A").words == "a After."
        assert Visitor(story % "false").words == "After."

    def test_a_conditional_scene_inside_a_branch(self):
        visitor = Visitor("""
            * [A]
              {if true begin}
                Inner.
                * [B] b
              {end if}
              {for part.x in [1] begin}
                - listed
              {end for}
            * [C]
        """)
        assert visitor.choices == ("A", "C")
        assert visitor.choose("A").choose("B").words == "b - listed"

    @pytest.mark.parametrize("choice", [2, -1, "b", ""])
    def test_a_choice_that_is_not_there_changes_nothing(self, choice):
        visitor = Visitor("* [A]\n* hidden [b]\n* [C]")
        assert visitor.send(Choose(choice)) == "refused"
        assert (visitor.step, visitor.choices) == (0, ("A", "C"))

    def test_a_menu_waits_for_so_many(self):
        story = "{menu select=%s begin}\nLook.\n* [A]\n* [B]\n* [C]\n{end menu}\nOn."
        two = Visitor(story % 2).choose("B")
        assert (two.text, two.choices) == ([], ("A", "C"))
        assert two.choose("A").words == "On."
        assert Visitor(story % "all").choose(0).choose(0).choose(0).words == "On."


class TestSections:
    STORY = """
        ->-> %s
        Back.
        + [Stop]
        [#plain]
        [#alias]
        p
        [#returns]
        r
        ->->
        never
        ## Deep
        d
        ### Deeper
        dd
        ## Next
        n -> plain
        [#last]
        l
    """

    @pytest.mark.parametrize(
        ("target", "words"),
        [
            ("plain", "p"),
            ("returns", "r"),
            ("deep", "Deep d Deeper dd"),
            ("next", "Next n p"),
            ("last", "l"),
        ],
    )
    def test_where_a_tunnel_ends(self, target, words):
        assert Visitor(self.STORY % target).words == words + " Back."


class TestParts:
    STORY = {  # noqa: RUF012
        "story/a.rea": """
            {set part.x = 1}{set story.y = 2}
            {define card door trigger=scan begin}[[ story/b.rea:late ]]{end card}
            [cross > story/b.rea]
            + [Gate]
              [[ story/b.rea ]]
            + [Lost]
              [[ story/none.rea ]]
            + [End]
            - The end.
        """,
        "story/b.rea": "Early <{part.x}> {story.y}.\n[#late]\nLate.",
    }

    def test_a_gate_or_a_link_changes_part(self):
        assert Visitor(self.STORY).choose("Gate").words == "Early <> 2. Late."
        assert Visitor(self.STORY).follow("cross").words == "Early <> 2. Late."

    def test_a_gate_leaves_an_interruption_for_good(self):
        visitor = Visitor(self.STORY)
        assert visitor.scan("x") == "ok"
        assert (visitor.words, visitor.waiting, visitor.interrupted) == ("Late.", "end", False)

    def test_the_story_ends_with_its_part_or_at_a_broken_gate(self):
        assert Visitor(self.STORY).choose("End").words == "The end."
        lost = Visitor(self.STORY).choose("Lost")
        assert (lost.text, lost.waiting) == ([], "end")


class TestAnswers:
    def test_text_is_kept_as_it_was_typed(self):
        visitor = Visitor('{input name=story.name, placeholder="Who?"}\nHi {story.name}.')
        assert (visitor.waiting, visitor.question.placeholder) == ("answer", "Who?")
        assert visitor.answer("*{x}*").text == ["Hi *{x}*."]
        assert visitor.send(Answer("again")) == "refused"

    @pytest.mark.parametrize(("typed", "kept"), [("3.5", "3.5"), ("99", "5"), ("many", "1")])
    def test_a_number_is_kept_in_range(self, typed, kept):
        story = '{input name=story.n, type="number", min=1, max=5}{story.n}'
        assert Visitor(story).answer(typed).words == kept

    def test_an_action_can_be_described(self):
        visitor = Visitor("""
            {define action rug description="lift the rug; look under the carpet"}
            {input type="action"}
            * [Open the window]
            * hidden [&rug] A trapdoor.
        """)
        assert visitor.send(Answer("look at the sky")) == "no_match"
        assert visitor.answer("I want to LOOK under that carpet").words == "A trapdoor."


class TestUndo:
    def test_it_brings_back_the_page_the_state_and_the_dice(self):
        visitor = Visitor("Start.\n* [Roll] {random(1, 1000000)}\n- \n+ [Stop]")
        assert visitor.send(Undo()) == "refused"
        rolled = visitor.choose("Roll").words
        assert (visitor.undo().words, visitor.step) == ("Start.", 2)
        assert visitor.choose("Roll").words == rolled

    def test_it_puts_a_woken_card_back_to_sleep(self):
        visitor = Visitor("{define card c trigger=scan begin}{give key}{end card}\n+ [Wait]")
        assert visitor.scan("x") == "ok"
        assert visitor.undo().bag == ()
        assert visitor.scan("x") == "ok"

    def test_a_story_can_forbid_it(self):
        visitor = Visitor("+ [A]\n- {undo enabled=false}\n+ [B]\n- {undo enabled=true}\n+ [C]")
        assert not visitor.choose("A").can_undo
        assert not visitor.choose("B").can_undo
        assert visitor.choose("C").can_undo


class TestLimits:
    """Each allows just what the manual says."""

    COUNT = "{set story.n = story.n + 1}"

    @pytest.mark.parametrize("call", ["{f()}", "{if f() begin}{end if}"])
    def test_calls(self, call):
        function = "{function f() begin}" + self.COUNT + call + "{end function}"
        visitor = Visitor(function + "{set story.n = 0}{f()}{story.n}")
        assert (visitor.words, visitor.codes) == ("100", ["flow/call-depth-exceeded"])

    def test_tunnels(self, monkeypatch):
        monkeypatch.setattr(limits, "FRAMES", 5)
        tunnel = f"[#in]\n{self.COUNT}\n->-> in\n->->"
        visitor = Visitor("{set story.n = 0}\n->-> in\n{story.n}\n+ [Stay]\n" + tunnel)
        assert (visitor.words, visitor.codes) == ("5", ["flow/tunnel-overflow"])

    def test_arrays(self, monkeypatch):
        monkeypatch.setattr(limits, "ARRAY_ITEMS", 3)
        visitor = Visitor('{split("a b c")}; {split("a b c d")}')
        assert (visitor.words, visitor.codes) == ("a, b, c;", ["eval/variable-limit-reached"])


class TestRunaways:
    @pytest.fixture(autouse=True)
    def _small_budget(self, monkeypatch):
        monkeypatch.setattr(limits, "INSTRUCTIONS_PER_STEP", 20_000)

    @pytest.mark.parametrize(
        "source",
        [
            "{while true begin}again\n\n{end while}",
            "{while true begin}{for part.x in [1, 2] begin}x{end for}{end while}",
            "[#a]\nagain\n-> a",
            "->-> a\n-> on\n[#a]\n->-> a\n->-> a\n[#on]",
            "{function f(n) begin}{return f(n) + f(n)}{end function}{f(1)}",
            "{function f() begin}{f()}{f()}{end function}{f()}",
            '{on acquire item="x" begin}{give x}{give x}{end on}{give x}',
            '{set story.s = "ab"}{while true begin}{set story.s = story.s + story.s}{end while}',
            "{while true begin}{set story.a = [story.a, story.a]}{end while}",
            "{define deck d repeatable face=down}{define card c deck=d}{play deck=d count=999999}",
            '{define card c name="{story.card.c.name}"}[$c]',
            '{define deck d}{define card c deck=d when eligible("d")}{play deck=d}',
        ],
    )
    def test_the_story_recovers_and_the_author_is_told(self, source):
        visitor = Visitor(
            source + "\n\nAfter {for part.i in [1, 2] begin}{part.i}{end for}\n+ [On]"
        )
        assert (visitor.text[-1], visitor.choices) == ("After 12", ("On",))
        assert len(visitor.blocks) < 1200
        assert any(diagnostic.severity == "error" for diagnostic in visitor.reading.diagnostics)
