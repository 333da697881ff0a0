"""Shows what an action did, over the board that it led to. Nothing here holds up a tap."""

from collections.abc import Mapping

from kivy.animation import Animation

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.badges import CountBadge, signed
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.board import Board
from kiosk.ui.worlds.board.slot import Slot
from kiosk.worlds.view import BoardView

FLIGHT_SECONDS = 0.26


def animate_events(
    style: Style, palette: WorldTheme, board: Board, view: BoardView, before: Mapping[int, Slot]
) -> None:
    """Animates the last action. `before` has the cards where they lay."""
    if style.calm:
        return
    played = next((before.get(e.card or 0) for e in view.events if e.kind == "played"), None)
    wait = FLIGHT_SECONDS if played else 0
    cleared = {event.card for event in view.events if event.kind == "cleared"}
    for event in view.events:
        if not (was := before.get(event.card or 0)):
            continue
        if event.kind == "cleared":
            _fade_out(board, _left_behind(was), wait, 0.25)
            _burst(style, board, was, "", "tick", palette.confirm, wait)
        elif event.kind == "destroyed":
            _burst(style, board, was, "", "close", palette.to_destroy, wait)
        elif event.kind == "progress" and event.amount and event.card not in cleared:
            _burst(style, board, was, signed(event.amount), None, palette.to_progress, wait)
    arrived = {event.card for event in view.events if event.kind in ("drawn", "added")}
    for number, slot in enumerate(
        slot for serial, slot in board.slots.items() if serial in arrived
    ):
        home, slot.opacity = slot.y, 0.1
        slot.y += style.metrics.px(40 if slot.card.kind == "world" else -40)
        Animation(y=home, opacity=1, duration=0.2 + 0.04 * number, t="out_cubic").start(slot)
    if played:
        hit = {event.card for event in view.events if event.kind == "progress"}
        _fly(board, played, [slot for serial, slot in before.items() if serial in hit])
    if any(event.kind == "hp" and event.amount < 0 for event in view.events):
        hurt = Box(*board.size)
        with hurt.canvas:
            masks.tint(masks.vignette(), palette.to_destroy, hurt.rect)
        _fade_out(board, hurt, 0, 0.7)


def _fly(board: Board, played: Slot, hit: list[Slot]) -> None:
    """Sends a played card to the middle of the hazards that it hit, or else up to the counts."""
    x, y = board.width / 2, board.height
    if hit:
        x, y = (sum(axis) / len(hit) for axis in zip(*(slot.center for slot in hit), strict=True))
    card = _left_behind(played)
    board.add_widget(card)
    flight = Animation(
        x=x - card.width / 2, y=y - card.height / 2, zoom=0.35, d=FLIGHT_SECONDS, t="in_quad"
    )
    flight.bind(on_complete=card.detach)
    flight.start(card)


def _left_behind(was: Slot) -> Slot:
    """A card of the last board, which can no longer be pressed."""
    was.detach()
    was.retire()
    return was


def _burst(
    style: Style, board: Board, was: Slot, text: str, icon: str | None, colour: Colour, wait: float
) -> None:
    """Flashes a badge on a card's picture."""
    burst = Box(was.width, was.face.picture_height)
    burst.pos, burst.opacity = (was.x, was.top - burst.height), 0
    with burst.canvas:
        masks.tint(masks.glow(), faded(colour, 0.9), shapes.inset(burst.rect, -burst.height * 0.4))
    burst.put(CountBadge(style, text, icon, min(burst.size) * 0.6, colour, style.theme.shade))
    _fade_out(board, burst, wait, 0.6)


def _fade_out(board: Board, piece: Box, wait: float, seconds: float) -> None:
    board.add_widget(piece)
    fading = Animation(opacity=0, duration=seconds, transition="in_quad")
    if wait:
        fading = Animation(opacity=1, duration=wait, transition="in_expo") + fading
    else:
        piece.opacity = 1
    fading.bind(on_complete=piece.detach)
    fading.start(piece)
