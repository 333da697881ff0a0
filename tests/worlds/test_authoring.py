"""Each test breaks a sound world in one way, and looks for the rule's label."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from kiosk.authoring.worlds.new import recipe
from kiosk.worlds.catalogue import read
from kiosk.worlds.checks import AssetFile, lint
from kiosk.worlds.model import HOOKS, CardCopies

GONE = object()
CARDS, THEME, META = (f"worlds/moor/{name}.json" for name in ("cards", "theme", "meta"))
TEMPLATES, ACTS = (CARDS, "cardTemplates"), (CARDS, "deckComposition", "acts")
PROWLER, POLE = (*TEMPLATES, "moor-prowler"), (*TEMPLATES, "moor-long-pole")
SHARED = ("allCards.json", "cardTemplates")


def effect(kind, **fields):
    return {"kind": kind, **fields}


def player(does):
    return {"kind": "player", "name": "A card", "insetKey": does["kind"], "effect": does}


def hazard(**hooks):
    card = {"kind": "world", "name": "A hazard", "cost": 2, "keywords": [], "discardable": True}
    card |= {"insetKey": f"inset-{len(hooks)}", "canExile": False}
    return card | {hook: hooks.get(hook, effect("None")) for hook in HOOKS}


def world(id):
    return {f"worlds/{id}/{name}": file for name, file in recipe(id, id).items()}


def folder(*changes, others=()):
    """Each change is a path into the files, and then the new value."""
    templates = {
        "The Walker": hazard(onDiscarded=effect("AddWorldCardToDeck", template="Door")),
        "Door": hazard(onCleared=effect("SurviveWorld")),
        "Push": player(effect("DealProgress", base=2)),
    }
    deck = {"worldId": "starter", "starterDeck": [{"templateId": "Push", "count": 10}]}
    files = {"allCards.json": {"cardTemplates": templates}, "starterDecks/starter.json": deck}
    for id in ("moor", *others):
        files |= world(id)
    for *path, key, value in changes:
        holder = reduce(getitem, path, files)
        if value is GONE:
            del holder[key]
        else:
            holder[key] = deepcopy(value)
    return files


def load(files):
    return read({k: v if isinstance(v, str) else json.dumps(v, indent=1) for k, v in files.items()})


def findings(files, severity):
    catalogue = load(files)
    found = (
        *catalogue.diagnostics,
        *lint(catalogue, lambda _, k: [AssetFile(k, "picture", (600, 600))]),
    )
    return [finding for finding in found if finding.severity == severity]


def labels(files, severity):
    return {finding.code.removeprefix("world/") for finding in findings(files, severity)}


def test_the_recipe_breaks_no_rule():
    assert findings(folder(), "error") == findings(folder(), "warning") == []


@pytest.mark.parametrize(
    ("label", "change"),
    [
        ("RULE0", (CARDS, "worldId", "fen")),
        ("RULE0", (CARDS, "worldId", "Moor_Land")),
        ("RULE0", (CARDS, "worldId", GONE)),
        ("N1", (*TEMPLATES, "Summon Door", player(effect("None")))),
        ("N1", (*TEMPLATES, "Push", player(effect("None")))),
        ("N1", (CARDS, "threatTemplateId", "The Walker")),
        ("N2", (CARDS, "threatTemplateId", "Nobody")),
        ("N2", (CARDS, "threatTemplateId", "Push")),
        ("D1", (CARDS, "deckComposition", GONE)),
        ("D1", (*ACTS, 0, GONE)),
        ("D1", (*ACTS, 2, "cards", [])),
        ("D2", ("starterDecks/starter.json", "starterDeck", [])),
        ("D1", (*ACTS, 2, "cards", -1, GONE)),
        ("D1", (*ACTS, 2, "cards", -1, "count", 2)),
        ("D1", (*ACTS, 0, "cards", 0, "count", 10**9)),
        ("D1", (*ACTS, 0, "cards", 0, "count", 500)),
        ("D1", (*ACTS, 0, "cards", 0, "templateId", "Nobody")),
        ("D1", (*ACTS, 0, "cards", 0, "templateId", "Push")),
        ("D2", ("starterDecks/starter.json", "starterDeck", 0, "templateId", "Door")),
        ("D2", (CARDS, "starterDeck", [])),
        ("D2", (META, "starterDeck", "nobody")),
        ("D2", (CARDS, "boonTriggers", [{"id": "lamp"}])),
        ("D2", (CARDS, "boonTriggers", [{"id": "lamp", "template": "Push", "match": "("}])),
        ("C1", (*POLE, "effect", "kind", "Teleport")),
        ("C1", (*POLE, "effect", "base", GONE)),
        ("C1", (*POLE, "effect", effect("Sequence", steps=[]))),
        ("C1", (*POLE, "effect", effect("ReturnWorldCards", min=2, max=1))),
        ("C1", (*POLE, "effect", effect("GainCard", template="Nobody"))),
        ("C1", (*POLE, "effect", effect("GainCard", template="Door"))),
        ("C1", (*POLE, "effect", effect("GainRandomCard", setId="none", setName="None"))),
        ("C2", (*PROWLER, "keywords", ["Flying"])),
        ("C2", (*POLE, "effect", "bonus", "tag", "Flying")),
        ("C2a", (*PROWLER, "keywords", ["Concealed:deep"])),
        ("C2a", (*PROWLER, "appliedKeywords", [])),
        ("C3", (*PROWLER, "onCleared", GONE)),
        ("C3", (*PROWLER, "cost", True)),
        ("C3", (*POLE, "effect", GONE)),
        ("C3a", (CARDS, "onEndOfTurnPassive", "None")),
        ("C4", (*POLE, "exhaust", "yes")),
        ("C4a", (*POLE, "canExile", 0)),
        ("W3", (CARDS, "{")),
        ("W3", (CARDS, "[" * 101 + "]" * 101)),
        ("W3", (CARDS, GONE)),
        ("W3", ("allCards.json", "")),
    ],
)
def test_an_error_has_its_label_and_stops_the_world(label, change):
    catalogue = load(folder(change))
    assert labels(folder(change), "error") == {label}
    assert (catalogue.worlds, catalogue.broken) == ({}, ("moor",))


@pytest.mark.parametrize(
    ("label", "change"),
    [
        ("RULE0", (THEME, "worldId", "fen")),
        ("RULE0", (META, "id", "fen")),
        ("V1", (THEME, "intrusionHue", "green")),
        ("V1", (THEME, "backdrop", GONE)),
        ("W3", (THEME, "{")),
        ("W3", (META, "display", "difficulty", "hard")),
        ("C1", (*SHARED, "Of another world", player(effect("Teleport")))),
    ],
)
def test_an_error_outside_the_game_leaves_it_playable(label, change):
    assert labels(folder(change), "error") == {label}
    assert list(load(folder(change)).worlds) == ["moor"]


@pytest.mark.parametrize(
    ("label", "change"),
    [
        ("N2", (CARDS, "threatTemplateId", GONE)),
        ("D1", (*ACTS, 0, "cards", [])),
        ("D1", (*ACTS, 0, "cards", 0, "templateId", "The Walker")),
        ("C1", (*PROWLER, "onCleared", effect("ReturnWorldCards", min=0, max=1))),
        ("C1", (*PROWLER, "keywords", ["Concealed:2"])),
        ("C1", (*POLE, "effect", effect("SurviveWorld"))),
        ("C1a", (*PROWLER, "onCleared", effect("DestroySelf"))),
        ("C1a", (*SHARED, "In no deck", hazard(onDraw=effect("DestroySelf")))),
        ("C3", (*PROWLER, "onDraw", GONE)),
        ("C3", (*PROWLER, "persistent", True)),
        ("C3", (*POLE, "exhuast", True)),
        ("C3a", (CARDS, "onEndOfTurnPassive", effect("DealProgress", base=1))),
        ("C4", (*PROWLER, "exhaust", True)),
        ("C4a", (*SHARED, "Door", "canExile", GONE)),
        ("V2", (THEME, "frameStyle", "connectorDestroy", 0x3366FF)),
        ("V2", (THEME, "frameStyle", "connectorReturn", "#FF3311")),
        ("W1", (THEME, GONE)),
        ("W2", (*POLE, "insetKey", "moor-inset-prowler")),
    ],
)
def test_a_heuristic_only_warns(label, change):
    assert (labels(folder(change), "error"), labels(folder(change), "warning")) == (set(), {label})


def test_worlds_that_are_alike_are_told_so():
    hue = recipe("moor", "")["theme.json"]["intrusionHue"]
    twins = folder(("worlds/fen/theme.json", "intrusionHue", hue), others=["fen"])
    assert labels(twins, "warning") == {"D2", "SV1", "V1"}
    unlike = [
        (*POLE, "energyCost", 2),
        (*TEMPLATES, "moor-take-heart", "exhaust", True),
        (THEME, GONE),
    ]
    assert labels(folder(*unlike, others=["fen"]), "warning") == {"W1"}
    verbs = (META, "signatureVerb", "Tend"), ("worlds/fen/meta.json", "signatureVerb", "tend")
    assert labels(folder(*unlike, *verbs, others=["fen"]), "warning") == {"W1", "SV1"}


def test_a_finding_has_its_line_column_path_and_hint():
    files = folder((*POLE, "effect", effect("Sequence", steps=[effect("Heel", amount=1)])))
    [found] = findings(files, "error")
    line = json.dumps(files[CARDS], indent=1).split("\n")[found.line - 1]
    assert (found.file, line[found.column - 1 :]) == (CARDS, '"kind": "Heel",')
    assert found.path == '$.cardTemplates["moor-long-pole"].effect.steps[0].kind'
    assert found.hint == 'Did you mean "Heal"?'


def test_both_layouts_give_one_world():
    inline, shared = folder(), folder()
    inline["worlds/starters/basic.json"] = inline.pop("allCards.json")
    inline["worlds/starters/starter.json"] = inline.pop("starterDecks/starter.json")
    shared["allCards.json"]["cardTemplates"] |= shared[CARDS].pop("cardTemplates")
    assert load(inline).worlds["moor"] == load(shared).worlds["moor"]


def test_a_shared_template_written_twice_stops_only_the_world_that_uses_it():
    files = folder(others=["fen"])
    for id in ("moor", "fen"):
        templates = files[f"worlds/{id}/cards.json"].pop("cardTemplates")
        files["allCards.json"]["cardTemplates"] |= templates
    twice = '{"cardTemplates": {"fen-prowler": ' + json.dumps(hazard()) + ","
    files["allCards.json"] = json.dumps(files["allCards.json"]).replace(
        '{"cardTemplates": {', twice
    )
    assert labels(files, "error") == {"N1"}
    assert (list(load(files).worlds), load(files).broken) == (["moor"], ("fen",))


def test_what_is_built_in_does_not_hide_what_a_folder_has_lost():
    basics = {f"basics/{k}": json.dumps(v) for k, v in folder().items() if "moor" not in k}

    def told(*changes):
        files = {name: json.dumps(file) for name, file in folder(*changes).items()}
        return {
            (each.code.removeprefix("world/"), each.severity)
            for each in read(files, basics).diagnostics
        }

    assert told(("allCards.json", GONE), ("starterDecks/starter.json", GONE)) == set()
    assert told((*SHARED, "Door", GONE)) == {("C1", "error")}
    assert told((*SHARED, "The Walker", GONE)) == {("D1", "error")}
    assert told(("starterDecks/starter.json", GONE)) == {("D2", "warning")}


def test_other_spellings_load():
    files = folder(
        (*PROWLER, "keywords", ["Hidden", "Concealed:2"]),
        (*PROWLER, "cost", 3.0),
        (*PROWLER, "name", "Grey\xa0old\nwolf\0"),
        (*PROWLER, "fx", [{"kind": "Clear", "key": "howl"}, {"kind": "Nap", "key": "snore"}]),
        (*PROWLER, "flavour", {"any": ["thing"]}),
        (*PROWLER, "rarity", None),
        (*POLE, "effect", effect("GainAlarmGuard", amount=1)),
        (THEME, "intrusionHue", 0x00BBAA),
    )
    moor = load(files).worlds["moor"]
    prowler = moor.catalogue["moor-prowler"]
    assert (prowler.keywords, prowler.cost) == ({"Obstructed": 0, "Concealed": 2}, 3)
    assert (prowler.name, prowler.fx) == ("Grey old wolf", {"Clear": "howl"})
    assert moor.catalogue["moor-long-pole"].effect.kind == "GainKeywordGuard"
    assert moor.theme["intrusionHue"] == "#00bbaa"


def test_a_theme_of_another_world_gives_the_starter_look():
    assert load(folder((THEME, "worldId", "fen"))).worlds["moor"].theme == {}


@pytest.mark.parametrize(("name", "threat"), [("Destiny", "Destiny"), ("Fate", None)])
def test_a_public_world_gets_its_threat_if_it_has_that_card(name, threat):
    cards = "worlds/answers/cards.json"
    files = folder((cards, "threatTemplateId", GONE), (*SHARED, name, hazard()), others=["answers"])
    assert load(files).worlds["answers"].threat == threat


def test_a_world_brings_its_own_starter_deck_pools_and_triggers():
    triggers = [
        {"id": "pole", "match": "^POLE$", "template": "moor-long-pole"},
        {"id": "shed", "trigger": "nfc", "setId": "tools", "repeatable": True},
    ]
    files = folder(
        ("worlds/moor/starter.json", {"starterDeck": [{"templateId": POLE[-1], "count": 8}]}),
        ("worlds/moor/boonPools.json", {"tools": ["Push", "moor-take-heart"]}),
        (CARDS, "boonTriggers", triggers),
    )
    moor = load(files).worlds["moor"]
    assert moor.starter == (CardCopies("moor-long-pole", 8),)
    assert [(boon.trigger, boon.match, boon.cards, boon.once) for boon in moor.boons] == [
        ("scan", "^POLE$", ("moor-long-pole",), True),
        ("nfc", None, ("Push", "moor-take-heart"), False),
    ]


@pytest.mark.parametrize(
    ("text", "advice"),
    [('{"a": 1,}', "comma"), ('{// a\n"a": 1}', "comment"), ("{“a”: 1}", "quotes"), ("", "empty")],
)
def test_a_slip_in_the_json_is_named(text, advice):
    [found] = findings(folder((CARDS, text)), "error")
    assert advice in found.hint


@pytest.mark.parametrize(
    ("pool", "offered", "chosen"),
    [([], 1, 1), (["moor-prowler"], 1, 1), (["Push"], 0, 1), (["Push"], 1, 0), (["Push"], 1, 1)],
)
def test_an_offer_of_nothing_is_warned_of(pool, offered, chosen):
    offer = effect("OfferBoon", setId="p", setName="P", offeredCount=offered, chooseCount=chosen)
    files = folder(("boonPools.json", {"p": pool}), (*PROWLER, "onCleared", offer))
    warned = [each for each in findings(files, "warning") if "gives nothing" in each.message]
    assert not findings(files, "error")
    assert len(warned) == ((pool, offered, chosen) != (["Push"], 1, 1))
