"""A paragraph of a long page, which holds pixels only for what is in sight.

Drawn whole, 5,000 words in large type are a gigabyte of textures.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from kivy.graphics import Rectangle

from kiosk.engine.view import Block, Span
from kiosk.ui.toolkit.widgets.box import Box

LONG_PAGE = 1500
"""Characters. A paragraph longer than this is set in pieces, each beginning a new line."""
_PIECE = 400
_BREAK = re.compile(r"[.!?…؟][\"'”’»)]?\s+|[。！？\n]")
_SPACE = re.compile(r"\s+")


class Passage(Box):
    """A long paragraph in a scroller. Pieces that leave its sight drop their textures."""

    def __init__(self, block: Block, make: Callable[[Block], Box]) -> None:
        self._blocks, self._make = list(_pieces(block)), make
        self._parts = [make(piece) for piece in self._blocks]
        super().__init__(self._parts[0].width, sum(part.height for part in self._parts))
        top = self.height
        for part in self._parts:
            part.y = top = top - part.height

    def members(self) -> list[Box]:
        return list(self._parts)

    def reveal(self) -> None:
        content = self.parent
        bottom = -content.y - self.y
        self._show(bottom, bottom + content.parent.height)

    def removed(self) -> None:
        self._show(0, 0)

    def _show(self, bottom: float, top: float) -> None:
        for number, part in enumerate(self._parts):
            seen = part.top > bottom and part.y < top
            if seen and part.parent is None:
                self.add_widget(part)
            elif not seen and part.parent is not None:
                self.remove_widget(part)
                _free(part)
                self._parts[number] = self._make(self._blocks[number])
                self._parts[number].y = part.y


def _free(part: Box) -> None:
    """Drops a part's textures, which would otherwise wait for the garbage collector."""
    for widget in part.walk():
        for drawn in widget.canvas.children:
            if isinstance(drawn, Rectangle):
                drawn.texture = None


def _pieces(block: Block) -> Iterator[Block]:
    if len(block.text) <= LONG_PAGE:
        yield block
        return
    spans: list[Span] = []
    for span in block.spans:
        text, tappable = span.text, span.link or span.note or span.hints or span.card
        while not tappable and (end := _end(text, _PIECE - sum(len(one.text) for one in spans))):
            yield replace(block, spans=(*spans, replace(span, text=text[:end].rstrip())))
            block, spans, text = replace(block, speaker=None), [], text[end:]
        spans.append(replace(span, text=text))
    if any(span.text for span in spans):
        yield replace(block, spans=tuple(spans))


def _end(text: str, least: int) -> int | None:
    """The first end of a sentence after `least`, or failing that of a word."""
    late = max(least + _PIECE, 0)
    found = _BREAK.search(text, max(least, 0), late) or _SPACE.search(text, late)
    return found.end() if found else None
