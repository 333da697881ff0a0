"""Pages that come between the turns of a game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from kiosk.engine.view import Block
from kiosk.ui.reading.dock import Dock
from kiosk.ui.reading.page import Page
from kiosk.ui.reading.saved_scene import InterludeContent
from kiosk.ui.reading.stage import Stage
from kiosk.ui.widgets.box import Action, Box, Entering, Size


@dataclass(frozen=True)
class Interlude:
    """A page that the engine does not pause for. It is made afresh, as the look may change."""

    content: InterludeContent
    page: Callable[[Size], Box]
    words: Callable[[], str]


def framed(page: Box) -> Entering:
    frame = Entering(*page.size)
    frame.put(page)
    return frame


def prose_page(page: Page, dock: Dock, room: Size, blocks: tuple[Block, ...], on: Action) -> Box:
    way_on = partial(dock.leading_on, words=page.kit.say("Continue"), on=on)
    return Stage(page.kit, room, partial(page.blocks, blocks), way_on, cards=False)
