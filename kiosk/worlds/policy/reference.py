"""The reference policy: nine rules, of which the first that applies is taken.

It is a yardstick, not a good player. Changing it changes every world's figures.
"""

from collections.abc import Iterator

from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Play, Sort
from kiosk.worlds.game import Game
from kiosk.worlds.model import DOOR, WALKER, World
from kiosk.worlds.policy import effect_features
from kiosk.worlds.policy.effect_features import NamedCard, Part
from kiosk.worlds.state import GameCard

RESTORING = "Heal", "GainLight", "Brace"
ENERGY_TO_DRAW = 3


class ReferencePolicy:
    """Reads a world's cards once, then decides for any game of that world."""

    def __init__(self, world: World) -> None:
        effects = {id_: card.effect for id_, card in world.catalogue.items() if card.effect}
        self._restoring = {id_ for id_, effect in effects.items() if effect.kind in RESTORING}
        self._progress = {
            id_: part
            for id_, effect in effects.items()
            if (part := effect_features.first_part(effect, effect_features.PROGRESS))
            and not effect_features.contains(effect, "DestroyCardInHand")
        }
        self._harmless = {
            id_
            for id_, card in world.catalogue.items()
            if card.discardable
            and not effect_features.contains(
                card.hooks.get("onDiscarded"), "Damage", "ForceDestroy"
            )
        }
        self._cast = {
            role: {
                id_: role.part_of(effect)
                for id_, effect in effects.items()
                if (id_ == role.template if role.template in effects else role.suits(effect))
            }
            for role in effect_features.ROLES
        }
        self._draws = {id_: effect_features.cards_drawn(effect) for id_, effect in effects.items()}

    def decide(self, game: Game) -> Action:
        """A legal action in a game that is not over."""
        if game.state.offers:
            return ChooseBoon(0)
        return next(filter(None, self._wishes(game)))

    def _wishes(self, game: Game) -> Iterator[Action | None]:
        """What each rule asks for, in order. None is a play that is not legal."""
        state = game.state
        hazards = state.hazards()
        others = [card for card in hazards if card.template.id != DOOR]
        doors = [card for card in hazards if card.template.id == DOOR]
        open_ = [card for card in doors + others if not state.concealed(card)]
        ready = [
            card
            for card in state.player_cards()
            if card.template.energy_cost <= state.energy and card.serial not in state.frozen
        ]

        for card in hazards:
            if card.template.id == WALKER and card.template.discardable:
                yield Discard(card.serial)
        yield from (_play(game, card) for card in ready if card.template.id in self._restoring)
        yield from (self._clear(game, hazard, ready) for hazard in open_)
        yield from self._plays(game, effect_features.SWAP, ready)
        if state.energy >= ENERGY_TO_DRAW:
            yield from self._plays(game, effect_features.DRAW, ready)
        yield from (Discard(card.serial) for card in hazards if card.template.id in self._harmless)
        if len(others) >= 2:
            yield from self._plays(game, effect_features.FLEE, ready, returned=others[:4])
        if open_ and others:
            yield from self._plays(game, effect_features.FEND, ready, open_[0], others[:3])
        yield EndTurn()

    def _clear(self, game: Game, hazard: GameCard, ready: list[GameCard]) -> Play | None:
        """The strongest card, if what can be paid for is enough to clear the hazard."""
        state = game.state
        ranking = []
        for card in ready:
            if part := self._progress.get(card.template.id):
                rest = [held for held in state.hand if held is not card]
                if (strength := part.effect.strength(state, hazard, rest)) > 0:
                    ranking.append((strength, card, part))
        ranking.sort(key=lambda entry: -entry[0])
        budget, needed, top = state.energy, state.remaining(hazard), None
        if sum(strength for strength, *_ in ranking) < needed:
            return None
        for strength, card, part in ranking:
            if card.template.energy_cost <= budget and (play := _play(game, card, part, hazard)):
                budget -= card.template.energy_cost
                needed -= strength
                top = top or play
                if needed <= 0:
                    return top
        return None

    def _plays(
        self,
        game: Game,
        role: NamedCard,
        ready: list[GameCard],
        target: GameCard | None = None,
        returned: list[GameCard] | None = None,
    ) -> Iterator[Play | None]:
        cast = self._cast[role]
        for card in ready:
            id_ = card.template.id
            # A stand-in may cost nothing, and so reshuffle and draw itself for ever.
            if id_ in cast and (
                id_ == role.template or self._draws[id_] <= len(game.state.player_deck)
            ):
                yield _play(game, card, cast[id_], target, returned)


def _play(
    game: Game,
    card: GameCard,
    part: Part | None = None,
    target: GameCard | None = None,
    returned: list[GameCard] | None = None,
) -> Play | None:
    """The play that runs the part. Any other choice takes as few as it may, from the first."""
    wanted: dict[Sort, list[GameCard]] = {"target": [target] if target else []}
    wanted["returned"] = returned or []
    for way in game.ways(card):
        if way.why_not or (part and part.branch not in (None, way.branch)):
            continue
        picks = {
            need.sort: tuple(each.serial for each in wanted.get(need.sort, ()))[: need.most]
            or need.candidates[: need.least]
            for need in way.needs
        }
        play = Play.of(card.serial, way.branch, picks)
        if game.refusal(play) is None:
            return play
    return None
