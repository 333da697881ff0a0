"""How much of a page the screen shows. Setting more would stop it for many seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kiosk.engine.view import Block, Span
from kiosk.rea import limits

_LEAST_COST = 60
"""In characters: even an empty block takes time to set."""


def is_too_long(blocks: Sequence[Block]) -> bool:
    return sum(map(_cost, blocks)) > limits.PAGE_LENGTH


def shortened(blocks: Sequence[Block], room: int = limits.PAGE_LENGTH) -> list[Block]:
    """As much as there is room for, ending in an ellipsis if that is not all."""
    kept: list[Block] = []
    for block in blocks:
        if _cost(block) > room:
            spans = *_within(block.spans, room), Span("…")
            return [*kept, Block(spans=spans, aside=block.aside)]
        kept.append(block)
        room -= _cost(block)
    return kept


def _cost(block: Block) -> int:
    return max(_LEAST_COST, sum(len(span.text) for span in block.spans))


def _within(spans: Sequence[Span], room: int) -> Iterator[Span]:
    for span in spans:
        if room > 0:
            yield replace(span, text=span.text[:room])
        room -= len(span.text)
