"""The text of a view, with the cards that were played in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kiosk.engine import notices
from kiosk.engine.page_limit import shortened
from kiosk.engine.view import Block, CardView, Span
from kiosk.station.sound import Sound
from kiosk.ui.cards.card import Card
from kiosk.ui.reading.media import Recording
from kiosk.ui.reading.passage import LONG_PAGE, Passage
from kiosk.ui.style import shapes
from kiosk.ui.style.icons import draw_icon
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import faded
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Tappable, column, row
from kiosk.ui.widgets.inline import Taps
from kiosk.ui.widgets.prose import Prose
from kiosk.ui.widgets.text import eyebrow, headline, label


@dataclass(frozen=True)
class Page:
    """Makes the parts of a page."""

    kit: Kit
    taps: Taps
    card: Callable[[str], CardView | None]
    look: Callable[[CardView], object]
    sound: Sound | None = None

    def blocks(self, blocks: Sequence[Block], width: float) -> list[Box]:
        """One widget for each block that is shown."""
        blocks = list(map(self._translated, shortened(blocks)))
        makers = {
            "card": self._played,
            "audio": self._recording,
            "video": self._recording,
        }
        if sum(len(block.text) for block in blocks) > LONG_PAGE:
            makers["paragraph"] = self._passage
        return [makers.get(block.kind, self._prose)(block, width) for block in blocks]

    def spotlight(self, card: CardView, width: float, *, arriving: bool) -> Box:
        """The card of an interruption, in a glow."""
        widget = Card(self.kit, card, width, partial(self.look, card))
        box = Box(*widget.size)
        with box.canvas:
            shapes.shadow(faded(self.kit.theme.accent, 0.75), box.rect, self.kit.metrics.margin)
        box.put(widget)
        if arriving:
            widget.arrive()
        return box

    def announcement(self, kicker: str, card: CardView, width: float, *, centred: bool) -> Box:
        kit = self.kit
        font = Font(kit.metrics.title, bold=True)
        name = headline(
            kit, card.name, font, kit.theme.ink, width, align="center" if centred else "left"
        )
        lines = column([eyebrow(kit, kicker, width), name], 0, centred=centred)
        box = Box(width, lines.height)
        box.put(lines, None if centred else 0)
        return box

    def keepsake(self, card_id: str | None, text: str, width: float, reopen: Action) -> Box:
        """What is left on the page of an interruption that is over."""
        kit, theme, metrics = self.kit, self.kit.theme, self.kit.metrics
        card = self.card(card_id) if card_id else None
        room = width - metrics.px(160)
        font = Font(metrics.text(28))
        title = card.name if card else text
        name = label(kit, title, font, theme.ink, room, most_lines=None if card else 1)
        parts = [column([eyebrow(kit, kit.say("Read again"), room), name], 0)]
        if card:
            parts.insert(0, Card(kit, card, metrics.px(44)))
        content = row(parts, metrics.gap)
        strip = Tappable(width, max(metrics.touch, content.height + metrics.gap), reopen)
        with strip.canvas:
            shapes.panel(theme.line, strip.rect, metrics.radius, outline=metrics.hairline)
            draw_icon("next", theme.quiet, width - metrics.px(33), strip.height / 2, metrics.px(28))
        strip.put(content, metrics.gap)
        return strip

    def _translated(self, block: Block) -> Block:
        """The engine writes its own notices in English."""
        match block.spans:
            case [span] if span.label == notices.SKIP_OFFER:  # The prompt has its button.
                words = self.kit.say("Your position cannot be found.")
            case [span] if span.label == notices.SKIPPED:
                words = self.kit.say("This stop was skipped: {name}").format(name=block.source)
            case _:
                return block
        return replace(block, spans=(Span(words, ("italic",)),))

    def _prose(self, block: Block, width: float) -> Box:
        return Prose(self.kit, self.kit.metrics.body, self.taps).block(block, width)

    def _passage(self, block: Block, width: float) -> Box:
        return Passage(block, partial(self._prose, width=width))

    def _recording(self, block: Block, width: float) -> Box:
        if block.kind == "audio" and block.media and block.media.autoplay and not block.text:
            return Box(width, 0)
        return Recording(self.kit, self.sound, block, width)

    def _played(self, marker: Block, width: float) -> Box:
        kit, theme, metrics = self.kit, self.kit.theme, self.kit.metrics
        card = self.card(marker.source or "")
        if card is None:
            return Box(width, 0)
        picture = Card(
            kit, card, metrics.px(140 if metrics.wide else 200), partial(self.look, card)
        )
        room = width - picture.width - 1.5 * metrics.gap
        stacked = room < 9 * metrics.body
        room = width if stacked else room
        lines = [label(kit, card.name, Font(metrics.text(38), bold=True), theme.accent, room)]
        if card.description:
            font = Font(metrics.text(28), italic=True)
            lines.append(label(kit, card.description, font, theme.quiet, room))
        parts = [picture, column(lines, 0)]
        return column(parts, metrics.gap) if stacked else row(parts, 1.5 * metrics.gap)
