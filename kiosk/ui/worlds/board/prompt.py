"""The foot of the table: what to know now, and the buttons for it."""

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
from kiosk.ui.worlds.art.fitted_text import fitted
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.selection import CardSelection


@dataclass(frozen=True)
class Lines:
    lead: str
    rest: str
    """Left out where there is no room for it."""

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.lead, self.rest)))


class Prompt(FadeIn):
    """Its height never changes, so the cards keep their places.

    End turn has the corner, where a second tap on Play does not land.
    """

    def __init__(
        self,
        style: Style,
        look: WorldTheme,
        width: float,
        grip: CardSelection,
        lines: Lines,
        *,
        look_closer: Action,
        read_on: Callable[[tuple[str, Action] | None], object],
    ) -> None:
        metrics, gap = style.metrics, style.metrics.gap
        tall = max(metrics.touch, round(metrics.label * 1.25) + gap)
        above = 0 if metrics.wide else round(min(metrics.label, metrics.px(44)) * 3.6) + gap / 2
        super().__init__(width, max(tall, metrics.caption * 1.8) + above + gap * 1.4)
        self._style, self._look, self._grip = style, look, grip
        self.buttons: dict[str, PushButton] = {}
        """Those that the coach can point at."""
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
            shapes.fill(style.theme.line, (0, self.height - 1, width, 1))
        buttons = self._buttons(look_closer, worded=True)
        if buttons.width > (width * 0.42 if metrics.wide else width - metrics.touch - 3 * gap):
            buttons = self._buttons(look_closer, worded=False)
        room = width - buttons.width - 4 * gap, self.height - gap / 2
        if not metrics.wide:
            room = width - 3 * gap, above
        words, is_whole = self._words(lines, room)
        holder = Tappable(*room, None if is_whole else partial(read_on, None))
        holder.put(words, room[0] - words.width if words.rtl else 0)
        self.put(holder, gap * 1.5, None if metrics.wide else gap * 0.4)
        self.put(
            buttons, width - buttons.width - gap, self.height - (tall + buttons.height + gap) / 2
        )
        if words.shortened and (discard := self.buttons.get("discard")):
            # Nothing is discarded before its whole consequence has been shown.
            discard.action = partial(read_on, (discard.text, grip.confirm))

    def _words(self, lines: Lines, room: tuple[float, float]) -> tuple[Text, bool]:
        style, held = self._style, self._grip.held
        is_refusal = held and held.why_not and held.kind == "player" and not self._grip.table.offer
        ink = self._look.cancel if is_refusal else self._look.title

        def pieces(rest: str, size: int) -> list[Piece]:
            lead = Piece(
                lines.lead + "\n" * bool(lines.lead and rest), Font(size, "sans", True), ink
            )
            return [lead, Piece(rest, Font(size, "sans"), style.theme.ink)]

        text = fitted(style, partial(pieces, lines.rest), room, style.metrics.label)
        if text.shortened and lines.lead:
            return fitted(style, partial(pieces, ""), room, style.metrics.label), False
        return text, not text.shortened

    def _buttons(self, look_closer: Action, *, worded: bool) -> Box:
        style, grip, tr = self._style, self._grip, self._style.tr
        if grip.held is None:
            if grip.table.offer:
                return Box(0, 0)
            is_done = not any(card.playable for card in grip.table.hand)
            self.buttons["end"] = end = PushButton(
                style,
                tr("End turn"),
                grip.end_turn,
                icon="next",
                weight="main" if is_done else "plain",
            )
            return end
        red = replace(style, theme=replace(style.theme, ink=self._look.cancel))
        lesser = (
            (style, tr("Look"), look_closer, "search"),
            (red, tr("Cancel"), grip.cancel, "close"),
        )
        buttons = [
            PushButton(dressed, words if worded else "", action, icon=icon, spoken=words)
            for dressed, words, action, icon in lesser
        ]
        return row([*self._way_on(), *buttons], style.metrics.px(10))

    def _way_on(self) -> list[PushButton]:
        tr, look, plan = self._style.tr, self._look, self._grip.plan
        if plan is None:
            return [self._main("take", tr("Take"), look.confirm)]
        if plan.card.discardable:
            return [self._main("discard", tr("Discard"), look.discard)]
        if plan.way is None or (plan.need and plan.need.sort == "target"):
            return []
        words = tr("Next") if len(plan.needs) > 1 else tr("Play")
        return [self._main("play", words, look.confirm, is_ready=plan.has_enough)]

    def _main(self, name: str, words: str, colour: Colour, *, is_ready: bool = True) -> PushButton:
        style = replace(self._style, theme=replace(self._style.theme, accent=colour))
        button = PushButton(style, words, self._grip.confirm if is_ready else None, weight="main")
        button.rank = FIRST
        self.buttons[name] = button
        return button
