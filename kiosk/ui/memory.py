"""Frees memory while the screen is still, when the pause costs no frame."""

import ctypes
import gc
import platform

RARELY = 25_000, 0, 0
"""The collector's own thresholds, for a screen that never rests. A hand is some 15,000 objects."""
WORTH_COLLECTING = 3_000

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Or else each worker thread keeps a heap as large as the largest picture that it has met."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def put_off_collecting() -> None:
    """What is loaded by now stays, and is never looked over again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*RARELY)


def give_back() -> None:
    """Widgets refer to each other, so old pages and their textures wait for the collector."""
    young, *older = gc.get_count()
    if young > WORTH_COLLECTING or any(older):
        # Some widgets are let go only when others have been.
        gc.collect()
        gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
