"""The words that go with a card: those set beside it, and those read aloud."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from kiosk.engine.view import Block, MeterView, ReignView, View
from kiosk.engine.vm.paragraphs import shortened
from kiosk.ui.languages import SOURCE
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.swipe.meters import Moves
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, column, row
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
    """A reign's length in words. An author's own unit has a plural only in English."""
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


def card_words(page: PageParts, reign: ReignView, width: float) -> list[Box]:
    return page.blocks([_centred(block) for block in reign.blocks], width)


def footer(page: PageParts, reign: ReignView, reply: Sequence[Block], width: float) -> Box:
    """The reign so far: its length and, in a quieter voice, what the last answer printed."""
    style, gap = page.style, page.style.metrics.gap
    length = length_words(style, reign.length, reign.unit) if reign.length else ""
    heading = eyebrow(style, style.tr("The last card") if reign.is_last else length, width)
    beside = heading.width < width / 4
    room = width - heading.width - 1.5 * gap if beside else width
    quiet = replace(style, theme=replace(style.theme, ink=style.theme.quiet))
    prose, parts = Prose(quiet, round(style.metrics.body * 0.82), page.taps), []
    for block in shortened(reply):
        if block.kind == "paragraph":
            parts.append(prose.block(_italic(block if beside else _centred(block)), room))
        else:
            parts += page.blocks([block], room)
    if beside and parts:
        return row([heading, column(parts, gap / 2)], 1.5 * gap)
    return column([heading, *parts], gap / 2, centred=True)


def move_words(style: Style, meters: Sequence[MeterView], moves: Moves) -> list[str]:
    sentences = {1: style.tr("Gone up: {meters}"), -1: style.tr("Gone down: {meters}")}
    return [
        sentence.format(meters=", ".join(names))
        for way, sentence in sentences.items()
        if (names := [meter.name for meter in meters if moves.get(meter.id) == way])
    ]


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


def _centred(block: Block) -> Block:
    """Centres a block, unless the author has set it some other way or it is long."""
    is_set = block.align != "left" or block.forced_left or block.quote or block.speaker
    stays = is_set or len(block.text) > 2 * SHORT
    return block if stays else replace(block, align="center")


def _italic(block: Block) -> Block:
    spans = tuple(replace(span, styles=(*span.styles, "italic")) for span in block.spans)
    return replace(block, spans=spans)
