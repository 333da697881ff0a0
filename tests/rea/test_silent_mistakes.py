"""A mistake that a story would hide is reported, and what only resembles it is not."""

import pytest

from kiosk.package.story import open_story
from kiosk.rea.input_kinds import CONTEXT_FACTS
from kiosk.site.stories.checks import check_story
from tests.rigs.visitor import Visitor

CARD = "{define card c trigger=scan, %s begin}Yes.{end card}"
HANDLER = "{on scan, %s begin}Yes.{end on}"
KEY = '{define card k trigger=scan, target="K" begin}{set story.k = true}{end card}\n'


@pytest.fixture
def check(tmp_path):
    def checked(story):
        (path := tmp_path / "story.rea").write_text(story)
        return check_story(open_story(path))

    return checked


@pytest.mark.parametrize("place", ["{zone d, %s}", "Go\n* [On]\n- {waypoint d, %s}"])
@pytest.mark.parametrize(
    ("area", "advice"),
    [
        ("@(48, 17)", "no size"),
        ("path(@(48, 17), @(48.1, 17))", "no width"),
        ('circle(@(48, 17), "30m")', "no unit"),
        ("circle(30, @(48, 17))", "comes last"),
        ("circle(@(48, 17), 0)", "above 0"),
        ("circle(@(48, 17), -5)", "above 0"),
        ("circle([48, 17], 5)", "Write circle"),
        ('circle(@("48N", 17), 5)', "plain numbers"),
        ("area(48, 17, 49)", "each corner"),
        ("circle(@(48, 17), 5) + @(48, 17)", "no size"),
        ("story.spot", "no size"),
    ],
)
def test_an_area_that_nobody_can_be_in(check, place, area, advice):
    (found,) = check("{set story.spot = @(48, 17)}" + place % area)
    assert (found.code, advice in found.hint) == ("eval/invalid-area", True)


@pytest.mark.parametrize("area", ["circle(@(1,1), 30m)", "circle(@(1,1), 9) + circle(@(1,1), 30m)"])
def test_a_unit_is_named(check, area):
    (found,) = check(f'{{waypoint d, {area}, hint="h"}}')
    assert found.message.startswith("`30m`")


@pytest.mark.parametrize(
    "trigger",
    [
        *(CARD % f'{key}="key"' for key in "qr_code scanCode tag_id url text content".split()),
        *(HANDLER % f'{key}="KEY"' for key in "name card item content sticker".split()),
        '{scan sticker="KEY" begin}{end scan}Yes.',
        '{define card c trigger=scan begin}\ntarget="KEY"\nYes.{end card}',
        "{define card c trigger=scan begin}\nname: Key\ncode: KEY\nYes.{end card}",
        "{on scan begin}\ntarget: KEY\nYes.{end on}",
        "{scan begin}\ntarget: KEY\n{end scan}Yes.",
    ],
)
def test_a_value_under_a_wrong_name_takes_nothing(trigger):
    visitor = Visitor(trigger + "\n+ [Wait]")
    assert "parse/unreadable-trigger" in visitor.codes
    assert visitor.scan("crisps") == "no_match"


@pytest.mark.parametrize(
    "trigger",
    [
        "{define card c trigger=scan begin}\ntarget: KEY-7\nYes.{end card}",
        CARD % 'target="KEY-{story.n}"',
        HANDLER % 'target="KEY-{story.n}"',
        '{scan target="{upper(story.k)}-{story.n}" begin}{end scan}Yes.',
    ],
)
def test_a_target_on_its_own_line_or_with_a_value_in_it(trigger):
    visitor = Visitor('{set story.n = 7}{set story.k = "key"}' + trigger)
    assert (visitor.codes, visitor.scan("KEY-"), visitor.scan("KEY-7")) == ([], "no_match", "ok")
    assert visitor.words == "Yes."


@pytest.mark.parametrize(("target", "value"), [("{AB-1}", "{AB-1}"), (r"\{a.b\}", "{a.b}")])
def test_other_braces_in_a_target_are_text(target, value):
    visitor = Visitor(HANDLER % f'target="{target}"')
    assert (visitor.codes, visitor.scan(value)) == ([], "ok")


@pytest.mark.parametrize(
    "trigger",
    [CARD % 'room_id="east"', HANDLER % "name=seen", '{scan lang="en" begin}{end scan}Yes.'],
)
def test_a_doubtful_attribute_is_warned_of_and_plays_as_written(trigger):
    visitor = Visitor(trigger)
    assert [each.severity for each in visitor.program.diagnostics] == ["warning"]
    assert (visitor.scan("any"), visitor.words) == ("ok", "Yes.")


@pytest.mark.parametrize(
    ("story", "code", "hint"),
    [
        *(
            (f"{{on time_match {pattern} begin}}x{{end on}}", "eval/invalid-datetime", "")
            for pattern in (
                *(f'datetime("{each}")' for each in ("25.12.2026", "12-25", "*-02-30T*", "")),
                *('"*-13-45T*"', '"Christmas"', '"*T25:*"', '"2026-12-25 10:00"', '"*-1-5T*"'),
            )
        ),
        ('{context.time.now matches datetime("12-25*")}', "eval/invalid-datetime", ""),
        ("{context.location matches @(1, 1)}", "eval/invalid-area", "no size"),
        ("{context.time.huor}", "link/unknown-context-source", "`time.hour`"),
        ("{context.locaton.lat}", "link/unknown-context-source", "`location`"),
        ('{has("gsp")}', "link/unknown-kind", "`gps`"),
        ("{context.device.camra}", "link/unknown-kind", "`camera`"),
        ("{require nfs}", "link/unknown-kind", "`nfc`"),
        ("{define card c trigger=sacn}", "link/unknown-kind", "`scan`"),
        ("{define card c trigger=qr_code}", "link/unknown-kind", "`scan`"),
        ('{on Scan "K" begin}{end on}', "link/unknown-kind", "`scan`"),
        ("{on story_strat begin}{end on}", "link/unknown-kind", "`story_start`"),
        ("{wait context.time.hour > 20, escape_to=a}[#a]", "link/escape-never-taken", ""),
        ("{wait turns() > 1, escpe=60}", "parse/unknown-attribute", "`escape`"),
        ("{wait escpe=60 when turns() > 1}", "parse/unknown-attribute", "`escape`"),
        (CARD % 'target="A", match="^B"', "parse/overridden-attribute", ""),
        (HANDLER % 'pattern="^A", match="^B"', "parse/overridden-attribute", ""),
        ("{define card c require=false when true}", "parse/overridden-attribute", ""),
        (CARD % 'target="A", target="B"', "parse/repeated-attribute", ""),
        (CARD % 'target=="A"', "parse/double-equals", ""),
        ("{1 / 0}", "eval/division-by-zero", ""),
        (
            KEY + "{if story.k begin}\n{set part.p = 5}\n* [Buy for {part.p}]\n{end if}\n* [No]",
            "style/command-before-live-choice",
            "",
        ),
    ],
)
def test_it_is_reported_once(check, story, code, hint):
    (found,) = check(story)
    assert (found.code, hint in found.hint) == (code, True)


@pytest.mark.parametrize(
    "story",
    [
        '{set story.r = 9}{zone a, circle(@(-1, -1), story.r) - circle(@(-1, -1), "2")}',
        "{zone a, buffer(path(@(1, 1), @(1, 1.1)), 5)}",
        *(
            f'{{on time_match datetime("{each}") begin}}x{{end on}}'
            for each in ("*-02-29T*", "*-*-*T22:*:*", "*T1?:30*", "*12-25*", "2026-12-25", "202*")
        ),
        '{dateDiff(datetime("2026-12-25 10:00"), now())}',
        '{define card c trigger=knock}{on lever begin}{end on}{has("gps")}{has("lever")}',
        '{button label="Close", action=lost}{on lost, name=LOST begin}\nanswer: no\n{end on}',
        '{define card c trigger=scan, content="Hello."}',
        '{define card c trigger=shake, url="a.org"}',
        CARD % 'url="a.org"' + "{story.card.c.url}",
        CARD % 'target="A", maker="Ida"',
        HANDLER % "name=SEEN" + "{SEEN.executed.count}",
        "{define card c trigger=scan begin}\ncode: {event.value}\n{end card}",
        "{wait context.speed > 1, escape_to=a}[#a]",
        KEY + "{if story.k begin}\n* [Buy]\n  {set part.p = 5}\n* [Sell]\n{end if}\n* [No]",
    ],
)
def test_what_is_right_draws_nothing(check, story):
    assert check(story) == []


def test_the_listed_facts_of_the_clock_and_the_story_have_values():
    paths = [f"context.{each}.{fact}" for each in ("time", "story") for fact in CONTEXT_FACTS[each]]
    assert "true" not in Visitor(" ".join(f"{{{path} = undefined}}" for path in paths)).words


def test_choices_in_a_lock_join_their_neighbours_and_are_live():
    visitor = Visitor(
        KEY + '* [Wait]\n{lock condition="story.k = true" begin}\n* [Open]\n{end lock}'
    )
    before = visitor.choices
    visitor.scan("K")
    assert (before, visitor.choices) == (("Wait",), ("Wait", "Open"))


def test_a_lock_keeps_undo_off_at_its_own_choices():
    story = '* [In]\n- {lock condition="true" begin}\n{undo enabled=false}\n* [On]\n{end lock}'
    visitor = Visitor(story).choose("In")
    assert (visitor.choices, visitor.can_undo) == (("On",), False)
