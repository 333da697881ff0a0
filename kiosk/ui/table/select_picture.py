"""A world's picture, for the pages round its game."""

from dataclasses import replace

from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Size
from kiosk.ui.table.look import Look
from kiosk.ui.table.scenery import Scenery
from kiosk.ui.table.select_blurb import blurb_of


def world_picture(kit: Kit, look: Look, size: Size, act: int = 1) -> Scenery:
    """No words go over it, so it shows in high contrast too."""
    background = look.asset(blurb_of(look.world).background)
    return Scenery(kit, replace(look, plain=False), size, act, picture=background)
