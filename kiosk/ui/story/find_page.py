"""The head of a find's page, with its card, its count and its rewards, and a find read again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kiosk.engine.view import Block, CardView, FindView
from kiosk.ui.cards.card import Card
from kiosk.ui.prompts.tally import tally_line
from kiosk.ui.story.layout import FlexiblePart
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import TitledPanel, centred, tally_words
from kiosk.ui.toolkit.widgets.text import eyebrow, headline, label

MOST_REWARD_CARDS = 3


@dataclass(frozen=True)
class FindHead:
    """What stands over the words of a find, of an arrival or of a card from the Bag."""

    parts: PageParts
    kicker: str
    card: CardView | None
    find: FindView | None = None
    open_bag: Action | None = None
    arriving: bool = False

    @property
    def title(self) -> str:
        name = self.card.name if self.card else self.find and self.find.stop
        return name[:1].upper() + name[1:] if name else ""

    @property
    def spoken(self) -> str:
        style, tally, gains = self.parts.style, self.find and self.find.tally, self._gains()
        said = [f"{self.kicker}: {self.title}"] if self.title else []
        if tally and tally.total > 1:
            said.append(tally_words(style, tally.found, tally.total))
        if gains:
            said.append(f"{style.tr('Into your Bag')}: {gains}")
        return "\n".join(said)

    def over_panel(self, panel: Callable[[Size], Box], room: Size) -> Box:
        """The answers under the picture and the rewards, for a wide screen's side panel."""
        metrics = self.parts.style.metrics
        gap, width = metrics.gap, room[0] - 2 * metrics.margin
        parts = [self._rewards(width)] if self._gains() else []
        answers = panel((room[0], room[1] - sum(part.height + gap for part in parts)))
        height = room[1] - answers.height - sum(part.height + gap for part in parts) - 1.5 * gap
        height = min(height, width * CARD_ASPECT)
        if self.card and height >= 1.5 * metrics.touch:
            photograph = self.card.is_photograph and self.parts.photograph(self.card, width, height)
            parts.insert(0, photograph or self._picture(height / CARD_ASPECT))
        above = column(parts, gap, centred=True)
        whole = Box(room[0], min(room[1], above.height + gap + answers.height))
        whole.put(answers, top=whole.height - answers.height)  # First, for the keys.
        whole.put(above, top=gap)
        return whole

    def _picture(self, width: float) -> Box:
        """The card, or for a stop that has none a pin."""
        if self.card and self.card.is_photograph:
            return self.parts.photograph(self.card, width, width * CARD_ASPECT)
        if self.card:
            return self.parts.spotlight(self.card, width, arriving=self.arriving)
        theme, metrics = self.parts.style.theme, self.parts.style.metrics
        side = min(width, metrics.px(150))
        mark = Box(side, side)
        with mark.canvas:
            shapes.shadow(faded(theme.accent, 0.6), shapes.inset(mark.rect, side / 8), side / 3)
            shapes.disc(theme.accent, mark.rect)
        mark.put(Icon("place", theme.on_accent, side * 0.58))
        return mark

    def flexible(self, width: float, most: float) -> Box:
        """The head, with a picture that gives way to the words of the page."""
        if not self.title:
            return self._over_rewards(None, width)
        least = replace(self, arriving=False).with_picture(width, 0).height
        make = partial(self.with_picture, width)
        usual = least if self.parts.style.metrics.cramped else max(least, most / 2)
        return FlexiblePart(width, make, least, usual, max(least, most))

    def with_picture(self, width: float, height: float) -> Box:
        """The head. Its picture is over its words if `height` lets it be large, or beside."""
        metrics = self.parts.style.metrics
        under = self._over_rewards(centred(self.words(width, is_centred=True), width), width)
        if self.card and self.card.is_photograph and not metrics.wide:
            least = width * (0.4 if metrics.cramped else 0.66)  # The first words stay in sight.
            tallest = max(height - under.height - metrics.gap, least)
            return column([self.parts.photograph(self.card, width, tallest), under], metrics.gap)
        size = min((height - under.height - metrics.margin) / CARD_ASPECT, width * 0.62)
        if size >= width * 0.4 and not metrics.wide:
            return column([self._picture(size), under], metrics.margin * 0.8, centred=True)
        rewards = self._over_rewards(None, width).height
        size = min((height - rewards - 1.5 * metrics.gap) / CARD_ASPECT, width * 0.42)
        if self.card and self.card.is_photograph:
            tallest = max(size * CARD_ASPECT, width * 0.26)
            picture = self.parts.photograph(self.card, max(size, width * 0.34), tallest)
        else:
            picture = self._picture(max(size, metrics.touch * (1 if metrics.wide else 1.5)))
        words = self.words(width - picture.width - metrics.margin)
        return self._over_rewards(row([picture, words], metrics.margin), width)

    def words(self, width: float, *, is_centred: bool = False) -> Box:
        style, tally = self.parts.style, self.find and self.find.tally
        font = Font(style.metrics.body if style.metrics.cramped else style.metrics.title, bold=True)
        name = headline(
            style,
            self.title,
            font,
            style.theme.ink,
            width,
            align="center" if is_centred else "left",
        )
        lines: list[Box] = [eyebrow(style, self.kicker, width), name]
        if tally and tally.total > 1:
            if style.metrics.wide and style.metrics.cramped:  # A third line would hide the rewards.
                gap = style.metrics.margin
                lines[0] = row([lines[0], tally_line(style, tally, width / 2 - gap)], gap)
            else:
                lines.append(tally_line(style, tally, width))
        return column(lines, style.metrics.gap / 4, centred=is_centred)

    def _over_rewards(self, words: Box | None, width: float) -> Box:
        parts = [*filter(None, [words]), *([self._rewards(width)] if self._gains() else [])]
        lines = column(parts, self.parts.style.metrics.gap * 1.25)
        whole = Box(width, lines.height)
        whole.put_leading(lines, 0)
        return whole

    def _items(self) -> list[CardView]:
        return list(filter(None, map(self.parts.card, self.find.items if self.find else ())))

    def _gains(self) -> str:
        coins = (f"+{each.count} {each.name}" for each in (self.find.coins if self.find else ()))
        return " · ".join([*(card.name for card in self._items()), *coins])

    def _rewards(self, width: float) -> Box:
        """A strip of what has gone into the Bag, which opens it."""
        style, theme, metrics = self.parts.style, self.parts.style.theme, self.parts.style.metrics
        gap, tall = metrics.gap, metrics.touch - metrics.gap / 2
        marks: list[Box] = [
            Card(style, card, tall / CARD_ASPECT) for card in self._items()[:MOST_REWARD_CARDS]
        ]
        if self.find and self.find.coins:
            marks.append(Icon("coin", theme.accent, tall * 0.7))
        pictures = row(marks, gap / 2)
        room = width - pictures.width - 3 * gap
        names = label(style, self._gains(), Font(metrics.text(30), bold=True), theme.ink, room)
        words = column([eyebrow(style, style.tr("Into your Bag"), room), names], 0)
        content = row([pictures, words], gap)
        strip = Tappable(width, max(metrics.touch, content.height + gap), self.open_bag)
        strip.spoken = f"{style.tr('Into your Bag')}: {self._gains()}"
        with strip.canvas:
            shapes.panel(theme.raised, strip.rect, metrics.radius)
            shapes.panel(theme.accent, strip.rect, metrics.radius, outline=metrics.hairline)
        strip.put_leading(content, gap)
        return strip


class RereadSheet(TitledPanel):
    """A card that was found earlier, with the words that it had then."""

    def __init__(
        self, parts: PageParts, size: Size, card: CardView, blocks: Sequence[Block]
    ) -> None:
        style, metrics = parts.style, parts.style.metrics

        def body(room: Size) -> Box:
            width = min(room[0] + metrics.gap - 2 * metrics.margin, metrics.measure)
            words = parts.blocks(blocks, width)
            spare = room[1] - sum(part.height + metrics.gap for part in words) - 3 * metrics.gap
            head = FindHead(parts, style.tr("You found"), card).with_picture(width, spare)
            content = column([head, *words], metrics.gap, pad=metrics.gap * 1.5)
            content.width = width
            return Scroller(style, content, room[0], min(room[1], content.height), style.theme.page)

        super().__init__(style, size, style.tr("Read again"), body)
