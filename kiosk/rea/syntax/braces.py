"""Where a `{` ends, and whether it holds a command or varying text."""

import re
from itertools import pairwise

from kiosk.rea.syntax.lexical import STRING_ON_ONE_LINE

# These two bounds keep a file full of stray braces from being read over and over.
_DEEPEST = 20
_LONGEST = 200_000

_BLANK_LINE = r"\n[^\S\n]*\n"
_PLAIN_COMMAND = re.compile(r'\{[^{}"“”„\\\n]*+\}')
_IN_COMMAND = re.compile(rf"{STRING_ON_ONE_LINE}|\\.|[{{}}]|(?P<stop>{_BLANK_LINE})")
_IGNORING_QUOTES = re.compile(rf"\\.|[{{}}]|(?P<stop>{_BLANK_LINE})")
_IN_COMMENT = re.compile(r"[{}]")
_IN_VARIATION = re.compile(r"\\.|[{}|]")
_NOT_PROSE = re.compile(rf"(?<!\w)(?:{STRING_ON_ONE_LINE})|\{{[^{{}}]*\}}|\bmatches\s*/.*/")
_CODE_WITH_A_BAR = re.compile(
    r"\s*(?:[a-z_]+\s[^|]*=|[^|]*\w\.\w+\s*\|\||(?:if|while)\s.*\sbegin\s*$)", re.DOTALL
)


def closing_brace(text: str, opening: int, end: int) -> int | None:
    """Finds a command's `}`, across lines but no blank one, and past a stray quote."""
    if plain := _PLAIN_COMMAND.match(text, opening, min(end, opening + _LONGEST)):
        return plain.end() - 1
    return _balance(_IN_COMMAND, text, opening, end) or _balance(
        _IGNORING_QUOTES, text, opening, end
    )


def comment_end(text: str, opening: int, end: int) -> int | None:
    """Finds a comment's end, past quoted commands. If braces do not pair, it is the first `}`."""
    if closing := _balance(_IN_COMMENT, text, opening, end):
        return closing
    first = text.find("}", opening, min(end, opening + _LONGEST))
    return first if first >= 0 else None


def is_variation(source: str) -> bool:
    if source.startswith(("&", "~")):
        return True
    if "|" not in source:
        return False
    prose = _NOT_PROSE.sub("", source)
    return "|" in prose and not _CODE_WITH_A_BAR.match(prose)


def alternatives(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The ranges between the bars of varying text."""
    bars = [start - 1]
    depth = 0
    for match in _IN_VARIATION.finditer(text, start, end):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[0] == "|" and depth == 0:
            bars.append(match.start())
    return [(left + 1, right) for left, right in pairwise([*bars, end])]


def _balance(signs: re.Pattern[str], text: str, opening: int, end: int) -> int | None:
    depth = 0
    for match in signs.finditer(text, opening, min(end, opening + _LONGEST)):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            return match.start()
        if depth > _DEEPEST or match.lastgroup == "stop":
            break
    return None
