"""A saved game meets damage, a newer version and an edited world."""

import json
from dataclasses import replace

import pytest

from kiosk.worlds.actions import EndTurn
from kiosk.worlds.game import Game
from kiosk.worlds.saves import GameSaveError
from tests.rigs.worlds import CALM, IDLE, Table, card, hazard, held

# As the first version wrote it. Every later one must open it.
FORMAT_1 = """{"format": 1, "world": "trial", "chance": "2a", "turn": 2, "act": 1, "hp": 7,
"energy": 1, "light": 0, "heat": 0, "brace": 0, "guard": 0, "pending_destroys": 0,
"progress_this_turn": 2, "serial": 4, "hand": [
{"serial": 1, "template": "Calm", "kind": "world", "progress": 2, "applied": [["Lockdown", 3]]},
{"serial": 2, "template": "Idle", "kind": "player", "frozen": 2}],
"player_deck": [{"serial": 3, "template": "Idle", "kind": "player"}], "discard": [],
"world_deck": [], "waiting_acts": [[{"serial": 4, "template": "Calm", "kind": "world"}]],
"queued": [["Alarm", 1]], "offers": [["Gifts", ["Idle"], 1, false]], "granted": ["lamp"],
"result": null, "events": [["progress", 1, "Calm", 2, ""]]}"""


def test_the_first_format_opens():
    view = Game.restore(Table().game.world, json.loads(FORMAT_1)).view()
    assert [(each.cost, each.progress, each.frozen) for each in view.hand] == [
        (12, 2, 0),
        (0, 0, 2),
    ]
    assert (view.hp, view.acts, view.offer.name) == (7, 2, "Gifts")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 2}, "newer"),
        ({"world": "other"}, "another world"),
        ({"hp": "7"}, "hp is wrong"),
        ({"hp": 0}, "hp is wrong"),
        ({"hand": None}, "hand is wrong"),
        ({"serial": 3}, "numbered"),
        ({"player_deck": [{"serial": 3, "template": "Calm", "kind": "world"}]}, "wrong pile"),
    ],
)
def test_a_damaged_save_is_refused_with_its_cause(change, reason):
    with pytest.raises(GameSaveError, match=reason):
        Game.restore(Table().game.world, json.loads(FORMAT_1) | change)


def test_a_save_follows_edits_to_its_world_until_too_little_is_left():
    game = Table(CALM, held(hazard("Gone"), Alarm=2), card("Turned"), IDLE).game
    cards = dict(game.world.catalogue)
    del cards["Gone"]
    cards["Turned"] = replace(cards["Calm"], id="Turned")
    cards["Calm"] = replace(cards["Calm"], cost=4)
    edited = Game.restore(replace(game.world, catalogue=cards), game.save())
    assert [(each.name, each.cost) for each in edited.view().hand] == [("Calm", 4), ("Idle", 0)]
    edited.apply(EndTurn())
    assert not edited.over

    del cards["Idle"]
    with pytest.raises(GameSaveError, match="changed too much"):
        Game.restore(replace(game.world, catalogue=cards), game.save())
