"""How the spans of a story become pieces of text."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from kiosk.engine.view import Span
from kiosk.ui.toolkit.style.theme import Colour, Theme
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action
from kiosk.ui.toolkit.widgets.text import Piece

Taps = Callable[[Span], Action | None]
"""What tapping a span does, if anything."""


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
