"""The foot of the table: what to know now, and the buttons for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import Colour
from kiosk.ui.table.grip import Grip
from kiosk.ui.table.lettering import fitted
from kiosk.ui.table.look import Look
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Entering, Tappable, row
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.text import Piece, Text


@dataclass(frozen=True)
class Lines:
    lead: str
    rest: str
    """Left out where there is no room for it."""

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.lead, self.rest)))


class Prompt(Entering):
    """Its height never changes, so the cards keep their places.

    End turn has the corner, where a second tap on Play does not land.
    """

    def __init__(
        self,
        kit: Kit,
        look: Look,
        width: float,
        grip: Grip,
        lines: Lines,
        *,
        look_closer: Action,
        read_on: Callable[[tuple[str, Action] | None], object],
    ) -> None:
        metrics, gap = kit.metrics, kit.metrics.gap
        tall = max(metrics.touch, round(metrics.label * 1.25) + gap)
        above = 0 if metrics.wide else round(min(metrics.label, metrics.px(44)) * 3.6) + gap / 2
        super().__init__(width, max(tall, metrics.caption * 1.8) + above + gap * 1.4)
        self._kit, self._look, self._grip = kit, look, grip
        self.buttons: dict[str, PushButton] = {}
        """Those that the coach can point at."""
        with self.canvas:
            shapes.fill(kit.theme.table, self.rect)
            shapes.fill(kit.theme.line, (0, self.height - 1, width, 1))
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
        kit, held = self._kit, self._grip.held
        is_refusal = held and held.why_not and held.kind == "player" and not self._grip.table.offer
        ink = self._look.cancel if is_refusal else self._look.title

        def pieces(rest: str, size: int) -> list[Piece]:
            lead = Piece(
                lines.lead + "\n" * bool(lines.lead and rest), Font(size, "sans", True), ink
            )
            return [lead, Piece(rest, Font(size, "sans"), kit.theme.ink)]

        text = fitted(kit, partial(pieces, lines.rest), room, kit.metrics.label)
        if text.shortened and lines.lead:
            return fitted(kit, partial(pieces, ""), room, kit.metrics.label), False
        return text, not text.shortened

    def _buttons(self, look_closer: Action, *, worded: bool) -> Box:
        kit, grip, say = self._kit, self._grip, self._kit.say
        if grip.held is None:
            if grip.table.offer:
                return Box(0, 0)
            is_done = not any(card.playable for card in grip.table.hand)
            self.buttons["end"] = end = PushButton(
                kit,
                say("End turn"),
                grip.end_turn,
                icon="next",
                weight="main" if is_done else "plain",
            )
            return end
        red = replace(kit, theme=replace(kit.theme, ink=self._look.cancel))
        lesser = (
            (kit, say("Look"), look_closer, "search"),
            (red, say("Cancel"), grip.cancel, "close"),
        )
        buttons = [
            PushButton(dressed, words if worded else "", action, icon=icon, spoken=words)
            for dressed, words, action, icon in lesser
        ]
        return row([*self._way_on(), *buttons], kit.metrics.px(10))

    def _way_on(self) -> list[PushButton]:
        say, look, plan = self._kit.say, self._look, self._grip.plan
        if plan is None:
            return [self._main("take", say("Take"), look.confirm)]
        if plan.card.discardable:
            return [self._main("discard", say("Discard"), look.discard)]
        if plan.way is None or (plan.need and plan.need.sort == "target"):
            return []
        words = say("Next") if len(plan.needs) > 1 else say("Play")
        return [self._main("play", words, look.confirm, is_ready=plan.has_enough)]

    def _main(self, name: str, words: str, colour: Colour, *, is_ready: bool = True) -> PushButton:
        kit = replace(self._kit, theme=replace(self._kit.theme, accent=colour))
        button = PushButton(kit, words, self._grip.confirm if is_ready else None, weight="main")
        button.rank = FIRST
        self.buttons[name] = button
        return button
