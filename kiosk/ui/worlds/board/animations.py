"""Shows what an action did, over the board that it led to. Nothing here holds up a tap."""

from collections.abc import Mapping

from kivy.animation import Animation
from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.badges import CountBadge, figure
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.board import Board
from kiosk.worlds.view import BoardView

BANNER_SECONDS = 1.8


def act_words(style: Style, view: BoardView) -> str:
    """Announces an act after the first that has just begun, and is otherwise empty."""
    is_new = view.act > 1 and any(event.kind == "act" for event in view.events)
    return style.tr("Act {n}").format(n=view.act) if is_new else ""


def animate_events(
    style: Style, palette: WorldTheme, board: Board, view: BoardView, before: Mapping[int, Box]
) -> None:
    """Animates the last action. `before` has the cards where they lay."""
    if words := act_words(style, view):
        board.put(Banner(style, palette, words, board.width), top=board.height * 0.34)
    if style.calm:
        return
    endings = {"cleared": ("tick", palette.confirm), "destroyed": ("close", palette.to_destroy)}
    for event in view.events:
        if event.kind in endings and (was := before.get(event.card or 0)):
            _fade_out(board, _burst(style, was, *endings[event.kind]))
    arrived = {event.card for event in view.events if event.kind in ("drawn", "added")}
    for number, slot in enumerate(
        slot for serial, slot in board.slots.items() if serial in arrived
    ):
        home, slot.opacity = slot.y, 0.1
        slot.y += style.metrics.px(40 if slot.card.kind == "world" else -40)
        Animation(y=home, opacity=1, duration=0.2 + 0.04 * number, t="out_cubic").start(slot)
    if any(event.kind == "hp" and event.amount < 0 for event in view.events):
        hurt = Box(*board.size)
        with hurt.canvas:
            masks.tint(masks.vignette(), palette.to_destroy, hurt.rect)
        _fade_out(board, hurt)


class Banner(Box):
    """Announces a new act. It takes no touches, and goes by itself."""

    def __init__(self, style: Style, palette: WorldTheme, words: str, width: float) -> None:
        text = figure(style, words, palette.title, style.metrics.px(64), width * 0.8)
        super().__init__(width, text.height + style.metrics.gap)
        with self.canvas:
            shapes.shadow(style.theme.accent, self.rect, style.metrics.gap)
            shapes.fill(style.theme.table, self.rect)
        self.put(text)
        Clock.schedule_once(self.detach, BANNER_SECONDS)


def _burst(style: Style, was: Box, icon: str, colour: Colour) -> Box:
    burst = Box(*was.size)
    burst.pos = was.pos
    with burst.canvas:
        masks.tint(masks.glow(), faded(colour, 0.9), shapes.inset(burst.rect, -burst.height * 0.3))
    burst.put(CountBadge(style, "", icon, min(burst.size) * 0.45, colour, style.theme.shade))
    return burst


def _fade_out(board: Board, piece: Box) -> None:
    board.add_widget(piece)
    fading = Animation(opacity=0, duration=0.7, transition="in_quad")
    fading.bind(on_complete=lambda *_: board.remove_widget(piece))
    fading.start(piece)
