"""The pages round a world's game, on a small panel with large text."""

import json

from tests.rigs.worlds import add, card, does, hazard, hurt, push
from tests.ui.test_sizes import Measured

SHARED = (
    card("Shove", push(9)),
    card("Summon Door", add("Door")),
    hazard("The Walker", onDiscarded=add("Door")),
    hazard("Door", 1, onCleared=does("SurviveWorld")),
    hazard("Stile", 1, onEndOfTurn=does("SurviveWorld")),
    hazard("Bog", 1, "Lockdown", onEndOfTurn=hurt(99)),
)
MARSH = {
    "id": "marsh",
    "display": {"name": "Salt Marsh", "tagline": "Mind your feet.", "story": "The tide turns."},
    "help": {"mechanics": [{"title": "Sinking", "detail": "Never stand still."}]},
}


def write_worlds(folder):
    """Ending the first turn wins in the meadow, and loses in the marsh."""

    def world(name, template):
        act = [{"templateId": template, "count": 3}]
        acts = act, act, [*act, {"templateId": "The Walker", "count": 1}]
        return {"worldId": name, "deckComposition": {"acts": [{"cards": each} for each in acts]}}

    templates = {each["id"]: {k: v for k, v in each.items() if k != "id"} for each in SHARED}
    starter = {"worldId": "starter", "starterDeck": [{"templateId": "Shove", "count": 9}]}
    for path, content in {
        "allCards.json": {"cardTemplates": templates},
        "starterDecks/starter.json": starter,
        "worlds/marsh/cards.json": world("marsh", "Bog"),
        "worlds/marsh/meta.json": MARSH,
        "worlds/meadow/cards.json": world("meadow", "Stile"),
    }.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(json.dumps(content))
    return folder


def test_losing_giving_up_winning_and_the_next_visitor(tmp_path):
    def whole():
        kiosk.settle()
        assert kiosk.report("measure")["faults"] == []

    panel = {"size": (800, 480), "settings": "visit.idle_after = 1000"}
    worlds, large = write_worlds(tmp_path / "fens"), {"text_scale": 2, "calm": True}
    with Measured(tmp_path, worlds, preferences=large, **panel) as kiosk:
        kiosk.see("Mind your feet.")
        assert not kiosk.things(spoken="Bag")
        whole()
        kiosk.tap("Salt Marsh")
        kiosk.see("The tide turns.")
        whole()
        kiosk.tap("How to play", kind="PushButton", within="InterstitialPage")
        kiosk.see("Play cards on hazards")
        whole()
        kiosk.tap("", spoken="Close")
        kiosk.tap("Begin")
        kiosk.see("pick it up")
        kiosk.tap("End turn")
        kiosk.see("You have 10 health")
        whole()
        kiosk.select("End turn")
        kiosk.see("Bog cost you 99 health. Your health ran out.")
        whole()
        kiosk.select("Play again")
        kiosk.see(kind="Board")
        kiosk.menu("Give up")
        kiosk.tap("Give up", within="Dialog")
        kiosk.tap("Meadow")
        kiosk.tap("Begin")
        assert "lose" not in kiosk.see("Hazards take").text
        kiosk.tap("End turn")
        kiosk.see("Through the Door!")
        kiosk.tap("Another world")
        kiosk.key("next")
        kiosk.report("pace 0.3")
        kiosk.key("select")
        assert kiosk.things(kind="Poster"), "the second half of a double press"
        kiosk.report("pace 1")
        assert kiosk.see("Meadow", kind="Poster").spoken == "Meadow\nWon"

        kiosk.skip(1000)
        kiosk.skip(31)
        kiosk.tap("Touch to begin")
        assert kiosk.see("Meadow", kind="Poster").spoken == "Meadow"
