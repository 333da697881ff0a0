"""Phrases that rules text is made of."""

from collections.abc import Iterable


def several(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def between(least: int, most: int, noun: str) -> str:
    if least >= most:
        return several(most, noun)
    return f"{f'{least} to' if least else 'up to'} {several(most, noun)}"


def gain(amount: int, what: str) -> str:
    return f"{'Gain' if amount > 0 else 'Lose'} {abs(amount)} {what}." if amount else ""


def sentences(texts: Iterable[str]) -> str:
    return " ".join(text for text in texts if text)
