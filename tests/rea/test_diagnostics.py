"""Each mistake gives the author a record on its line, and the visitor a fallback."""

import re
from pathlib import Path

import pytest

import kiosk
from kiosk.rea.diagnostic_codes import CODES
from tests.rigs.visitor import Visitor, compiled

DECK = "{define deck d}{define card c deck=d"


@pytest.mark.parametrize(
    ("mistake", "code", "words"),
    [
        ("{if true begin}x", "parse/unterminated-block", "x"),
        ("{comment begin}x", "parse/unterminated-block", ""),
        ("{define card a begin}{detail begin}x{end card}y", "parse/unterminated-block", "y"),
        (
            "{define card a begin}x{define card b begin}{end card}y",
            "parse/implicitly-closed-block",
            "y",
        ),
        ("{end if}x", "parse/orphan-block-end", "x"),
        ("{if false}x{end if}y", "parse/missing-begin", "y"),
        ("{if false}x", "parse/missing-block", "x"),
        ("`\nx", "parse/unterminated-code-block", "x"),
        ("a { b", "parse/unterminated-command", "a { b"),
        ("a [ b", "parse/unterminated-bracket", "a [ b"),
        ("{glow begin}{if true begin}x{end if}{end glow}y", "parse/unknown-command", "y"),
        ("{gold}x", "parse/unknown-command", "x"),
        ("[!picture.png]x", "parse/malformed-media", "x"),
        ("{menu begin}x{end menu}", "parse/empty-menu", ""),
        ('{define card a trigger=scan, match="("}', "parse/invalid-storylet-match", ""),
        ("[#a]x[#a]", "parse/duplicate-anchor", "x"),
        ("[[ story.rea:on ]]x\n[#on]", "parse/content-after-gate", ""),
        ("{else}x", "parse/reserved-word-misuse", "x"),
        ("{function f(story) begin}{end function}", "parse/reserved-word-misuse", ""),
        ("{set gold = 1}x", "parse/dotless-set", "x"),
        (
            "{for part.a in [1] begin}{break, a=1}x{end for}",
            "parse/comma-on-no-attribute-command",
            "x",
        ),
        ("{play}x", "parse/missing-attribute", "x"),
        (DECK + ", priority=high}", "parse/invalid-attribute", ""),
        (DECK + ", weight=0,5}", "parse/invalid-attribute", ""),
        ("{earn silver=1,gold=1,000}{story.reader.coins.gold}", "parse/invalid-attribute", "0"),
        ("{input name=story.a, type=number, min=0,5}", "parse/invalid-attribute", ""),
        ("[?Rain < rain.ogg, volume=0,5]", "parse/invalid-attribute", ""),
        ("{define item key name='The key'}", "parse/single-quotes", ""),
        ("{define card a trigger=scan, match=‘oak’}", "parse/single-quotes", ""),
        ("{define deck d play=burnt}", "parse/invalid-attribute", ""),
        ("{triggers maybe}", "parse/invalid-attribute", ""),
        (
            "{define card a begin}{face vertical=top begin}{end face}{end card}",
            "parse/invalid-position",
            "",
        ),
        ("{face begin}x{end face}", "parse/outside-card", ""),
        ("{empty begin}x{end empty}", "parse/outside-deal", ""),
        ("-> no where\nx", "link/undefined-anchor", "x"),
        ("[x > #nowhere]", "link/undefined-anchor", "x"),
        ("->-> nowhere", "link/undefined-tunnel-target", ""),
        ("->->\nx", "link/tunnel-return-without-entry", "x"),
        ("{missing(1)}", "link/undefined-function", ""),
        ("{upper()}", "link/builtin-arity", ""),
        ("{function max(a, b) begin}{end function}{max(1, 2)}", "link/redefines-builtin", "2"),
        ("[x > other.rea]", "link/missing-part", "x"),
        ("[[ other.rea ]]", "link/missing-gate-target", ""),
        ("[x > story.rea:none]", "link/missing-part-anchor", "x"),
        ("{world.weather}", "link/unknown-domain", ""),
        ("{play none}", "link/unknown-card", ""),
        ("{play deck=none begin}x{empty begin}y{end empty}{end play}", "link/unknown-deck", "y"),
        ("{define card c deck=none}", "link/undeclared-deck", ""),
        ("{define crad c}", "link/unknown-set", ""),
        ("{give none}", "link/undefined-item", ""),
        (
            "{define card c begin}x{end card}{define card c}{play c}",
            "link/duplicate-definition",
            "x",
        ),
        (DECK + ", trigger=scan}", "link/trigger-in-deck", ""),
        (DECK + " when random(1, 2) = 1}", "link/when-has-side-effect", ""),
        (
            DECK + " when f()}{function f() begin}{set story.a = 1}{end function}",
            "link/when-has-side-effect",
            "",
        ),
        (
            DECK + " begin} -> top {end card}\n[#top]\n{play deck=d}",
            "link/card-diverts-to-its-deal",
            "",
        ),
        (
            DECK + " begin} -> top {end card}\n[#top]\n{reign deck=d}",
            "link/card-diverts-to-its-reign",
            "",
        ),
        ("{if true begin} * hidden [a]\n{end if}", None, ""),
        ("{1 +}", "eval/invalid-expression", ""),
        ("{if story.a == 1 begin}x{else}y{end if}", "eval/invalid-expression", "y"),
        (DECK + " when story.a >}{play deck=d}x", "eval/invalid-expression", "x"),
        ("{" + "(" * 101 + "1" + ")" * 101 + "}", "eval/depth-exceeded", ""),
        ("{1" + " + 1" * 201 + "}", "eval/expression-too-long", ""),
        ("{[] * 2}", "eval/non-numeric-arithmetic", ""),
        ("{1 / 0}", "eval/division-by-zero", ""),
        ("{set context.time.hour = 1}", "eval/context-write-refused", ""),
        ("{break}x", "flow/break-outside-loop", "x"),
        ("{return 1}x", "flow/return-outside-function", "x"),
        ("{define deck d fase=down}", "parse/unknown-attribute", ""),
        (
            "{define card c begin}{if true begin}{layer image=a}{end if}{end card}",
            "parse/conditional-card-part",
            "",
        ),
        ("{on use card=typo begin}{end on}", "link/unknown-card", ""),
        ("{on enter zone=typo begin}{end on}", "link/unknown-place", ""),
        ('{route r, waypoints="typo"}', "link/unknown-route-waypoint", ""),
        ("{wait context.time.hour = 3 begin}x{end wait}", "link/wait-no-escape", "x"),
        ("{waypoint w, circle(@(1, 1), 9), require=context.speed}", "link/waypoint-no-escape", ""),
        ("{context.tmie}", "link/unknown-context-source", ""),
        ("{context.weather}", "env/sensor-unavailable", ""),
        ("{zone z, 5}", "eval/invalid-area", ""),
        ("{vibrate}", "parse/invalid-vibrate", ""),
        ("{timer duration=9}{timer duration=9}", "flow/timer-replaced", ""),
        ("{timer duration=soon}", "parse/invalid-attribute", ""),
        ('{wait false, escape=duration("soon")}x', "eval/invalid-duration", ""),
        ("{todo more}", "style/todo", ""),
        (
            "{define deck d play=reusable}{define card c deck=d}",
            "style/reusable-not-repeatable",
            "",
        ),
        (
            DECK + "}{define card e deck=d, priority=1}{play deck=d, face=down}",
            "style/priority-without-effect",
            "",
        ),
        ("{capture type=photo begin}x{end capture}", "meta/above-conformance-level", ""),
        ("{whisper to=a begin}x{end whisper}", "env/solo-degradation", "x"),
    ],
    ids=lambda value: (value or "")[:40],
)
def test_mistakes(mistake, code, words):
    visitor = Visitor("Start.\n\n" + mistake)
    diagnostics = visitor.program.diagnostics + visitor.reading.diagnostics
    assert {(diagnostic.code, diagnostic.line) for diagnostic in diagnostics} == (
        {(code, 3)} if code else set()
    )
    assert visitor.words == f"Start. {words}".strip()


def test_a_record_points_at_the_attribute_in_a_command_of_several_lines():
    (diagnostic,) = compiled("{define deck d\n   deal=many}").diagnostics
    assert (diagnostic.file, diagnostic.line, diagnostic.column) == ("story.rea", 2, 4)
    assert diagnostic.message == "deal must be a number from 1 up, not `many`."


def test_a_handler_with_a_broken_pattern_takes_nothing():
    visitor = Visitor('{on scan match="(" begin}Wrong.{end on}{on scan begin}Right.{end on}')
    visitor.scan("oak")
    assert visitor.words == "Right."


def test_hidden_choices_are_followed_behind_the_fence():
    story = "* [In] {triggers off} -> dark\n* [Out]\n[#dark]\n%s\n* hidden [a]\n* hidden [b]"
    assert [(r.code, r.line) for r in compiled(story % "").diagnostics] == [
        ("link/hidden-choices-behind-fence", 5)
    ]
    assert compiled(story % "{triggers on}").diagnostics == []
    assert compiled(story % "* [Leave]").diagnostics == []
    assert (
        compiled(story % "{define card c begin}{triggers on}{end card}{play c}").diagnostics == []
    )
    (diagnostic,) = compiled(
        "{define card c begin}\n* hidden [a]\n{end card}{triggers off}{play c}"
    ).diagnostics
    assert diagnostic.line == 2


def test_text_outside_a_card_in_a_decks_file():
    program = compiled({"a.rea": "", "deck/d/c.rea": "Forgotten."})
    assert [(r.code, r.file) for r in program.diagnostics] == [
        ("link/outside-definition", "deck/d/c.rea")
    ]


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: "{if true begin}\n" * depth + "x" + "{end if}" * depth,
        lambda depth: "".join("* " * level + "[a]\n" for level in range(1, depth + 1)),
    ],
)
def test_nesting_has_a_limit(nested):
    assert compiled(nested(100)).diagnostics == []
    assert "fatal" in {diagnostic.severity for diagnostic in compiled(nested(400)).diagnostics}


def test_a_record_never_holds_what_was_scanned():
    visitor = Visitor(
        "{define card c trigger=scan begin}{event.value * 2}{play card=event.value}{end card}"
    )
    visitor.scan("secret")
    assert visitor.reading.diagnostics
    assert "secret" not in repr(visitor.reading.diagnostics)


def test_every_code_is_used_and_every_used_code_exists():
    root = Path(kiosk.__file__).parent
    files = [
        *root.glob("rea/**/*.py"),
        *root.glob("engine/**/*.py"),
        root / "site/stories/asset_checks.py",
        root / "authoring/check.py",
    ]
    source = "".join(file.read_text() for file in files if file.name != "diagnostic_codes.py")
    assert set(
        re.findall(r'"((?:pkg|ext|parse|link|eval|env|flow|style|meta)/[\w-]+)"', source)
    ) == {*CODES, "env/requirement-unsatisfiable"}  # That one is worded by the unit's checkup.
