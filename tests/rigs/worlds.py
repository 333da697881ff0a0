"""Small worlds written as JSON, and a table on which their cards are laid by hand."""

import json
from collections import Counter
from functools import cache

import pytest

from kiosk.worlds.actions import SORTS, ChooseBoon, Discard, EndTurn, IllegalActionError, Play
from kiosk.worlds.catalogue import read
from kiosk.worlds.game import Game
from kiosk.worlds.model import HOOKS
from kiosk.worlds.rng import Rng
from kiosk.worlds.state import GameCard, GameState

RESOURCES = "hp", "energy", "light", "heat", "brace", "guard"


def does(kind, **fields):
    return {"kind": kind, **fields}


def steps(*effects):
    return does("Sequence", steps=effects)


def either(*effects):
    return does("Modal", branches=effects)


def heal(amount):
    return does("Heal", amount=amount)


def hurt(amount):
    return does("Damage", amount=amount)


def push(base, tag=None, amount=0):
    bonus = {"bonus": {"tag": tag, "amount": amount}} if tag else {}
    return does("DealProgress", base=base, **bonus)


def add(template, **fields):
    return does("AddWorldCardToDeck", template=template, **fields)


def apply(keyword, value, target, **fields):
    return does("ApplyKeyword", keyword=keyword, value=value, target=target, **fields)


def strip(keyword, amount):
    return does("RemoveKeyword", keyword=keyword, target="hand", amount=amount)


def gate(keyword, least, zone, then):
    return does("KeywordGate", keyword=keyword, min=least, zone=zone, then=then)


NOTHING = does("None")


def card(id_, effect=NOTHING, **fields):
    return {"id": id_, "kind": "player", "name": id_, "effect": effect, **fields}


def hazard(id_, cost=9, *keywords, **fields):
    plain = {"kind": "world", "name": id_, "discardable": True, **dict.fromkeys(HOOKS, NOTHING)}
    return {"id": id_, "cost": cost, "keywords": keywords, **plain, **fields}


def held(template, frozen=0, **applied):
    """A card that is laid frozen, or with keywords applied."""
    return {**template, "laid": (frozen, applied)}


IDLE, CALM = card("Idle"), hazard("Calm")
WALKER = hazard("The Walker", onDiscarded=add("Door"), canExile=False)
_SHARED = {
    "The Walker": WALKER,
    "Door": hazard("Door", 1, discardable=False, canExile=False, onCleared=does("SurviveWorld")),
    "Summon Door": card("Summon Door", add("Door")),
}


def world_of(starter, acts, known=(), pools=None, **fields):
    """Read as an author's files would be. The Walker is added to the last act."""
    every = *starter, *(each for act in acts for each in act), *known
    own = {each["id"]: each for each in every}
    shared = {id_: own.pop(id_, usual) for id_, usual in _SHARED.items()}
    decks = [{"cards": _entries(act)} for act in (*acts[:-1], [*acts[-1], WALKER])]
    files = {
        "allCards.json": {"cardTemplates": _templates(shared)},
        "worlds/trial/boonPools.json": pools or {},
        "starterDecks/starter.json": {"worldId": "starter", "starterDeck": _entries(starter)},
        "worlds/trial/cards.json": {
            "worldId": "trial",
            "cardTemplates": _templates(own),
            "deckComposition": {"acts": decks},
            **fields,
        },
    }
    return _read(tuple((path, json.dumps(content)) for path, content in files.items()))


@cache
def _read(files):
    catalogue = read(dict(files))
    assert catalogue.worlds, [each for each in catalogue.diagnostics if each.severity == "error"]
    return catalogue.worlds["trial"]


def _templates(cards):
    return {
        id_: {key: value for key, value in each.items() if key not in ("id", "laid")}
        for id_, each in cards.items()
    }


def _entries(cards):
    counts = Counter(each["id"] for each in cards)
    return [{"templateId": id_, "count": count} for id_, count in counts.items()]


def is_refused(game, action):
    """Fails if a refusal changes anything, or comes with no reason."""
    if game.refusal(action) is None:
        return False
    before = game.save()
    with pytest.raises(IllegalActionError, match=r"\w"):
        game.apply(action)
    assert game.save() == before
    return True


def _pile(name):
    return property(lambda table: [each.template.id for each in getattr(table.state, name)[::-1]])


class Table:
    """A game in the middle of a turn. Piles are listed from the top.

    A card is named by its template id, which means the first copy.
    """

    deck, discards, world = _pile("player_deck"), _pile("discard"), _pile("world_deck")

    def __init__(
        self, *hand, deck=(IDLE,) * 20, discards=(), world=(CALM,) * 9, acts=(), seed=0, **fields
    ):
        values = {name: fields.pop(name) for name in RESOURCES if name in fields}
        every = *hand, *deck, *discards, *world, *(each for act in acts for each in act)
        known = *every, *fields.pop("known", ())
        self.game = Game(
            world_of([IDLE], [[CALM]] * 3, known, **fields),
            GameState(Rng(seed), turn=2, act=1, **values),
        )
        self.state.hand = self._lay(hand)
        self.state.player_deck = self._lay(deck)[::-1]
        self.state.discard = self._lay(discards)[::-1]
        self.state.world_deck = self._lay(world)[::-1]
        self.state.waiting_acts = [tuple(self._lay(act)) for act in acts]

    @classmethod
    def dealt(cls, starter, acts, seed=0, **fields):
        """A game that is set up in the usual way."""
        table = cls.__new__(cls)
        table.game = Game.start(world_of(starter, acts, **fields), seed)
        return table

    def _lay(self, templates):
        cards = []
        for template in templates:
            self.state.serial = serial = self.state.serial + 1
            cards.append(GameCard(serial, self.game.world.catalogue[template["id"]]))
            frozen, applied = template.get("laid", (0, {}))
            if frozen:
                self.state.frozen[serial] = frozen
            if applied:
                self.state.applied[serial] = dict(applied)
        return cards

    def __getattr__(self, name):
        if name not in RESOURCES:
            raise AttributeError(name)
        return getattr(self.state, name)

    @property
    def state(self):
        return self.game.state

    @property
    def view(self):
        return self.game.view()

    @property
    def hand(self):
        return [each.template.id for each in self.state.hand]

    @property
    def result(self):
        return self.state.result

    @property
    def offer(self):
        offer = self.view.offer
        return offer and [each.template for each in offer.cards]

    def serial(self, name):
        cards = self.state.hand + self.state.discard
        return next(each.serial for each in cards if each.template.id == name)

    def face(self, name):
        return next(each for each in self.view.hand if each.serial == self.serial(name))

    def cost(self, name):
        return self.face(name).cost

    def playable(self, name):
        return self.face(name).playable

    def progress(self, name):
        return self.state.progress.get(self.serial(name), 0)

    def frozen(self, name):
        return self.state.frozen.get(self.serial(name), 0)

    def applied(self, name):
        return self.state.applied.get(self.serial(name), {})

    def carriers(self, keyword):
        """The held cards that have it applied."""
        hand = self.state.hand
        return [each.template.id for each in hand if self.state.has_applied(each, keyword)]

    def play(self, name, **choices):
        return self._apply(self._play(name, **choices))

    def discard(self, name):
        return self._apply(Discard(self.serial(name)))

    def end(self):
        return self._apply(EndTurn())

    def choose(self, name):
        return self._apply(ChooseBoon(self.offer.index(name)))

    def refuses(self, name, **choices):
        return is_refused(self.game, self._play(name, **choices))

    def refuses_discard(self, name):
        return is_refused(self.game, Discard(self.serial(name)))

    def refuses_end(self):
        return is_refused(self.game, EndTurn())

    def in_words(self, action):
        names = {each.serial: each.template.id for each in self.state.hand}
        if not isinstance(action, Play):
            return "end" if action == EndTurn() else f"discard {names[action.card]}"
        words = [names[action.card]]
        for sort in filter(action.chosen, SORTS):
            words += sort, *map(names.get, action.chosen(sort))
        return " ".join(words) + ("" if action.branch is None else f" branch {action.branch}")

    def _play(self, name, on=None, branch=None, discard=None, **lists):
        lists |= {"target": [on] if on else [], "discard": [discard] if discard else []}
        picks = {sort: tuple(map(self.serial, names)) for sort, names in lists.items()}
        return Play.of(self.serial(name), branch, picks)

    def _apply(self, action):
        self.game.apply(action)
        return self
