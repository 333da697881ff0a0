"""Counts how often each of a story's phrases is heard when staff say it. Nothing is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hardware.microphone.grammar import phrases_of
from kiosk.rea.patterns.pattern import PatternError, compile_pattern


@dataclass(eq=False)
class PhraseTally:
    pattern: str
    words: str
    """What to say. Both are empty for other talk, which should wake nothing."""
    tries: int = 0
    right: int = 0
    mistaken: list[str] = field(default_factory=list)
    """The other phrases that it was taken for."""


class PhraseCheck:
    def __init__(self, patterns: Iterable[str | None]) -> None:
        self.phrases = [
            PhraseTally(pattern, (phrases_of(pattern) or [pattern])[0])
            for pattern in dict.fromkeys(patterns)
            if pattern
        ]
        self.other_talk = PhraseTally("", "")
        self.chosen = next(iter(self.phrases), self.other_talk)
        """The one that is being said."""

    def count(self, heard: str) -> None:
        """Counts one try of the chosen phrase."""
        tally = self.chosen
        woken = [each for each in self.phrases if heard and _matches(each.pattern, heard)]
        tally.tries += 1
        if tally in woken or (tally is self.other_talk and not woken):
            tally.right += 1
        else:
            tally.mistaken += [each.words for each in woken if each.words not in tally.mistaken]


def _matches(pattern: str, heard: str) -> bool:
    try:
        return compile_pattern(pattern).search(heard)
    except PatternError:
        return False
