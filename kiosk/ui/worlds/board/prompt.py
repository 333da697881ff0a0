"""The foot of the board: what to know now, and the buttons for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, FadeIn, Tappable, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.text import Piece, Text
from kiosk.ui.worlds.art.badges import CountBadge, fitted, signed
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.descriptions import cost_of_turn_words
from kiosk.ui.worlds.board.selection import CardSelection
from kiosk.worlds.view import TurnForecast


@dataclass(frozen=True)
class Lines:
    lead: str
    rest: str
    """Left out where there is no room for it."""

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.lead, self.rest)))


class Prompt(FadeIn):
    """The board's advice and buttons, at a fixed height so that cards keep their places.

    End turn has the corner, where a second tap on Play does not land.
    """

    def __init__(
        self,
        style: Style,
        palette: WorldTheme,
        width: float,
        selection: CardSelection,
        lines: Lines,
        *,
        end_turn: Action,
        look_closer: Action,
        read_on: Callable[[tuple[str, Action] | None], object],
    ) -> None:
        metrics, gap = style.metrics, style.metrics.gap
        tall = max(metrics.touch, round(metrics.label * 1.25) + gap)
        above = 0 if metrics.wide else round(min(metrics.label, metrics.px(44)) * 3.6) + gap / 2
        super().__init__(width, max(tall, metrics.caption * 1.8) + above + gap * 1.4)
        self._style, self._palette, self._selection = style, palette, selection
        self._on_end_turn = end_turn
        self.buttons: dict[str, PushButton] = {}
        """Those that the tutorial can point at."""
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
            shapes.fill(style.theme.line, (0, self.height - 1, width, 1))
        widest = width * 0.42 if metrics.wide else width - metrics.touch - 3 * gap
        # Look keeps its word the longest, since it is the way to read a card in large type.
        for worded in (2, 1, 0):
            buttons = self._buttons(look_closer, worded)
            if buttons.width <= widest:
                break
        self.spare = width - buttons.width - gap
        """The width that the buttons leave in their row."""
        room = width - buttons.width - 4 * gap, self.height - gap / 2
        if not metrics.wide:
            room = width - 3 * gap, above
        words, is_whole = self._words(lines, room)
        holder = Tappable(*room, None if is_whole else partial(read_on, None))
        holder.put(words, room[0] - words.width if words.rtl else 0)
        self.put_leading(holder, gap * 1.5, None if metrics.wide else gap * 0.4)
        self.put_leading(
            buttons, width - buttons.width - gap, self.height - (tall + buttons.height + gap) / 2
        )
        if words.shortened and (discard := self.buttons.get("discard")):
            # Nothing is discarded before its whole consequence has been shown.
            discard.action = partial(read_on, (discard.text, selection.confirm))

    def _words(self, lines: Lines, room: tuple[float, float]) -> tuple[Text, bool]:
        style, held = self._style, self._selection.held
        is_refusal = (
            held and held.why_not and held.kind == "player" and not self._selection.board.offer
        )
        ink = self._palette.cancel if is_refusal else self._palette.title

        def pieces(rest: str, size: int) -> list[Piece]:
            lead = Piece(
                lines.lead + "\n" * bool(lines.lead and rest), Font(size, "sans", True), ink
            )
            return [lead, Piece(rest, Font(size, "sans"), style.theme.ink)]

        text = fitted(style, partial(pieces, lines.rest), room, style.metrics.label)
        if text.shortened and lines.lead:
            return fitted(style, partial(pieces, ""), room, style.metrics.label), False
        return text, not text.shortened

    def _buttons(self, look_closer: Action, worded: int) -> Box:
        """The row of buttons. Of Look and Cancel, the first `worded` have their words."""
        style, selection, tr = self._style, self._selection, self._style.tr
        if selection.held is None:
            if not (forecast := selection.board.forecast):
                return Box(0, 0)
            self.buttons["end"] = self._end_turn(forecast)
            return self.buttons["end"]
        red = replace(style, theme=replace(style.theme, ink=self._palette.cancel))
        lesser = (
            (style, tr("Look"), look_closer, "search"),
            (red, tr("Cancel"), selection.cancel, "close"),
        )
        buttons = [
            PushButton(own, words if number < worded else "", action, icon=icon, spoken=words)
            for number, (own, words, action, icon) in enumerate(lesser)
        ]
        return row([*self._way_on(), *buttons], style.metrics.px(10))

    def _end_turn(self, forecast: TurnForecast) -> PushButton:
        """The button, with a badge in it for what it will cost."""
        style, metrics, tr = self._style, self._style.metrics, self._style.tr
        is_done = not any(card.playable for card in self._selection.board.hand)
        make = partial(
            PushButton,
            style,
            tr("End turn"),
            self._on_end_turn,
            weight="main" if is_done and not forecast.loss else "plain",
            spoken=f"{tr('End turn')}. {cost_of_turn_words(style, forecast)}".rstrip(". "),
        )
        harm = signed(forecast.hp) * (forecast.hp < 0) + "?" * forecast.partial
        if harm or forecast.loss:
            words, icon = (tr("You lose"), "") if forecast.loss else (harm, "heart")
            cost = CountBadge(
                style, words, icon, metrics.touch * 0.52, self._palette.cancel, style.theme.shade
            )
            button = make(width=make().width + cost.width)
            [legend] = button.children
            legend.x = button.leading(legend.x - cost.width // 2, legend.width)
            button.put_leading(cost, button.width - cost.width - metrics.px(20))
        else:
            button = make(icon="next")
        button.final = True
        return button

    def _way_on(self) -> list[PushButton]:
        tr, palette, pending = self._style.tr, self._palette, self._selection.pending
        if pending is None:
            return [self._main("take", tr("Take"), palette.confirm)]
        if pending.card.discardable:
            return [self._main("discard", tr("Discard"), palette.discard)]
        if pending.way is None or (pending.need and pending.need.sort == "target"):
            return []
        words = tr("Next") if len(pending.needs) > 1 else tr("Play")
        return [self._main("play", words, palette.confirm, is_ready=pending.has_enough)]

    def _main(self, name: str, words: str, colour: Colour, *, is_ready: bool = True) -> PushButton:
        style = replace(self._style, theme=replace(self._style.theme, accent=colour))
        button = PushButton(
            style, words, self._selection.confirm if is_ready else None, weight="main"
        )
        button.rank, button.final = FIRST, True
        self.buttons[name] = button
        return button
