"""What the table opens over itself: a card up close, an arrival, and the state of play."""

from collections.abc import Sequence

from kiosk.ui.style.kit import Kit
from kiosk.ui.table.inset import Inset
from kiosk.ui.table.look import Look
from kiosk.ui.table.readouts import counts
from kiosk.ui.table.wording import cost_words, discard_words
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size, column, row
from kiosk.ui.widgets.buttons import Icon, PushButton
from kiosk.ui.widgets.sheets import Dialog
from kiosk.ui.widgets.text import Piece, Text, headline
from kiosk.worlds.model import DOOR
from kiosk.worlds.view import CardView, TableView

Line = tuple[str, str]
"""A heading, which may be empty, and what follows it."""


class TableSheet(Dialog):
    words = ""
    """For read-aloud."""

    def _line(self, line: Line, width: float) -> Text:
        theme, metrics = self._kit.theme, self._kit.metrics
        size = metrics.label if metrics.cramped else metrics.choice
        head = Piece(f"{line[0]}: " if line[0] else "", Font(size, bold=True), theme.accent)
        self.words += f" {head.text}{line[1]}"
        return Text(self._kit, [head, Piece(line[1], Font(size), theme.ink)], width, leading=1.25)

    def _button(self, words: str, action: Action | None = None) -> Box:
        """It closes the sheet, and then does its action."""

        def press() -> None:
            self.close()
            if action:
                action()

        return PushButton(self._kit, words, press, weight="main" if action else "plain")


class CardSheet(TableSheet):
    """A card's picture, large, over some lines or on a wide screen beside them."""

    def __init__(
        self, kit: Kit, size: Size, look: Look, card: CardView, lines: Sequence[Line], leave: str
    ) -> None:
        super().__init__(kit, size)
        metrics, gap = kit.metrics, kit.metrics.gap
        self.words = name = kit.say("Concealed") if card.concealed else card.name
        if is_wide := metrics.wide:
            self.inner = max(self.inner, min(self.width - 5 * metrics.margin, metrics.px(1000)))
        side = min(
            self.inner * (0.32 if is_wide else 0.7), self.height * (0.5 if is_wide else 0.26)
        )
        has_picture = not (card.concealed or metrics.text_scale > 1.5)
        width = self.inner - side - 2 * gap if is_wide and has_picture else self.inner
        title = headline(kit, name, Font(metrics.text(38), bold=True), look.title, width)
        parts: list[Box] = [title, *(self._line(line, width) for line in lines if line[1])]
        if has_picture and is_wide:
            picture, words = Inset(kit, look, card, (side, side)), column(parts, gap / 2)
            parts = [Box(self.inner, max(side, words.height))]
            parts[0].put(picture, 0, 0)
            parts[0].put(words, side + 2 * gap, 0)
        elif has_picture:
            parts.insert(0, Box(self.inner, side))
            parts[0].put(Inset(kit, look, card, (side, side)))
        button = self._button(leave)
        button.rank = FIRST
        self.hold(parts, [button])


def close_up(kit: Kit, size: Size, look: Look, card: CardView) -> CardSheet:
    lines = [("", card.why_not or ""), ("", cost_words(kit, card))]
    lines += [(rule.when, rule.text) for rule in card.rules]
    if card.kind == "world" and not any(rule.hook == "onDiscarded" for rule in card.rules):
        lines.append(("", discard_words(kit, card)))
    lines += [(keyword.label, keyword.meaning) for keyword in card.keywords]
    return CardSheet(kit, size, look, card, lines, kit.say("Close"))


def arrival(kit: Kit, size: Size, look: Look, card: CardView) -> CardSheet:
    """Of The Walker or the Door."""
    if card.template == DOOR:
        words = kit.say("The Door stands before you. Clear it, and you are through.")
    else:
        words = kit.say("A figure comes out of the distance. It is no enemy: it knows the way out.")
    lines = [("", words), *((rule.when, rule.text) for rule in card.rules)]
    return CardSheet(kit, size, look, card, lines, kit.say("Continue"))


class WordsSheet(TableSheet):
    """Words that were too long for the table, with the button that they were about, if any."""

    def __init__(self, kit: Kit, size: Size, words: str, way_on: tuple[str, Action] | None) -> None:
        super().__init__(kit, size)
        buttons = [self._button(*way_on)] if way_on else []
        self.hold([self._line(("", words), self.inner)], [*buttons, self._button(kit.say("Close"))])


class StateSheet(TableSheet):
    def __init__(self, kit: Kit, size: Size, look: Look, table: TableView, help: Action) -> None:
        super().__init__(kit, size)
        say, side, gap = kit.say, kit.metrics.label * 1.3, kit.metrics.gap
        meanings = {
            "hp": say("At 0, the game is lost."),
            "energy": say("Pays for cards. You gain 1 each turn."),
            "light": say("Shows concealed hazards. It falls by 1 each turn."),
            "heat": say("Thaws frozen cards."),
            "brace": say("Each saves one card from being destroyed."),
            "guard": say("Each stops one Alarm from going off."),
            "pending_destroys": say("Cards that will be destroyed as the next turn starts."),
            "act": say("The Walker comes in the last act."),
            "hazards": say("Hazards that are still to be drawn in this act."),
            "deck": say("Your cards that are still to be drawn."),
            "discards": say("Shuffled into a new deck when yours runs out."),
        }
        parts: list[Box] = []
        for one in counts(kit, look, table):
            line = self._line(
                (f"{one.name} {one.value}", meanings[one.key]), self.inner - side - gap
            )
            parts.append(row([Icon(one.icon, one.colour, side), line], gap))
        if table.passive:
            parts.append(self._line((say("Each turn"), table.passive), self.inner))
        self.hold(parts, [self._button(say("How to play"), help), self._button(say("Close"))])
