"""Pairs the `_` and `*` of a paragraph."""

from kiosk.rea.syntax.nodes import Mark

STYLES = {"_": ("italic",), "*": ("bold",), "**": ("bold",), "***": ("bold", "italic")}

_FIRST_UNSPACED_SCRIPT = "\u0e00"


class Emphasis:
    def __init__(self) -> None:
        self._open: dict[str, Mark] = {}

    def mark(self, text: str, before: str, after: str) -> Mark:
        """A marker between two characters, either of which is empty at an edge."""
        mark = Mark(text)
        is_letter = text == "*" and _has_case(before) and _has_case(after)  # Besucher*innen
        if text not in STYLES or is_letter or (before.isdigit() and after.isdigit()):
            return mark
        can_open = bool(after.strip()) and not (text == "_" and _in_word(before))
        can_close = bool(before.strip()) and not (text == "_" and _in_word(after))
        if can_close and text in self._open:
            self._open.pop(text).opens = True
            mark.opens = False
        elif can_open:
            self._open[text] = mark
        return mark

    def end_paragraph(self) -> None:
        self._open.clear()


def _has_case(character: str) -> bool:
    return character.isupper() or character.islower()


def _in_word(character: str) -> bool:
    """Whether an underscore beside this is part of a name, as in scripts that space words."""
    return character.isalnum() and character < _FIRST_UNSPACED_SCRIPT
