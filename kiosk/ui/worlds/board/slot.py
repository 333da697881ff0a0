"""A card on the board, marked with what a tap would do, and the tiles that stand among cards."""

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, Tappable, column
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import Piece
from kiosk.ui.worlds.art.badges import CountBadge, Dial, figure, fitted, signed
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.descriptions import card_words, preview_words
from kiosk.ui.worlds.board.face import Face
from kiosk.ui.worlds.board.selection import PendingPlay
from kiosk.worlds.model import DOOR, WALKER
from kiosk.worlds.view import GameCardView, PlayOption, Preview


class Slot(Tappable):
    """A tappable card on the board. A border, tick, lock or veil says all that colour does."""

    def __init__(
        self, style: Style, palette: WorldTheme, card: GameCardView, face: Face, action: Action
    ) -> None:
        super().__init__(face.width, face.height, action)
        self._style, self._palette, self._face = style, palette, face
        self.card, self.text, self.radius = card, face.text, face.radius
        self.spoken = card_words(style, card)
        face.detach()
        face.dim(False)
        self._under = Box(*self.size)
        with self._under.canvas:
            shapes.shadow(faded(style.theme.shade, 0.8), self.rect, style.metrics.px(14))
        self.put(self._under)
        self.put(face)

    def release_face(self) -> None:
        """For the next board. A face that is kept would otherwise keep all of this one alive."""
        self.remove_widget(self._face)

    def mark(self, pending: PendingPlay | None) -> None:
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
            self._face.dim(True)
            self._corner(CountBadge(self._style, "", "lock", self._chip, theme.raised, theme.ink))

    def _mark_for(self, pending: PendingPlay) -> None:
        palette, serial = self._palette, self.card.serial
        sorts = [sort for sort, serials in pending.chosen.items() if serial in serials]
        preview = pending.preview(serial)
        if pending.is_candidate(serial):
            self.rank = FIRST
            self._glow(palette.target_glow, 22)
            is_discard = pending.need and pending.need.sort == "discard"
            self._border(palette.discard if is_discard else palette.target, 4)
        elif pending.need is None:
            self._mark_at_rest()
        elif not (sorts or preview):
            self._face.dim(True)
        if "target" in sorts:
            with self._under.canvas:
                around = shapes.inset(self.rect, -self._style.metrics.px(8))
                shapes.panel(palette.committed, around, self._face.radius * 2)
            self._border(palette.to_progress, 4)
        if preview:
            self._show(preview)
        if picks := [sort for sort in sorts if sort != "target"]:
            self._border(palette.picked, 7)
            order = str(pending.chosen["recalled"].index(serial) + 1) if "recalled" in picks else ""
            self._corner(
                CountBadge(
                    self._style, order, "tick", self._chip, palette.picked, palette.theme.shade
                )
            )
            self.spoken = f"{self._style.tr('Chosen')}: {self.spoken}"

    def _show(self, preview: Preview) -> None:
        style, palette, face = self._style, self._palette, self._face
        self.spoken = f"{preview_words(style, preview)} {self.spoken}"
        if not self.card.concealed:
            face.pin(self, Dial(style, palette, self.card, face.badge_size, preview.amount))
        ground = palette.confirm if preview.clears else palette.to_progress
        words = signed(preview.amount) + (f" {style.tr('Clears')}" if preview.clears else "")
        chip = CountBadge(style, words, None, self._chip, ground, style.theme.shade)
        if chip.width > self.width - face.badge_size:
            chip = CountBadge(
                style, signed(preview.amount), "tick", self._chip, ground, style.theme.shade
            )
        if face.is_lying:
            self.put(chip, face.radius, self.height - chip.height - face.radius)
        else:
            self.put(chip, face.badge_size, -chip.height * 0.3)

    @property
    def _chip(self) -> float:
        return self._face.badge_size * 0.62

    def _corner(self, chip: CountBadge) -> None:
        over = chip.height * 0.2
        self.put(chip, self.width - chip.width + over, -over)

    def _glow(self, colour: Colour, reach: int) -> None:
        with self._under.canvas:
            around = shapes.inset(self.rect, -self._style.metrics.px(2))
            shapes.shadow(colour, around, self._style.metrics.px(reach * 0.7))

    def _border(self, colour: Colour, weight: int) -> None:
        """A dark line parts it from a paper card."""
        metrics, radius = self._style.metrics, self._face.radius
        reach = metrics.px(weight) + metrics.hairline
        with self._under.canvas:
            shapes.panel(colour, shapes.inset(self.rect, -reach), radius + reach)
            shapes.panel(
                self._style.theme.shade, shapes.inset(self.rect, -metrics.hairline), radius
            )


class Tile(Tappable):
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
        self.put(fitted(style, pieces, room, style.metrics.label, snug=True))


class MoreCards(Tile):
    """Leads to the cards for which a row has no room."""

    def __init__(self, style: Style, hidden: int, size: Size, turn_over: Action) -> None:
        super().__init__(style, size, style.theme.line, turn_over)
        self.text = self.spoken = style.count("{n} more card", "{n} more cards", hidden)
        side = min(min(size) * 0.36, style.metrics.touch * 0.7)
        number = figure(style, signed(hidden), style.theme.ink, side * 0.8)
        self.put(column([Icon("cards", style.theme.accent, side), number], 0, centred=True))
