"""A choice of worlds, each a poster in its own theme."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from kiosk.engine.commands import Choose, Command
from kiosk.engine.view import View, WorldOffer
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.background import Background
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, Tappable, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import headline, label
from kiosk.ui.worlds.art.backdrop import world_picture
from kiosk.ui.worlds.art.theme import HARDEST, description_of, theme_of
from kiosk.visit.visit import Visit


def select_page(
    style: Style, room: Size, view: View, visit: Visit, send: Callable[[Command], object]
) -> Box:
    """The page that offers worlds. A few share the room, and many scroll."""
    metrics, gap = style.metrics, style.metrics.gap
    width = room[0] - 2 * (gap if metrics.cramped else metrics.margin)
    font = Font(metrics.label if metrics.cramped else metrics.title, bold=True)
    title = headline(style, _heading(style, view), font, style.theme.ink, width, align="center")
    across = _across(style, width, len(view.worlds))
    share = (width + gap) // across - gap
    posters = [
        Poster(style, visit, offer, share, partial(send, Choose(number)))
        for number, offer in enumerate(view.worlds)
    ]
    down = ceil(len(posters) / across)
    height = min(share * 1.3, (room[1] - title.height - 2 * gap) // down - gap)
    rows = [_Row(style, posters[n : n + across], height) for n in range(0, len(posters), across)]
    content = column([title, *rows], gap, centred=True, pad=gap)
    page = Box(*room)
    page.put(Background(style, *room))
    page.put(Scroller(style, content, room[0], min(room[1], content.height), style.theme.page))
    return page


def select_words(style: Style, view: View) -> str:
    return "\n".join([_heading(style, view), *(_words(style, each) for each in view.worlds)])


class Poster(Tappable):
    """A world's picture and caption. The picture is fetched when it comes into sight."""

    final = True

    def __init__(
        self, style: Style, visit: Visit, offer: WorldOffer, width: float, choose: Action
    ) -> None:
        self._palette = theme_of(style, offer.world, visit.story.package)
        self._style = style = self._palette.restyle(style)
        edge = max(1.25 * style.metrics.gap, width * 0.045)
        self._caption = _caption(style, offer, width - 2 * edge)
        self.caption_height = self._caption.height
        super().__init__(width, 0, choose)
        self.text, self.spoken = offer.world.name, _words(style, offer)

    def reveal(self) -> None:
        if self._caption.parent:
            return
        style, caption, face = self._style, self._caption, Box(*self.size)
        picture = self.width, self.height - self.caption_height
        face.put(world_picture(style, self._palette, picture, act=0), top=0)
        panel = Box(self.width, self.caption_height)
        with panel.canvas:
            shapes.fill(style.theme.raised, panel.rect)
            shapes.fill(style.theme.accent, (0, panel.height, self.width, style.metrics.px(3)))
        panel.put(caption, top=0)
        face.put(panel, top=picture[1])
        # The keys' ring may be here already, and must stay on top.
        self.add_widget(Trimmed(style, face), beneath=True)


class _Row(Box):
    """A row of posters that share one height, and one height of caption."""

    def __init__(self, style: Style, posters: Sequence[Poster], least: float) -> None:
        panel = max(poster.caption_height for poster in posters)
        height = max(least, panel + style.metrics.px(70 if style.metrics.cramped else 140))
        for poster in posters:
            poster.height, poster.caption_height = round(height), panel
        line = row(posters, style.metrics.gap)
        super().__init__(*line.size)
        self._posters = posters
        self.put(line)

    def reveal(self) -> None:
        for poster in self._posters:
            poster.reveal()


def _heading(style: Style, view: View) -> str:
    """The page's title. A lone world is offered only to a visitor who has given it up."""
    return style.tr("Choose a world") if len(view.worlds) > 1 else style.tr("Tap to play again")


def _across(style: Style, width: float, count: int) -> int:
    most = max(1, int(width // (11 * style.metrics.label)))
    if not style.metrics.wide and count <= 3:
        return 1
    return ceil(count / ceil(count / min(most, 4)))


def _caption(style: Style, offer: WorldOffer, width: float) -> Box:
    theme, metrics, about = style.theme, style.metrics, description_of(offer.world)
    is_narrow = metrics.cramped or width < 16 * metrics.label
    font = Font(metrics.text(30 if is_narrow else 38), bold=True)
    parts: list[Box] = [headline(style, offer.world.name, font, theme.accent, width)]
    if about.tagline:
        font = Font(metrics.caption if is_narrow else metrics.label, italic=True)
        parts.append(label(style, about.tagline, font, theme.ink, width))
    facts = [_difficulty(style, about.difficulty, width)] if about.difficulty else []
    if offer.wins:
        font = Font(metrics.caption, "sans", bold=True)
        won = label(style, style.tr("Won"), font, theme.link, width)
        facts.append(row([Icon("tick", theme.link, metrics.label), won], metrics.gap / 4))
    caption = column([*parts, *flow(facts, width, metrics.gap)], metrics.gap / 3, pad=metrics.gap)
    caption.width = width
    return caption


def _difficulty(style: Style, level: int, width: float) -> Box:
    theme, side = style.theme, round(style.metrics.caption * 0.6)
    pips = Box(side * 1.4 * HARDEST, side)
    with pips.canvas:
        for number in range(HARDEST):
            square = round(number * side * 1.4), 0, side, side
            shapes.disc(theme.accent if number < level else theme.quiet, square)
            if number >= level:
                shapes.disc(theme.raised, shapes.inset(square, max(1, side / 8)))
    font = Font(style.metrics.caption, "sans")
    name = label(style, _level_name(style, level), font, theme.quiet, width - pips.width - side)
    return row([pips, name], side / 3)


def _level_name(style: Style, level: int) -> str:
    names = style.tr("Gentle"), style.tr("Easy"), style.tr("Tricky"), style.tr("Hard")
    return (*names, style.tr("Fierce"))[level - 1]


def _words(style: Style, offer: WorldOffer) -> str:
    about = description_of(offer.world)
    level = _level_name(style, about.difficulty) if about.difficulty else ""
    said = offer.world.name, about.tagline, level, style.tr("Won") if offer.wins else ""
    return "\n".join(filter(None, said))
