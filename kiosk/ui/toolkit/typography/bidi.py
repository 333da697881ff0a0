"""Which way text runs, by the Unicode bidirectional algorithm.

The work is FriBiDi's, the library that Pillow shapes text with. Pillow orders only one line in one
font, so a paragraph of many styles has to ask for the levels itself.
"""

import ctypes
import logging
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import regex

log = logging.getLogger(__name__)

_FIRST_STRONG = regex.compile(r"\p{Bidi_Class=L}|([\p{Bidi_Class=R}\p{Bidi_Class=AL}])")
_TURNS = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}\p{Bidi_Control}]")
_FRIBIDI_PAR_LTR, _FRIBIDI_PAR_RTL = 0x110, 0x111


def is_rtl(text: str) -> bool:
    """Whether a paragraph runs from right to left, as its first letter decides."""
    first = _FIRST_STRONG.search(text)
    return bool(first and first[1])


def levels(text: str) -> list[int]:
    """How deeply each character of a paragraph is embedded. Odd levels run from right to left."""
    if not _TURNS.search(text) or (fribidi := _fribidi()) is None:
        return [0] * len(text)
    size = len(text)
    # A single line break does not begin a new paragraph.
    letters = (ctypes.c_uint32 * size)(*map(ord, text.replace("\n", "\u2028")))
    kinds, brackets = (ctypes.c_uint32 * size)(), (ctypes.c_uint32 * size)()
    found = (ctypes.c_int8 * size)()
    base = ctypes.c_uint32(_FRIBIDI_PAR_RTL if is_rtl(text) else _FRIBIDI_PAR_LTR)
    fribidi.fribidi_get_bidi_types(letters, size, kinds)
    fribidi.fribidi_get_bracket_types(letters, size, kinds, brackets)
    fribidi.fribidi_get_par_embedding_levels_ex(kinds, brackets, size, ctypes.byref(base), found)
    return list(found)


def left_to_right(line: Sequence[int]) -> list[int]:
    """Given the levels of a line's runs, their indexes in the order that they are seen."""
    order = list(range(len(line)))
    for depth in range(max(line, default=0), 0, -1):
        groups = groupby(order, key=lambda run: line[run] >= depth)
        order = [run for deep, runs in groups for run in list(runs)[:: -1 if deep else 1]]
    return order


@cache
def _fribidi() -> ctypes.CDLL | None:
    for name in ("libfribidi.so.0", "libfribidi.dylib"):
        try:
            return ctypes.CDLL(name)
        except OSError:
            continue
    log.warning("Arabic and Hebrew will be drawn backwards. Install libfribidi0.")
    return None
