"""Translates staff mode and the worlds' rules, which the code puts together in English.

Each entry of a catalogue is a message with numbered gaps, such as `Draw {0}.`. A finished text is
matched against them, and what fills the gaps is translated in its turn. `message_template` gathers
the messages from the source, so the code that words them needs to know nothing of this.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from gettext import NullTranslations
from string import Formatter
from typing import Any, Literal, NamedTuple

from kiosk.engine.view import View
from kiosk.package.translations import Translation
from kiosk.ui.languages import catalogues, translations

Area = Literal["staff", "rules"]
"""The `msgctxt` of a message."""
Translate = Callable[[str], str]

_BETWEEN = re.compile(r"((?<=[.!?…])\s+|\s*\n\s*| · )")
_GAP = r"((?:(?![.!?]\s)[^\n])*?)"
_COUNTED = re.compile(r"(\d[\d,]{0,14}) (\D+)")
_LONGEST = 600
_FEWEST_LETTERS = 6
_RULES_FIELDS = frozenset({"text", "when", "why_not", "label", "meaning", "prompt", "passive"})


class _Pattern(NamedTuple):
    pieces: list[str]
    translation: str

    @property
    def letters(self) -> int:
        return sum(map(str.isalpha, "".join(self.pieces)))

    @property
    def is_distinct(self) -> bool:
        """Whether a match is surely ours. One with `{0} to {1}` could be a story's title."""
        return self.letters >= _FEWEST_LETTERS or self.pieces[0][:1].isupper()


class _Translated(NamedTuple):
    text: str
    is_whole: bool
    letters: int = 0
    """How many of the original's the message accounts for, without its gaps."""


class MessageMatcher:
    """The messages of one area in one language."""

    def __init__(self, area: Area, words: NullTranslations, ids: list[Any]) -> None:
        self._area, self._words = area, words
        self._exact: dict[str, str] = {}
        self._nouns = {form: each for each in ids if not isinstance(each, str) for form in each}
        self._patterns: list[_Pattern] = []
        for message in (each for each in ids if isinstance(each, str)):
            if (translation := words.pgettext(area, message)) != message:
                pieces = _pieces(message)
                if len(pieces) == 1:
                    self._exact[pieces[0]] = translation.format()
                else:
                    self._patterns.append(_Pattern(pieces, translation))
        for form, (one, many) in self._nouns.items() if area == "rules" else ():
            # The rules also put words where the number goes, as in "costliest discard".
            translation = words.npgettext(area, one, many, 1 if form == one else 2)
            self._patterns += [_Pattern(_pieces(form), translation)] * (translation != form)
        self._patterns.sort(key=lambda pattern: len(pattern.pieces))
        self._text = lru_cache(maxsize=4096)(self._sentences)

    def __bool__(self) -> bool:
        return bool(self._exact or self._patterns)

    def translate(self, text: str) -> str:
        return self._text(text).text if self else text

    def _sentences(self, text: str) -> _Translated:
        """Takes the longest run of sentences that is one message, and so on to the end."""
        parts, done, start, is_whole = _BETWEEN.split(text.strip()), [], 0, True
        while start < len(parts):
            ends = range(min(len(parts), start + 9), start, -2)
            found = ((end, self._message("".join(parts[start:end]))) for end in ends)
            end, message = next((each for each in found if each[1]), (start + 1, None))
            done += [message.text if message else parts[start], *parts[end : end + 1]]
            is_whole &= message.is_whole if message else not any(map(str.isalpha, parts[start]))
            start = end + 1
        return _Translated(text.replace(text.strip(), "".join(done)), is_whole)

    def _message(self, text: str) -> _Translated | None:
        """Prefers a match that leaves nothing untranslated, and then the one with most words."""
        if len(text) > _LONGEST or not any(map(str.isalpha, text)):
            return None
        matches = [*self._matches(text)]
        if text[0].islower() and not text.endswith("."):
            # A clause, such as "draw 2 cards", is a sentence that has been set into another.
            for each in self._matches(f"{text[0].upper()}{text[1:]}."):
                clause = each.text[:1].lower() + each.text[1:].rstrip(".。")
                matches.append(each._replace(text=clause))
        return max(matches, key=lambda each: (each.is_whole, each.letters), default=None)

    def _matches(self, text: str) -> Iterator[_Translated]:
        if found := self._exact.get(text) or self._counted(text):
            yield _Translated(found, is_whole=True, letters=len(text))
            return
        for pattern in self._patterns:
            if not all(piece in text for piece in pattern.pieces):
                continue
            if match := re.fullmatch(_GAP.join(map(re.escape, pattern.pieces)), text):
                gaps = [self._text(gap) for gap in match.groups()]
                is_whole = all(gap.is_whole for gap in gaps)
                if is_whole or pattern.is_distinct:
                    filled = pattern.translation.format(*(gap.text for gap in gaps))
                    yield _Translated(filled, is_whole, pattern.letters)

    def _counted(self, text: str) -> str | None:
        match = _COUNTED.fullmatch(text)
        if match and (forms := self._nouns.get(f"{{0}} {match[2]}")):
            number = int(match[1].replace(",", ""))
            return self._words.npgettext(self._area, forms[0], forms[1], number).format(match[1])
        return None


@lru_cache(maxsize=16)
def message_matcher(area: Area, code: str, brought: tuple[Translation, ...]) -> MessageMatcher:
    entries = (each for catalogue in catalogues(code, brought) for each in catalogue)
    ids = [each.id for each in entries if each.context == area and _is_numbered(each.id)]
    return MessageMatcher(area, translations(code, brought), ids)


def with_rules_translated(view: View, rules: MessageMatcher) -> View:
    if not (view.game and rules):
        return view
    return replace(view, game=replace(view.game, table=_worded(view.game.table, rules.translate)))


def _worded(value: Any, translate: Translate) -> Any:
    if isinstance(value, tuple):
        return tuple(_worded(each, translate) for each in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    own = {each.name: getattr(value, each.name) for each in fields(value)}
    words = {name: translate(own[name]) for name in _RULES_FIELDS if isinstance(own.get(name), str)}
    return replace(value, **{name: _worded(each, translate) for name, each in own.items()} | words)


def _pieces(message: str) -> list[str]:
    """What stands before, between and after a message's gaps."""
    pieces = [""]
    for text, gap, _, _ in Formatter().parse(message):
        pieces[-1] += text
        pieces += [""] * (gap is not None)
    return pieces


def _is_numbered(message: Any) -> bool:
    """Whether it is as the template has it: words of its own, and gaps numbered in order."""
    text = message if isinstance(message, str) else message[0]
    try:
        gaps = [gap for _, gap, _, _ in Formatter().parse(text) if gap is not None]
    except ValueError:
        return False
    return gaps == [str(n) for n in range(len(gaps))] and any(map(str.isalpha, text))
