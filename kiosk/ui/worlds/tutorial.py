"""A first game teaches itself: one short pointer at a time, when it matters, until it is learnt.

It knows only what is on the board, so it works in any world.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kiosk.ui.toolkit.style.style import Style
from kiosk.worlds.model import DOOR, SUMMON_DOOR, WALKER
from kiosk.worlds.view import BoardView, GameCardView

PATIENCE = {"play": 6, "end": 3, "walker": 4, "summon": 2, "door": 2}
"""For how many actions a lesson is offered to a visitor who does something else. Others get one."""


@dataclass(frozen=True)
class Advice:
    words: str
    at: int | str | None
    """A card's serial, or the name of a button or a readout."""


_Lessons = Iterator[tuple[str, Advice]]
"""Those that fit the moment, by name, the most pressing first."""


class Tutorial:
    """Chooses the next piece of advice, and remembers what one visitor has learnt."""

    def __init__(self) -> None:
        self._board: BoardView | None = None
        self._learnt: set[str] = set()
        self._shown: set[str] = set()
        self._passed_by: Counter[str] = Counter()

    def advise(self, style: Style, board: BoardView, held: int | None) -> Advice | None:
        """The advice for now, given the serial of the `held` card. Asking again is harmless."""
        if board != self._board:
            self._follow(board)
        if board.result or board.offer:
            return None
        card = next((each for each in board.hand if each.serial == held), None)
        for name, advice in _with_a_card(style, card) if card else _at_rest(style, board):
            if name not in self._learnt:
                self._shown.add(name)
                return advice
        return None

    def _follow(self, board: BoardView) -> None:
        self._passed_by.update(self._shown)
        self._board, self._shown = board, set()
        self._learnt |= {name for name, n in self._passed_by.items() if n >= PATIENCE.get(name, 1)}
        self._learnt |= set(_just_done(board))


def _just_done(board: BoardView) -> Iterator[str]:
    if board.turn > 1:
        yield "end"
    kinds = {event.kind for event in board.events}
    if {"played", "progress"} <= kinds:
        yield "play"
    for event in board.events:
        if event.kind in ("discarded", "cleared") and event.template == WALKER:
            yield "walker"


def _with_a_card(style: Style, card: GameCardView) -> _Lessons:
    if card.discardable and card.template == WALKER:
        yield "walker", Advice(style.tr("Tap Discard to let it go."), "discard")
    elif card.discardable:
        yield "discard", Advice(style.tr("Clear it with your cards, or discard it."), "discard")
    if not card.playable or len(card.ways) != 1:
        return
    [way] = card.ways
    if not way.needs:
        yield "use", Advice(style.tr("This card needs no aiming. Tap Play."), "play")
    elif way.needs[0].sort == "target":
        cleared = [preview.card for preview in way.previews if preview.clears]
        target = [*cleared, *way.needs[0].candidates][0]
        yield "play", Advice(style.tr("Now tap a hazard, to play the card on it."), target)


def _at_rest(style: Style, board: BoardView) -> _Lessons:
    yield from _way_out(style, board)
    useful = [card for card in board.hand if _makes_progress(card)]
    if useful:
        simplest = min(useful, key=lambda card: sum(1 + len(way.needs) for way in card.ways))
        words = style.tr("Drag this card onto a hazard, or tap it to pick it up.")
        yield "play", Advice(words, simplest.serial)
    else:
        yield "end", Advice(style.tr("When you are done, end the turn to get new cards."), "end")
    yield from _about(
        board,
        "progress",
        lambda card: card.progress > 0,
        style.tr("Fill its ring now. Progress is lost when the turn ends."),
    )
    if any(event.kind == "hp" and event.amount < 0 for event in board.events):
        yield "hurt", Advice(style.tr("That cost you health. Keep it above 0."), "hp")
    yield from _about(
        board,
        "concealed",
        lambda card: card.concealed,
        style.tr("A hazard hides here. You need more Light to see it and aim at it."),
    )
    yield from _about(
        board,
        "frozen",
        lambda card: card.frozen > 0,
        style.tr("This card is frozen. It cannot be played until it thaws."),
    )
    spent = any(event.kind == "energy" and event.amount < 0 for event in board.events)
    if spent or any(card.kind == "player" and card.cost > board.energy for card in board.hand):
        words = style.tr("Some cards cost energy. You gain 1 each turn, and can save it up.")
        yield "energy", Advice(words, "energy")
    if not useful:
        yield from _about(
            board,
            "discard",
            lambda card: card.discardable,
            style.tr("You can discard this hazard. Tap it to see what that costs."),
        )


def _way_out(style: Style, board: BoardView) -> _Lessons:
    yield from _about(
        board,
        "door",
        lambda card: card.template == DOOR,
        style.tr("The Door! Fill its ring in one turn, and you are through."),
    )
    yield from _about(
        board,
        "summon",
        lambda card: card.template == SUMMON_DOOR and card.playable,
        style.tr("Play this card to call the Door."),
    )
    yield from _about(
        board,
        "walker",
        lambda card: card.template == WALKER and card.discardable,
        style.tr("The Walker knows the way out. Tap this card, and discard it."),
    )
    if any(event.kind == "added" and event.template == DOOR for event in board.events):
        yield (
            "coming",
            Advice(style.tr("The Door is on its way. Hold on until you draw it."), "act"),
        )


def _about(
    board: BoardView, name: str, fits: Callable[[GameCardView], bool], words: str
) -> _Lessons:
    if card := next(filter(fits, board.hand), None):
        yield name, Advice(words, card.serial)


def _makes_progress(card: GameCardView) -> bool:
    ways = (way for way in card.ways if card.playable and way.why_not is None)
    return any(preview.amount > 0 for way in ways for preview in way.previews)
