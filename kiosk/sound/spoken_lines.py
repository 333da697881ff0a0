"""What is said of a view, a sentence at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import regex

from kiosk.engine.view import Block, CardView, View
from kiosk.rea.instructions import Voice

LONGEST = 240
"""Characters that are spoken at once. A longer sentence would be slow to start."""
OPENING = 48
"""Characters in the first phrase, for which the visitor waits."""

Cards = Callable[[str], CardView | None]

_SENTENCE_END = regex.compile(r"""(?<=[.!?…؟]["'”’»)]?)\s+(?!\p{Ll})|(?<=[。！？])|\n""")
_PHRASE = regex.compile(rf"\S.{{0,{LONGEST - 1}}}(?=\s|$)|\S{{1,{LONGEST}}}")
_CLAUSE = regex.compile(rf".{{8,{OPENING}}}?(?:[,;:—–،](?=\s)|[，、；])")
_FIRST_WORDS = regex.compile(rf".{{8,{OPENING}}}(?=\s.{{16}})")
# Both voices read [[this]] as phonemes, and espeak-ng takes control characters as commands.
_MARKUP = regex.compile(r"[\[\]\p{Cc}\p{Cs}\p{Zl}\p{Zp}]")
_SAYABLE = regex.compile(r"[\p{L}\p{N}]")


@dataclass(frozen=True)
class SpokenLine:
    text: str
    voice: Voice = Voice()  # noqa: RUF009


def voiced(blocks: Sequence[Block]) -> list[SpokenLine]:
    """What the story itself asks to have spoken."""
    return [SpokenLine(block.text, block.voice) for block in blocks if block.voice and block.text]


def narration(blocks: Sequence[Block], card: Cards) -> list[SpokenLine]:
    """All the words of some blocks. Sounds and films speak for themselves."""
    lines = []
    for block in blocks:
        if block.kind == "card":
            if played := card(block.source or ""):
                lines += [SpokenLine(played.name), SpokenLine(played.description or "")]
        elif block.kind not in ("audio", "video"):
            voice = block.voice or Voice()
            lines += [SpokenLine(block.speaker or ""), SpokenLine(block.text, voice)]
    return [line for line in lines if line.text]


def options(view: View, card: Cards) -> list[SpokenLine]:
    """The choices, or the cards of the hand."""
    hand = map(card, view.hand.cards if view.hand else ())
    names = [*view.choices, *(one.name for one in hand if one)]
    if view.question and view.question.placeholder:
        names.append(view.question.placeholder)
    return [SpokenLine(name) for name in names]


def sentences(text: str) -> Iterator[str]:
    """Splits text into single lines of plain words, with nothing that a voice would obey."""
    for sentence in _SENTENCE_END.splititer(text):
        phrases = _PHRASE.findall(_MARKUP.sub(" ", sentence))
        yield from (phrase.strip() for phrase in phrases if _SAYABLE.search(phrase))


def split_opening(sentence: str) -> list[str]:
    """Cuts a short first phrase from a long sentence, at the end of a clause if it can."""
    found = _CLAUSE.match(sentence) or _FIRST_WORDS.match(sentence)
    if len(sentence) <= OPENING or not found:
        return [sentence]
    return list(filter(_SAYABLE.search, (found[0], sentence[found.end() :].strip())))
