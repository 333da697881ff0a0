"""Rolling cards from a pool."""

from collections.abc import Sequence

from kiosk.worlds.model import RARITY_WEIGHTS
from kiosk.worlds.operations import GameOperations
from kiosk.worlds.state import BoonOffer

# An offer is all that a player may answer, so they must come to an end.
MAX_OFFERS = 100
MAX_PICKS = 100


def roll(operations: GameOperations, pool: Sequence[str], count: int) -> list[str]:
    """Up to `count` different player cards: first a rarity by its weight, then a card evenly."""
    rng = operations.state.rng
    operations.work += len(pool) // 20
    by_rarity: dict[str, list[str]] = {}
    for name in dict.fromkeys(pool):
        template = operations.world.catalogue.get(name)
        if template and template.kind == "player":
            by_rarity.setdefault(template.rarity, []).append(name)
    rolled: list[str] = []
    while by_rarity and len(rolled) < count:
        rarity = min(by_rarity, key=lambda each: rng.waiting_time(RARITY_WEIGHTS[each]))
        names = by_rarity[rarity]
        rolled.append(names.pop(rng.between(0, len(names) - 1)))
        if not names:
            del by_rarity[rarity]
    return rolled


def offer(
    operations: GameOperations,
    name: str,
    pool: Sequence[str],
    count: int,
    picks: int,
    to_discard: bool,
) -> None:
    offers = operations.state.offers
    if picks > 0 and len(offers) < MAX_OFFERS and (cards := roll(operations, pool, count)):
        offers.append(BoonOffer(name, tuple(cards), min(picks, MAX_PICKS), to_discard))
        operations.note("offer", detail=name)
