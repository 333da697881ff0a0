"""Media, live text, state machines, checkpoints, modules, and commands for several readers."""

import pytest

from kiosk.engine import Reading
from kiosk.engine.commands import Follow
from kiosk.engine.view import Media, Voice, paragraphs
from kiosk.package.story import load_story
from tests.rigs.visitor import NOON, Visitor, compiled, restored


def test_media_carry_how_they_are_played():
    visitor = Visitor("""
        [>Gate < gate.mp4, autoplay, muted, poster="gate.png"]
        {audio src="rain.ogg", loop, volume=0.3, name=rain}
        {caption "Rain on tin"}
        [!Map < a.png, fallback=b.png]
        {caption "Drawn in haste"}
        + [Hush] {audio src="bell.ogg", name=bell}{stop bell}{stop rain}
    """)
    assert [(block.kind, block.text, block.media) for block in visitor.blocks] == [
        ("video", "Gate", Media(autoplay=True, volume=0, poster="gate.png")),
        ("audio", "Rain on tin", Media(True, True, 0.3, "rain")),
        ("image", "Map", Media(fallback="b.png")),
        ("paragraph", "Drawn in haste", None),
    ]
    assert (visitor.choose(0).stopped, visitor.blocks[0].media.autoplay) == (
        ("bell", "rain"),
        False,
    )


def test_a_voice_marks_its_paragraphs():
    visitor = Visitor('A\n{voice speaker="ida", speed=3 begin}\nB\n{end voice}\n< C')
    assert [(block.voice, block.forced_left) for block in visitor.blocks] == [
        (None, False),
        (Voice("ida", speed=3), False),
        (None, True),
    ]


def test_a_label_changes_where_it_stands():
    visitor = Visitor("""
        {define card key trigger=scan begin}{replace door = "wide " + "open"}{end card}
        The door is {label door begin}_firmly_ shut{end label}.
    """)
    visitor.scan("x")
    assert paragraphs(visitor.page) == ["The door is wide open."]


def test_a_cycle_turns_without_leaving_the_page():
    visitor = Visitor("A {cycle story.hat begin}red|blue{end cycle} hat.\n+ [On] {story.hat}")
    assert paragraphs(visitor.follow("red").page) == ["A blue hat."]
    assert visitor.follow("blue").follow(0).choose("On").words == "blue"


def test_buttons_and_verbs_are_side_paths_and_need_no_device():
    visitor = Visitor("""
        {verbs begin}
          open: "Open"
          use: "Use"
          kick: "Kick" {if story.cross}
        {end verbs}
        {on open chest begin}Creak.{end on}
        {on use chest begin}You sit on it.{end on}
        {on default begin}No.{end on}
        {on ring begin}Ding.{set story.cross = true}{end on}
        A {target chest begin}chest{end target}. {button label="Bell", action=ring}
        + [Leave]
    """)
    assert (visitor.codes, visitor.program.input_kinds) == ([], set())
    assert visitor.follow("chest").choices == ("Open", "Use")
    assert visitor.send(Follow("Bell")) == "refused"
    assert (visitor.choose("Open").words, visitor.follow("Bell").words) == ("Creak.", "Ding.")
    said = [visitor.follow("chest").choose(verb).words for verb in ("Use", "Kick")]
    assert (said, visitor.choices) == (["You sit on it.", "No."], ("Leave",))


def test_a_state_machine():
    assert (
        Visitor("""
        {story.door.state}
        {state_machine door, initial="locked" begin}
          {state locked begin}
            Locked.
            {on unlock when story.key begin}Click. {-> open}{end on}
          {end state}
          {state open begin}
            Ajar.
            {on exit begin}{-> locked}{end on}
          {end state}
        {end state_machine}
        {trigger door.unlock}{trigger door.exit}{set story.key = true}{trigger door.unlock}
        {story.door.state}
    """).words
        == "locked Locked. Click. Ajar. open"
    )


def test_a_checkpoint_brings_back_all_state_while_its_guard_holds():
    visitor = Visitor("""
        {set story.hp = 3}{checkpoint name="gate"}
        HP {story.hp}.
        * [Fight]
          {set story.hp = 0}{give scar}Ouch.
          {restore name="gate", when=context.time.now - checkpoint.saved_at < duration("PT1M")}
          Too late.
    """)
    assert (visitor.choose("Fight").text, visitor.bag) == (["Ouch.", "HP 3."], ())
    assert visitor.wait(60).choose("Fight").words == "Ouch. Too late."


def test_chapters_named_commands_and_coming_back():
    visitor = Visitor("""
        {on chapter_start begin}In {context.story.chapter}.{end on}
        {on chapter_end begin}Out.{end on}
        {on story_resume begin}Again {rich.executed.count}.{end on}
        # One
        {if true, name=rich begin}{end if}
        ## Half
        # Two
    """)
    assert visitor.words == "One In One. Half Out. Two In Two. Out."
    assert paragraphs(restored(visitor.program, visitor.reading).view.page)[-1] == "Again 1."


def test_a_lone_reader_wins_every_vote():
    visitor = Visitor("""
        {whisper to="cook" begin}Psst.{end whisper}{react options=["x"] begin}No.{end react}
        {lock condition="1 > 0" begin}Open.{end lock}{lock type="soft", key="k" begin}No.{end lock}
        {vote timeout=9 begin}
          * [North]
          * [South]
        {end vote}
        {vote.result}
    """)
    assert (visitor.words, visitor.choose(1).words) == ("Psst. Open.", "South")
    assert {diagnostic.severity for diagnostic in visitor.program.diagnostics} == {"degraded"}


class TestModules:
    PACK = """
        {use "std/dice" as dice}
        {set HEAVY = 2 + 1}{set story.spare = HEAVY * 2}
        {function weigh(n) begin}
          {set story.weighed = true}{return n * story.spare + dice.d(1)}
        {end function}
    """

    def test_constants_are_private_and_functions_need_their_alias(self):
        story = '{use "x/pack" as p}{p.weigh(2)} <{story.spare}> {story.weighed} '
        story += "<{weigh(1)}{dice.d(1)}>"
        visitor = Visitor({"a.rea": story, "x/pack.rext": self.PACK})
        assert visitor.words == "13 <> true <>"
        assert visitor.codes == ["link/undefined-function"] * 2

    def test_dice(self):
        story = '{use "std/dice" as d}{d.roll(3, 1)} {d.advantage(6) in [1, 2, 3, 4, 5, 6]}'
        assert Visitor(story).words == "3 true"

    @pytest.mark.parametrize(
        ("module", "code"),
        [
            ("Prose.", "ext/prose-node"),
            ("{function f() begin}Prose.{end function}", "ext/prose-node"),
            ('{use "m"}', "ext/use-cycle"),
            ('{use "gone"}', "ext/unresolved-use"),
            ("{function f() begin}{end function}" * 2, "ext/duplicate-export"),
        ],
    )
    def test_a_broken_one_is_fatal(self, module, code):
        diagnostics = compiled({"a.rea": "", "m.rext": module}).diagnostics
        assert [(diagnostic.code, diagnostic.severity) for diagnostic in diagnostics] == [
            (code, "fatal")
        ]

    def test_constants_cannot_grow_without_bound(self):
        module = "{set C0 = 1}" + "".join(f"{{set C{n + 1} = C{n} + C{n}}}" for n in range(60))
        assert "eval/expression-too-long" in Visitor({"a.rea": "", "m.rext": module}).codes


@pytest.mark.parametrize(
    ("presets", "words", "codes"),
    [
        ('{"level": "hard", "crew": {"size": 4, "names": ["Al"]}}', "hard 4 Al then easy", []),
        ('{"level": ', "easy then easy", ["pkg/session-config-invalid"]),
    ],
)
def test_presets_override_a_storys_defaults(tmp_path, presets, words, codes):
    (tmp_path / "reast.json").write_text(presets)
    (tmp_path / "m.rext").write_text('{function word() begin}{return "then"}{end function}')
    line = '{set story.level = "easy"}{story.level} '
    (tmp_path / "a.rea").write_text(
        f'{{use "m"}}{line}{{story.crew.size}} {{story.crew.names}} {{m.word()}} {line}'
    )
    story = load_story(tmp_path)
    assert paragraphs(Reading.start(story.program, 1, NOON).view.blocks) == [words]
    assert [diagnostic.code for diagnostic in story.diagnostics] == codes
