"""The text of a view, with the cards that were played in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kiosk.engine.handlers import inputs
from kiosk.engine.view import Block, CardView, Span
from kiosk.engine.vm.paragraphs import shortened
from kiosk.sound import Sound
from kiosk.ui.cards.card import Card
from kiosk.ui.story.layout import FlexiblePart
from kiosk.ui.story.media import ClipCaption
from kiosk.ui.story.passage import LONG_PAGE, Passage
from kiosk.ui.story.photograph import Photograph, photograph_of
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, FocusTarget, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.prose import Prose, Taps
from kiosk.ui.toolkit.widgets.text import eyebrow, label

MOST_SHOWN = 3
"""Cards in the empty part of a page."""


class ReopenButton(Tappable):
    """Leads back to an interruption. It may quote only the first of its words."""


class Illustration(Tappable):
    """A card under a page's words. The keys pass it by, as they reach it by its name or the Bag."""

    def __init__(self, card: Card, action: Action) -> None:
        super().__init__(*card.size, action)
        self.put(card)

    def focus_targets(self) -> list[FocusTarget]:
        return []


@dataclass(frozen=True)
class PageParts:
    """Makes the parts of a page."""

    style: Style
    taps: Taps
    card: Callable[[str], CardView | None]
    open_card: Callable[[CardView], object]
    open_media: Callable[[Block], object]
    sound: Sound | None = None

    def blocks(self, blocks: Sequence[Block], width: float) -> list[Box]:
        """One widget for each block that is shown."""
        blocks = list(map(self._translated, shortened(blocks)))
        makers: dict[str, Callable[[Block, float], Box]] = {
            "card": self._played,
            "image": self._picture,
            "audio": self._clip,
            "video": self._clip,
        }
        if sum(len(block.text) for block in blocks) > LONG_PAGE:
            makers["paragraph"] = self._passage
        made: list[Box] = []
        for before, block in zip([None, *blocks], blocks, strict=False):
            if before and before.kind == "card" and block.kind == "audio" and block.text:
                # A card's own sound stands beside it.
                made[-1:] = [self._played(before, width, block), Box(width, 0)]
            else:
                made.append(makers.get(block.kind, self._prose)(block, width))
        return made

    def illustration(
        self, blocks: Sequence[Block], gained: Sequence[str], width: float
    ) -> list[Box]:
        """Fills what a page leaves empty with the cards just gained, or else those it names."""
        style, metrics, gap = self.style, self.style.metrics, self.style.metrics.gap
        drawn = {block.source for block in blocks if block.kind == "card"}
        named = [span.card for block in blocks for span in block.spans if span.card]
        wanted = [name for name in dict.fromkeys(gained or named) if name not in drawn]
        cards = [card for name in wanted if (card := self.card(name)) and (gained or card.image)]
        if not (cards := cards[:MOST_SHOWN]):
            return []

        def fitted(across: float, tall: float) -> Box | None:
            each = int(min(tall / CARD_ASPECT, (across + gap) / len(cards) - gap))
            if each < metrics.touch:
                return None
            shown = [
                Illustration(Card(style, card, each), partial(self.open_card, card))
                for card in cards
            ]
            return row(shown, gap)

        def make(height: float) -> Box:
            heading = [eyebrow(style, style.tr("Now in your Bag"), width)] if gained else []
            above = sum(each.height + gap for each in heading)
            beside = sum(each.width + gap for each in heading)
            if shown := fitted(width, height - above - gap):
                return column([*heading, shown], gap, centred=True, pad=gap / 2 - 1)
            if shown := fitted(width - beside, height):
                return row([shown, *heading], gap)
            return Box(width, 0)

        return [FlexiblePart(width, make, 0, 0, metrics.px(620))]

    def spotlight(self, card: CardView, width: float, *, arriving: bool) -> Box:
        """The card of an interruption, in a glow."""
        widget = Card(self.style, card, width, partial(self.open_card, card))
        box = Box(*widget.size)
        with box.canvas:
            shapes.shadow(faded(self.style.theme.accent, 0.75), box.rect, self.style.metrics.margin)
        box.put(widget)
        if arriving:
            widget.arrive()
        return box

    def photograph(self, card: CardView, width: float, tallest: float) -> Box:
        """A card's photograph, which invites a closer look."""
        block, hint = photograph_of(card), self.style.tr("Look closer")
        return Photograph(self.style, block, width, partial(self.open_media, block), tallest, hint)

    def reopen_button(self, card_id: str | None, text: str, width: float, reopen: Action) -> Box:
        """The button that reopens a finished interruption. It is left out with no room."""
        style, theme, metrics = self.style, self.style.theme, self.style.metrics
        card = self.card(card_id) if card_id else None
        room = width - metrics.px(160)
        font = Font(metrics.text(28))
        title = card.name if card else text
        name = label(style, title, font, theme.ink, room, most_lines=None if card else 1)
        parts = [column([eyebrow(style, style.tr("Read again"), room), name], 0)]
        if card:
            parts.insert(0, Card(style, card, metrics.px(44)))
        content = row(parts, metrics.gap)
        strip = ReopenButton(width, max(metrics.touch, content.height + metrics.gap), reopen)
        with strip.canvas:
            shapes.panel(theme.line, strip.rect, metrics.radius, outline=metrics.hairline)
        strip.put_leading(Icon("next", theme.quiet, metrics.px(28)), width - metrics.px(47))
        strip.put_leading(content, metrics.gap)
        tall = strip.height
        return FlexiblePart(
            width, lambda room: strip if room >= tall else Box(width, 0), 0, tall, tall
        )

    def _translated(self, block: Block) -> Block:
        """Translates the engine's own notices, which it writes in English."""
        match block.spans:
            case [span] if span.label == inputs.SKIP_OFFER:  # The prompt has its button.
                words = self.style.tr("Your position cannot be found.")
            case [span] if span.label == inputs.SKIPPED:
                words = self.style.tr("This stop was skipped: {name}").format(name=block.source)
            case _:
                return block
        return replace(block, spans=(Span(words, ("italic",)),))

    def _prose(self, block: Block, width: float) -> Box:
        return Prose(self.style, self.style.metrics.body, self.taps).block(block, width)

    def _picture(self, block: Block, width: float) -> Box:
        """A picture, which shrinks by up to half sooner than make the page scroll.

        Where large text leaves little room it is small, so that the first words are in sight.
        """
        make = partial(Photograph, self.style, block, width, partial(self.open_media, block))
        whole, metrics = make(), self.style.metrics
        if metrics.cramped:
            small = min(whole.height, metrics.px(160))
            return FlexiblePart(width, make, small, small, whole.height)
        return FlexiblePart(width, make, whole.height // 2, whole.height, whole.height)

    def _passage(self, block: Block, width: float) -> Box:
        return Passage(block, partial(self._prose, width=width))

    def _clip(self, block: Block, width: float) -> Box:
        if block.kind == "audio" and block.media and block.media.autoplay and not block.text:
            return Box(width, 0)
        return ClipCaption(self.style, self.sound, block, width, partial(self.open_media, block))

    def _played(self, marker: Block, width: float, clip: Block | None = None) -> Box:
        card, metrics = self.card(marker.source or ""), self.style.metrics
        if card is None:
            return self._clip(clip, width) if clip else Box(width, 0)

        def make(height: float) -> Box:
            size = max(metrics.touch, height // CARD_ASPECT)
            picture = Card(self.style, card, size, partial(self.open_card, card))
            return self._card_heading(card, picture, clip, width)

        least = metrics.touch * CARD_ASPECT
        smallest = self._card_heading(card, Box(metrics.touch, least), clip, width)
        usual = max(least, metrics.px(140 if metrics.wide else 200) * CARD_ASPECT)
        return FlexiblePart(width, make, smallest.height, usual, usual * 1.3)

    def _card_heading(self, card: CardView, picture: Box, clip: Block | None, width: float) -> Box:
        style, theme, metrics = self.style, self.style.theme, self.style.metrics
        room = width - picture.width - 1.5 * metrics.gap
        stacked = room < 7 * metrics.body
        room = width if stacked else room
        font = Font(metrics.text(38), bold=True)
        lines: list[Box] = [label(style, card.name, font, theme.accent, room)]
        if clip:
            lines.append(self._clip(clip, room))
        elif card.description:
            font = Font(metrics.text(28), italic=True)
            lines.append(label(style, card.description, font, theme.quiet, room))
        parts = [picture, column(lines, metrics.gap / 2 if clip else 0)]
        content = column(parts, metrics.gap) if stacked else row(parts, 1.5 * metrics.gap)
        heading = Box(width, content.height)
        heading.put_leading(content, 0)
        return heading
