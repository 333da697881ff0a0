"""Gathers what a story prints into paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from kiosk.engine.view import Block, LinkView, Span
from kiosk.rea import limits
from kiosk.rea.instructions import LinkTarget, Style

_LEAST_COST = 60
"""In characters: even an empty block takes time to set."""


def is_too_long(blocks: Sequence[Block]) -> bool:
    return sum(map(_cost, blocks)) > limits.PAGE_LENGTH


def shortened(blocks: Sequence[Block], room: int = limits.PAGE_LENGTH) -> list[Block]:
    """Cuts blocks to the room that there is, ending in an ellipsis if that is not all."""
    kept: list[Block] = []
    for block in blocks:
        if _cost(block) > room:
            spans = *_within(block.spans, room), Span("…")
            return [*kept, Block(spans=spans, aside=block.aside)]
        kept.append(block)
        room -= _cost(block)
    return kept


def _cost(block: Block) -> int:
    length = 0
    for span in block.spans:
        length += len(span.text)
    return max(_LEAST_COST, length)


def _within(spans: Sequence[Span], room: int) -> Iterator[Span]:
    for span in spans:
        if room > 0:
            yield replace(span, text=span.text[:room])
        room -= len(span.text)


MOST_CHARACTERS = 25_000_000
KEPT_OF_A_RUNAWAY = 200
"""Pieces of text, and blocks, that are kept of what an endless loop printed."""
CHARACTERS_OF_A_RUNAWAY = 20_000

_PLAIN, _ASIDE = Block(), Block(aside=True)
_LINE_BREAK = "\n", Style()
_TEXT, _STYLE = itemgetter(0), itemgetter(1)
"""Of a piece."""


class ParagraphBuilder:
    """Builds blocks from text. A break waits for more text, so commands leave no empty line."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._pieces: list[tuple[str, Style]] = []
        self._form = _PLAIN
        self._next_form: Block | None = None
        self._line_ended = False
        self._paragraph_ended = False
        self._links: dict[LinkTarget, LinkView] = {}
        self._characters = 0
        self._calls: list[int] = []
        self.card_ends: dict[str, int] = {}
        """How many blocks there were when each card first ended."""

    def write(self, text: str, style: Style, aside: bool) -> None:
        starts_line = self._line_ended or not self._pieces
        if starts_line or self._call_is_silent() or self._pieces[-1][0].endswith(" "):
            text = text.lstrip()
        if not text or self._characters > MOST_CHARACTERS:
            return
        if starts_line:
            form = self._next_form or (_ASIDE if aside else _PLAIN)
            if form.aside != aside or form.voice != style.voice:
                form = replace(form, aside=aside, voice=style.voice)
            self._start_line(form)
        elif style.voice and not self._form.voice:
            self._form = replace(self._form, voice=style.voice)
        self._pieces.append((text, style))
        self._characters += len(text)

    def begin_line(self, form: Block) -> None:
        """Gives the next line the kind, alignment, quoting and speaker of `form`."""
        self._line_ended, self._next_form = True, form

    def end_line(self, *, paragraph: bool = False) -> None:
        if not self._call_is_silent():
            self._line_ended, self._next_form = True, None
            self._paragraph_ended |= paragraph

    def add(self, block: Block) -> None:
        self.end_block()
        self._characters += len(block.text) + 1
        if self._characters <= MOST_CHARACTERS:
            self._blocks.append(block)

    def caption(self, words: Span, aside: bool) -> None:
        """Captions the last sound or film. Under anything else, it is a line of text."""
        self.end_block()
        if self._blocks and self._blocks[-1].kind in ("audio", "video"):
            self._blocks[-1] = replace(self._blocks[-1], spans=(words,))
        else:
            self.add(
                Block(spans=(replace(words, styles=("italic",)),), align="center", aside=aside)
            )

    def silence(self, name: str) -> None:
        """Keeps a sound from starting, if it is stopped in the step that started it."""
        for index, block in enumerate(self._blocks):
            if block.media and name in ("", block.media.name):
                self._blocks[index] = replace(block, media=replace(block.media, autoplay=False))

    def allow_link(self, target: LinkTarget, link: LinkView) -> None:
        self._links[target] = link

    def enter_call(self) -> None:
        """Begins a function's output, which stands in its caller's line with no breaks round it."""
        self._calls.append(self._characters)

    def leave_call(self) -> None:
        if self._calls and self._calls.pop() < self._characters and self._pieces:
            self._trim()
            self._line_ended = self._paragraph_ended = False

    def end_block(self) -> None:
        if self._pieces and self._trim():
            form, spans = self._form, self._spans()
            is_plain = form is _PLAIN or form is _ASIDE
            self._blocks.append(
                Block(spans=spans, aside=form.aside) if is_plain else replace(form, spans=spans)
            )
            self._pieces = []

    def end_card(self, card: str) -> None:
        self.end_block()
        self.card_ends.setdefault(card, len(self._blocks))

    def cut_runaway(self) -> None:
        del self._pieces[KEPT_OF_A_RUNAWAY:], self._blocks[KEPT_OF_A_RUNAWAY:]
        self.end_block()
        self._blocks, self._characters = shortened(self._blocks, CHARACTERS_OF_A_RUNAWAY), 0

    def finish(self) -> tuple[Block, ...]:
        self.end_block()
        return tuple(self._blocks)

    def _call_is_silent(self) -> bool:
        return bool(self._calls) and self._calls[-1] == self._characters

    def _start_line(self, form: Block) -> None:
        if self._paragraph_ended or form.speaker or (self._pieces and form != self._form):
            self.end_block()
        elif self._trim():
            self._pieces.append(_LINE_BREAK)
        self._form = form
        self._line_ended = self._paragraph_ended = False

    def _trim(self) -> bool:
        """Takes the white space off the end of the text, and says whether any text is left."""
        while self._pieces:
            text, style = self._pieces.pop()
            if text := text.rstrip():
                self._pieces.append((text, style))
                return True
        return False

    def _spans(self) -> tuple[Span, ...]:
        if len(self._pieces) == 1 and not self._pieces[0][1].link:
            return (_span(*self._pieces[0]),)  # Most paragraphs are all in one style.
        if not self._links:
            return tuple(_joined(self._pieces))
        spans = []
        for target, run in groupby(self._pieces, key=lambda piece: piece[1].link):
            pieces = list(run)
            link = self._links.get(target) if target else None
            spans += _joined(pieces, link and replace(link, label="".join(map(_TEXT, pieces))))
        return tuple(spans)


def _joined(pieces: list[tuple[str, Style]], link: LinkView | None = None) -> list[Span]:
    """Makes one span of each run of pieces in the same style."""
    return [_span("".join(map(_TEXT, run)), style, link) for style, run in groupby(pieces, _STYLE)]


def _span(text: str, style: Style, link: LinkView | None = None) -> Span:
    return Span(
        text,
        style.marks,
        style.color,
        link,
        style.note,
        style.hints,
        style.card,
        style.label,
        style.origin,
    )
