"""Splits a page that waits for a place into what is read first, and what is needed on the way."""

from dataclasses import dataclass

from kiosk.engine.handlers.inputs import SKIP_OFFER
from kiosk.engine.view import Block

FEW_CHARACTERS = 120
"""Where there is no hint, so few words serve as one."""


@dataclass(frozen=True)
class Directions:
    to_read: tuple[Block, ...]
    hint: tuple[Block, ...]
    ways_past: tuple[Block, ...]
    """The story's link past the stop, and the engine's offer of one."""


def directions_in(blocks: tuple[Block, ...], *, has_hint: bool, has_head: bool) -> Directions:
    offers = tuple(b for b in blocks if any(span.label == SKIP_OFFER for span in b.spans))
    rest = [block for block in blocks if block not in offers]
    hint = (rest.pop(),) if has_hint and rest else ()
    has_link = bool(hint and rest) and any(span.link for span in rest[-1].spans)
    link = (rest.pop(),) if has_link and len(rest[-1].text) <= FEW_CHARACTERS else ()
    is_plain = all(block.kind == "paragraph" for block in rest) and not (has_head or hint)
    if is_plain and sum(len(block.text) for block in rest) <= FEW_CHARACTERS:
        return Directions((), tuple(rest), offers)
    return Directions(tuple(rest), hint, link + offers)
