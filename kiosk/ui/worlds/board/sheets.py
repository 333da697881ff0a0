"""What the board opens over itself: a card up close, an arrival, a pile, the state of play."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton, Weight
from kiosk.ui.toolkit.widgets.sheets import Dialog
from kiosk.ui.toolkit.widgets.text import Piece, Text, headline, label
from kiosk.ui.worlds.art.inset import Inset
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.descriptions import cost_words, danger_words, discard_words
from kiosk.ui.worlds.board.readouts import PILES, counts
from kiosk.worlds.model import DOOR
from kiosk.worlds.view import BoardView, GameCardView, TurnForecast

Line = tuple[str, str]
"""A heading, which may be empty, and what follows it."""


class BoardSheet(Dialog):
    """The base of the board's sheets. The second half of a double tap closes none of them."""

    final = True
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

        weight: Weight = "main" if action else "plain"
        return PushButton(self._style, words, press, weight=weight, final=True)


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
            parts[0].put_leading(picture, 0, 0)
            parts[0].put_leading(words, side + 2 * gap, 0)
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
    """Explains each count over the board."""

    def __init__(
        self,
        style: Style,
        size: Size,
        palette: WorldTheme,
        board: BoardView,
        help: Action,
        open_pile: Callable[[str], object],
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
        piles = [
            PushButton(style, one.name, partial(open_pile, one.key), icon=one.icon)
            for one in counts(style, palette, board)
            if one.key in PILES
        ]
        parts += flow(piles, self.inner, gap)
        self.hold(parts, [self._button(tr("How to play"), help), self._button(tr("Close"))])


class PileSheet(BoardSheet):
    """The cards of the deck or of the discards, with each sort listed once."""

    def __init__(
        self, style: Style, size: Size, palette: WorldTheme, board: BoardView, pile: str
    ) -> None:
        super().__init__(style, size)
        tr, metrics, gap = style.tr, style.metrics, style.metrics.gap
        if metrics.wide:
            self.inner = max(self.inner, min(self.width - 5 * metrics.margin, metrics.px(1100)))
        cards, name, note = {
            "deck": (board.deck, tr("Deck"), tr("Their order is hidden.")),
            "discards": (board.discards, tr("Discards"), tr("The latest is first.")),
        }[pile]
        self.words = f"{name} ({len(cards)})"
        font = Font(metrics.text(38), bold=True)
        parts: list[Box] = [headline(style, self.words, font, palette.title, self.inner)]
        note = note if cards else tr("There are no cards here.")
        self.words += f". {note}"
        parts.append(
            label(style, note, Font(metrics.caption, "sans"), style.theme.quiet, self.inner)
        )
        across = 2 if self.inner > 28 * metrics.label else 1
        width = (self.inner + gap) // across - gap
        copies = Counter(card.template for card in cards)
        sorts = {card.template: card for card in cards}.values()
        entries = [self._entry(palette, card, copies[card.template], width) for card in sorts]
        self.hold([*parts, *flow(entries, self.inner, gap)], [self._button(tr("Close"))])

    def _entry(self, palette: WorldTheme, card: GameCardView, copies: int, width: float) -> Box:
        style, metrics, theme = self._style, self._style.metrics, self._style.theme
        side = metrics.px(104)
        name = card.name if copies == 1 else f"{card.name} ×{copies}"
        rules = f"{card.text} {cost_words(style, card)}".strip()
        self.words += f" {name}. {rules}"
        pieces = [
            Piece(f"{name}\n", Font(metrics.label, bold=True), theme.accent),
            Piece(rules, Font(metrics.caption, "sans"), theme.ink),
        ]
        words = Text(style, pieces, width - side - metrics.gap, leading=1.15)
        return row([Inset(style, palette, card, (side, side)), words], metrics.gap)


class LossWarning(BoardSheet):
    """Asks before a turn that loses the game."""

    def __init__(
        self, style: Style, size: Size, board: BoardView, forecast: TurnForecast, end_turn: Action
    ) -> None:
        super().__init__(style, size)
        question, why = style.tr("End the turn and lose?"), danger_words(style, board, forecast)
        self.words = f"{question} {why}"
        lose = PushButton(style, style.tr("End turn"), end_turn, widest=self.inner)
        keep = PushButton(
            style, style.tr("Keep playing"), self.close, weight="main", widest=self.inner
        )
        lose.final, keep.rank = True, FIRST
        self.show_text(question, [why], [lose, keep])
