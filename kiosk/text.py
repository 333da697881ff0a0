"""Text for people: decoding their files, counting, and advice on their mistakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from heapq import nlargest
from itertools import chain, islice
from json import JSONDecodeError
from typing import Literal

import webencodings

SAVE_AS_UTF8 = (
    'Save it as UTF-8: choose that encoding under Save As, or "CSV UTF-8" in a spreadsheet.'
)
_LONGEST_QUOTE = 60
_NEAR_NAMES = 50
_MOST_LOOKED_AT = 1000
_TRAILING_COMMA = "remove the comma after the last item"
# By what stands where the parser stopped.
_JSON_ADVICE = {
    r"\s*\Z": "the file is empty or ends too soon",
    r",\s*[\]}]": _TRAILING_COMMA,
    r"/[/*]|#": "JSON allows no comments",
    r"`": "remove the lines of backticks",
    r"['‘’“”„]": 'use straight double quotes (")',
    r"\xa0": "replace the no-break space with a plain one",
}


class NotUtf8Error(ValueError):
    """A file is in another encoding. The message is worded to follow the file's name."""

    def __init__(self, line: int) -> None:
        super().__init__(f"is not UTF-8 text, at line {line}. {SAVE_AS_UTF8}")


def decoded(data: bytes, errors: Literal["strict", "replace"] = "strict") -> str:
    """Decodes UTF-8, or UTF-16 with its mark, and never guesses. May raise `NotUtf8Error`."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors=errors)[0]
    except UnicodeDecodeError as error:
        raise NotUtf8Error(error.object.count(b"\n", 0, error.start) + 1) from None
    # UTF-32, and UTF-16 without its mark, get this far with zeros between their letters.
    if errors == "strict" and "\0" in text.partition("\n")[0]:
        raise NotUtf8Error(1)
    return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(quote: str) -> str:
    return quote if len(quote) <= _LONGEST_QUOTE else f"{quote[: _LONGEST_QUOTE - 1]}…"


class NameIndex:
    """Finds the few of many names that a slip could be for, at a cost that does not grow with them.

    Whoever gives hints for many slips keeps one, and passes what is `near` each to `closest`.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._given = names

    def near(self, word: str) -> list[str]:
        """The names that share most of a word's rarest runs of letters, or all if there are few."""
        if len(self._names) <= _NEAR_NAMES:
            return self._names
        rarest_first = sorted((self._by_run.get(run, []) for run in _runs(word)), key=len)
        shared = Counter(islice(chain.from_iterable(rarest_first), _MOST_LOOKED_AT))
        return nlargest(
            _NEAR_NAMES, shared, key=lambda name: shared[name] / (len(word) + len(name))
        )

    @cached_property
    def _names(self) -> list[str]:
        return sorted(self._given)

    @cached_property
    def _by_run(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self._names:
            for run in _runs(name):
                names[run].append(name)
        return names


def _runs(word: str) -> Iterable[str]:
    """A word's runs of three letters and of two, with a space for each of its ends."""
    padded = f" {word.casefold()} "
    return dict.fromkeys(padded[at : at + n] for n in (3, 2) for at in range(len(padded) - n + 1))


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is most likely a slip for. `cutoff` runs from 0 to 1."""
    return next(iter(get_close_matches(word, list(known), 1, cutoff)), None)


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    """A hint that names the closest known word in any case, or nothing if none is close."""
    spellings = {each.casefold(): each for each in known}
    close = closest(word[:_LONGEST_QUOTE].casefold(), spellings, cutoff)
    return f'Did you mean "{shortened(spellings[close])}"?' if close else ""


def json_advice(error: JSONDecodeError) -> str:
    """A clause that names the mistake in hand-typed JSON, or nothing if it is no common one."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("]", "}")):
        return _TRAILING_COMMA
    return next((advice for sign, advice in _JSON_ADVICE.items() if re.match(sign, after)), "")
