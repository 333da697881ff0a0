"""Files that must survive a power cut, and the mark of a running kiosk."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_RUNNING = "running.lock"


def write_atomically(path: Path, content: bytes) -> None:
    """After a power cut, the file is wholly old or wholly new."""
    draft = path.with_name(f"{path.name}.draft")
    draft.write_bytes(content)
    flush(draft)
    draft.replace(path)
    flush(path.parent)


def flush(path: Path) -> None:
    """Puts a file, or a folder's list of names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def marked_running(data: Path) -> Iterator[None]:
    """The mark is a lock, so it goes with the process. A kiosk can do without it."""
    with ExitStack() as stack:
        with suppress(OSError):
            fcntl.flock(stack.enter_context((data / _RUNNING).open("a")), fcntl.LOCK_SH)
        yield


def is_running(data: Path) -> bool:
    try:
        with (data / _RUNNING).open() as mark:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
