from dataclasses import replace

import pytest

from kiosk.engine import Reading
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.commands import Act, Choose, GiveUp, GoOn, Input, SkipGame, Undo
from kiosk.package.story import load_story
from kiosk.package.worlds import open_worlds
from kiosk.rea.compiler import compile_story
from kiosk.rea.worlds import keys_for, story_for
from kiosk.site.stories.checks import check_story
from kiosk.worlds.actions import ChooseBoon, Discard, EndTurn, GrantBoon
from tests.rigs.visitor import NOON, Visitor, compiled
from tests.rigs.world_folders import LAMP, write_world

STORY = """
[#shore]
+ [Wade] The tide turns.
{world id="salt-marsh"}
Won {story.world.salt-marsh.won}, gave up {story.world.salt_marsh.gave_up},
{story.world.salt-marsh.wins} of {story.world.salt-marsh.games}.
-> shore
"""


@pytest.fixture(scope="module")
def marsh(tmp_path_factory):
    horn = {"id": "horn", "trigger": "nfc", "template": "Heave", "repeatable": True}
    folder = write_world(tmp_path_factory.mktemp("data"), "salt-marsh", boons=[LAMP, horn])
    return open_worlds(folder).playable["salt-marsh"]


@pytest.fixture
def visit(marsh):
    return lambda story=STORY, **options: Visitor(story, worlds={"salt_marsh": marsh}, **options)


def win(visitor):
    hazard = next(card for card in visitor.game.table.hand if card.kind == "world")
    return visitor.do(Act(Discard(hazard.serial)))


def test_a_story_plays_games_and_reads_their_results(visit):
    visitor = visit().choose("Wade")
    assert (visitor.words, visitor.waiting, visitor.game.then) == (
        "The tide turns.",
        "game",
        "story",
    )
    for early in (GoOn(), Act(Discard(999)), Act(GrantBoon("lamp")), Choose(0)):
        assert visitor.send(early) == "refused"
    assert win(visitor).game.table.result.won
    assert (visitor.send(Act(EndTurn())), visitor.send(GiveUp())) == ("refused", "refused")
    assert visitor.do(GoOn()).words == "Won true, gave up false, 1 of 1."
    visitor.choose(0).do(Act(EndTurn()))
    assert visitor.do(GoOn()).words == "Won false, gave up false, 1 of 2."
    assert visitor.choose(0).do(GiveUp()).words == "Won false, gave up true, 1 of 3."
    assert visitor.choose(0).do(SkipGame(won=True)).words == "Won true, gave up false, 2 of 4."
    assert visitor.codes == []


def test_a_game_is_dealt_from_the_readings_stream(visit):
    def deal(visitor):
        return tuple(card.serial for card in visitor.choose(0).game.table.hand)

    visitor = visit()
    assert deal(visitor) == deal(visit()) != deal(visit(seed=2))
    assert deal(visitor.do(GiveUp())) != deal(visit())


def test_a_card_interrupts_a_game_and_undo_never_crosses_one(visit):
    bell = "{define card bell trigger=scan, match=bell begin}Ding.\n* [Hush]\n{end card}"
    visitor = visit(bell + STORY).choose(0)
    table = visitor.game.table
    assert visitor.send(Undo()) == "refused"
    assert (visitor.scan("bell"), visitor.words, visitor.game) == ("ok", "Ding.", None)
    assert (visitor.scan("LAMP-17"), visitor.send(Act(EndTurn()))) == ("busy", "refused")
    assert (visitor.choose("Hush").game.table, visitor.can_undo) == (table, False)
    assert not visitor.do(Act(EndTurn())).can_undo
    assert not visitor.do(GoOn()).can_undo


def test_a_timer_can_take_the_story_out_of_a_game(visit):
    visitor = visit(
        '{timer duration=60 begin}\n{world id="salt-marsh"}\n{end timer}\n'
        "Late {story.world.salt-marsh.won} {story.world.salt-marsh.playing}."
    )
    assert visitor.wait(59).game
    assert visitor.wait(1).words == "Late false false."


def test_a_boon_is_offered_only_in_its_game_and_once_in_each(visit):
    visitor = visit()

    def why():
        [verdict] = visitor.reading.explain(Input("scan", "LAMP-17")).verdicts
        return verdict.name, verdict.obstacle

    assert (visitor.scan("LAMP-17"), why()) == ("no_match", (LAMP["name"], "when"))
    assert visitor.choose(0).scan("LAMP-17") == "ok"
    assert (visitor.game.table.offer.name, visitor.blocks) == (LAMP["name"], ())
    assert visitor.do(Act(ChooseBoon(0))).game.table.hand[-1].template == "Heave"
    assert (visitor.scan("LAMP-17"), why()[1]) == ("no_match", "drawn")
    for _ in range(2):
        assert visitor.sense("nfc") == "ok"
        visitor.do(Act(ChooseBoon(0)))
    assert win(visitor).sense("nfc") == "no_match"
    assert visitor.do(GoOn()).choose(0).scan("LAMP-17") == "ok"


def test_a_boon_can_be_bound_obeys_the_fence_and_comes_before_the_storys_card(visit):
    visitor = visit(bindings=Bindings([Binding("scan", "case 4", "salt_marsh_lamp")])).choose(0)
    assert {"scan", "nfc"} <= visitor.reading.usable_kinds
    assert (visitor.scan("case 4"), bool(visitor.game.table.offer)) == ("ok", True)
    assert visit("{triggers off}" + STORY).choose(0).scan("LAMP-17") == "fenced"
    visitor = visit("{define card any trigger=scan, priority=9 begin}A lamp.{end card}" + STORY)
    assert (visitor.choose(0).scan("LAMP-17"), visitor.words) == ("ok", "")
    assert (visitor.scan("LAMP-17"), visitor.words) == ("ok", "A lamp.")


def test_an_unknown_or_broken_world_is_a_record_and_the_story_goes_on(tmp_path):
    write_world(tmp_path, "salt-marsh")
    (write_world(tmp_path, "fen") / "cards.json").write_text('{"worldId": "fen"}')
    (tmp_path / "tale.rea").write_text(
        '{world id="salt-mrash"}\n{world id="fen"}\n{set story.w = "x"}{world id=story.w}\nHome.'
    )
    story = load_story(tmp_path)
    diagnostics = [diagnostic for diagnostic in check_story(story) if diagnostic.file == "tale.rea"]
    assert [each.code[5:] for each in diagnostics] == [
        "unknown-world",
        "broken-world",
        "unknown-world",
    ]
    assert diagnostics[0].hint == "Did you mean `salt-marsh`?"
    assert Reading.start(story.program, 1, NOON).view.page[0].text == "Home."


def test_a_boon_that_no_device_can_trigger_gets_a_warning(tmp_path):
    story = load_story(write_world(tmp_path, "fen", boons=[LAMP | {"trigger": "scann"}]))
    [diagnostic] = [each for each in check_story(story) if each.code.startswith("link/")]
    assert (diagnostic.file, diagnostic.hint) == ("worlds/fen/cards.json", "Did you mean `scan`?")


def test_each_record_about_a_boon_points_at_that_boon(tmp_path):
    boons = [LAMP | {"id": id, "match": id, "trigger": "scann"} for id in ("lamp", "horn")]
    folder = write_world(tmp_path, "fen", boons=boons).rename(tmp_path / "fen")
    text = (folder / "cards.json").read_text().replace('{"id"', '\n{"id"')
    (folder / "cards.json").write_text(text)
    diagnostics = [
        each for each in check_story(load_story(folder)) if each.code.startswith("link/")
    ]
    assert [(each.file, each.line) for each in diagnostics] == [
        ("cards.json", 2),
        ("cards.json", 3),
    ]


def test_a_lone_world_is_dealt_again_after_a_result_but_not_after_giving_up(marsh):
    program = compile_story([story_for(["marsh"])], worlds={"marsh": marsh})
    reading = Reading.start(program, 1, NOON)
    for games in (1, 3):
        view = reading.apply(GiveUp())
        assert (view.game, [offer.games for offer in view.worlds]) == (None, [games])
        reading = Reading.restore(program, reading.save())
        assert reading.apply(Choose(0)).game.games == games + 1
        reading.apply(Act(EndTurn()))
        assert reading.apply(GoOn()).game.games == games + 2
    assert program.diagnostics + reading.diagnostics == []


def test_a_saved_game_that_no_longer_fits_begins_again(visit, tmp_path):
    save = visit().choose(0).do(Input("scan", "LAMP-17")).reading.save()
    edited = open_worlds(write_world(tmp_path, "salt-marsh", hazard="Creek")).playable["salt-marsh"]
    reading = Reading.restore(compiled(STORY, worlds={"salt_marsh": edited}), save)
    assert (reading.view.game.moves, reading.diagnostics[0].code) == (0, "flow/save-position-lost")
    assert Reading.restore(compiled(STORY), save).view.choices == ("Wade",)


def test_world_select_is_safe_with_any_ids_and_names(marsh):
    ids = ["a-b", "a_b", '"} {end', "3", "begin", "霧", "e\u0301", "", "a b\n* [x]"]
    name = "{1 / 0} [x] *y* -> z \\"
    worlds = {
        key: replace(marsh, id=id, meta={"display": {"name": name}})
        for id, key in keys_for(ids).items()
    }
    program = compile_story([story_for([*worlds])], worlds=worlds)
    reading = Reading.start(program, 1, NOON)
    for index, id in enumerate(ids):
        assert reading.view.choices == (name,) * len(ids)
        game = reading.apply(Choose(index)).game
        assert (game.world.id, game.games, game.then) == (id, index + 1, "select")
        offer = reading.apply(SkipGame(won=True)).worlds[index]
        assert (offer.world.id, offer.games, offer.wins) == (id, 1, 1)
    assert program.diagnostics + reading.diagnostics == []
