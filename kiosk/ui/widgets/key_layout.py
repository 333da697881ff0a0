"""Which letters go where on the on-screen keyboard, given how many keys fit."""

from string import ascii_lowercase

Page = tuple[str, ...]
"""Rows of letters."""

QWERTY = ("qwertyuiop", "asdfghjkl'", "zxcvbnm-,.")
DIGITS = "1234567890"
MARKS = "'-.,?!"
ACCENTED = "áàâäãåæçčďéèêëěíìîïľĺłñňóòôöõøœŕřšßťúùûüůýž"


def letter_pages(across: int, down: int, symbols: str = "") -> list[Page]:
    """QWERTY where ten keys fit across, and otherwise the alphabet in its order."""
    if across >= len(DIGITS) and down > len(QWERTY):
        return [(DIGITS, *QWERTY), *_pages(symbols + ACCENTED + "?!", across, len(QWERTY) + 1)]
    if across >= len(DIGITS) and down == len(QWERTY):
        return [QWERTY, *_pages(DIGITS + "?!" + symbols + ACCENTED, across, down)]
    # No taller than the alphabet needs, to leave the question in sight.
    down = min(down, -(-len(ascii_lowercase) // across))
    filling = -len(ascii_lowercase) % (across * down)
    letters = _pages(ascii_lowercase + MARKS[:filling], across, down)
    return letters + _pages(DIGITS + MARKS[filling:] + symbols + ACCENTED, across, down)


def number_pages(across: int, down: int) -> list[Page]:
    keypad = "123456789-0."
    return _pages(keypad, 3, down) if down >= 4 else _pages(DIGITS + "-.", min(across, 6), down)


def _pages(letters: str, across: int, down: int) -> list[Page]:
    rows = [letters[n : n + across] for n in range(0, len(letters), across)]
    return [tuple(rows[n : n + down]) for n in range(0, len(rows), down)]
