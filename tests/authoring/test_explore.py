import json
import math
from datetime import datetime

import pytest
from typer.testing import CliRunner

from kiosk.authoring.explore import Exploration
from kiosk.authoring.explore.dead_ends import Search
from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.protocol import read_command
from tests.rigs.visitor import compiled

QUICK = Search(tries=1, patience=120)


def explored(story, visits=20):
    expedition = Exploration(compiled(story))
    expedition.visit(visits)
    return expedition.findings(QUICK)


def names(spots):
    return [spot.name for spot in spots]


def test_the_findings_are_the_same_in_one_process_and_in_several():
    program = compiled("""
        {define card bell trigger=scan, match=bell begin}{1 / random(0, 9)}{end card}
        + [Left] {if random(1, 15) = 1 begin} -> cellar {end if}
        + [Right]
        - -> out
        [#cellar]
        + [Knock] -> cellar
        [#out]
        + {false} [Never]
        + [Leave]
    """)
    alone, forked = Exploration(program), Exploration(program)
    for _ in range(15):
        alone.visit(10)  # So few are played where they are asked for.
    forked.visit(150)
    found = forked.findings(QUICK)
    assert found == alone.findings(QUICK)
    assert (len(found.dead_ends), len(found.faults), len(found.unoffered_choices)) == (1, 1, 1)
    assert not found.out_of_time


def test_it_stops_when_its_time_runs_out_and_says_so(tmp_path):
    (story := tmp_path / "endless.rea").write_text("[#top]\n+ [Again] -> top")
    command = ["explore", str(story), "--visits", "10000000", "--seconds", "1"]
    report = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert report["out_of_time"]
    assert report["visits"] < 10_000_000
    assert CliRunner().invoke(app, command).stdout.startswith("Stopped when the time ran out")


def test_a_search_that_runs_out_of_time_claims_no_dead_end(monkeypatch):
    exploration = Exploration(compiled("[#top]\n+ [Again] -> top\n[#out]\nThe end."), seconds=1000)
    exploration.visit(5)
    monkeypatch.setattr("time.monotonic", lambda: math.inf)
    found = exploration.findings()
    assert (found.visits, found.dead_ends, found.out_of_time) == (5, [], True)


def test_a_mistake_in_a_decks_name_is_found():
    found = explored('{set story.n = 0}{define deck d name="{1 / story.n}"}\n+ [Go]')
    assert [fault.record.code for fault in found.faults] == ["eval/division-by-zero"]


def test_it_names_what_no_visit_reaches():
    found = explored(
        {
            "story.rea": """
                {define deck hall}
                {define card clock deck="hall" begin} Tick. {end card}
                {define card ghost deck="hall" when story.candles > 9 begin}
                  * [Scream]
                {end card}
                {define card bench trigger=scan, match="^bench-\\d+$" begin} Sit. {end card}
                {set story.candles = 1}
                {play deck="hall"}
                * [Leave]
                * {story.candles > 9} [Light up]
                - -> out
                [#cellar]
                * [Dig]
                [#out]
                Bye.
                """,
            "attic.rea": "# Rafters\nDust.",
            "rules.rea": "{comment Only definitions.}\n\n{define deck loft}\n",
        }
    )
    assert names(found.unreached_cards) == ["ghost"]
    assert names(found.unreached_passages) == ["attic.rea", "cellar"]
    assert names(found.unoffered_choices) == ["* {story.candles > 9} [Light up]"]
    assert (found.finished, found.dead_ends, found.touch.stand_ins) == (20, [], [])


@pytest.mark.parametrize("block", ["exclusive", "race", "vote"])
def test_what_only_a_groups_loser_reaches_is_not_named(block):
    story = f"{{{block} begin}}\n* [Grab]\n{{else}}\n* [Sulk]\n{{end {block}}}\n\nOn.\n"
    found = explored(story + "* {story.rich} [Buy]\n* [Leave]", visits=2)
    assert names(found.unoffered_choices) == ["* {story.rich} [Buy]"]


LOCKED_OUT = """
    {set story.key = true}
    * [Left]
    * [Right]
    - A drain.
    * [Step over it]
    * [Drop the key]
      {set story.key = false}
    - A door.
    [#door]
    + [Knock]
      -> door
    + {story.key} [Unlock]
    - Home.
    """


def test_a_dead_end_comes_with_the_fewest_steps_and_they_replay():
    [dead_end] = explored(LOCKED_OUT).dead_ends
    route = dead_end.route
    assert (dead_end.is_loop, dead_end.at.line) == (True, 10)
    assert route.steps[1:] == [{"choose": "Drop the key"}]
    reading = Reading.start(compiled(LOCKED_OUT), route.seed, datetime.fromisoformat(route.now))
    for step in route.steps:
        reading.apply(read_command(step))
    assert reading.view.choices == ("Knock",)


@pytest.mark.parametrize("after", ["* [Go]", "The end."])
def test_a_card_that_never_returns_is_one_dead_end_even_after_the_last_line(after):
    card = '{define card pit trigger=scan, match="^pit$" begin}\n[#down]\n+ [Climb]\n  -> down'
    [dead_end] = explored(f"{card}\n{{end card}}\n{after}", visits=10).dead_ends
    assert (dead_end.at.line, dead_end.route.steps) == (3, [{"input": "scan", "value": "pit"}])


@pytest.mark.parametrize("ending", ["+ {story.key} [Unlock]\n- Home.", "[#home]\nHome."])
def test_going_round_is_a_dead_end_if_an_ending_is_written(ending):
    found = explored(f"[#door]\n+ [Knock]\n  -> door\n{ending}", visits=1)
    assert (found.can_finish, [each.at.line for each in found.dead_ends]) == (False, [2])


def test_a_loop_with_no_pause_ends_the_exploring_early(tmp_path, monkeypatch):
    monkeypatch.setattr("kiosk.rea.limits.INSTRUCTIONS_PER_STEP", 1000)
    (story := tmp_path / "spin.rea").write_text("[#spin]\n-> spin")
    told = CliRunner().invoke(app, ["explore", str(story)])
    assert (told.exit_code, "of 3 visits" in told.output) == (1, True)
    assert "flow/iteration-limit" in told.output


def test_a_wait_that_nothing_can_end_is_a_dead_end_even_with_cards_to_wake():
    found = explored(
        """
        {define card bell trigger=shake, repeatable=true begin} Ding. {end card}
        {wait when story.never begin} Hush. {end wait}
        """,
        visits=5,
    )
    [dead_end] = found.dead_ends
    assert (found.can_finish, dead_end.is_loop, dead_end.route.steps) == (False, False, [])
    assert dead_end.at.line == 2


@pytest.mark.parametrize(
    ("story", "can_finish"),
    [
        ("[#top]\n+ [Again]\n  -> top", False),
        (
            "[#mine]\n+ {(story.ore or 0) < 90} [Dig]\n  {set story.ore = story.ore + 1}\n"
            "  -> mine\n+ {story.ore >= 90} [Retire]",
            True,
        ),
    ],
)
def test_going_round_on_purpose_is_no_dead_end(story, can_finish):
    found = explored(story, visits=5)
    assert (found.can_finish, found.dead_ends) == (can_finish, [])


@pytest.mark.parametrize(
    ("obstacle", "by_touch", "stand_ins"),
    [
        ('{scan target="GATE-7" begin} Find it. {end scan}', True, ["scan"]),
        ("{waypoint mill, circle(@(48.1, 17.1), 20) begin} Go. {end waypoint}", True, []),
        ("{wait when context.tilt.x > 40 begin} Tip it. {end wait}", False, ()),
        ("{wait escape=60 when context.tilt.x > 40 begin} Tip it. {end wait}", True, []),
        ("{wait when context.time.hour = 3 begin} Not yet. {end wait}", True, []),
        (
            '[#ask]\n{input name=story.word}\n{if story.word != "moth" begin} -> ask {end if}',
            True,
            [],
        ),
    ],
)
def test_it_gets_past_the_world_and_says_whether_touch_alone_does(obstacle, by_touch, stand_ins):
    found = explored(f"{obstacle}\n[#beyond]\nDone.", visits=15)
    assert (found.unreached_passages, found.dead_ends, found.faults) == ([], [], [])
    assert (found.touch.can_finish, found.touch.stand_ins) == (by_touch, stand_ins)


def test_a_mistake_that_shows_only_in_play_is_reported_with_its_route():
    [fault] = explored("{set story.n = 0}\n* [Safe]\n* [Share]\n  {1 / story.n}", visits=5).faults
    assert (fault.record.code, fault.route.steps) == (
        "eval/division-by-zero",
        [{"choose": "Share"}],
    )


def test_the_command_fails_on_a_dead_end_and_says_the_same_each_time(tmp_path):
    pit = "* [Home]\n* [Pit]\n  {triggers off}\n  * * hidden [&rope]\n- Bye."
    (story := tmp_path / "pit.rea").write_text('{define action rope scan="rope"}\n' + pit)
    arguments = ["explore", str(story), "--visits", "10"]
    told = CliRunner().invoke(app, arguments)
    assert told.exit_code == 1
    assert '1. choose "Pit"' in told.output
    [dead_end] = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["dead_ends"]
    assert f"--seed {dead_end['route']['seed']} --now {dead_end['route']['now']}" in told.output
