"""Authors' regular expressions, which may never hang the kiosk.

RE2 runs in linear time and takes nearly all of them. Look-around and back-references go to a
backtracking engine with a deadline, and count as no match if they miss it.
"""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from unicodedata import normalize

BACKTRACKING_SECONDS = 0.05
LARGEST_EXPANSION = 100_000

_NEEDS_BACKTRACKING = re.compile(r"\(\?<?[=!]|\(\?P=|\\[1-9]|\\k<")
_COUNTED_REPEAT = re.compile(r"\{(\d{1,9})")
_UNICODE_ESCAPE = re.compile(r"\\\\|\\u([0-9a-fA-F]{4})")


class PatternError(Exception):
    """A source that is no regular expression that can be run."""


class Pattern:
    def __init__(self, source: str, flags: str) -> None:
        self.source = source
        self.flags = flags
        inline = "".join(flag for flag in "ims" if flag in flags)
        body = (f"(?{inline})" if inline else "") + normalize("NFC", source)
        self._search = _linear(body) or _backtracking(body)

    def search(self, value: str) -> bool:
        if value.isascii():
            return self._search(value)
        return any(map(self._search, {normalize("NFC", value), normalize("NFKC", value)}))


class ExactValue(Pattern):
    """A whole value, taken literally and in any letter case."""

    def __init__(self, text: str) -> None:
        self.source, self.flags = f"^{re.escape(text)}$".replace("\\ ", " "), "i"
        self.text, self._folded = text, folded(text)

    def search(self, value: str) -> bool:
        return folded(value) == self._folded


class Unmatchable(Pattern):
    """What a block has in place of a pattern with a mistake."""

    def __init__(self) -> None:
        self.source, self.flags = "a^", "i"

    def search(self, value: str) -> bool:
        return False


def folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def words_in(phrase: str) -> list[str]:
    """Splits a phrase into words without case or punctuation, as a recogniser gives them."""
    return re.findall(r"[^\s!-&(-/:-@\[-`{-~¡¿«»‘“”„…–—。、]+", folded(phrase).replace("’", "'"))


def trimmed(value: str) -> str:
    """An input's value without the white space and byte-order marks around it."""
    while value != (value := value.strip().strip("\ufeff")):
        pass
    return value


@lru_cache(maxsize=4096)
def compile_target(text: str) -> ExactValue:
    return ExactValue(text)


@lru_cache(maxsize=512)
def compile_pattern(source: str, flags: str = "i") -> Pattern:
    return Pattern(source, flags)


def may_backtrack(source: str) -> bool:
    return bool(_NEEDS_BACKTRACKING.search(source))


def _linear(source: str) -> Callable[[str], bool] | None:
    import re2

    options = re2.Options()
    options.log_errors = False
    spelled = _UNICODE_ESCAPE.sub(lambda m: rf"\x{{{m[1]}}}" if m[1] else m[0], source)
    try:
        compiled = re2.compile(spelled.encode(errors="replace"), options)
    except re2.error:
        return None
    return lambda value: compiled.search(value.encode(errors="replace")) is not None


def _backtracking(source: str) -> Callable[[str], bool]:
    # This engine unrolls counted repeats as it compiles, before any deadline applies.
    expansion = math.prod(max(1, int(count)) for count in _COUNTED_REPEAT.findall(source))
    if not may_backtrack(source) or expansion > LARGEST_EXPANSION:
        raise PatternError(source)

    import regex

    try:
        compiled = regex.compile(re.sub(r"\\k<(\w+)>", r"(?P=\1)", source))
    except Exception as error:  # It raises several kinds besides its own on odd input.
        raise PatternError(source) from error

    def search(value: str) -> bool:
        try:
            return compiled.search(value, timeout=BACKTRACKING_SECONDS) is not None
        except TimeoutError:
            return False

    return search
