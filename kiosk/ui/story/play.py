"""The interface between the visit's screen and the three ways to play: story, swipe and worlds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from kiosk.engine.commands import Command
from kiosk.engine.view import Block, paragraphs
from kiosk.ui.base.bar import Extra
from kiosk.ui.story.answer_panel import AnswerPanel
from kiosk.ui.story.context import VisitContext
from kiosk.ui.story.layout import PageLayout
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.story.page_state import InterludeContent, PageState, SavedPage
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size


@dataclass(frozen=True)
class Interlude:
    """A page that the engine does not pause for. It is made afresh, as the style may change."""

    content: InterludeContent
    page: Callable[[Size], Box]
    words: Callable[[], str]


def framed(page: Box) -> FadeIn:
    frame = FadeIn(*page.size)
    frame.put(page)
    return frame


def prose_page(
    page: PageParts, panel: AnswerPanel, room: Size, blocks: tuple[Block, ...], on: Action
) -> Box:
    way_on = partial(panel.leading_on, words=page.style.tr("Continue"), on=on)
    return PageLayout(page.style, room, partial(page.blocks, blocks), way_on, cards=False)


@dataclass(frozen=True)
class ScreenActions:
    """What a play may ask of the screen."""

    send: Callable[[Command], object]
    turn: Action
    """Goes between the story and an interruption that has ended."""
    move_on: Action
    """Shows what follows an interlude."""
    redraw: Action


class PlayMode:
    """One way to show a visit. Every play follows each view. The first that `shows` it draws."""

    def __init__(self, context: VisitContext, overlay: Overlay, screen: ScreenActions) -> None:
        self._context, self._overlay, self._screen = context, overlay, screen
        self._interludes: list[Interlude] = []

    # Asked of every play

    def start(self, page: PageState, saved: SavedPage | None) -> None:
        """Takes in the first page, and what `save` kept of it before a restart."""

    def save(self, saved: SavedPage) -> SavedPage:
        """Adds what this play needs to come back to the same page."""
        return saved

    def rebuild(self, parts: PageParts, panel: AnswerPanel, page: PageState) -> None:
        """Takes up a new size or style."""
        self._style, self._parts, self._panel = parts.style, parts, panel

    def follow(self, page: PageState, sent: Command | None) -> PageState:
        """Takes in a new page, queues any interludes, and gives the page that is then to show."""
        return page

    def clear(self) -> None:
        """Forgets the widgets of the last page, which is about to be drawn over."""

    def header(self, page: PageState, width: float) -> Box | None:
        """A band to go over the page, whichever play draws that."""
        return None

    def extras(self, page: PageState, others: list[Extra]) -> list[Extra]:
        """The bar's controls, with this play's among them."""
        return others

    def announce(self, page: PageState) -> str:
        """News of the last step, for a notice."""
        return ""

    def shows(self, page: PageState) -> bool:
        raise NotImplementedError

    # Asked of the play that shows the page

    def build(self, page: PageState, room: Size) -> FadeIn:
        raise NotImplementedError

    def spoken(self, page: PageState) -> str:
        """The page's words, for read-aloud."""
        raise NotImplementedError

    def style(self, page: PageState) -> Style:
        """The style of the page, its bar and its dialogs."""
        return self._style

    def offers_back(self, page: PageState) -> bool:
        """Whether the bar has Back. Under an interruption it would be taken for the way out."""
        return page.view.can_undo and not page.shows_aside

    def is_board(self, page: PageState) -> bool:
        """Whether the page needs all the room there is, so that the bar shrinks."""
        return False

    def room_for_bar(self) -> float:
        """The width that the buttons of the board just built leave at the start of their row."""
        return 0

    def readouts(self, page: PageState, size: Size) -> Box | None:
        """Figures to show in place of the story's title."""
        return None

    @property
    def swipe(self) -> Callable[[int], None] | None:
        """What the left key (0) and the right key (1) do."""
        return None

    @property
    def armed_side(self) -> int | None:
        """The side that a key has chosen, and that `select` would confirm."""
        return None

    # For subclasses

    @property
    def _unread(self) -> tuple[InterludeContent, ...]:
        return tuple(each.content for each in self._interludes)

    def _prose(self, blocks: tuple[Block, ...]) -> Interlude:
        return Interlude(
            InterludeContent(prose=blocks),
            lambda room: prose_page(self._parts, self._panel, room, blocks, self._carry_on),
            lambda: "\n".join(paragraphs(blocks)),
        )

    def _carry_on(self) -> None:
        self._interludes = self._interludes[1:]
        self._screen.move_on()
