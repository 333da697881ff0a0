"""The words that go with a card: those set beside it, and those read aloud."""

from collections.abc import Sequence
from dataclasses import replace

from kiosk.engine.page_limit import shortened
from kiosk.engine.view import Block, ReignView, View
from kiosk.ui.reading.page import Page
from kiosk.ui.style.kit import Kit
from kiosk.ui.swipe.lengths import length_words
from kiosk.ui.widgets.box import Box
from kiosk.ui.widgets.prose import Prose
from kiosk.ui.widgets.text import eyebrow

SHORT = 160
"""Characters. An answer that prints more has a page of its own."""


def fits_beside_a_card(blocks: Sequence[Block]) -> bool:
    is_plain = all(block.kind in ("paragraph", "audio") for block in blocks)
    return is_plain and sum(len(block.text) for block in blocks) <= SHORT


def card_words(page: Page, reign: ReignView, before: Sequence[Block], width: float) -> list[Box]:
    """What the last answer printed, in a quieter voice, and then the card's own."""
    kit, parts = page.kit, []
    quiet = replace(kit, theme=replace(kit.theme, ink=kit.theme.quiet))
    for block in shortened(before):
        if block.kind == "paragraph":
            prose = Prose(quiet, round(kit.metrics.body * 0.82), page.taps)
            parts.append(prose.block(_centred(block, "italic"), width))
        else:
            parts += page.blocks([block], width)
    if reign.is_last:
        parts.append(eyebrow(kit, kit.say("The last card"), width))
    elif reign.length:
        parts.append(eyebrow(kit, length_words(kit, reign.length, reign.unit), width))
    return parts + page.blocks([_centred(block) for block in reign.blocks], width)


def answer_words(kit: Kit, view: View, side: int) -> str:
    sizes = view.previews[side] if view.previews else {}
    sentences = {
        "small": kit.say("A small change: {meters}"),
        "large": kit.say("A large change: {meters}"),
    }
    lines = [view.choices[side]]
    for size, sentence in sentences.items():
        if names := [meter.name for meter in view.meters if sizes.get(meter.id) == size]:
            lines.append(sentence.format(meters=", ".join(names)))
    return "\n".join(lines)


def _centred(block: Block, *styles: str) -> Block:
    """Unless the author has set it some other way, or it is too long to read like that."""
    is_set = block.align != "left" or block.forced_left or block.quote or block.speaker
    spans = tuple(replace(span, styles=(*span.styles, *styles)) for span in block.spans)
    stays = is_set or len(block.text) > 2 * SHORT
    return replace(block, spans=spans, align=block.align if stays else "center")
