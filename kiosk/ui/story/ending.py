"""The page that follows a story's last words."""

from kiosk.engine.commands import Command
from kiosk.ui.base.gauge import GaugeBar
from kiosk.ui.cards.cover import Fan
from kiosk.ui.story.page_state import PageState
from kiosk.ui.story.play import PlayMode, framed
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size, Tappable, column, flow
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.interstitial import InterstitialPage
from kiosk.ui.toolkit.widgets.prose import Rule
from kiosk.ui.toolkit.widgets.text import headline, label


class CollectionProgress(Tappable):
    """How much of the Collection has been met, in words and as a bar. It opens the Collection."""

    def __init__(self, style: Style, met: int, total: int, width: float, action: Action) -> None:
        theme, metrics = style.theme, style.metrics
        gap, thick = metrics.gap, metrics.px(10)
        icon = Icon("cards", theme.accent, metrics.px(44))
        arrow = Icon("next", theme.accent, metrics.px(28))
        room = width - icon.width - arrow.width - 4 * gap
        words = _met_words(style, met, total)
        said = label(style, words, Font(metrics.label, "sans"), theme.ink, room)
        super().__init__(width, max(metrics.touch, said.height + thick + 2.5 * gap), action)
        self.text = self.spoken = words
        left, top = icon.width + 2 * gap, (self.height - said.height - thick - gap / 2) / 2
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            shapes.panel(theme.line, self.rect, metrics.radius, outline=metrics.hairline)
        bar = GaugeBar(style, (room, thick), met / total)
        self.put_leading(bar, left, self.height - top - thick)
        self.put_leading(icon, gap)
        self.put_leading(said, left, top)
        self.put_leading(arrow, width - arrow.width - gap)


class EndingPlay(PlayMode):
    """Shows the ending, once the visitor has left the last page or if that has no words."""

    _is_open = False

    def open(self) -> None:
        self._is_open = True
        self._screen.move_on()

    def follow(self, page: PageState, sent: Command | None) -> PageState:
        self._is_open = False
        return page

    def shows(self, page: PageState) -> bool:
        is_over = page.view.waiting == "end" and not page.shows_aside
        return is_over and (self._is_open or not page.blocks)

    def spoken(self, page: PageState) -> str:
        met, total = self._tally()
        tally = [_met_words(self._style, met, total)] if total else []
        return "\n".join([self._style.tr("The End"), *tally])

    def build(self, page: PageState, room: Size) -> FadeIn:
        style = self._style
        return framed(
            InterstitialPage(style, room, self._cover, self._words, self._ways, is_ornament=True)
        )

    def _tally(self) -> tuple[int, int]:
        sections = self._context.visit.collection()
        cards = {card for section in sections for card in section.cards}
        return len(cards & {card for section in sections for card in section.met}), len(cards)

    def _cover(self, side: float) -> Box:
        package, box = self._context.visit.story.package, Box(side, side)
        box.put(Fan(self._style, package, side * 0.92 / CARD_ASPECT))
        return box

    def _words(self, width: float) -> list[Box]:
        style, (met, total) = self._style, self._tally()
        font = Font(max(style.metrics.title, style.metrics.px(80)), italic=True)
        title = headline(
            style, style.tr("The End"), font, style.theme.accent, width, align="center"
        )
        parts = [column([title, Rule(style, width, 2)], 0, centred=True)]
        if total:
            look = self._overlay.open_collection
            parts.append(CollectionProgress(style, met, total, width, look))
        return parts

    def _ways(self, width: float) -> list[Box]:
        style, context, gap = self._style, self._context, self._style.metrics.gap
        exits = [(style.tr("Finish"), context.finish)]
        if context.other_stories:
            exits.insert(0, (style.tr("Other stories"), context.other_stories))
        share = width if style.metrics.cramped else (width + gap) // len(exits) - gap
        again = PushButton(
            style, style.tr("Begin again"), context.again, icon="again", weight="main", width=width
        )
        others = [PushButton(style, *each, width=share) for each in exits]
        return [column([again, *flow(others, width + 1, gap)], gap, centred=True)]


def _met_words(style: Style, met: int, total: int) -> str:
    return style.count("You met {met} of {n} card", "You met {met} of {n} cards", total, met=met)
