"""Worlds go through every command that takes a story."""

import asyncio
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.cli import app
from kiosk.engine.commands import Act, Choose, GiveUp, GoOn, SkipGame
from kiosk.field.recording.entries import Given
from kiosk.field.recording.file import entry_from, entry_line
from kiosk.package.story import load_story
from kiosk.reports.visit_files import as_html
from kiosk.site.journal import Journal
from kiosk.site.journal import store as ledger
from kiosk.storage.store import Store
from kiosk.visit.visit import Visit, local_time
from kiosk.worlds.actions import ChooseBoon, Discard, EndTurn, Play
from tests.rigs import tracks
from tests.rigs.live_library import Unit
from tests.rigs.visits import handle
from tests.rigs.world_folders import LAMP, write_world

TALE = """
{world id="fen"}
{if story.world.fen.won begin}
* [Cheer]
{else}
* [Sigh]
{end if}
{zone gate, circle(@(48, 17), 30)}
The end.
"""


@pytest.fixture
def data(tmp_path):
    write_world(tmp_path / "wetlands", "fen", "The Fen", boons=[LAMP])
    write_world(tmp_path / "wetlands", "salt-marsh")
    (tmp_path / "wetlands/worlds/starters").mkdir()
    deck = {"worldId": "starter", "starterDeck": [{"templateId": "Press On", "count": 13}]}
    (tmp_path / "wetlands/worlds/starters/starter.json").write_text(json.dumps(deck))
    return tmp_path / "wetlands"


def wayside(*arguments, typed=None, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def views(path, *commands):
    lines = "".join(json.dumps(command) + "\n" for command in commands)
    printed = wayside("play", path, "--json", "--seed", 1, typed=lines)
    return [json.loads(line) for line in printed.splitlines()]


def test_worlds_are_selected_and_played_as_json(data):
    select, game = views(data, {"choose": "The Fen"})
    assert [world["id"] for world in select["worlds"]] == ["fen", "salt-marsh"]
    card = next(card for card in game["game"]["hand"] if card["playable"])
    target = card["ways"][0]["needs"][0]["candidates"][0]
    wrong = [[], {"play": "1"}, {"play": 1, "aim": 2}, {"play": 1, "thawed": 2}, {"boon": 0}]
    *refused, played, won, back = views(
        data,
        {"choose": 0},
        *({"act": each} for each in wrong),
        {"act": {"play": card["serial"], "target": target}},
        {"act": {"discard": target}},
        {"go_on": True},
    )[2:]
    assert {view["result"] for view in refused} == {"refused"}
    assert "progress" in [event["kind"] for event in played["game"]["events"]]
    assert (won["waiting"], won["game"]["result"]["won"]) == ("game", True)
    assert ([world["wins"] for world in back["worlds"]], "game" in back) == ([1, 0], False)


def test_a_person_plays_in_a_terminal(data):
    hand = views(data / "worlds/fen")[0]["game"]["hand"]
    typed = f"play {hand[-1]['serial']} on {hand[0]['serial']}\nscan LAMP-17\nboon 1\nend\ngo on\n"
    shown = wayside("play", data / "worlds/fen", "--seed", 1, typed=typed)
    assert ("1/9" in shown, "boon 1: Heave" in shown, "Lost. " in shown) == (True, True, True)
    assert "Not possible" not in shown


@pytest.mark.parametrize("inside", ["", "worlds", "worlds/fen"])
def test_worlds_are_checked_labelled_packed_and_installed(data, tmp_path, inside):
    source, archive = data / inside, tmp_path / "packed.reast"
    assert "error" not in wayside("check", source)
    assert "LAMP-17" in wayside("codes", source)
    wayside("labels", source, "-o", tmp_path / "labels.pdf")
    wayside("pack", source, "-o", archive)
    unit = Unit(tmp_path / "unit")
    unit.does("install", source)
    original = load_story(source)
    assert original.program.worlds["fen"].starter[0].count == 13
    with unit.started() as live_library:
        [installed] = live_library.library.editions
    for copy in (load_story(archive), installed.story):
        assert copy.program.worlds == original.program.worlds
        assert copy.package.id == original.package.id


def test_a_folder_in_which_no_world_can_be_played_is_refused_in_a_line(data):
    (data / "worlds/fen/cards.json").write_text("{")
    [line] = wayside("play", data / "worlds/fen", status=2).splitlines()
    assert "no world can be played: worlds/fen/cards.json" in line
    warning, view = wayside("play", data, "--json").splitlines()
    assert 'The world "fen" has errors' in warning
    assert json.loads(view)["game"]["world"] == "salt-marsh"


def test_explore_and_walk_get_through_a_game(data, tmp_path):
    assert "goes round" in wayside("explore", data, "--visits", 5)
    assert "(worlds)" not in wayside("explore", data / "worlds/fen", "--visits", 5)
    (data / "tale.rea").write_text(TALE)
    findings = json.loads(wayside("explore", data, "--visits", 20, "--json"))
    assert (findings["finished"], findings["unoffered_choices"]) == (20, [])
    track = tmp_path / "walk.gpx"
    track.write_text(tracks.gpx(tracks.trk([tracks.point((48, 17), n) for n in range(20)])))
    assert json.loads(wayside("walk", data, track, "--json"))["places"][0]["entered"] == 1


def test_a_boon_comes_over_the_bus_and_the_journal_counts_games(data, tmp_path):
    bus, store = Bus(), Store(tmp_path / "w.db")
    journal = Journal(store)
    visit = Visit(load_story(data), None, bus, observers=[journal.observe])
    journal.begin(visit)
    handle(visit, Choose(0))
    bus.publish(TriggerEvent("scan", "LAMP-17", "test", bus.clock()))
    handle(visit, bus.take())
    for command in (Act(ChooseBoon(0)), Act(EndTurn()), GoOn(), Choose(1), GiveUp()):
        handle(visit, command)
    asyncio.run(journal.flush())
    book = ledger.read(store)
    store.close()
    counted = {f"{each.measure} {each.subject}".strip() for each in book.entries}
    assert counted >= {"finished", "game lost:The Fen", "game gave up:Salt Marsh"}
    assert "trigger scan:fen_lamp" in counted
    assert b"Gave up" in as_html(book, local_time().date())


def test_a_recorded_walk_keeps_what_was_done_in_a_game():
    actions = Play(1, 2, 0, 3, (4, 5)), Discard(1), EndTurn(), ChooseBoon(0)
    for command in (*map(Act, actions), GiveUp(), GoOn(), SkipGame(won=True)):
        assert entry_from(entry_line(Given(1, command))) == Given(1, command)


def test_a_story_with_no_world_is_played_without_the_rules(tmp_path):
    (tmp_path / "tale.rea").write_text("Hello.")
    command = [sys.executable, "-X", "importtime", "-m", "kiosk.cli", "play", tmp_path, "--json"]
    imported = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    assert "kiosk.engine.handlers.worlds" in imported
    assert not [
        name for name in ("worlds.game", "worlds.model", "package.worlds") if name in imported
    ]
