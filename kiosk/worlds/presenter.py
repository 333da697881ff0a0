"""Builds the view, and so decides what the player may know."""

from collections.abc import Sequence
from dataclasses import replace

from kiosk.worlds import choices
from kiosk.worlds.effects.base import UNPLAYABLE, Step, sentences
from kiosk.worlds.forecast import forecast
from kiosk.worlds.keywords import CONCEALED, PERSISTENT, meaning
from kiosk.worlds.model import Hook, Template, World
from kiosk.worlds.rng import Rng
from kiosk.worlds.state import GameCard, GameState, Note
from kiosk.worlds.view import (
    BoardView,
    CardChange,
    Cause,
    Event,
    GameCardView,
    KeywordView,
    OfferView,
    PlayOption,
    Preview,
    Result,
    RuleText,
)

_WHEN: dict[Hook, str] = {
    "onDraw": "When drawn",
    "onEndOfTurn": "End of turn",
    "onPartialClear": "If hit but not cleared",
    "onCleared": "If cleared",
    "onDiscarded": "If discarded",
}
_ENDINGS: dict[Cause, str] = {
    "survived": "You escaped.",
    "health": "Your health ran out.",
    "no_player_cards": "You could not draw any of your own cards.",
    "exhausted": "There was nothing left to play.",
    "no_way_out": "There was no way left to reach the Door.",
}
_SOUNDS = {
    "played": "Play",
    "discarded": "Discard",
    "cleared": "Clear",
    "progress": "PartialClear",
}
_LARGEST_PREVIEWED_HAND = 100
# Stands in for a concealed hazard in a preview, which may count only what is seen.
_UNSEEN = GameCard(0, Template(id="", kind="world", name="", keywords={CONCEALED: 1}))
_NO_GAME = GameState(Rng(0))


def present(world: World, state: GameState) -> BoardView:
    costs = state.costs()
    cause = state.result
    return BoardView(
        world=world.id,
        turn=state.turn,
        act=state.act,
        acts=state.act + len(state.waiting_acts),
        hp=max(0, state.hp),
        energy=state.energy,
        light=state.light,
        heat=state.heat,
        brace=state.brace,
        guard=state.guard,
        pending_destroys=state.pending_destroys,
        progress_this_turn=state.progress_this_turn,
        uses_light=_shows(world, "usesLight", world.start_light or state.light),
        uses_heat=_shows(world, "usesHeat", world.start_heat or state.heat),
        player_deck=len(state.player_deck),
        world_deck=len(state.world_deck),
        waiting_hazards=sum(map(len, state.waiting_acts)),
        deck=_deck(world, state),
        discards=tuple(_card(world, state, card) for card in reversed(state.discard)),
        hand=tuple(
            _hazard(world, state, card, costs) if card.hazard else _held(world, state, card)
            for card in state.hand
        ),
        passive=world.passive.words(world, "auto") if world.passive else "",
        granted=state.granted,
        forecast=None if choices.pause(state) else forecast(world, state),
        offer=_offer(world, state),
        result=Result(cause == "survived", cause, _ENDINGS[cause]) if cause else None,
        events=_events(world, state.notes),
    )


def _shows(world: World, flag: str, in_use: int) -> bool:
    """Whether a readout is shown. A world with no meta gets those that it uses."""
    return bool(world.meta.get(flag) if world.meta else in_use)


def face_of(world: World, template: Template) -> GameCardView:
    """A card as it is printed."""
    cost = template.cost if template.kind == "world" else template.energy_cost
    return GameCardView(
        serial=0,
        kind=template.kind,
        depth=template.keywords.get(CONCEALED, 0) if template.kind == "world" else 0,
        template=template.id,
        name=template.name,
        inset_key=template.inset_key,
        rarity=template.rarity,
        rules=_rules(world, template),
        keywords=_keywords(template, {}),
        lead=_lead(template, _NO_GAME, ()),
        cost=max(0, cost),
        base_cost=max(0, cost),
        exhaust=template.exhaust,
        discardable=template.discardable,
        loop=template.fx.get("WhileVisible"),
    )


def _deck(world: World, state: GameState) -> tuple[GameCardView, ...]:
    templates = {card.template.id: card.template for card in state.player_deck}
    faces = {name: face_of(world, template) for name, template in templates.items()}
    cards = (faces[card.template.id] for card in state.player_deck)
    return tuple(sorted(cards, key=lambda face: (face.name, face.template)))


def _lead(template: Template, state: GameState, hand: Sequence[GameCard]) -> CardChange | None:
    parts = template.effect.ungated() if template.effect else ()
    return next(filter(None, (part.lead(state, hand) for part in parts)), None)


def _rules(world: World, template: Template) -> tuple[RuleText, ...]:
    if template.kind == "player":
        text = (template.effect and template.effect.words(world)) or "Does nothing."
        return (RuleText(None, "", f"{text} One use only." if template.exhaust else text),)
    return tuple(
        RuleText(hook, when, text)
        for hook, when in _WHEN.items()
        if hook in template.hooks and (hook != "onDiscarded" or template.discardable)
        if (text := template.hooks[hook].words(world, hook))
    )


def _keywords(template: Template, applied: dict[str, int]) -> tuple[KeywordView, ...]:
    views = []
    for name in {**template.keywords, **applied}:
        value = printed = template.keywords.get(name, 0)
        if name in applied:
            value = applied[name] + (max(1, printed) if name in template.keywords else 0)
        text = meaning(name, printed if name == CONCEALED else max(1, value))
        if name in applied:
            text += " It stays until removed." if name in PERSISTENT else " It fades each turn."
        label = f"{name} {value}" if value else name
        views.append(KeywordView(name, value, name in applied, label, text))
    return tuple(views)


def _card(world: World, state: GameState, card: GameCard) -> GameCardView:
    return replace(
        face_of(world, card.template),
        serial=card.serial,
        keywords=_keywords(card.template, state.applied.get(card.serial, {})),
        frozen=state.frozen.get(card.serial, 0),
    )


def _hazard(world: World, state: GameState, card: GameCard, costs: dict[int, int]) -> GameCardView:
    if state.concealed(card):
        return GameCardView(
            serial=card.serial,
            kind="world",
            concealed=True,
            depth=card.template.keywords[CONCEALED],
            discardable=card.template.discardable,
        )
    return replace(
        _card(world, state, card),
        cost=max(0, costs[card.serial]),
        progress=state.progress.get(card.serial, 0),
    )


def _held(world: World, state: GameState, card: GameCard) -> GameCardView:
    ways, paused = [], choices.pause(state)
    for way in choices.ways(state, card):
        plan = choices.plans_of(card)[way.branch] or []
        text = sentences(step.effect.words(world) for step in plan) or "Do nothing."
        if why_not := paused or way.why_not:
            ways.append(PlayOption(way.branch, text, why_not))
        else:
            ways.append(replace(way, text=text, previews=_previews(state, card, way, plan)))
    playable = any(way.why_not is None for way in ways)
    why_not = None if playable else ways[0].why_not if ways else UNPLAYABLE
    face = replace(_card(world, state, card), playable=playable, why_not=why_not, ways=tuple(ways))
    if len(state.hand) > _LARGEST_PREVIEWED_HAND:
        return face
    seen = [held for held in state.hand if held is not card and not state.concealed(held)]
    return replace(face, lead=_lead(card.template, state, seen))


def _previews(
    state: GameState, card: GameCard, way: PlayOption, plan: list[Step]
) -> tuple[Preview, ...]:
    """The card's own progress, as things stand. Nothing is run, so nothing is rolled."""
    if len(state.hand) > _LARGEST_PREVIEWED_HAND:
        return ()
    rest = [held for held in state.hand if held is not card]
    costs = state.costs(rest)
    seen = [_UNSEEN if state.concealed(held) else held for held in rest]
    targets = {serial for need in way.needs if need.sort == "target" for serial in need.candidates}
    previews = []
    for hazard in seen:
        if not hazard.hazard or hazard is _UNSEEN:
            continue
        aimed = hazard.serial in targets
        effects = [step.effect for step in plan if aimed or not step.effect.chooses]
        amount = sum(effect.strength(state, hazard, seen) for effect in effects)
        if aimed or amount:
            total = state.progress.get(hazard.serial, 0) + amount
            previews.append(Preview(hazard.serial, amount, total >= costs[hazard.serial]))
    return tuple(previews)


def _offer(world: World, state: GameState) -> OfferView | None:
    if not state.offers:
        return None
    name, cards, picks, to_discard = state.offers[0]
    faces = tuple(face_of(world, world.catalogue[card]) for card in cards)
    return OfferView(name, faces, picks, to_discard)


def _events(world: World, notes: list[Note]) -> tuple[Event, ...]:
    events = []
    for index, (kind, serial, name, amount, detail) in enumerate(notes):
        cue = "EndTurn" if (kind, detail) == ("hook", "onEndOfTurn") else _SOUNDS.get(kind)
        following = [note[:2] for note in notes[index + 1 : index + 2]]
        if kind == "progress" and following == [("cleared", serial)]:
            cue = None
        template = world.catalogue.get(name or "")
        sound = template.fx.get(cue) if template and cue else None
        events.append(Event(kind, serial, name, amount, detail, sound))
    return tuple(events)
