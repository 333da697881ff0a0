"""The page before a game: the world, and what has come upon it."""

from kiosk.ui.cards.card import Trimmed
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.interstitial import InterstitialPage, title_font
from kiosk.ui.toolkit.widgets.text import headline, label
from kiosk.ui.worlds.art.backdrop import world_picture
from kiosk.ui.worlds.art.theme import WorldTheme, description_of
from kiosk.worlds.model import World


def opening_page(
    style: Style, room: Size, palette: WorldTheme, world: World, begin: Action, open_help: Action
) -> Box:
    theme, metrics, about = style.theme, style.metrics, description_of(world)

    def picture(side: float) -> Box:
        return Trimmed(style, world_picture(style, palette, (side, side)))

    def words(width: float) -> list[Box]:
        parts: list[Box] = [
            headline(style, world.name, title_font(style), theme.accent, width, align="center")
        ]
        if about.tagline:
            font = Font(metrics.label, italic=True)
            parts.append(label(style, about.tagline, font, theme.quiet, width, align="center"))
        font = Font(metrics.label if metrics.wide else metrics.text(30))
        return [*parts, label(style, _story(style, world), font, theme.ink, width)]

    def buttons(width: float) -> list[Box]:
        onwards = PushButton(style, style.tr("Begin"), begin, weight="main", width=width)
        onwards.rank = FIRST
        return [
            onwards,
            PushButton(style, style.tr("How to play"), open_help, icon="help", width=width),
        ]

    return InterstitialPage(style, room, picture, words, buttons, is_ornament=True)


def opening_words(style: Style, world: World) -> str:
    return "\n".join(
        filter(None, (world.name, description_of(world).tagline, _story(style, world)))
    )


def _story(style: Style, world: World) -> str:
    return description_of(world).story or style.tr(
        "The Walker has come, and the world is coming apart. Hold on until you find the Door."
    )
