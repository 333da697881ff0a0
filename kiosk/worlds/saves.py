"""A game as versioned, plain JSON.

Cards are saved by template id, so they follow an edit to the world. A card whose template is
gone, or is now of the other kind, is left out.
"""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr, ValidationError

from kiosk.worlds.keywords import KEYWORDS
from kiosk.worlds.model import Kind, World
from kiosk.worlds.rng import Rng
from kiosk.worlds.state import BoonOffer, GameCard, GameState, Resource
from kiosk.worlds.view import Cause, EventKind

FORMAT = 1
_NUMBERS = ("turn", "act", "progress_this_turn", "serial", *get_args(Resource))

_Count = Annotated[int, Field(strict=True, ge=0)]
_Positive = Annotated[int, Field(strict=True, ge=1)]


class GameSaveError(ValueError):
    """The save cannot be used. The message says why, in one line."""


class _Saved(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Card(_Saved):
    serial: _Positive
    template: StrictStr
    kind: Kind
    progress: _Count = 0
    frozen: _Count = 0
    applied: list[tuple[StrictStr, _Positive]] = []


class _Game(_Saved):
    format: Literal[1]
    world: StrictStr
    chance: Annotated[str, Field(pattern="^[0-9a-f]{1,16}$")]
    turn: _Positive
    act: _Count
    hp: StrictInt
    energy: _Count
    light: _Count
    heat: _Count
    brace: _Count
    guard: _Count
    pending_destroys: _Count
    progress_this_turn: _Count
    serial: _Count
    hand: list[_Card]
    player_deck: list[_Card]
    discard: list[_Card]
    world_deck: list[_Card]
    waiting_acts: list[list[_Card]]
    queued: list[tuple[StrictStr, _Positive]]
    offers: list[tuple[StrictStr, list[StrictStr], _Positive, StrictBool]]
    granted: list[StrictStr]
    result: Cause | None
    events: list[tuple[EventKind, StrictInt | None, StrictStr | None, StrictInt, StrictStr]]


def dump(world: World, state: GameState) -> dict[str, Any]:
    def pile(cards: list[GameCard] | tuple[GameCard, ...]) -> list[dict[str, Any]]:
        return [_dump_card(state, card) for card in cards]

    return {
        "format": FORMAT,
        "world": world.id,
        "chance": f"{state.rng.state:x}",
        **{name: getattr(state, name) for name in _NUMBERS},
        "hand": pile(state.hand),
        "player_deck": pile(state.player_deck),
        "discard": pile(state.discard),
        "world_deck": pile(state.world_deck),
        "waiting_acts": [pile(act) for act in state.waiting_acts],
        "queued": _pairs(state.queued),
        "offers": [[name, list(cards), *rest] for name, cards, *rest in state.offers],
        "granted": list(state.granted),
        "result": state.result,
        "events": [list(note) for note in state.notes],
    }


def _pairs(marks: dict[str, int]) -> list[list[str | int]]:
    """A mapping as a list of pairs, since its order shows and JSON's keys may be sorted."""
    return [[keyword, value] for keyword, value in marks.items()]


def _dump_card(state: GameState, card: GameCard) -> dict[str, Any]:
    saved = {
        "serial": card.serial,
        "template": card.template.id,
        "kind": card.template.kind,
        "progress": state.progress.get(card.serial),
        "frozen": state.frozen.get(card.serial),
        "applied": _pairs(state.applied.get(card.serial, {})),
    }
    return {key: value for key, value in saved.items() if value or key == "template"}


def load(world: World, data: object) -> GameState:
    saved = _checked(world, data)
    state = GameState(Rng(int(saved.chance, 16)), **{key: getattr(saved, key) for key in _NUMBERS})

    def pile(cards: list[_Card], kind: Kind | None) -> list[GameCard]:
        if any(kind and card.kind != kind for card in cards):
            raise GameSaveError("This saved game is damaged: a card is in the wrong pile.")
        kept = [card for card in cards if _fits(world, card.template, card.kind)]
        return [_load_card(world, state, card, held=kind is None) for card in kept]

    state.hand = pile(saved.hand, None)
    state.player_deck = pile(saved.player_deck, "player")
    state.discard = pile(saved.discard, "player")
    state.world_deck = pile(saved.world_deck, "world")
    state.waiting_acts = [tuple(pile(act, "world")) for act in saved.waiting_acts]
    state.queued = _marks(saved.queued)
    for name, cards, picks, to_discard in saved.offers:
        if left := tuple(card for card in cards if _fits(world, card, "player")):
            state.offers.append(BoonOffer(name, left, picks, to_discard))
    state.granted = tuple(saved.granted)
    state.result = saved.result
    state.notes = saved.events
    if not state.result and 2 * state.card_count() < len(_cards(saved)):
        raise GameSaveError("This world has changed too much since the game was saved.")
    return state


def _checked(world: World, data: object) -> _Game:
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise GameSaveError("This game was saved by a newer Wayside.")
    try:
        saved = _Game.model_validate(data)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"])) or "its shape"
        raise GameSaveError(f"This saved game is damaged: {where} is wrong.") from None
    if saved.world != world.id:
        raise GameSaveError(f"This game was saved in another world, {saved.world!r}.")
    serials = [card.serial for card in _cards(saved)]
    if len(set(serials)) < len(serials) or max(serials, default=0) > saved.serial:
        raise GameSaveError("This saved game is damaged: its cards are numbered wrongly.")
    if saved.hp <= 0 and saved.result is None:
        raise GameSaveError("This saved game is damaged: hp is wrong.")
    return saved


def _cards(saved: _Game) -> list[_Card]:
    piles = saved.hand, saved.player_deck, saved.discard, saved.world_deck, *saved.waiting_acts
    return [card for pile in piles for card in pile]


def _fits(world: World, template: str, kind: Kind) -> bool:
    return template in world.catalogue and world.catalogue[template].kind == kind


def _marks(pairs: list[tuple[str, int]]) -> dict[str, int]:
    return {keyword: value for keyword, value in pairs if keyword in KEYWORDS}


def _load_card(world: World, state: GameState, saved: _Card, *, held: bool) -> GameCard:
    card = GameCard(saved.serial, world.catalogue[saved.template])
    if saved.progress and card.hazard:
        state.progress[card.serial] = saved.progress
    if saved.frozen and held and not card.hazard:
        state.frozen[card.serial] = saved.frozen
    if marks := _marks(saved.applied):
        state.applied[card.serial] = marks
    return card
