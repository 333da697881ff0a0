"""A story's spans and blocks as widgets: paragraphs, headings, quotes, rules and pictures."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from kivy.graphics import Color, Rectangle
from kivy.properties import BooleanProperty

from kiosk.engine.view import Align, Block, Span
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, Theme, faded, mix
from kiosk.ui.toolkit.typography.bidi import is_rtl
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, column
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import Piece, Text, eyebrow, label

Taps = Callable[[Span], Action | None]
"""What tapping a span does, if anything."""
HEADING_SCALES = (1.45, 1.22, 1.08, 1.0)
DEEPEST = 4
"""Indents and quotes go no deeper, so that there is always room for words."""


def no_taps(_: Span) -> None:
    return None


def pieces(theme: Theme, spans: Iterable[Span], font: Font, ink: Colour, taps: Taps) -> list[Piece]:
    made: list[Piece] = []
    spans = list(spans)
    for span, following in zip(spans, [*spans[1:], Span("")], strict=False):
        piece = Piece(
            span.text,
            _styled(font, span.styles),
            theme.authored(span.color) if span.color else ink,
            underline="underline" in span.styles,
            strike="strike" in span.styles,
            action=taps(span),
        )
        if span.card:
            piece = replace(piece, colour=theme.accent, underline=bool(piece.action))
        elif span.note or span.hints or (span.link and piece.action):
            piece = replace(piece, colour=theme.link, underline=True)
        made.append(piece)
        # One note can cover several spans, when its words change style. It gets one mark.
        if (span.note or span.hints) and (span.note, span.hints) != (
            following.note,
            following.hints,
        ):
            small = Font(round(font.size * 0.62), "sans", bold=True)
            mark = "?" if span.hints else "†"
            made.append(Piece(mark, small, theme.link, raised=True, action=piece.action))
    return made


def _styled(font: Font, styles: tuple[str, ...]) -> Font:
    if "mono" in styles:
        return Font(round(font.size * 0.85), "mono")
    bold, italic = "bold" in styles, "italic" in styles
    return replace(font, bold=font.bold or bold, italic=font.italic != italic)


class Picture(Box):
    """A whole picture, or its alt text if it cannot be shown."""

    misfit = BooleanProperty(False)
    """Whether its shape was guessed before it was decoded, so that it should be made again."""

    def __init__(
        self,
        style: Style,
        name: str,
        alt: str,
        width: float,
        fallback: str | None = None,
        *,
        tallest: float | None = None,
        backing: Colour | None = None,
    ) -> None:
        self._style, self._alt, self._backing = style, alt, backing
        self._aspect = style.pictures.aspect(name, fallback)
        guess = 1 if tallest else 0.42
        tallest = tallest or style.metrics.px(400 if style.metrics.wide else 640)
        super().__init__(width, min(width * (self._aspect or guess), tallest))
        style.pictures.fetch(name, max(self.size), self._show, fallback)

    def _show(self, texture: Any) -> None:
        self.clear_widgets()
        self.canvas.clear()
        if texture is None:
            self._show_alt()
            return
        zoom = min(self.width / texture.width, self.height / texture.height)
        width, height = texture.width * zoom, texture.height * zoom
        with self.canvas:
            corner = (self.width - width) / 2, (self.height - height) / 2
            if self._backing:
                shapes.fill(self._backing, (*corner, width, height))
            Color(1, 1, 1, 1)
            Rectangle(texture=texture, pos=corner, size=(width, height))
        self.misfit = self._aspect is None

    def _show_alt(self) -> None:
        """Draws as much of the alt text as there is room for, under an icon if that fits too."""
        style, theme, metrics = self._style, self._style.theme, self._style.metrics
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
        font, room = Font(metrics.label, italic=True), self.width - 2 * metrics.gap
        lines = max(1, int(self.height / (font.size * 1.3)))
        alt = label(style, self._alt, font, theme.quiet, room, align="center", most_lines=lines)
        icon = Icon("picture", theme.quiet, metrics.px(56))
        roomy = icon.height + alt.height + 2 * metrics.gap <= self.height
        self.put(column([icon, alt] if roomy else [alt], metrics.gap / 2, centred=True))


class Rule(Box):
    """A horizontal line, with a `lightness` from 1, the heaviest, to 5."""

    def __init__(self, style: Style, width: float, lightness: int = 1) -> None:
        metrics = style.metrics
        super().__init__(width, metrics.px(30))
        lightness = min(max(lightness, 1), 5)
        colour = faded(style.theme.accent, 1 - 0.13 * lightness)
        arm = width * (0.56 - 0.09 * lightness)
        hole = metrics.px(22) if lightness <= 3 else 0
        x, y = self.width // 2, self.height // 2
        with self.canvas:
            shapes.fill(colour, (x - arm, y, arm - hole, metrics.hairline))
            shapes.fill(colour, (x + hole, y, arm - hole, metrics.hairline))
            if hole:
                draw_icon("spark", style.theme.accent, x, y + metrics.hairline / 2, metrics.px(22))


@dataclass(frozen=True)
class Prose:
    """Sets blocks in type of this size."""

    style: Style
    size: int
    taps: Taps

    def block(self, block: Block, width: float) -> Box:
        step = round(self.size * 0.8)
        quote = min(block.quote, DEEPEST)
        indent = min(block.level, DEEPEST) * step if block.kind == "paragraph" else 0
        rtl = _hangs_right(block)
        # Measured from the side where lines begin.
        before = quote * step + (0 if block.align == "right" and not rtl else indent)
        after = indent if block.align == "center" or (block.align == "right" and not rtl) else 0
        content = self._KINDS.get(block.kind, Prose._caption)(self, block, width - before - after)
        box = Box(width, content.height)
        weight = self.style.metrics.px(4)
        with box.canvas:
            for depth in range(quote):
                bar = width - depth * step - weight if rtl else depth * step, 0, weight, box.height
                shapes.fill(faded(self.style.theme.accent, 0.7 / (depth + 1)), bar)
        box.put(content, after if rtl else before)
        return box

    def _text(self, block: Block, font: Font, ink: Colour, width: float, align: Align) -> Text:
        made = pieces(self.style.theme, block.spans, font, ink, self.taps)
        leading = 1.34 if font.size <= self.size else 1.2
        return Text(
            self.style, made, width, align=align, leading=leading, forced_left=block.forced_left
        )

    def _paragraph(self, block: Block, width: float) -> Box:
        theme = self.style.theme
        ink = mix(theme.ink, theme.quiet, 0.4) if block.quote else theme.ink
        text = self._text(block, Font(self.size, italic=block.quote > 0), ink, width, block.align)
        if block.speaker is None:
            return text
        speaker = eyebrow(self.style, block.speaker, width)
        box = Box(width, speaker.height + text.height)
        box.put(speaker, width - speaker.width if _hangs_right(block) else 0, 0)
        box.put(text, 0, speaker.height)
        return box

    def _heading(self, block: Block, width: float) -> Box:
        depth = min(max(block.level, 1), len(HEADING_SCALES))
        font = Font(round(self.size * HEADING_SCALES[depth - 1]), bold=True, italic=depth > 3)
        ink = self.style.theme.accent if depth <= 2 else self.style.theme.ink
        return self._text(block, font, ink, width, block.align)

    def _code(self, block: Block, width: float) -> Box:
        theme, metrics = self.style.theme, self.style.metrics
        font = Font(round(self.size * 0.78), "mono")
        text = self._text(block, font, theme.ink, width - 2 * metrics.gap, "left")
        box = Box(width, text.height + 2 * metrics.gap)
        with box.canvas:
            shapes.panel(theme.raised, box.rect, metrics.radius / 2)
        box.put(text)
        return box

    def _rule(self, block: Block, width: float) -> Box:
        return Rule(self.style, width, block.level)

    def _image(self, block: Block, width: float) -> Box:
        fallback = block.media.fallback if block.media else None
        return Picture(self.style, block.source or "", block.text, width, fallback)

    def _caption(self, block: Block, width: float) -> Box:
        """Words in place of a sound or a film."""
        font = Font(round(self.size * 0.78), italic=True)
        return self._text(block, font, self.style.theme.quiet, width, "center")

    _KINDS: ClassVar[dict[str, Callable[["Prose", Block, float], Box]]] = {
        "paragraph": _paragraph,
        "heading": _heading,
        "code": _code,
        "rule": _rule,
        "image": _image,
    }


def _hangs_right(block: Block) -> bool:
    return is_rtl(block.text) and not block.forced_left
