"""The words that go with a card: those set beside it, and those read aloud."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from kiosk.engine.view import Block, ReignView, View
from kiosk.engine.vm.paragraphs import shortened
from kiosk.ui.languages import SOURCE
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.prose import Prose
from kiosk.ui.toolkit.widgets.text import eyebrow

_UNITS: dict[str, Callable[[Style, int], str]] = {
    "year": lambda style, n: style.count("{n} year", "{n} years", n),
    "month": lambda style, n: style.count("{n} month", "{n} months", n),
    "week": lambda style, n: style.count("{n} week", "{n} weeks", n),
    "day": lambda style, n: style.count("{n} day", "{n} days", n),
    "night": lambda style, n: style.count("{n} night", "{n} nights", n),
    "hour": lambda style, n: style.count("{n} hour", "{n} hours", n),
    "minute": lambda style, n: style.count("{n} minute", "{n} minutes", n),
    "turn": lambda style, n: style.count("{n} turn", "{n} turns", n),
}
_PLURALS = (r"(?<=ss|[xz]|[cs]h)$", "es"), (r"(?<![aeiou])y$", "ies"), (r"(?<=[a-rt-z])$", "s")


def length_words(style: Style, length: int, unit: str) -> str:
    """A unit of the author's own cannot be translated, and has a plural only in English."""
    if known := _UNITS.get(unit.lower().removesuffix("s")):
        return known(style, length)
    if style.translations.info().get("language", SOURCE) != SOURCE:
        return f"{length} × {unit}"
    plurals = (regex.sub(end, plural, unit) for end, plural in _PLURALS if regex.search(end, unit))
    return f"{length} {unit if length == 1 else next(plurals, unit)}"


SHORT = 160
"""Characters. An answer that prints more has a page of its own."""


def fits_beside_a_card(blocks: Sequence[Block]) -> bool:
    is_plain = all(block.kind in ("paragraph", "audio") for block in blocks)
    return is_plain and sum(len(block.text) for block in blocks) <= SHORT


def card_words(
    page: PageParts, reign: ReignView, before: Sequence[Block], width: float
) -> list[Box]:
    """What the last answer printed, in a quieter voice, and then the card's own."""
    style, parts = page.style, []
    quiet = replace(style, theme=replace(style.theme, ink=style.theme.quiet))
    for block in shortened(before):
        if block.kind == "paragraph":
            prose = Prose(quiet, round(style.metrics.body * 0.82), page.taps)
            parts.append(prose.block(_centred(block, "italic"), width))
        else:
            parts += page.blocks([block], width)
    if reign.is_last:
        parts.append(eyebrow(style, style.tr("The last card"), width))
    elif reign.length:
        parts.append(eyebrow(style, length_words(style, reign.length, reign.unit), width))
    return parts + page.blocks([_centred(block) for block in reign.blocks], width)


def answer_words(style: Style, view: View, side: int) -> str:
    sizes = view.previews[side] if view.previews else {}
    sentences = {
        "small": style.tr("A small change: {meters}"),
        "large": style.tr("A large change: {meters}"),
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
