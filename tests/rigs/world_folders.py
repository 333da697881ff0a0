"""Small worlds on disk, in which to discard any hazard is to win, and to end a turn is to lose."""

import json

NOTHING = {"kind": "None"}
LAMP = {"id": "lamp", "name": "The *old* {lamp}", "match": "^LAMP-17$", "template": "Heave"}


def write_world(data, id, name=None, boons=(), hazard="Ditch"):
    folder = data / "worlds" / id
    folder.mkdir(parents=True, exist_ok=True)
    hazard_id = f"{id} {hazard}"
    template = {
        "kind": "world",
        "name": hazard,
        "cost": 9,
        "keywords": [],
        "discardable": True,
        **dict.fromkeys(("onDraw", "onCleared", "onPartialClear"), NOTHING),
        "onDiscarded": {"kind": "SurviveWorld"},
        "onEndOfTurn": {"kind": "Damage", "amount": 50},
    }
    acts = [{"cards": [{"templateId": hazard_id, "count": 4}]} for _ in range(3)]
    acts[-1]["cards"].append({"templateId": "The Walker", "count": 1})
    cards = {"worldId": id, "cardTemplates": {hazard_id: template}, "boonTriggers": list(boons)}
    (folder / "cards.json").write_text(json.dumps(cards | {"deckComposition": {"acts": acts}}))
    if name:
        display = {"name": name, "tagline": "Wet.", "story": "Very wet."}
        (folder / "meta.json").write_text(json.dumps({"id": id, "display": display}))
    return folder
