"""A game of a world in a terminal, as lines of text. Cards go by their serial numbers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kiosk.engine.view import GameView

if TYPE_CHECKING:
    from kiosk.worlds.view import BoardView, GameCardView, PlayOption

HELP = """\
play 7 on 3    play card 7 on hazard 3           discard 3     let a hazard go
               add way 2, or return 3 4, as the card asks in brackets
end            end the turn                      boon 1        take a boon
give up        leave the game                    go on         leave its result
skip won       or lost: go on as if the game had ended so"""

_WORDS = {
    "target": "on",
    "discard": "discard",
    "returned": "return",
    "destroyed": "destroy",
    "thawed": "thaw",
    "recalled": "recall",
}
_FIELDS = {word: field for field, word in _WORDS.items()} | {"way": "branch"}
_TOLD = ("cleared", "added", "destroyed", "exiled", "frozen")
_SINGLE = ("target", "discard", "branch")


def lines(game: GameView) -> Iterator[str]:
    board = game.table
    for event in board.events:
        if event.kind in _TOLD and event.template:
            yield f"{game.world.name_of(event.template)}: {event.kind}."
        elif event.kind == "hp":
            yield f"HP {event.amount:+}."
    yield f"{game.world.name}: act {board.act} of {board.acts}, turn {board.turn}"
    yield ", ".join(_resources(board))
    if board.result:
        yield f"{'Won' if board.result.won else 'Lost'}. {board.result.text} (Type: go on)"
    elif board.offer:
        yield f"{board.offer.name}: take {board.offer.picks}."
        for number, card in enumerate(board.offer.cards, 1):
            yield f"  boon {number}: {card.name} ({card.cost} energy). {card.text}"
    else:
        if board.passive:
            yield f"At the end of each turn: {board.passive}"
        for card in board.hand:
            yield f"{card.serial:>3}. {_heading(card)}"
            yield from (f"       {line}" for line in _details(card, board))


def understand(line: str, game: GameView) -> dict[str, object] | None:
    try:
        match line.lower().replace(",", " ").split():
            case ["play", card, *words]:
                return {"act": {"play": int(card), **_choices(words, int(card), game.table)}}
            case ["discard", card]:
                return {"act": {"discard": int(card)}}
            case ["boon", number]:
                return {"act": {"boon": int(number) - 1}}
            case ["end"] | ["end", "turn"]:
                return {"act": {"end_turn": True}}
            case ["give", "up"]:
                return {"give_up": True}
            case ["go", "on"]:
                return {"go_on": True}
            case ["skip", result]:
                return {"skip": result}
    except ValueError:
        pass
    return None


def _choices(words: list[str], serial: int, board: BoardView) -> dict[str, object]:
    """Parses the words after `play 7`. A target need not be named if there is only one."""
    picks: dict[str, list[int]] = {}
    field = "target"
    for word in words:
        if word in _FIELDS:
            field = _FIELDS[word]
        else:
            picks.setdefault(field, []).append(int(word) - (field == "branch"))
    ways = (way for card in board.hand if card.serial == serial for way in card.ways)
    for way in ways:
        for need in way.needs if way.branch == picks.get("branch", [None])[0] else ():
            if need.sort == "target" and len(need.candidates) == 1:
                picks.setdefault("target", list(need.candidates))
    return {key: numbers[0] if key in _SINGLE else numbers for key, numbers in picks.items()}


def _resources(board: BoardView) -> Iterator[str]:
    yield from (f"HP {board.hp}", f"energy {board.energy}")
    if board.uses_light:
        yield f"Light {board.light}"
    if board.uses_heat:
        yield f"Heat {board.heat}"
    charges = {
        "Brace": board.brace,
        "Guard": board.guard,
        "to be destroyed": board.pending_destroys,
    }
    yield from (f"{name} {count}" for name, count in charges.items() if count)
    yield f"hazards to come {board.world_deck + board.waiting_hazards}"


def _heading(card: GameCardView) -> str:
    if card.kind == "player":
        marks = [f"{card.cost} energy", *[f"frozen {card.frozen}"] * bool(card.frozen)]
    else:
        marks = [
            f"Light {card.depth} shows it" if card.concealed else f"{card.progress}/{card.cost}"
        ]
        marks += ["can be discarded"] * card.discardable
    marks += (keyword.label for keyword in card.keywords)
    name = "Something concealed" if card.concealed else card.name
    return f"{'Hazard: ' * (card.kind == 'world')}{name} ({', '.join(marks)})"


def _details(card: GameCardView, board: BoardView) -> Iterator[str]:
    if len(card.ways) > 1:
        yield from (
            f"way {n}: {way.text} {_asks(way, board)}" for n, way in enumerate(card.ways, 1)
        )
        return
    yield from map(str, card.rules)
    yield from filter(None, (_asks(way, board) for way in card.ways))


def _asks(way: PlayOption, board: BoardView) -> str:
    if way.why_not:
        return f"[{way.why_not}]"
    discards = {card.serial: f"{card.serial} ({card.name})" for card in board.discards}
    return " ".join(
        f"[{_WORDS[need.sort]}: {', '.join(discards.get(n, str(n)) for n in need.candidates)}]"
        for need in way.needs
    )
