"""Turns a story's patterns into the phrases that a recogniser should listen for."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

MAX_PHRASES = 256
"""For one pattern. Beyond this it is no list of phrases, and recognition is free."""
MAX_PATTERN_LENGTH = 4096

_TOKEN = re.compile(r"\(\?(?::|P?<\w+>)|\\s[*+]?|\\.|\[\w+\]| [*+]|.", re.DOTALL)
_ANCHORS = frozenset({"^", "$", r"\b", r"\A", r"\z", r"\Z"})
_SPACES = frozenset({r"\s", r"\s*", r"\s+", " *", " +"})
_SPECIAL = frozenset(".*+?[]{}\\")


@dataclass(frozen=True)
class Grammar:
    phrases: tuple[str, ...] = ()
    """In the model's spelling. With none, recognition is free."""
    missing: tuple[str, ...] = ()
    """Words that the model lacks. No phrase with one of them can be heard."""


class _OpenEndedError(Exception):
    """The pattern takes more than can be listed."""


def grammar_for(patterns: Sequence[str | None], knows: Callable[[str], bool]) -> Grammar:
    """The phrases to listen for. One pattern that cannot be listed makes recognition free."""
    expansions = [None if pattern is None else phrases_of(pattern) for pattern in patterns]
    wanted = [phrase.split() for phrases in expansions for phrase in phrases or ()]
    spellings = {word: _spelling(word, knows) for words in wanted for word in words}
    spelled = [[spellings[word] for word in words] for words in wanted]
    phrases = dict.fromkeys(" ".join(words) for words in spelled if all(words))
    return Grammar(
        phrases=() if None in expansions else tuple(phrases),
        missing=tuple(word for word, spelling in spellings.items() if not spelling),
    )


def phrases_of(pattern: str) -> tuple[str, ...] | None:
    """What a pattern of literals, anchors, alternatives and optional parts spells, or None."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        return None
    tokens = deque(_TOKEN.findall(normalize("NFC", pattern).removeprefix("(?i)")))
    try:
        texts = _alternatives(tokens)
    except (_OpenEndedError, RecursionError):
        return None
    phrases = tuple(dict.fromkeys(" ".join(text.split()) for text in texts))
    return None if tokens or "" in phrases else phrases


def takes_silence(pattern: str | None) -> bool:
    """Whether an empty value might match."""
    import re2

    if pattern is None:
        return True
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.search(pattern.encode(errors="replace"), b"", options) is not None
    except re2.error:
        return True


def _spelling(word: str, knows: Callable[[str], bool]) -> str:
    """Spell a word as the model does, since patterns ignore case and models do not."""
    return next(filter(knows, (word.lower(), word, word.capitalize(), word.upper())), "")


def _alternatives(tokens: deque[str]) -> list[str]:
    texts = _sequence(tokens)
    while _take(tokens, "|"):
        texts = _bounded(texts + _sequence(tokens))
    return texts


def _sequence(tokens: deque[str]) -> list[str]:
    texts = [""]
    while tokens and tokens[0] not in "|)":
        endings = _atom(tokens)
        if _take(tokens, "?"):
            endings.append("")
        texts = _bounded([text + ending for text in texts for ending in endings])
    return texts


def _atom(tokens: deque[str]) -> list[str]:
    token = tokens.popleft()
    if token.startswith("("):
        texts = _alternatives(tokens)
        if not _take(tokens, ")"):
            raise _OpenEndedError
        return texts
    if token in _ANCHORS:
        return [""]
    if token in _SPACES:
        return [" "]
    if token in _SPECIAL or (token.startswith("\\") and token[1].isalnum()):
        raise _OpenEndedError
    return list(token[1:-1]) if token.startswith("[") else [token[-1]]


def _take(tokens: deque[str], token: str) -> bool:
    found = bool(tokens) and tokens[0] == token
    if found:
        tokens.popleft()
    return found


def _bounded(texts: list[str]) -> list[str]:
    if len(texts) > MAX_PHRASES:
        raise _OpenEndedError
    return texts
