"""Finds a pattern that was meant as plain text, so that its label would print something else."""

import re

from kiosk.rea.program import Program
from kiosk.rea.records import Reporter
from kiosk.rea.takers import takers_of

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?[^]]{2,}\]")
_MEANT_AS_TEXT = re.compile(
    r"""
    (?<=[\w)]) \. (?=[\w (])              # 1974.12
    | (?<=[\w ]) \( [\w -]+ \) (?![?*+{])  # 12(a)
    | \[ \w \]                            # 12[a]
    | (?<=\w) [+?] (?=\w+=)               # a web address's query
    | (?<=[A-Z0-9]) \+ (?=[A-Z0-9])       # A+B
    """,
    re.VERBOSE,
)


def check_plain_patterns(program: Program, reporter: Reporter) -> None:
    for taker in takers_of(program):
        source = taker.pattern.source if taker.pattern else ""
        sign = _MEANT_AS_TEXT.search(_ESCAPE_OR_CLASS.sub("0", source))
        if sign and not re.search(r"\\[1-9]", source) and (value := next(taker.values(), None)):
            reporter.add("link/pattern-meant-as-text", taker.position, value, sign[0])
