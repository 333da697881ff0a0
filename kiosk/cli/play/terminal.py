"""A story in a terminal, for a person."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

from rich.console import Console
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text

from kiosk.cli.output import printable
from kiosk.cli.play import terminal_worlds
from kiosk.cli.play.player import Player
from kiosk.engine.view import Block, CardView, Ending, GroupView, MeterView, View
from kiosk.rea.input_kinds import ACTIVATIONS

_DOTS = {"small": "•", "large": "●"}
_CELLS = 10


HELP = """\
2, or 1 3      take a choice, or cards from the hand (none takes no card)
bag CARD       play a card from the Bag          card CARD     look at one
follow LABEL   follow a link                     undo          step back
scan VALUE     or any other kind, such as nfc    at LAT LNG    stand at a place
wait SECONDS   let time pass                     save FILE     for --load
help, quit     (start any of these with / while the story is asking for words)"""

GROUP_HELP = "Enter          see what the others have done     alone         stop waiting for them"

_WAITS = {
    "server": "Waiting for the server.",
    "readers": "Waiting for the others: {0.arrived} of {0.needed} are here.",
    "votes": "Waiting for the others: {0.arrived} of {0.needed} have voted.",
}
_NOTICES = {
    "no_match": "That did nothing… yet.",
    "fenced": "Not now: triggers are off.",
    "busy": "Not now: another card is playing.",
}
_STYLES = {"mono": "cyan"}
_VERBS: dict[str, Callable[[str], dict[str, object]]] = {
    "bag": lambda rest: {"bag": rest},
    "card": lambda rest: {"card": rest},
    "follow": lambda rest: {"follow": rest},
    "undo": lambda _: {"undo": True},
    "alone": lambda _: {"alone": True},
    "none": lambda _: {"pick": []},
    "save": lambda rest: {"save": rest},
    "wait": lambda rest: {"advance": float(rest)},
    "at": lambda rest: {"location": [float(word) for word in rest.replace(",", " ").split()]},
}


class Terminal:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._console.width = min(self._console.width, 88)

    def play(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            # Some terminals leave half of a letter behind when it is rubbed out.
            sys.stdin.reconfigure(errors="replace")
        view = self._player.open()
        self._note("Type help to see what you can do.\n")
        self._show(view)
        with suppress(EOFError, KeyboardInterrupt):
            while (line := input("> ").strip()).removeprefix("/") != "quit":
                if command := _understand(line, view):
                    view = self._player.send(command)
                    self._show(view)
                else:
                    extras = [(terminal_worlds.HELP, view.game), (GROUP_HELP, view.group)]
                    self._note("\n".join([*(text for text, applies in extras if applies), HELP]))

    def _show(self, view: View) -> None:
        self._player.tell_author()
        # In a group, any view may bring news of the others.
        if view.group or (view.result == "ok" and not view.card):
            for block in view.blocks:
                self._block(block)
        if view.result != "ok":
            self._note(
                _NOTICES.get(view.result) or f"Not possible: {(view.reason or '').rstrip('.')}."
            )
        elif view.card:
            self._card(view.card)
        else:
            for line in (*news_lines(view), *map(gauge, view.meters)):
                self._console.print(printable(line), style="yellow")
            self._ways_on(view)

    def _block(self, block: Block) -> None:
        text = _text(block)
        if block.kind == "rule":
            self._console.rule(style="dim")
        elif block.kind == "card":
            self._console.rule(Text(self._title(block.source or "")), style="yellow")
        elif block.kind in ("image", "audio", "video"):
            self._note(f"({block.kind}: {printable(block.text)})\n")
        else:
            self._console.print(
                Padding(text, (0, 0, 1, 2 * block.quote), expand=False), justify=block.align
            )

    def _ways_on(self, view: View) -> None:
        if view.hand:
            deck, hand = view.decks.get(view.hand.deck), view.hand
            counter = (
                f" from {printable(deck.name)} ({deck.remaining} of {deck.size} left)"
                if deck
                else ""
            )
            self._note(f"Take {'' if hand.least else 'up to '}{hand.most}{counter}:")
        ways = (
            [f"{self._name(card)} ({card})" for card in view.hand.cards]
            if view.hand
            else choices(view)
        )
        for number, way in enumerate(ways, 1):
            self._console.print(f"{number:>3}. {printable(way)}")
        for line in terminal_worlds.lines(view.game) if view.game else ():
            words, indent = line.lstrip().replace("\n", " "), len(line) - len(line.lstrip())
            self._console.print(Padding(printable(words), (0, 0, 0, indent), expand=False))
        if view.bag:
            self._note(printable(f"Bag: {', '.join(view.bag)}"))
        if view.question:
            self._note(printable(view.question.placeholder or "Type your answer."))
        if view.group:
            self._group_status(view.group)
        if view.waiting == "end":
            self._note("The end.")

    def _group_status(self, group: GroupView) -> None:
        names = (f"{each.name} ({each.role})" if each.role else each.name for each in group.readers)
        self._note(printable(f"Here: {', '.join(names)}"))
        if group.waiting_for:
            wait = _WAITS[group.waiting_for].format(group)
            self._note(f"{wait} Press Enter to look again, or type alone to go on.")

    def _card(self, card: CardView) -> None:
        faces = [block for face in card.faces for block in face.blocks]
        lines = [Text(printable(card.description), "italic")] if card.description else []
        lines += map(_text, (*faces, *card.detail))
        self._console.print(Panel(Text("\n").join(lines), title=Text(printable(card.name))))

    def _title(self, card_id: str) -> str:
        reign = self._player.reading.view.reign
        speaker = reign.speaker if reign and reign.card == card_id else None
        return printable(speaker.name) if speaker else self._name(card_id)

    def _name(self, card_id: str) -> str:
        card = self._player.reading.card(card_id)
        return printable(card.name if card else card_id)

    def _note(self, text: str) -> None:
        self._console.print(text, style="dim")


def _text(block: Block) -> Text:
    text = Text(style="bold" if block.kind == "heading" else "")
    if block.speaker:
        text.append(f"{printable(block.speaker)}: ", "bold")
    for span in block.spans:
        styles = [_STYLES.get(style, style) for style in span.styles]
        if span.link:
            styles.append("underline")
        text.append("\n".join(map(printable, span.text.split("\n"))), " ".join(styles))
        if span.note:
            text.append(f" ({printable(span.note)})", "dim")
    return text


def _understand(line: str, view: View) -> dict[str, object] | None:
    if view.waiting == "answer" and not line.startswith("/"):
        return {"answer": line}
    if view.group and not line:
        return {"advance": 0}
    if view.game and (action := terminal_worlds.understand(line, view.game)):
        return action
    verb, _, rest = line.removeprefix("/").partition(" ")
    try:
        if verb in _VERBS:
            return _VERBS[verb](rest.strip())
        if verb in ACTIVATIONS:
            return {"input": verb, "value": rest.strip()}
        indexes = [int(word) - 1 for word in line.replace(",", " ").split()]
    except ValueError:
        return {"answer": line} if view.question and verb != "help" else None
    if view.hand and indexes:
        cards = dict(enumerate(view.hand.cards))
        return {"pick": [cards.get(index, "") for index in indexes]}
    return {"choose": indexes[0]} if indexes else None


def news_lines(view: View) -> Iterator[str]:
    """What has just happened, and what a new reign may aim for."""
    yield from (f"✓ {objective.name}" for objective in view.just_achieved)
    if view.just_ended:
        yield _ending_line(view.just_ended)
    if view.reign and view.reign.is_first and not view.interrupted:
        yield from (f"○ {objective.name}" for objective in view.reign.objectives)


def gauge(meter: MeterView) -> str:
    share = min(1, max(0, (meter.value - meter.min) / (meter.max - meter.min)))
    return f"{('█' * round(share * _CELLS)).ljust(_CELLS, '░')} {meter.name} {meter.value:g}"


def choices(view: View) -> list[str]:
    """Labels each choice with a small or a large dot for every meter that it would change."""
    names, labels = {meter.id: meter.name for meter in view.meters}, list(view.choices)
    for index, preview in enumerate(view.previews):
        labels[index] += "".join(f"   {_DOTS[size]} {names[id]}" for id, size in preview.items())
    return labels


def _ending_line(ending: Ending) -> str:
    cause = "the cards ran out"
    if death := ending.death:
        cause = f"{death.meter_name} too {death.side}"
        cause = f"{death.name} ({cause})" if death.name else cause
    return f"Reign {ending.number} ended in {ending.unit} {ending.length}: {cause}."
