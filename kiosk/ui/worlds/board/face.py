"""The face of a player card or a hazard: its number and picture over its name and rules."""

from dataclasses import replace
from typing import Any

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import LARGE_SCALE
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE, Theme, faded, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, column
from kiosk.ui.toolkit.widgets.text import Piece, Text, label
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.badges import CountBadge, Dial, change_badge, fitted
from kiosk.ui.worlds.art.inset import Inset
from kiosk.ui.worlds.art.theme import ICE, WorldTheme
from kiosk.worlds.model import DOOR, WALKER
from kiosk.worlds.view import GameCardView

PICTURE_SHARES = (0.44, 0.35, 0.27, 0.2)
"""Of a card's height: the picture takes the first that leaves room for all of the rules.

In large text, it takes one of the last two.
"""
LINE_EMS, LARGE_LINE_EMS = 6.5, 5
"""The shortest line of rules: usually, and in large text if that breaks no word."""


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
        self.picture_height = round(self.height * PICTURE_SHARES[0])
        """Every badge lies on the picture."""
        self.badge_size = round(
            min(self.width * 0.38, self.picture_height * 0.5, style.metrics.touch)
        )
        """The height of the large number, which is in the top left corner."""
        self.chip_size = round(self.badge_size * 0.6)
        self._lay_ground()
        if card.concealed:
            self._lay_concealed()
        else:
            self._lay_revealed()
        self._veil = Box(*self.size)
        self.put(self._veil)
        with self._veil.canvas:
            shade = faded(style.theme.shade, 0.3 if palette.plain else 0.42)
            shapes.panel(shade, self.rect, self.radius)
        self.dim(False)
        if not card.concealed:
            self._add_badges()

    def dim(self, dimmed: bool) -> None:
        """Dims all but its numbers, or lights it again."""
        self._veil.opacity = int(dimmed)

    def pin(self, parent: Box, badge: Box) -> None:
        """Puts a badge in the top left corner, a little over the edge."""
        parent.put(badge, -self._style.metrics.px(6), -self._style.metrics.px(6))

    def pin_low(self, parent: Box, badge: Box, *, left: bool = False) -> None:
        """Puts a badge in a bottom corner of the picture."""
        x = 0 if left else self.width - badge.width
        parent.put(badge, x, self._pad + self.picture_height - badge.height)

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
        """Draws the world's card front under a veil, so that the words can be read."""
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
        self.put(column([depth, name], self._pad, centred=True), top=self.picture_height * 1.1)

    def _lay_revealed(self) -> None:
        pad, width, metrics = self._pad, self.width - 3 * self._pad, self._style.metrics
        name = self._name(width, self.height * 0.22)
        largest = self._largest_type(width)
        for share in PICTURE_SHARES[2:] if metrics.text_scale >= LARGE_SCALE else PICTURE_SHARES:
            self.picture_height = round(self.height * share)
            top = self.picture_height + 1.4 * pad
            rules = self._rules((width, self.height - top - name.height - pad * 0.7), largest)
            if not (rules and rules.shortened):
                break
        size = self.width - 2 * pad, self.picture_height
        self._picture = Inset(self._style, self._palette, self.card, size)
        self.put(self._picture, pad, pad)
        self.put(name, 1.5 * pad, top)
        if rules:
            self.put(rules, 1.5 * pad, top + name.height)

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

    def _largest_type(self, width: float) -> int:
        """The size at which the rules are first tried."""
        metrics, ems = self._style.metrics, LINE_EMS
        if metrics.text_scale >= LARGE_SCALE:
            size = metrics.caption
            pieces = _rules_pieces(self._palette, self._theme, self.card, size)
            widths = [self._style.fonts.width(w, p.font) for p in pieces for w in p.text.split()]
            ems = min(ems, max(LARGE_LINE_EMS, 1.04 * max(widths, default=0) / size))
        return min((metrics.caption + metrics.label) // 2, int(width / ems))

    def _rules(self, room: Size, largest: int) -> Text | None:
        palette, theme, card = self._palette, self._theme, self.card
        if room[1] < largest or not (card.rules or card.keywords):
            return None
        return fitted(
            self._style, lambda size: _rules_pieces(palette, theme, card, size), room, largest
        )

    def _add_badges(self) -> None:
        style, card, theme = self._style, self.card, self._style.theme
        if self._is_hazard:
            self.pin(self, Dial(style, self._palette, card, self.badge_size))
            return
        if card.lead:
            lead = change_badge(style, self._palette, card.lead, self.badge_size)
            if lead.width > self.width - self.chip_size * 0.8:
                lead = change_badge(style, self._palette, card.lead, self.badge_size * 0.78)
            self.pin(self, lead)
        if card.frozen:
            self._picture.put(frost := Box(*self._picture.size))
            with frost.canvas:
                shapes.fill(faded(ICE, 0.55), frost.rect)
            turns = CountBadge(style, str(card.frozen), "snow", self.chip_size, ICE, theme.shade)
            self.pin_low(self, turns)
        elif card.cost:
            cost = CountBadge(style, str(card.cost), "bolt", self.chip_size, theme.table, theme.ink)
            self.pin_low(self, cost)
