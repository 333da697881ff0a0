"""A choice of worlds, each a poster in its own look."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from kiosk.engine.commands import Choose, Command
from kiosk.engine.view import View, WorldOffer
from kiosk.station.station import Station
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.table.blurb import HARDEST, blurb_of
from kiosk.ui.table.look import look_of
from kiosk.ui.table.scenery import world_picture
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Size, Tappable, column, flow, row
from kiosk.ui.widgets.buttons import Icon
from kiosk.ui.widgets.ground import Ground
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.text import headline, label


def select_page(
    kit: Kit, room: Size, view: View, station: Station, send: Callable[[Command], object]
) -> Box | None:
    """None unless the view offers worlds. A few share the room, and many scroll."""
    if not view.worlds:
        return None
    metrics, gap = kit.metrics, kit.metrics.gap
    width = room[0] - 2 * (gap if metrics.cramped else metrics.margin)
    font = Font(metrics.label if metrics.cramped else metrics.title, bold=True)
    title = headline(kit, _heading(kit, view), font, kit.theme.ink, width, align="center")
    across = _across(kit, width, len(view.worlds))
    share = (width + gap) // across - gap
    posters = [
        Poster(kit, station, offer, share, partial(send, Choose(number)))
        for number, offer in enumerate(view.worlds)
    ]
    down = ceil(len(posters) / across)
    height = min(share * 1.3, (room[1] - title.height - 2 * gap) // down - gap)
    rows = [_Row(kit, posters[n : n + across], height) for n in range(0, len(posters), across)]
    content = column([title, *rows], gap, centred=True, pad=gap)
    page = Box(*room)
    page.put(Ground(kit, *room))
    page.put(Scroller(kit, content, room[0], min(room[1], content.height), kit.theme.page))
    return page


def select_words(kit: Kit, view: View) -> str:
    return "\n".join([_heading(kit, view), *(_words(kit, each) for each in view.worlds)])


class Poster(Tappable):
    """Its picture is not fetched until it comes into sight."""

    def __init__(
        self, kit: Kit, station: Station, offer: WorldOffer, width: float, choose: Action
    ) -> None:
        self._look = look_of(kit, offer.world, station.story.package)
        self._kit = kit = self._look.dress(kit)
        edge = max(1.25 * kit.metrics.gap, width * 0.045)
        self._caption = _caption(kit, offer, width - 2 * edge)
        self.plate_height = self._caption.height
        super().__init__(width, 0, choose)
        self.text, self.spoken = offer.world.name, _words(kit, offer)

    def reveal(self) -> None:
        if self._caption.parent:
            return
        kit, caption, face = self._kit, self._caption, Box(*self.size)
        picture = self.width, self.height - self.plate_height
        face.put(world_picture(kit, self._look, picture, act=0), top=0)
        plate = Box(self.width, self.plate_height)
        with plate.canvas:
            shapes.fill(kit.theme.raised, plate.rect)
            shapes.fill(kit.theme.accent, (0, plate.height, self.width, kit.metrics.px(3)))
        plate.put(caption, top=0)
        face.put(plate, top=picture[1])
        # The keys' ring may be here already, and must stay on top.
        self.add_widget(Trimmed(kit, face), beneath=True)


class _Row(Box):
    """It gives its posters one height, and their plates another."""

    def __init__(self, kit: Kit, posters: Sequence[Poster], least: float) -> None:
        plate = max(poster.plate_height for poster in posters)
        height = max(least, plate + kit.metrics.px(70 if kit.metrics.cramped else 140))
        for poster in posters:
            poster.height, poster.plate_height = round(height), plate
        line = row(posters, kit.metrics.gap)
        super().__init__(*line.size)
        self._posters = posters
        self.put(line)

    def reveal(self) -> None:
        for poster in self._posters:
            poster.reveal()


def _heading(kit: Kit, view: View) -> str:
    """A lone world is offered only to a visitor who has given it up."""
    return kit.say("Choose a world") if len(view.worlds) > 1 else kit.say("Tap to play again")


def _across(kit: Kit, width: float, count: int) -> int:
    most = max(1, int(width // (11 * kit.metrics.label)))
    if not kit.metrics.wide and count <= 3:
        return 1
    return ceil(count / ceil(count / min(most, 4)))


def _caption(kit: Kit, offer: WorldOffer, width: float) -> Box:
    theme, metrics, blurb = kit.theme, kit.metrics, blurb_of(offer.world)
    is_narrow = metrics.cramped or width < 16 * metrics.label
    font = Font(metrics.text(30 if is_narrow else 38), bold=True)
    parts: list[Box] = [headline(kit, offer.world.name, font, theme.accent, width)]
    if blurb.tagline:
        font = Font(metrics.caption if is_narrow else metrics.label, italic=True)
        parts.append(label(kit, blurb.tagline, font, theme.ink, width))
    facts = [_difficulty(kit, blurb.difficulty, width)] if blurb.difficulty else []
    if offer.wins:
        font = Font(metrics.caption, "sans", bold=True)
        won = label(kit, kit.say("Won"), font, theme.link, width)
        facts.append(row([Icon("tick", theme.link, metrics.label), won], metrics.gap / 4))
    caption = column([*parts, *flow(facts, width, metrics.gap)], metrics.gap / 3, pad=metrics.gap)
    caption.width = width
    return caption


def _difficulty(kit: Kit, level: int, width: float) -> Box:
    theme, side = kit.theme, round(kit.metrics.caption * 0.6)
    pips = Box(side * 1.4 * HARDEST, side)
    with pips.canvas:
        for number in range(HARDEST):
            square = round(number * side * 1.4), 0, side, side
            shapes.disc(theme.accent if number < level else theme.quiet, square)
            if number >= level:
                shapes.disc(theme.raised, shapes.inset(square, max(1, side / 8)))
    font = Font(kit.metrics.caption, "sans")
    name = label(kit, _level_name(kit, level), font, theme.quiet, width - pips.width - side)
    return row([pips, name], side / 3)


def _level_name(kit: Kit, level: int) -> str:
    names = kit.say("Gentle"), kit.say("Easy"), kit.say("Tricky"), kit.say("Hard")
    return (*names, kit.say("Fierce"))[level - 1]


def _words(kit: Kit, offer: WorldOffer) -> str:
    blurb = blurb_of(offer.world)
    level = _level_name(kit, blurb.difficulty) if blurb.difficulty else ""
    said = offer.world.name, blurb.tagline, level, kit.say("Won") if offer.wins else ""
    return "\n".join(filter(None, said))
