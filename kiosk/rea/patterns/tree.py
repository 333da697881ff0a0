"""The shape of a pattern, as far as is needed to write a value for it.

The engines keep their own trees to themselves. This reader is lenient, because every value made
from its tree is tried on the real pattern. What a class holds is left to the real engine too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from unicodedata import normalize

_TOKEN = re.compile(
    r"""(?sx)
    (?P<nothing> \(\?[a-zA-Z-]+\) | \(\?\#[^)]*\) | [$^] | \\[AbBzZ] )
    | (?P<quoted> \\Q.*?(?:\\E|\Z) )
    | (?P<echo> \\[1-9]\d{0,2} | \\k<\w+> | \(\?P=\w+\) )
    | (?P<open> \( (?: \?<?[=!] | \?P?<\w+> | \?[a-zA-Z-]*: | \?> )? )
    | (?P<repeat> (?: [*+?] | \{\d{1,9}(?:,\d{0,9})?\} ) [?+]? )
    | (?P<set> \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]\\])*+\]
        | \\[pPx]\{[^}]*\} | \\[pP]. | \\x\w\w | \\u\w{4} | \\0\d{0,2} | \\[a-zA-Z] | \. )
    | (?P<letter> \\?. )
    """
)
_BOUNDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


@dataclass(frozen=True)
class OneOf:
    """A class, an escape or a dot, as it was written."""

    source: str


@dataclass(frozen=True)
class PatternGroup:
    branches: list[list["Node"]]
    names: tuple[str, ...] = ()
    """What a back-reference may call it."""
    look: str = ""
    """`=`, `!`, `<=` or `<!`, for look-around."""


@dataclass(frozen=True)
class Repeat:
    node: "Node"
    least: int
    most: int | None


@dataclass(frozen=True)
class Echo:
    name: str


Node = str | OneOf | PatternGroup | Repeat | Echo


def parse(source: str) -> PatternGroup:
    return PatternGroup(_branches(_TOKEN.finditer(normalize("NFC", source)), count(1)))


def _branches(tokens: Iterator[re.Match[str]], numbers: Iterator[int]) -> list[list[Node]]:
    branches: list[list[Node]] = [[]]
    for token in tokens:
        text, nodes = token[0], branches[-1]
        match token.lastgroup:
            case "letter" if text == ")":
                break
            case "letter" if text == "|":
                branches.append([])
            case "letter":
                nodes.append(text[-1])
            case "nothing":
                nodes.append("")
            case "quoted":
                nodes.extend(text[2:].removesuffix(r"\E"))
            case "set":
                nodes.append(OneOf(text))
            case "echo":
                nodes.append(Echo(re.findall(r"\w+", text)[-1]))
            case "open":
                nodes.append(_group(text, tokens, numbers))
            case "repeat" if nodes:
                nodes.append(Repeat(nodes.pop(), *_bounds(text)))
    return branches


def _group(opening: str, tokens: Iterator[re.Match[str]], numbers: Iterator[int]) -> PatternGroup:
    names = re.findall(r"<(\w+)>", opening)
    if names or opening == "(":
        names.append(str(next(numbers)))
    look = opening[2:] if opening.endswith(("=", "!")) else ""
    return PatternGroup(_branches(tokens, numbers), tuple(names), look)


def _bounds(text: str) -> tuple[int, int | None]:
    if text[0] in _BOUNDS:
        return _BOUNDS[text[0]]
    counts = text[1 : text.index("}")].split(",")
    return int(counts[0]), int(counts[-1]) if counts[-1] else None
