"""Frees memory between frames, so that the pause never comes while a page is being made."""

import ctypes
import gc
import platform

WORTH_COLLECTING = 3_000
"""New objects, on a screen that is still. A page is some 6,000."""
TOO_MANY = 15_000
"""The same on a screen that is moving, where collecting may cost a frame."""
LAST_RESORT = 100_000, 0, 0
"""The collector's own thresholds, for work that no frame interrupts."""
PICTURE_BYTES = 512 * 1024
"""Anything so large is mapped by itself, and goes back to the system as soon as it is freed."""

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def keep_heap_small() -> None:
    """Stops each worker thread from keeping a heap as large as its largest picture."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, PICTURE_BYTES)
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def exempt_from_collecting() -> None:
    """Exempts all that is loaded by now from garbage collection, and makes collections rare.

    There are none before the first call, since `wayside` starts with the collector off.
    """
    gc.freeze()
    gc.set_threshold(*LAST_RESORT)
    gc.enable()


def collect_exempt_too() -> None:
    """Collects all garbage now, which takes several frames."""
    gc.unfreeze()
    gc.collect()


def collect_if_due(*, is_moving: bool) -> None:
    """Collects old pages and their textures, which refer to each other, once there are enough."""
    young, *older = gc.get_count()
    if gc.isenabled() and (young > (TOO_MANY if is_moving else WORTH_COLLECTING) or any(older)):
        gc.collect()


def give_back() -> None:
    """Returns free memory to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
