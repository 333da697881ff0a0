"""What a world can bring into play. Its catalogue may hold other worlds' cards as well."""

from collections.abc import Iterable, Iterator

from kiosk.worlds.effects import Effect
from kiosk.worlds.keywords import KEYWORDS
from kiosk.worlds.model import Template, World


def keywords_in(world: World) -> list[str]:
    """The keywords printed on a world's cards, and those that its effects apply or look for."""
    cards = _cards_in(world)
    effects = _parts([world.passive, *(effect for card in cards for effect in _effects(card))])
    used = {name for card in cards for name in card.keywords}
    used |= {getattr(effect, "keyword", "") for effect in effects}
    return [name for name in KEYWORDS if name in used]


def _cards_in(world: World) -> list[Template]:
    waiting = [entry.template for deck in (world.starter, *world.acts) for entry in deck]
    waiting += [card for boon in world.boons for card in boon.cards]
    waiting += [world.threat or "", *_named_by(world, [world.passive])]
    found: dict[str, Template] = {}
    while waiting:
        if (card := world.catalogue.get(waiting.pop())) and card.id not in found:
            found[card.id] = card
            waiting += _named_by(world, _effects(card))
    return list(found.values())


def _effects(card: Template) -> list[Effect | None]:
    return [card.effect, *card.hooks.values()]


def _parts(effects: Iterable[Effect | None]) -> Iterator[Effect]:
    return (part for effect in effects if effect for _, part in effect.walk())


def _named_by(world: World, effects: Iterable[Effect | None]) -> Iterator[str]:
    for name in (each for part in _parts(effects) for each in part.references()):
        yield from world.pools.get(name.id, ()) if name.sort == "pool" else [name.id]
