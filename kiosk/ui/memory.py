"""Frees memory between frames, so that the pause never comes while a page is being made."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def no_collecting() -> Iterator[None]:
    """Stops garbage collection until `exempt_from_collecting`. It would slow a start by a fifth."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def exempt_from_collecting() -> None:
    """Exempts all that is loaded by now from garbage collection, and makes collections rare."""
    gc.freeze()
    gc.set_threshold(*LAST_RESORT)
    gc.enable()


def collect(*, exempt_too: bool) -> None:
    """Collects garbage now. To look at what was exempt takes several frames."""
    if exempt_too:
        gc.unfreeze()
    gc.collect()


def collect_if_due(*, is_moving: bool) -> None:
    """Collects old pages and their textures, which refer to each other, once there are enough."""
    young, *older = gc.get_count()
    if young > (TOO_MANY if is_moving else WORTH_COLLECTING) or any(older):
        gc.collect()


def give_back() -> None:
    """Returns free memory to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
