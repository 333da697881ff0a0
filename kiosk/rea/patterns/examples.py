"""Values that fit a pattern: the simplest first, then ever more varied, and always the same."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import TypeVar
from zlib import crc32

from kiosk.rea.patterns.pattern import Pattern, PatternError, compile_pattern
from kiosk.rea.patterns.tree import Echo, Node, OneOf, PatternGroup, Repeat, parse

LONGEST = 2000
"""Letters in a value. The largest QR code holds little more."""

_TRIES = 400
_MOST_STEPS = 5 * LONGEST
_MOST_MISSES = 60
"""A pattern that gives nothing new for this long has few values, and they have been found."""
_PLAIN = "1234567890" + string.ascii_uppercase + string.ascii_lowercase
_MARKS = "-_ " + string.punctuation + "\t\n"
_MARGINS = (("", "-1"), ("", "0"), ("", "A"), ("A-", ""), ("A", ""), ("1", ""), ("A ", " A"))
"""What may stand around the match, where the pattern is not anchored."""
_CODE_POINT = re.compile(r"\\(?:x\{([0-9a-fA-F]{1,5})\}|x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4}))")

T = TypeVar("T")


class _TooLongError(Exception):
    pass


def samples(pattern: Pattern) -> Iterator[str]:
    """Up to a few hundred, made as they are asked for. None is empty, and each really fits.

    There may be none, even for a pattern that something would fit.
    """
    tried = {""}
    try:
        for value in _drafts(parse(pattern.source)):
            if value not in tried and pattern.search(value):
                yield value
            tried.add(value)
    except RecursionError:
        return


def _drafts(tree: PatternGroup) -> Iterator[str]:
    drafts: dict[str, None] = {}
    misses = 0
    for attempt in range(_TRIES):
        writer = _Writer(attempt)
        draft = writer.draft(tree)
        misses = misses + 1 if draft is None or draft in drafts else 0
        if draft is not None:
            drafts[draft] = None
            yield draft
        if not writer.choices or misses > _MOST_MISSES or (draft is None and misses > 3):
            break
    for draft in islice(drafts, 8):
        yield from (before + draft + after for before, after in _MARGINS)


class _Writer:
    """Writes one value. Attempt 0 takes the first way at every choice."""

    def __init__(self, attempt: int) -> None:
        self.choices = 0
        self._attempt, self._steps = attempt, 0
        self._groups: dict[str, str] = {}
        self._overlays: list[tuple[int, str]] = []

    def draft(self, tree: PatternGroup) -> str | None:
        try:
            text = self._write(tree, "")
        except _TooLongError:
            return None
        for start, wanted in self._overlays:
            text = text[:start] + wanted + text[start + len(wanted) :]
        return text

    def _choose(self, ways: Sequence[T]) -> T:
        if len(ways) == 1:
            return ways[0]
        self.choices += 1
        # A checksum is linear, so it is squared to part the choices of one attempt.
        roll = crc32(f"{self._attempt}/{self.choices}".encode()) ** 2 >> 16
        return ways[roll % len(ways) if self._attempt else 0]

    def _write(self, node: Node, text: str) -> str:
        self._steps += 1
        if len(text) > LONGEST or self._steps > _MOST_STEPS:
            raise _TooLongError
        match node:
            case str():
                return text + node
            case OneOf(source):
                return text + self._choose(_members(source, marks=self._attempt > _TRIES // 8))
            case Echo(name):
                return text + self._groups.get(name, "")
            case Repeat(inner, least, most):
                roomy = least + 2 + self._attempt // 25
                counts = range(least, max(least, min(roomy, roomy if most is None else most)) + 1)
                for _ in range(self._choose(counts)):
                    text = self._write(inner, text)
                return text
            case PatternGroup():
                return self._group(node, text)

    def _group(self, group: PatternGroup, before: str) -> str:
        if group.look.endswith("!"):
            return before
        text = before
        for node in self._choose(group.branches):
            text = self._write(node, text)
        own = text[len(before) :]
        self._groups.update(dict.fromkeys(group.names, own))
        if not group.look:
            return text
        # What is looked for may lie over its neighbours, stand beside them, or be there by luck.
        way = self._choose(("over", "beside", "luck"))
        if way == "over" and group.look == "=":
            self._overlays.append((len(before), own))
        elif way == "over":
            return before[: max(0, len(before) - len(own))] + own
        return text if way == "beside" else before


@lru_cache(maxsize=512)
def _members(source: str, *, marks: bool) -> Sequence[str]:
    """Letters of a class. Which comes first must never change: printed short codes rest on it."""
    try:
        fits = compile_pattern(f"^{source}$", "").search
    except PatternError:
        return [""]
    spelled = _CODE_POINT.sub(lambda code: chr(int(code[code.lastindex or 0], 16)), source)
    first = re.sub(r"^\[?(\\[dw]|\.)", "1", spelled).removeprefix("[").removeprefix("\\")[:1]
    ranges = re.findall(r"([^\0-\x7f])-(.)", spelled)
    within = (chr(code) for low, high in ranges for code in range(ord(low), ord(high) + 1)[:30])
    named = [letter for letter in chain(spelled, within) if not letter.isascii()]
    usual = dict.fromkeys(chain(first, _PLAIN, named, _MARKS if marks else "-"))
    others = filter(str.isprintable, map(chr, chain(range(0xA1, 0xD7A4), range(0x1F300, 0x1F700))))
    return (
        list(filter(fits, usual))
        or list(filter(fits, _MARKS))
        or list(islice(filter(fits, others), 30))
        or [""]
    )
