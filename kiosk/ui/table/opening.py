"""The page before a game: the world, and what has come upon it."""

from kiosk.ui.cards.card import Trimmed
from kiosk.ui.style.kit import Kit
from kiosk.ui.table.blurb import blurb_of
from kiosk.ui.table.look import Look
from kiosk.ui.table.scenery import world_picture
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.leaf import Leaf, title_font
from kiosk.ui.widgets.text import headline, label
from kiosk.worlds.model import World


def opening_page(
    kit: Kit, room: Size, look: Look, world: World, begin: Action, open_help: Action
) -> Box:
    theme, metrics, blurb = kit.theme, kit.metrics, blurb_of(world)

    def picture(side: float) -> Box:
        return Trimmed(kit, world_picture(kit, look, (side, side)))

    def words(width: float) -> list[Box]:
        parts: list[Box] = [
            headline(kit, world.name, title_font(kit), theme.accent, width, align="center")
        ]
        if blurb.tagline:
            font = Font(metrics.label, italic=True)
            parts.append(label(kit, blurb.tagline, font, theme.quiet, width, align="center"))
        font = Font(metrics.label if metrics.wide else metrics.text(30))
        return [*parts, label(kit, _story(kit, world), font, theme.ink, width)]

    def buttons(width: float) -> list[Box]:
        onwards = PushButton(kit, kit.say("Begin"), begin, weight="main", width=width)
        onwards.rank = FIRST
        return [
            onwards,
            PushButton(kit, kit.say("How to play"), open_help, icon="help", width=width),
        ]

    return Leaf(kit, room, picture, words, buttons, is_ornament=True)


def opening_words(kit: Kit, world: World) -> str:
    return "\n".join(filter(None, (world.name, blurb_of(world).tagline, _story(kit, world))))


def _story(kit: Kit, world: World) -> str:
    return blurb_of(world).story or kit.say(
        "The Walker has come, and the world is coming apart. Hold on until you find the Door."
    )
