"""Bytes to text, for every file that people save. No encoding is ever guessed."""

from typing import Literal

import webencodings

SAVE_AS_UTF8 = (
    'Save it as UTF-8: choose that encoding under Save As, or "CSV UTF-8" in a spreadsheet.'
)


class NotUtf8Error(ValueError):
    """Its text follows the name of the file."""

    def __init__(self, line: int) -> None:
        super().__init__(f"is not UTF-8 text, at line {line}. {SAVE_AS_UTF8}")


def decoded(data: bytes, errors: Literal["strict", "replace"] = "strict") -> str:
    """UTF-8, or UTF-16 with its byte order mark. Raises `NotUtf8Error` if `errors` is strict."""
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
