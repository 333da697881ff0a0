"""Pages that come between the turns of a game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from kiosk.engine.view import Block
from kiosk.ui.story.answer_panel import AnswerPanel
from kiosk.ui.story.layout import PageLayout
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.story.saved_page import InterludeContent
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size


@dataclass(frozen=True)
class Interlude:
    """A page that the engine does not pause for. It is made afresh, as the look may change."""

    content: InterludeContent
    page: Callable[[Size], Box]
    words: Callable[[], str]


def framed(page: Box) -> FadeIn:
    frame = FadeIn(*page.size)
    frame.put(page)
    return frame


def prose_page(
    page: PageParts, dock: AnswerPanel, room: Size, blocks: tuple[Block, ...], on: Action
) -> Box:
    way_on = partial(dock.leading_on, words=page.style.tr("Continue"), on=on)
    return PageLayout(page.style, room, partial(page.blocks, blocks), way_on, cards=False)
