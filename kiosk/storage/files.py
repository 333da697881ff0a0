"""Files that must survive a power cut, and locks. Only the locks need Unix."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_RUNNING = "running.lock"
_MEANINGS: dict[int | None, str] = {
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the disk cannot be written to",
    errno.EFBIG: "the file is too large for this disk",
    errno.EIO: "a disk has failed, or a stick was pulled out",
    errno.ENODEV: "the stick was pulled out",
    errno.ENOENT: "it is not there, or a stick was pulled out",
}


class AlreadyRunningError(Exception):
    """Another kiosk holds the data folder."""


def write_atomically(path: Path, content: bytes) -> None:
    """Writes a file so that, after a power cut, it is wholly old or wholly new."""
    with replacing(path) as draft:
        draft.write_bytes(content)
        if os.name == "posix" and os.geteuid() == 0:
            # A command run with sudo must not take a file away from the kiosk's account.
            with suppress(OSError):
                os.chown(draft, (folder := path.parent.stat()).st_uid, folder.st_gid)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which then takes the place of `path`, whole or not at all.

    Whoever could not read the old file cannot read the draft.
    """
    draft = path.with_name(f"{path.name}.wayside-draft")
    try:
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode & 0o666 | 0o600
            draft.unlink(missing_ok=True)
            draft.touch(mode)
        yield draft
        flush(draft)
        draft.replace(path)
    except Exception:
        with suppress(OSError):
            draft.unlink()
        raise
    flush(path.parent)


def flush(path: Path) -> None:
    """Puts a file, or a folder's list of names, on the disk."""
    if os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def in_words(error: OSError) -> str:
    """What an error from the disk means, in words for staff."""
    return _MEANINGS.get(error.errno) or (error.strerror or str(error)).lower()


def lock(descriptor: int, *, shared: bool = False, wait: bool = True) -> None:
    """Locks a file or a folder until the descriptor is closed."""
    import fcntl

    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    fcntl.flock(descriptor, kind if wait else kind | fcntl.LOCK_NB)


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Locks a folder, even against threads. Without `wait`, it may raise `BlockingIOError`."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        lock(descriptor, wait=wait)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def marked_running(data: Path) -> Iterator[None]:
    """Holds the folder for one kiosk, or raises `AlreadyRunningError`.

    The mark is a lock, so it goes with the process. On a failed disk a kiosk does without it.
    """
    with ExitStack() as stack:
        with suppress(OSError):
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            mark = os.open(data / _RUNNING, os.O_RDONLY | os.O_CREAT, 0o644)
            stack.callback(os.close, mark)
            if not _takes(mark, data):
                raise AlreadyRunningError(f"A kiosk is already running on {data}")
        yield


def is_running(data: Path) -> bool:
    try:
        # The folder's lock keeps this brief hold from being taken for a kiosk's.
        with locked(data), (data / _RUNNING).open() as mark:
            lock(mark.fileno(), wait=False)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _takes(mark: int, data: Path) -> bool:
    with locked(data), suppress(BlockingIOError):
        lock(mark, wait=False)
        return True
    return False
