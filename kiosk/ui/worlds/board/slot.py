"""A card on the board, marked with what a tap would do, and the tiles that stand among cards."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from kivy.animation import Animation
from kivy.graphics import Scale

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.fingers import CALLED_OFF, SCROLLED, call_off_others, may_tap
from kiosk.ui.toolkit.widgets.text import Piece
from kiosk.ui.worlds.art.badges import CountBadge, Dial, change_badge, figure, fitted, signed
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.descriptions import card_words, preview_words
from kiosk.ui.worlds.board.face import Face
from kiosk.ui.worlds.board.selection import PendingPlay
from kiosk.worlds.model import DOOR, WALKER
from kiosk.worlds.view import CardChange, GameCardView, PlayOption, Preview

DRAGGED_ZOOM = 0.6
"""A dragged card is smaller, so that its target can be seen."""


class Slot(Tappable):
    """A card on the board. A border, tick, lock or veil says all that colour does.

    With `on_drag`, it can be dragged as well as tapped.
    """

    on_drag: Callable[["Slot"], bool] | None = None
    """Called as a drag begins, and says whether it may."""
    on_drop: Callable[["Slot", tuple[float, float] | None], object] | None = None

    def __init__(
        self, style: Style, palette: WorldTheme, card: GameCardView, face: Face, action: Action
    ) -> None:
        super().__init__(face.width, face.height, action)
        self._style, self._palette, self.face = style, palette, face
        self.card, self.text, self.radius = card, face.text, face.radius
        self.spoken = self._words = card_words(style, card)
        self._finger: Any = None
        with self.first_canvas:
            self._scale = Scale(1, 1, 1, origin=(self.width / 2, self.height / 2))
        self._under, self._over = Box(*self.size), Box(*self.size)
        face.detach()
        for layer in (self._under, face, self._over):
            self.put(layer)
        self._unmark()

    @property
    def zoom(self) -> float:
        return float(self._scale.x)

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._scale.xyz = zoom, zoom, 1

    def release_face(self) -> None:
        """Lets go of the face, which is cached and would keep the whole board alive."""
        self.remove_widget(self.face)

    def retire(self) -> None:
        """Leaves a bare card that takes no touch, and holds nothing of its board."""
        self.action = self.on_drag = self.on_drop = None
        self._unmark()
        if self.face.parent is None:
            self.add_widget(self.face)

    def on_touch_move(self, touch: Any) -> None:
        if self._finger is None and self._begins_drag(touch):
            call_off_others(touch)
            Animation.cancel_all(self)
            self._finger, touch.ud[SCROLLED] = touch, True
            self.zoom, self.opacity = DRAGGED_ZOOM, 1
        if touch is self._finger:
            self.pos = round(touch.x - self.width / 2), round(touch.y - self.height / 2)
        else:
            super().on_touch_move(touch)

    def on_touch_up(self, touch: Any) -> None:
        if touch is not self._finger:
            super().on_touch_up(touch)
        elif self.on_screen and self.on_drop:
            DOUBLE_TAPS.note(touch.spos)
            self.on_drop(self, None if CALLED_OFF in touch.ud else touch.pos)

    def _begins_drag(self, touch: Any) -> bool:
        has_moved = math.dist(touch.pos, touch.opos) > 2 * self._style.metrics.slop
        is_free = has_moved and may_tap(touch) and self.on_screen
        return bool(is_free and self.on_drag and self.on_drag(self))

    def show_forecast(self, changes: Sequence[CardChange]) -> None:
        """Shows what a hazard will do as the turn ends: as much as fits, and its harm first."""
        style, face = self._style, self.face
        chips = [change_badge(style, self._palette, each, face.chip_size) for each in changes]
        if self.card.concealed:
            chips = [
                CountBadge(style, "?", None, face.chip_size, style.theme.quiet, style.theme.shade)
            ]
        while len(chips) > 1 and sum(chip.width for chip in chips) > self.width:
            chips.pop()
        face.pin_low(self, row(chips, 0))

    def point(self) -> None:
        """Marks the card that the advice speaks of. A target keeps its own border."""
        style, face = self._style, self.face
        if self.rank != FIRST:
            self._border(self._palette.selected, 5)
        pointer = CountBadge(
            style, "", "right", face.chip_size, self._palette.selected, style.theme.shade
        )
        face.pin_low(self._over, pointer, left=True)

    def _unmark(self) -> None:
        self.rank, self.spoken = 0, self._words
        self.face.dim(False)
        self._over.clear_widgets()
        self._under.canvas.clear()
        with self._under.canvas:
            shapes.shadow(
                faded(self._style.theme.shade, 0.8), self.rect, self._style.metrics.px(14)
            )

    def mark(self, pending: PendingPlay | None) -> None:
        self._unmark()
        palette, card = self._palette, self.card
        if card.template in (WALKER, DOOR):
            self._glow(palette.door_glow, 30)
        if pending is None or (pending.way is None and card != pending.card):
            self._mark_at_rest()
        elif card == pending.card:
            self._mark_at_rest()
            self.lift(palette.discard if card.discardable else palette.selected)
        else:
            self._mark_for(pending)

    def offer(self) -> None:
        self.rank = FIRST
        self._glow(self._palette.playable, 16)

    def lift(self, border: Colour) -> None:
        self.rank = 0
        self._glow(border, 24)
        self._border(border, 7)

    def _mark_at_rest(self) -> None:
        card, theme = self.card, self._style.theme
        if card.playable:
            self._glow(self._palette.playable, 16)
        elif card.kind == "player" and not card.frozen:
            self.face.dim(True)
            self._corner(
                CountBadge(self._style, "", "lock", self.face.chip_size, theme.raised, theme.ink)
            )

    def _mark_for(self, pending: PendingPlay) -> None:
        palette, serial = self._palette, self.card.serial
        sorts = [sort for sort, serials in pending.chosen.items() if serial in serials]
        preview = pending.preview(serial)
        if pending.need and pending.is_candidate(serial):
            self.rank = FIRST
            self._glow(palette.target_glow, 22)
            borders = {
                "discard": palette.discard,
                "destroyed": palette.to_destroy,
                "returned": palette.to_return,
                "recalled": palette.to_return,
            }
            self._border(borders.get(pending.need.sort, palette.target), 4)
        elif pending.need is None:
            self._mark_at_rest()
        elif not (sorts or preview):
            self.face.dim(True)
        if "target" in sorts:
            with self._under.canvas:
                around = shapes.inset(self.rect, -self._style.metrics.px(8))
                shapes.panel(palette.committed, around, self.face.radius * 2)
            self._border(palette.to_progress, 4)
        if preview:
            self._show(preview)
        if picks := [sort for sort in sorts if sort != "target"]:
            self._border(palette.picked, 7)
            order = str(pending.chosen["recalled"].index(serial) + 1) if "recalled" in picks else ""
            self._corner(
                CountBadge(
                    self._style,
                    order,
                    "tick",
                    self.face.chip_size,
                    palette.picked,
                    palette.theme.shade,
                )
            )
            self.spoken = f"{self._style.tr('Chosen')}: {self.spoken}"

    def _show(self, preview: Preview) -> None:
        style, palette, face = self._style, self._palette, self.face
        self.spoken = f"{preview_words(style, preview)} {self.spoken}"
        if not self.card.concealed:
            face.pin(self._over, Dial(style, palette, self.card, face.badge_size, preview.amount))
        ground = palette.confirm if preview.clears else palette.to_progress
        words = signed(preview.amount) + (f" {style.tr('Clears')}" if preview.clears else "")
        chip = CountBadge(style, words, None, self.face.chip_size, ground, style.theme.shade)
        if chip.width > self.width - face.badge_size:
            icon = "tick" if preview.clears else None
            chip = CountBadge(
                style, signed(preview.amount), icon, face.chip_size, ground, style.theme.shade
            )
        self._corner(chip)

    def _corner(self, chip: CountBadge) -> None:
        over = self._style.metrics.px(6)
        self._over.put(chip, self.width - chip.width + over, -over)

    def _glow(self, colour: Colour, reach: int) -> None:
        with self._under.canvas:
            around = shapes.inset(self.rect, -self._style.metrics.px(2))
            shapes.shadow(colour, around, self._style.metrics.px(reach * 0.7))

    def _border(self, colour: Colour, weight: int) -> None:
        """Draws a border, with a dark line that parts it from a paper card."""
        metrics, radius = self._style.metrics, self.face.radius
        reach = metrics.px(weight) + metrics.hairline
        with self._under.canvas:
            shapes.panel(colour, shapes.inset(self.rect, -reach), radius + reach)
            shapes.panel(
                self._style.theme.shade, shapes.inset(self.rect, -metrics.hairline), radius
            )


class EmptySlot(Box):
    def __init__(self, style: Style, size: Size) -> None:
        super().__init__(*size)
        theme, metrics = style.theme, style.metrics
        with self.canvas:
            shapes.panel(faded(theme.shade, 0.45), self.rect, metrics.radius)
            shapes.panel(
                faded(theme.quiet, 0.4), self.rect, metrics.radius, outline=metrics.hairline
            )


class Tile(Tappable):
    """A button that takes a card's place on the board."""

    def __init__(self, style: Style, size: Size, edge: Colour, action: Action | None) -> None:
        super().__init__(*size, action)
        self.radius = style.metrics.radius
        with self.canvas:
            shapes.panel(
                style.theme.raised if action else style.theme.table, self.rect, self.radius
            )
            shapes.panel(edge, self.rect, self.radius, outline=style.metrics.px(3))


class Branch(Tile):
    """One of the ways to play a card. One that is closed says why."""

    def __init__(
        self, style: Style, palette: WorldTheme, way: PlayOption, size: Size, choose: Action
    ) -> None:
        theme, pad = style.theme, style.metrics.gap
        is_open = way.why_not is None
        super().__init__(
            style, size, palette.target if is_open else theme.line, choose if is_open else None
        )
        self.text = self.spoken = way.text
        self.rank = FIRST

        def pieces(size: int) -> list[Piece]:
            words = Piece(way.text, Font(size, "sans"), theme.ink if is_open else theme.quiet)
            why = Piece(f"\n{way.why_not}", Font(size, "sans", italic=True), palette.cancel)
            return [words] if is_open else [words, why]

        room = self.width - 2 * pad, self.height - pad
        self.put(fitted(style, pieces, room, min(style.metrics.label, int(room[0] / 5)), snug=True))


class MoreCards(Tile):
    """Leads to the cards for which the board has no room."""

    def __init__(self, style: Style, hidden: int, size: Size, turn_over: Action) -> None:
        super().__init__(style, size, style.theme.line, turn_over)
        self.text = self.spoken = style.count("{n} more card", "{n} more cards", hidden)
        side = min(min(size) * 0.36, style.metrics.touch * 0.7)
        number = figure(style, signed(hidden), style.theme.ink, side * 0.8)
        self.put(column([Icon("cards", style.theme.accent, side), number], 0, centred=True))
