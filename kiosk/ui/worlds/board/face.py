"""The face of a player card or a hazard, in whatever shape the board has room for."""

from dataclasses import replace
from typing import Any

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE, Theme, faded, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, column
from kiosk.ui.toolkit.widgets.text import Piece, Text, label
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.badges import CountBadge, Dial, fitted
from kiosk.ui.worlds.art.inset import Inset
from kiosk.ui.worlds.art.theme import ICE, WorldTheme
from kiosk.worlds.model import DOOR, WALKER
from kiosk.worlds.view import GameCardView

LYING = 1.55
SQUAT = 0.95
"""Width over height. A lying card has its picture at the side, a squat one beside its name."""


def _rules_pieces(palette: WorldTheme, theme: Theme, card: GameCardView, size: int) -> list[Piece]:
    """The keywords and then the rules, a line to each."""
    plain, bold = Font(size, "sans"), Font(size, "sans", bold=True)
    applied = palette.selected if card.kind == "world" else theme.link
    pieces = []
    for number, keyword in enumerate(card.keywords):
        text = keyword.label.replace(" ", "\N{NO-BREAK SPACE}")
        text += "\n" if number == len(card.keywords) - 1 else " · "
        pieces.append(Piece(text, bold, applied if keyword.applied else theme.accent))
    for number, rule in enumerate(card.rules):
        if rule.when:
            pieces.append(Piece(f"{rule.when}: ", bold, theme.ink))
        pieces.append(Piece(rule.text + "\n" * (number < len(card.rules) - 1), plain, theme.ink))
    return pieces


class Face(Box):
    """A card's face: paper for a player card, and dark for a hazard."""

    def __init__(self, style: Style, palette: WorldTheme, card: GameCardView, size: Size) -> None:
        super().__init__(*size)
        self._style, self._palette, self.card = style, palette, card
        self.text = card.name
        self._is_hazard = card.kind == "world"
        paper = replace(style.theme, paper=ICE) if card.frozen else style.theme
        self._theme = style.theme if self._is_hazard else paper.on_paper()
        self._pad = max(4, round(min(size) * 0.04))
        self.radius = self._pad * 1.6
        self.badge_size = round(
            min(max(min(size) * 0.27, style.metrics.label * 1.9), min(size) * 0.3)
        )
        """The side of the ring, which is in the top left corner."""
        self.is_lying = self.width >= LYING * self.height
        self._lay_ground()
        if card.concealed:
            self._lay_concealed()
        elif self.is_lying:
            self._lay_lying()
        elif self.width >= SQUAT * self.height and self.width > 4 * self.badge_size - 4 * self._pad:
            self._lay_squat()
        else:
            self._lay_upright()
        self._veil = Box(*self.size)
        self.put(self._veil)
        with self._veil.canvas:
            shade = faded(style.theme.shade, 0.3 if palette.plain else 0.42)
            shapes.panel(shade, self.rect, self.radius)
        self.dim(False)
        if not card.concealed:
            self._add_badges()

    def dim(self, dimmed: bool) -> None:
        """All but its number, which stands over the edge."""
        self._veil.opacity = int(dimmed)

    def pin(self, parent: Box, badge: Box) -> None:
        """In the top left corner, a little over the edge."""
        parent.put(badge, -self._style.metrics.px(10), -self._style.metrics.px(12))

    def _lay_ground(self) -> None:
        style, palette, theme = self._style, self._palette, self._theme
        is_mythic = self.card.template in (WALKER, DOOR)
        ground = (
            mix(theme.page, palette.door, 0.25) if is_mythic and not palette.plain else theme.page
        )
        with self.canvas:
            shapes.panel(ground, self.rect, self.radius)
        front = palette.picture("worldCardfrontKey") or palette.asset("cardfront")
        if front and self._is_hazard and not (palette.plain or is_mythic):
            self.put(layer := Box(*self.size))
            style.pictures.fetch(
                front, max(self.size), lambda found: self._show_front(layer, found)
            )
        self.put(edge := Box(*self.size))
        line = mix(theme.line, theme.accent, 0.45) if self._is_hazard else theme.line
        with edge.canvas:
            weight = style.metrics.px(2.5)
            shapes.panel(
                palette.door_glow if is_mythic else line, self.rect, self.radius, outline=weight
            )

    def _show_front(self, layer: Box, texture: Any) -> None:
        """Veiled, so that the words can be read whatever it shows."""
        layer.canvas.clear()
        if texture:
            with layer.canvas:
                masks.tint(texture, WHITE, shapes.inset(self.rect, self.radius * 0.3))
                panel = faded(self._theme.page, 0.72)
                shapes.panel(panel, shapes.inset(self.rect, self._pad), self.radius)

    def _lay_concealed(self) -> None:
        style, theme, side = self._style, self._theme, min(self.size)
        mist = Box(*self.size)
        with mist.canvas:
            for x, y in ((0, 0.05), (0.3, 0.4), (0.05, 0.3), (0.28, 0)):
                puff = x * self.width, y * self.height, self.width * 0.7, self.height * 0.6
                masks.tint(
                    masks.glow(), faded(theme.quiet, 0 if self._palette.plain else 0.3), puff
                )
        self.put(mist)
        depth = CountBadge(
            style, str(self.card.depth), "sun", side * 0.3, theme.raised, self._palette.title
        )
        self.text = style.tr("Concealed")
        name = self._name(self.width - 2 * self._pad, self.height * 0.4)
        self.put(column([depth, name], self._pad, centred=True))

    def _lay_lying(self) -> None:
        pad = self._pad
        side = min(self.height - 2 * pad, self.width * 0.34)
        self._put_picture((side, self.height - 2 * pad))
        left = side + 2.5 * pad
        name = self._name(self.width - left - pad, self.height * 0.4)
        self.put(name, left, pad)
        self._print_rules(left, pad + name.height)

    def _lay_squat(self) -> None:
        pad = self._pad
        side = min(self.height * 0.44, self.width * 0.4)
        self._put_picture((side, side))
        name = self._name(self.width - side - 3 * pad, side)
        self.put(name, side + 2 * pad, pad + (side - name.height) / 2)
        self._print_rules(1.5 * pad, side + 1.6 * pad)

    def _lay_upright(self) -> None:
        """The picture gives up some of its height to long rules."""
        pad, width = self._pad, self.width - 3 * self._pad
        name = self._name(width, self.height * 0.3)
        left_over = self.height - name.height - 3 * pad
        metrics = self._style.metrics
        largest = (
            metrics.label if min(width, left_over / 1.4) > 10 * metrics.label else metrics.caption
        )
        least = max(self.badge_size, self.height * 0.27)
        rules = self._rules((width, left_over - least), largest)
        height = max(least, min(left_over - rules.height, self.width * 0.86, self.height * 0.55))
        self._put_picture((self.width - 2 * pad, height))
        self.put(name, 1.5 * pad, height + 1.4 * pad)
        self.put(rules, 1.5 * pad, height + 1.4 * pad + name.height)

    def _put_picture(self, size: Size) -> None:
        self._picture = Inset(self._style, self._palette, self.card, size)
        self.put(self._picture, self._pad, self._pad)

    def _name(self, width: float, height: float) -> Text:
        style, metrics = self._style, self._style.metrics
        ink = self._palette.title if self._is_hazard else self._theme.ink
        side = min(self.size)
        size = int(min(max(metrics.label, side * 0.085), side * 0.17, height / 1.25))
        longest = max(style.fonts.width(w, Font(size, bold=True)) for w in ["", *self.text.split()])
        size = max(6, min(size, int(size * width * 0.96 / max(longest, 1))))
        if style.fonts.width(self.text, Font(size, bold=True)) > width:
            size = max(6, min(size, metrics.caption, int(height / 2.5)))
        lines = max(1, int(height // (size * 1.22)))
        return label(style, self.text, Font(size, bold=True), ink, width, most_lines=lines)

    def _print_rules(self, left: float, top: float) -> None:
        room = self.width - left - 1.5 * self._pad, self.height - top - self._pad * 0.7
        largest = (self._style.metrics.caption + self._style.metrics.label) // 2
        self.put(self._rules(room, largest), left, top)

    def _rules(self, room: Size, largest: int) -> Box:
        palette, theme, card = self._palette, self._theme, self.card
        if room[1] < self._style.metrics.caption * 0.85 or not (card.rules or card.keywords):
            return Box(0, 0)
        return fitted(
            self._style, lambda size: _rules_pieces(palette, theme, card, size), room, largest
        )

    def _add_badges(self) -> None:
        style, card, theme = self._style, self.card, self._style.theme
        if self._is_hazard:
            self.pin(self, Dial(style, self._palette, card, self.badge_size))
            return
        if card.frozen:
            self._picture.put(frost := Box(*self._picture.size))
            with frost.canvas:
                shapes.fill(faded(ICE, 0.55), frost.rect)
            self.pin(
                self,
                CountBadge(
                    style, str(card.frozen), "snow", self.badge_size * 0.8, ICE, theme.shade
                ),
            )
        elif card.cost:
            cost = CountBadge(
                style, str(card.cost), "bolt", self.badge_size * 0.7, theme.accent, theme.on_accent
            )
            self.pin(self, cost)
