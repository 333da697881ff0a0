"""What the board opens over itself: a card up close, an arrival, and the state of play."""

from collections.abc import Sequence

from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.sheets import Dialog
from kiosk.ui.toolkit.widgets.text import Piece, Text, headline
from kiosk.ui.worlds.art.inset import Inset
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.descriptions import cost_words, discard_words
from kiosk.ui.worlds.board.readouts import counts
from kiosk.worlds.model import DOOR
from kiosk.worlds.view import BoardView, GameCardView

Line = tuple[str, str]
"""A heading, which may be empty, and what follows it."""


class BoardSheet(Dialog):
    words = ""
    """For read-aloud."""

    def _line(self, line: Line, width: float) -> Text:
        theme, metrics = self._style.theme, self._style.metrics
        size = metrics.label if metrics.cramped else metrics.choice
        head = Piece(f"{line[0]}: " if line[0] else "", Font(size, bold=True), theme.accent)
        self.words += f" {head.text}{line[1]}"
        return Text(self._style, [head, Piece(line[1], Font(size), theme.ink)], width, leading=1.25)

    def _button(self, words: str, action: Action | None = None) -> Box:
        """Makes a button that closes the sheet, and then does its action."""

        def press() -> None:
            self.close()
            if action:
                action()

        return PushButton(self._style, words, press, weight="main" if action else "plain")


class CardSheet(BoardSheet):
    """A card's picture, large, over some lines or on a wide screen beside them."""

    def __init__(
        self,
        style: Style,
        size: Size,
        palette: WorldTheme,
        card: GameCardView,
        lines: Sequence[Line],
        leave: str,
    ) -> None:
        super().__init__(style, size)
        metrics, gap = style.metrics, style.metrics.gap
        self.words = name = style.tr("Concealed") if card.concealed else card.name
        if is_wide := metrics.wide:
            self.inner = max(self.inner, min(self.width - 5 * metrics.margin, metrics.px(1000)))
        side = min(
            self.inner * (0.32 if is_wide else 0.7), self.height * (0.5 if is_wide else 0.26)
        )
        has_picture = not (card.concealed or metrics.text_scale > 1.5)
        width = self.inner - side - 2 * gap if is_wide and has_picture else self.inner
        title = headline(style, name, Font(metrics.text(38), bold=True), palette.title, width)
        parts: list[Box] = [title, *(self._line(line, width) for line in lines if line[1])]
        if has_picture and is_wide:
            picture, words = Inset(style, palette, card, (side, side)), column(parts, gap / 2)
            parts = [Box(self.inner, max(side, words.height))]
            parts[0].put(picture, 0, 0)
            parts[0].put(words, side + 2 * gap, 0)
        elif has_picture:
            parts.insert(0, Box(self.inner, side))
            parts[0].put(Inset(style, palette, card, (side, side)))
        button = self._button(leave)
        button.rank = FIRST
        self.hold(parts, [button])


def close_up(style: Style, size: Size, palette: WorldTheme, card: GameCardView) -> CardSheet:
    lines = [("", card.why_not or ""), ("", cost_words(style, card))]
    lines += [(rule.when, rule.text) for rule in card.rules]
    if card.kind == "world" and not any(rule.hook == "onDiscarded" for rule in card.rules):
        lines.append(("", discard_words(style, card)))
    lines += [(keyword.label, keyword.meaning) for keyword in card.keywords]
    return CardSheet(style, size, palette, card, lines, style.tr("Close"))


def arrival(style: Style, size: Size, palette: WorldTheme, card: GameCardView) -> CardSheet:
    """Makes the sheet that announces The Walker or the Door."""
    if card.template == DOOR:
        words = style.tr("The Door stands before you. Clear it, and you are through.")
    else:
        words = style.tr(
            "A figure comes out of the distance. It is no enemy: it knows the way out."
        )
    lines = [("", words), *((rule.when, rule.text) for rule in card.rules)]
    return CardSheet(style, size, palette, card, lines, style.tr("Continue"))


class WordsSheet(BoardSheet):
    """Words that were too long for the board, with the button that they were about, if any."""

    def __init__(
        self, style: Style, size: Size, words: str, way_on: tuple[str, Action] | None
    ) -> None:
        super().__init__(style, size)
        buttons = [self._button(*way_on)] if way_on else []
        self.hold(
            [self._line(("", words), self.inner)], [*buttons, self._button(style.tr("Close"))]
        )


class StateSheet(BoardSheet):
    def __init__(
        self, style: Style, size: Size, palette: WorldTheme, board: BoardView, help: Action
    ) -> None:
        super().__init__(style, size)
        tr, side, gap = style.tr, style.metrics.label * 1.3, style.metrics.gap
        meanings = {
            "hp": tr("At 0, the game is lost."),
            "energy": tr("Pays for cards. You gain 1 each turn."),
            "light": tr("Shows concealed hazards. It falls by 1 each turn."),
            "heat": tr("Thaws frozen cards."),
            "brace": tr("Each saves one card from being destroyed."),
            "guard": tr("Each stops one Alarm from going off."),
            "pending_destroys": tr("Cards that will be destroyed as the next turn starts."),
            "act": tr("The Walker comes in the last act."),
            "hazards": tr("Hazards that are still to be drawn in this act."),
            "deck": tr("Your cards that are still to be drawn."),
            "discards": tr("Shuffled into a new deck when yours runs out."),
        }
        parts: list[Box] = []
        for one in counts(style, palette, board):
            line = self._line(
                (f"{one.name} {one.value}", meanings[one.key]), self.inner - side - gap
            )
            parts.append(row([Icon(one.icon, one.colour, side), line], gap))
        if board.passive:
            parts.append(self._line((tr("Each turn"), board.passive), self.inner))
        self.hold(parts, [self._button(tr("How to play"), help), self._button(tr("Close"))])
